import assert from "node:assert/strict";
import { listFolder } from "../../src/base/files.ts";
import { testDesk } from "../support/hotdesk.ts";
import { agent } from "../support/turns.ts";

const AS_ROOT = { ignore: Deno.uid() !== 0 };
const USER = 12345;

Deno.test("a ~ in HOTDESK_HOME is the home folder, wherever the command runs", async () => {
  await using desk = testDesk({ env: { HOTDESK_HOME: "~/desk" } });
  const cwd = `${desk.folder}/project`;
  Deno.mkdirSync(cwd);
  await desk.run(["acquire", "db", "--owner", "a", "--ttl", "10m"], { cwd });
  assert.equal((await desk.json(["acquire", "db", "--owner", "b", "--wait", "0"])).error.holder, "a");
  assert.deepEqual([listFolder(desk.folder).sort(), listFolder(cwd)], [["desk", "project"], []]);
  assert.equal((await desk.json(["status"], { env: { HOME: undefined } })).error.code, "state_unavailable");
});

Deno.test("root does not make a desk in a user's home, and can follow the hint", AS_ROOT, async () => {
  await using desk = testDesk();
  await using roots = testDesk();
  Deno.chownSync(desk.folder, USER, USER);
  const { exit, error } = await desk.json(["acquire", "db"]);
  assert.deepEqual([exit, error.code, listFolder(desk.folder)], [1, "state_unavailable", []]);
  assert.match(error.message, /as root.*user 12345/);
  assert.match(error.hint, /HOTDESK_HOME/);
  assert.equal((await desk.json(["acquire", "db"], { env: { HOTDESK_HOME: roots.home } })).exit, 0);
});

Deno.test("root writes nothing to a user's desk, by a command or a hook", AS_ROOT, async () => {
  await using desk = testDesk({ config: { ttl: "10m" } });
  Deno.chownSync(desk.home, USER, USER);
  for (const args of [["run", "--", "true"], ["pause"], ["doctor"]]) {
    assert.equal((await desk.json(args)).error.code, "state_unavailable");
  }
  const { code, stderr } = await agent(desk, "a").before();
  assert.equal(code, 2);
  assert.match(stderr, /as root/);
  assert.equal((await agent(desk, "a").before("Read")).code, 0);
  assert.deepEqual(listFolder(desk.home), ["config.json"]);
});
