import assert from "node:assert/strict";
import { PROGRAM, testDesk, until } from "../support/hotdesk.ts";
import { agent, BROWSER_TOOL, DESKTOP_TOOL, holder, journal, queued } from "../support/turns.ts";

const PASS = { code: 0, signal: null, stdout: "", stderr: "" };
const config = { ttl: "10m" };

/** The one object that denies in most clients, with the reason on stderr too. */
function assertDenied({ code, stdout, stderr }, pattern) {
  const reason = stderr.trimEnd();
  const hookSpecificOutput = {
    hookEventName: "PreToolUse",
    permissionDecision: "deny",
    permissionDecisionReason: reason,
  };
  assert.deepEqual([code, JSON.parse(stdout)], [2, { decision: "block", reason, hookSpecificOutput }]);
  assert.match(reason, pattern);
}

Deno.test("20 agents' hooks never overlap and are served in arrival order", async () => {
  await using desk = testDesk({ config: { ...config, turnLimit: "10m" } });
  await desk.run(["acquire", "--owner", "gate"]);
  const [log, turns] = [[], []];
  const agents = Array.from({ length: 20 }, (_, n) => agent(desk, `s${n}`));
  for (const one of agents) {
    turns.push(
      one.before().then(async (answer) => {
        assert.deepEqual(answer, PASS);
        log.push(`in ${one.owner}`);
        await one.after();
        log.push(`out ${one.owner}`);
        await one.stop();
      }),
    );
    await queued(desk, one.owner);
  }
  await desk.run(["release", "--owner", "gate"]);
  await Promise.all(turns);
  assert.deepEqual(log, agents.flatMap(({ owner }) => [`in ${owner}`, `out ${owner}`]));
});

