import assert from "node:assert/strict";
import { ifExists } from "../../src/base/files.ts";
import { ROOT, testDesk, until } from "../support/hotdesk.ts";
import { agent, holder, journal, queued } from "../support/turns.ts";
import { lineClient } from "./line_client.ts";

const SERVER = [Deno.execPath(), "run", "--allow-all", "--no-config", `${ROOT}/tests/mcp/echo_server.ts`];
const config = { ttl: "10m" };
const wrapped = (desk, { flags = [], words = [], env } = {}) =>
  lineClient(desk, ["wrap", ...flags, "--", ...SERVER, ...words], { env });
const received = (desk) => ifExists(() => Deno.readTextFileSync(`${desk.folder}/received`)) ?? "";
const locks = async (desk) => (await desk.json(["status"])).locks.map(({ resource, calls }) => [resource, calls]);

Deno.test("a tool call waits for its turn, with progress, while everything else passes untouched", async () => {
  await using desk = testDesk({ config });
  await desk.run(["acquire", "--owner", "other"]);
  await using client = wrapped(desk, { flags: ["--owner", "me"] });
  const call = `{"method": "tools\\/call", "id":"é", "params":{"name":"click","_meta":{"progressToken":7},"n":1.0}}`;
  const list = `{ "id":2,\t"method":"tools/list", "padding":"${"é".repeat(500_000)}" }`;
  await client.write(call);
  await client.write(list);
  await client.answerTo(2);
  await until("progress", () => client.messages().some(({ params }) => params?.progressToken === 7));
  assert.equal(received(desk), `${list}\n`);

  await desk.run(["release", "--owner", "other"]);
  await client.answerTo("é");
  assert.equal(received(desk), `${list}\n${call}\n`);
  assert.ok(client.text().endsWith('{ "id" : "é", "result": {"content": [], "n": 12345678901234567890} }\n'));
  assert.deepEqual([await holder(desk), await locks(desk)], ["me", [["foreground", 0]]]);
  await client[Symbol.asyncDispose]();
  assert.deepEqual([(await client.status).code, await locks(desk)], [0, []]);
});

Deno.test("a call lasts until its answer, and not until a request of the server's with the same id", async () => {
  await using desk = testDesk({ config });
  await using client = wrapped(desk);
  const id = client.start("slow");
  await until("the server's request", () => client.messages().length > 0);
  await client.call("quick");
  assert.deepEqual(await locks(desk), [["foreground", 1]]);
  client.ask("ping");
  await client.answerTo(id);
  assert.deepEqual(await locks(desk), [["foreground", 0]]);

  client.start("crash");
  assert.deepEqual([(await client.status).code, await locks(desk)], [9, []]);
});

Deno.test("it fails closed: a refused, cancelled or unreadable call never reaches the server", async () => {
  await using desk = testDesk({ config: { tll: 1 } });
  await using client = wrapped(desk, { flags: ["--owner", "me"] });
  const refusal = async (from) => (await from.call("click")).content[0].text;
  assert.match(await refusal(client), /^bad_config: .*"tll"/);
  await client.write(
    JSON.stringify([{ id: "a", method: "ping" }, { id: "b", method: "tools/call", params: { name: "x" } }]),
  );
  assert.deepEqual([(await client.answerTo("a")).error.code, (await client.answerTo("b")).result.isError], [
    -32000,
    true,
  ]);
  await client.write('{"id":9,"method":"tools/call","params":{"name":"click","x":NaN}}');
  assert.equal((await client.answerTo(null)).error.code, -32700);

  desk.configure(config);
  await using cron = wrapped(desk, { env: { HOTDESK_ATTENDED: "0" } });
  assert.match(await refusal(cron), /^unattended: /);
  await desk.run(["acquire", "--owner", "other"]);
  const requestId = client.start("click");
  await queued(desk, "me");
  await client.send({ method: "notifications/cancelled", params: { requestId } });
  await until("the cancellation", () => journal(desk, "refused").some(({ code }) => code === "cancelled"));
  await desk.run(["release", "--owner", "other"]);
  await client[Symbol.asyncDispose]();
  assert.doesNotMatch(received(desk), /tools\/call/);
});

