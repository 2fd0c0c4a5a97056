// The environment variables that users, and the files that `setup` writes, set or read.
import assert from "node:assert/strict";
import { ON_DESKTOP, testDesktop } from "../support/desktop.ts";
import { testDesk } from "../support/hotdesk.ts";
import { failedWith } from "../windows/scene.ts";

Deno.test("HOTDESK_DEBUG=1 logs on stderr, and leaves stdout as it was", async () => {
  await using desk = testDesk();
  const [quiet, logged] = [await desk.run(["status"]), await desk.run(["status"], { env: { HOTDESK_DEBUG: "1" } })];
  assert.deepEqual([quiet.stderr, quiet.stdout], ["", logged.stdout]);
  assert.match(logged.stderr, /status/);
});

Deno.test("HOTDESK_OPENCODE_SESSION, which opencode's plugin sets, names the owner", async () => {
  await using desk = testDesk();
  const { owner } = await desk.json(["acquire"], { env: { HOTDESK_OPENCODE_SESSION: "main/sub" } });
  assert.equal(owner, "opencode:main/sub");
});

Deno.test("an instance's command is given HOTDESK_LAUNCH", async () => {
  await using desk = testDesk();
  assert.match((await desk.run(["instance", "notes", "--", "printenv", "HOTDESK_LAUNCH"])).stdout, /\S/);
});

Deno.test("e2e: HOTDESK_NO_DESKTOP=1 hides a desktop that is there, and turns still work", ON_DESKTOP, async () => {
  await using desktop = await testDesktop();
  await using desk = testDesk({ env: desktop.env });
  const hidden = { env: { HOTDESK_NO_DESKTOP: "1" } };
  assert.equal((await desk.json(["windows"])).exit, 0);
  failedWith("no_gui_session", await desk.json(["windows"], hidden));
  assert.equal((await desk.run(["run", "--", "echo", "ran"], hidden)).stdout, "ran\n");
});