Deno.test("a turn spans calls, and a rival is told who has it and why", async () => {
  await using desk = testDesk({ config: { ...config, turnLimit: "10m" } });
  const [a, b] = [agent(desk, "a"), agent(desk, "b")];
  for (let round = 0; round < 2; round++) {
    assert.deepEqual(await a.before(DESKTOP_TOOL), PASS);
    await a.after();
    assertDenied(
      await b.before(DESKTOP_TOOL, { wait: "0" }),
      /held by claude:a \("macos-use click", .*1st in line.*Retry/,
    );
  }
  assert.equal(journal(desk, "claimed").length, 1);
});

Deno.test("an open call keeps the turn past its ttl, up to callLimit", async () => {
  await using desk = testDesk({ config: { ttl: "50ms", callLimit: "10m" } });
  const [a, b] = [agent(desk, "a"), agent(desk, "b")];
  await a.before(DESKTOP_TOOL);
  assertDenied(await b.before(DESKTOP_TOOL, { wait: "300ms" }), /held by claude:a/);
  await a.after();
  desk.configure({ ttl: "50ms", callLimit: "300ms" });
  assert.deepEqual(await b.before(DESKTOP_TOOL), PASS);
  assert.deepEqual(await agent(desk, "c").before(DESKTOP_TOOL), PASS);

  await b.after();
  assert.deepEqual(journal(desk, "overrun").map(({ owner }) => owner), [b.owner]);
});

Deno.test("subagents of one session exclude each other, and each ends its own turn", async () => {
  await using desk = testDesk({ config });
  const [one, two] = ["one", "two"].map((id) => agent(desk, "s", { fields: { agent_id: id } }));
  await one.before();
  await agent(desk, "s").stop({ background_tasks: [{ type: "subagent" }] });
  assertDenied(await two.before(BROWSER_TOOL, { wait: "0" }), /held by claude:s\/one/);
  await one.send("SubagentStop");
  assert.deepEqual(await two.before(), PASS);
});

Deno.test("a hold under a stray subagent id expires", async () => {
  await using desk = testDesk({ config: { ttl: "200ms" } });
  const stray = agent(desk, "s", { fields: { agent_id: "stray" } });
  await stray.before();
  await stray.after();
  assert.deepEqual(await agent(desk, "s", { fields: { agent_id: "real" } }).before(), PASS);
});

Deno.test("an agent that lost its turn is told once to look again, if someone acted meanwhile", async () => {
  await using desk = testDesk({ config: { ttl: "100ms" } });
  const a = agent(desk, "a");
  await a.before(DESKTOP_TOOL);
  await a.after();
  await until("the turn to expire", async () => !await holder(desk));
  assert.deepEqual(await a.before(DESKTOP_TOOL), PASS);
  await a.after();

  await desk.run(["run", "--", "true"]);
  desk.configure(config);
  assertDenied(await a.before(DESKTOP_TOOL), /Look again/);
  assert.equal(await holder(desk), a.owner);
  assert.deepEqual(await a.before(DESKTOP_TOOL), PASS);
});

Deno.test("past turnLimit a holder queues again behind a waiter", async () => {
  await using desk = testDesk({ config: { ...config, turnLimit: 0 } });
  const [a, b] = [agent(desk, "a"), agent(desk, "b")];
  await a.before(DESKTOP_TOOL);
  await a.after();
  const waiting = b.ask(DESKTOP_TOOL);
  await queued(desk, b.owner);
  const again = a.ask(DESKTOP_TOOL);
  assert.deepEqual(await waiting.done, PASS);
  await b.stop();
  assertDenied(await again.done, /Look again/);
  assert.equal(journal(desk, "released")[0].cause, "yielded");
});

Deno.test("one grant admits a whole Gemini batch, whose overdue call is then denied at once", async () => {
  await using desk = testDesk({ config: { ...config, turnLimit: 0 } });
  const send = (event) =>
    desk.start(["hook"], {
      stdin: JSON.stringify({ session_id: "g", hook_event_name: event, tool_name: "mcp_playwright_click" }),
    });
  await desk.run(["acquire", "--owner", "gate"]);
  const batch = [send("BeforeTool"), send("BeforeTool"), send("BeforeTool")];
  await queued(desk, "gemini:g", 3);
  await desk.run(["release", "--owner", "gate"]);
  for (const hook of batch) assert.deepEqual(await hook.done, PASS);
  await send("AfterTool").done;
  assert.equal((await desk.json(["status"])).locks[0].calls, 2);

  desk.start(["acquire", "--owner", "other"]);
  await queued(desk, "other");
  assertDenied(await send("BeforeTool").done, /past its limit/);
});

Deno.test("an agent's death frees its turn and its place in line, with no end hook", async () => {
  await using desk = testDesk({ config });
  const [holding, waiting] = [desk.spawn(["sleep", "600"]), desk.spawn(["sleep", "600"])];
  await agent(desk, "a", { env: { CLAUDE_PID: `${holding.pid}` } }).before();
  await desk.run(["acquire", "window:w1"], { env: { CLAUDE_PID: `${holding.pid}`, CLAUDE_CODE_SESSION_ID: "a" } });
  const orphan = agent(desk, "b", { env: { CLAUDE_PID: `${waiting.pid}` } }).ask();
  await queued(desk, "claude:b");
  waiting.kill("SIGKILL");
  await waiting.done;
  holding.kill("SIGKILL");
  await holding.done;
  assertDenied(await orphan.done, /has ended/);
  assert.deepEqual((await desk.json(["status"])).locks, []);
});

Deno.test("a turn's end keeps leases, and a session's end releases everything", async () => {
  await using desk = testDesk({ config });
  const env = { CLAUDE_CODE_SESSION_ID: "a" };
  const a = agent(desk, "a");
  await a.before();
  await desk.run(["acquire", "window:w1"], { env });
  await desk.run(["acquire", "window:w2", "--owner", "helper"], { env });
  await desk.run(["acquire", "window:w3", "--owner", "stranger"]);
  const held = async () => (await desk.json(["status"])).locks.map(({ resource }) => resource);
  await a.stop();
  assert.deepEqual(await held(), ["window:w1", "window:w2", "window:w3"]);
  await a.send("SessionEnd");
  assert.deepEqual(await held(), ["window:w3"]);
});

Deno.test("a hook inside a run joins it", async () => {
  await using desk = testDesk({ config });
  const stdin = JSON.stringify({ session_id: "a", hook_event_name: "PreToolUse", tool_name: DESKTOP_TOOL });
  assert.deepEqual(await desk.run(["run", "--", ...PROGRAM, "hook", "--wait", "0"], { stdin }), PASS);
});

Deno.test("an unattended agent is refused desktop tools by hook and guard, but may browse", async () => {
  await using desk = testDesk({ config, env: { HOTDESK_ATTENDED: "0" } });
  const a = agent(desk, "a");
  assertDenied(await a.before(DESKTOP_TOOL), /nobody is watching.*hotdesk window open.*hotdesk sandbox/);
  const event = (tool_name) => ({ stdin: JSON.stringify({ hook_event_name: "PreToolUse", tool_name }) });
  assertDenied(await desk.run(["guard", "--hook"], event(DESKTOP_TOOL)), /nobody is watching/);
  assert.deepEqual(await desk.run(["guard", "--hook"], event("Read")), PASS);
  assert.deepEqual(
    await desk.run(["guard", "--hook"], { ...event(DESKTOP_TOOL), env: { HOTDESK_ATTENDED: "1" } }),
    PASS,
  );
  assert.equal(await holder(desk), undefined);
  assert.deepEqual(await a.before(BROWSER_TOOL), PASS);

  for (const [attended, code, decision] of [["0", 77, "block"], ["1", 0, "allow"]]) {
    const result = await desk.run(["guard"], { env: { HOTDESK_ATTENDED: attended } });
    assert.deepEqual([result.code, JSON.parse(result.stdout).decision], [code, decision]);
  }
  const refused = await desk.run(["run", "--", "echo", "ran"]);
  assert.deepEqual([refused.code, JSON.parse(refused.stdout).error.code], [77, "unattended"]);
  assert.deepEqual([...new Set(journal(desk, "refused").map(({ code }) => code))], ["unattended"]);
});

Deno.test("any failure denies a gated tool, and leaves other tools and events alone", async () => {
  await using desk = testDesk({ config: { tll: "1s" } });
  const failures = [[{}, /unknown key "tll"; did you mean "ttl"/], [
    { HOTDESK_HOME: "/dev/null/desk" },
    /state folder/,
  ]];
  for (const [env, cause] of failures) {
    const a = agent(desk, "a", { env });
    assertDenied(await a.before(DESKTOP_TOOL), cause);
    for (
      const answer of [await a.after(), await a.before("Read"), await a.before("mcp__hotdesk__click"), await a.stop()]
    ) {
      assert.deepEqual([answer.code, answer.stdout], [0, ""]);
    }
  }

  desk.configure(config);
  const cutShort = (tool) => `{"hook_event_name":"PreToolUse","tool_name":"${tool}","tool_input":{"comm`;
  assertDenied(await desk.run(["hook"], { stdin: cutShort(DESKTOP_TOOL) }), /not whole JSON/);
  assertDenied(await desk.run(["hook", "--wiat", "1"], { stdin: cutShort(DESKTOP_TOOL) }), /--wiat/);
  for (const stdin of [cutShort("Read"), "", "null", "\0\xff"]) {
    assert.deepEqual(await desk.run(["hook"], { stdin }), PASS);
  }
});

Deno.test("with --gated, a broken config or unreadable input denies a tool that hotdesk cannot place", async () => {
  const gates = { mine: { servers: ["myui"] } };
  await using desk = testDesk({ config: { tll: "3s", gates } });
  const send = (stdin) => desk.run(["hook", "--gated", "--client", "claude"], { stdin });
  const event = JSON.stringify({ hook_event_name: "PreToolUse", tool_name: "mcp__myui__click" });
  assertDenied(await send(event), /unknown key "tll"/);
  desk.configure({ gates });
  for (const stdin of ["", "null", "\0\xff"]) assertDenied(await send(stdin), /names no tool/);
  assert.deepEqual(await send(event), PASS);
});

Deno.test("a 50 MB after-event closes its call, and so does one past the limit", async () => {
  await using desk = testDesk({ config });
  const a = agent(desk, "a");
  for (const megabytes of [50, 130]) {
    await a.before();
    assert.deepEqual(await a.after({ tool_response: "x".repeat(megabytes * 2 ** 20) }), PASS);
    assert.equal((await desk.json(["status"])).locks[0].calls, 0);
  }
});

Deno.test("a gate moved to a resource of its own does not wait for the foreground", async () => {
  await using desk = testDesk({ config: { ...config, gates: { browser: { resource: "headless" } } } });
  await desk.run(["acquire", "--owner", "other"]);
  const a = agent(desk, "a");
  assert.deepEqual(await a.before(BROWSER_TOOL, { wait: "0" }), PASS);
  assert.equal(await holder(desk, "headless"), a.owner);
  await a.stop();
  assert.equal(await holder(desk, "headless"), undefined);
});