Deno.test("it joins the turn of its client's hook, a subagent's too, but not another client's", async () => {
  await using desk = testDesk({ config: { ...config, wait: 0 } });
  const env = { CLAUDE_PID: `${Deno.pid}`, CLAUDE_CODE_SESSION_ID: "s" };
  await using client = wrapped(desk, { env });
  const isRefused = async (tool) => !!(await client.call(tool)).isError;

  const stranger = agent(desk, "stranger");
  await stranger.before("mcp__macos-use__click");
  assert.equal(await isRefused("click"), true);
  await stranger.stop();

  const subagent = agent(desk, "s", { env, fields: { agent_id: "sub" } });
  await subagent.before("mcp__macos-use__click");
  assert.deepEqual([await isRefused("click"), await isRefused("type")], [false, true]);
  await subagent.send("SubagentStop");

  // After /clear the hooks have a new session, and the server still has the old one.
  const cleared = agent(desk, "cleared", { env });
  await cleared.before("mcp__peekaboo__see");
  await cleared.after();
  assert.deepEqual([await isRefused("click"), await holder(desk)], [false, cleared.owner]);
  await client[Symbol.asyncDispose]();
  assert.equal(await holder(desk), cleared.owner);
});

Deno.test("its gate is the one that is named, or that lists the server, and a browser shares as it was started", async () => {
  await using desk = testDesk({ config: { ...config, gates: { sim: { servers: ["ios"], resource: "simulator" } } } });
  const cases = [
    [{ flags: ["--gate", "sim"] }, () => "simulator"],
    [{ words: ["@acme/mcp-server-ios@2"] }, () => "simulator"],
    [{ words: ["playwright-demo/mouse.py"] }, () => "foreground"],
    [{ words: ["@playwright/mcp", "--headless"] }, (pid) => `browser:playwright@${pid}`],
    [{ flags: ["--gate", "browser"], words: ["@playwright/mcp", "--extension"] }, () => "browser:playwright"],
  ];
  for (const [options, resource] of cases) {
    await using client = wrapped(desk, options);
    await client.call("click");
    assert.deepEqual(await locks(desk), [[resource(client.pid), 0]]);
  }
  const misspelt = await desk.run(["wrap", "--gate", "brwoser", "--", "true"]);
  assert.deepEqual([misspelt.code, /no gate "brwoser".*sim, desktop, browser/.test(misspelt.stderr)], [2, true]);
  assert.match((await desk.run(["wrap", "--", "/no/server"])).stderr, /cannot start the server/);
});

Deno.test("it ends with its server, and a piped call that never gets its turn is told so", async () => {
  await using desk = testDesk({ config });
  const leavesChild = `while [ -e "$HOME.open" ]; do sleep 0.1; done 2>/dev/null & exit 3`;
  assert.equal((await desk.run(["wrap", "--", "sh", "-c", leavesChild])).code, 3);
  await desk.run(["acquire", "--owner", "other"]);
  const stdin = JSON.stringify({ id: 1, method: "tools/call", params: { name: "click" } });
  assert.match((await desk.run(["wrap", "--", ...SERVER], { stdin })).stdout, /"id":1.*cancelled: .*"isError":true/);
});

Deno.test("killing it in the middle of a call lets nobody in while the server still acts", async () => {
  await using desk = testDesk({ config });
  const acts = "exec 2>&-; read call; touch acting; while [ -e acting ]; do sleep 0.1; done";
  await using client = lineClient(desk, ["wrap", "--", "sh", "-c", acts]);
  client.start("click");
  await until("the server to act", () => ifExists(() => Deno.statSync(`${desk.folder}/acting`)));
  Deno.kill(client.pid, "SIGKILL");
  await client.status;
  assert.equal((await desk.json(["acquire", "--owner", "rival", "--wait", "0"])).error.code, "busy");
  Deno.removeSync(`${desk.folder}/acting`);
  assert.equal((await desk.json(["acquire", "--owner", "rival"])).exit, 0);
});
