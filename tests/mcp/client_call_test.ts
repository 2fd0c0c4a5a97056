// What `hotdesk mcp` does for each kind of client.
import assert from "node:assert/strict";
import { readCall, underClient } from "../../src/mcp/client_call.ts";
import { QUICK, testDesk, until } from "../support/hotdesk.ts";
import { holder } from "../support/turns.ts";
import { lineClient } from "./line_client.ts";

async function connect(desk, name, options) {
  const client = lineClient(desk, ["mcp"], options);
  await client.introduce(name);
  return client;
}

Deno.test("a call may wait for ever only where progress keeps its client waiting", () => {
  const patience = (name, meta) => readCall({ name }, meta).patienceMs / 1000;
  const token = { progressToken: 0 };
  assert.deepEqual(["opencode", "codex-mcp-client", "claude-ai"].map((name) => patience(name, token)), [
    Infinity,
    290,
    50,
  ]);
  assert.equal(patience("factory-cli", {}), 50);
  assert.equal(
    patience(undefined, { ...token, "io.modelcontextprotocol/clientInfo": { name: "codex-mcp-client" } }),
    290,
  );
});

Deno.test(
  "with no progress token a call is told busy, while one with a token waits on",
  { ignore: QUICK },
  async () => {
    await using desk = testDesk();
    await desk.run(["acquire", "db", "--owner", "other", "--ttl", "10m"]);
    await using client = await connect(desk, "test");
    const patient = client.start("acquire", { resource: "db", owner: "patient" }, { progressToken: "p" });
    const { content: [{ text }] } = await client.call("acquire", { resource: "db", wait: "10m" });
    assert.match(text, /^busy: .*your place is kept/);

    const progress = client.messages().filter(({ params }) => params?.progressToken === "p").map(({ params }) =>
      params.progress
    );
    assert.ok(progress.length > 1 && progress.every((value, at) => at === 0 || value > progress[at - 1]));
    await desk.run(["release", "db", "--owner", "other"]);
    assert.match((await client.answerTo(patient)).result.content[0].text, /^patient holds db/);
  },
);

Deno.test("a client that names its session is the same owner as in its hooks and its shell", async () => {
  await using desk = testDesk();
  await using codex = await connect(desk, "codex-mcp-client");
  await codex.call("acquire", { resource: "a" }, { sessionId: "s", threadId: "s" });
  await codex.call("acquire", { resource: "b" }, { sessionId: "s", threadId: "sub" });
  assert.deepEqual([await holder(desk, "a"), await holder(desk, "b")], ["codex:s", "codex:s/sub"]);
  assert.equal((await desk.json(["acquire", "a", "--wait", "0"], { env: { CODEX_SESSION_ID: "s" } })).exit, 0);
  await using droid = await connect(desk, "factory-cli");
  await droid.call("acquire", { resource: "c" }, { assemblySessionId: "d" });
  assert.equal(await holder(desk, "c"), "droid:d");
  await codex[Symbol.asyncDispose]();
  await until("the server's turns to end", async () => !await holder(desk, "b"));
});

Deno.test("only tools that can lose somebody's work are destructive", async () => {
  await using desk = testDesk();
  await using client = await connect(desk, "test");
  const { tools } = (await client.answerTo(client.ask("tools/list"))).result;
  const named = (hint, value) =>
    tools.filter(({ annotations }) => annotations[hint] === value).map(({ name }) => name).sort();
  assert.deepEqual(named("destructiveHint", true), [
    ...["batch", "click", "drag", "key", "menu", "navigate", "select", "submit", "type", "upload", "window_close"],
  ]);
  assert.deepEqual(named("openWorldHint", false), [
    ...["acquire", "classify", "operator_show", "release", "runbook", "runbook_add", "status", "window_release"],
  ]);
});

Deno.test("a person under an app with no terminal is told how to say that they are there, and a job is not", () => {
  assert.match(underClient({ attendance: { isAssumed: true } }).attendance.remedy, /HOTDESK_ATTENDED=1/);
  assert.equal(underClient({ attendance: { attended: false } }).attendance.remedy, undefined);
});

Deno.test("doing as that hint says lets them in", { ignore: Deno.build.os !== "linux" }, async () => {
  await using desk = testDesk();
  // Its parent exits, so that no terminal is among its ancestors.
  const prefix = ["setsid", "--fork"];
  const acquire = async (HOTDESK_ATTENDED) => {
    await using client = await connect(desk, "claude-ai", { prefix, env: { HOTDESK_ATTENDED } });
    return (await client.call("acquire")).content[0].text;
  };
  assert.match(await acquire(undefined), /^unattended: .*add HOTDESK_ATTENDED=1 to the `env`/);
  assert.match(await acquire("1"), /holds foreground/);
});
