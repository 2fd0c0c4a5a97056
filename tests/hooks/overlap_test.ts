// A call ends only when it is known to have ended, and only what it started joins it.
import assert from "node:assert/strict";
import { shellQuote } from "../../src/base/text.ts";
import { writeFile } from "../setup/installed_hooks.ts";
import { PROGRAM, testDesk, until } from "../support/hotdesk.ts";
import { agent, DESKTOP_TOOL, holder, journal, lockFiles } from "../support/turns.ts";
import gemini from "./payloads/gemini.json" with { type: "json" };

const HOTDESK = PROGRAM.map(shellQuote).join(" ");
/** With no ttl to speak of, only an open call keeps a rival out. */
const config = { ttl: "1ms", callLimit: "10m" };
const rivalGetsIn = async (desk) =>
  (await desk.run(["run", "--owner", "rival", "--wait", "0", "--", "true"])).code === 0;
const openCalls = async (desk) => (await desk.json(["status"])).locks[0]?.calls;

/** A desk whose `xdotool` says its pid, and runs until the file `finish` exists. */
function deskWithSlowTool(settings = config) {
  const desk = testDesk({ config: settings });
  const script =
    '#!/bin/sh\necho $$ > "$HOME/pid"\nwhile [ -e "$HOME.open" ] && [ ! -e "$HOME/finish" ]; do sleep 0.05; done\n';
  writeFile(`${desk.folder}/bin/xdotool`, script, { mode: 0o755 });
  desk.env.PATH = `${desk.folder}/bin:${desk.env.PATH}`;
  desk.finishTool = () => writeFile(`${desk.folder}/finish`, "");
  return desk;
}

Deno.test("a short call beside a long one does not end the turn", async () => {
  await using desk = testDesk({ config });
  const a = agent(desk, "a");
  await a.before(DESKTOP_TOOL);
  const long = a.call;
  await a.before(DESKTOP_TOOL);
  await a.after();
  assert.equal(await rivalGetsIn(desk), false);
  await a.after(long);
  assert.equal(await rivalGetsIn(desk), true);
});

Deno.test("calls with no ids keep the turn until as many have ended as began", async () => {
  await using desk = testDesk({ config });
  const send = (hook_event_name, tool_name) =>
    desk.run(["hook", "--client", "copilot"], {
      stdin: JSON.stringify({ session_id: "c", hook_event_name, tool_name }),
    });
  for (const tool of ["macos-use-wait", "macos-use-look", "macos-use-look"]) await send("PreToolUse", tool);
  const left = [];
  for (const tool of ["look", "look", "look", "wait"]) {
    left.push((await send("PostToolUse", `macos-use-${tool}`), await openCalls(desk)));
  }
  assert.deepEqual(left, [2, 1, 1, undefined]);
});

Deno.test("a Codex command that yields keeps the turn through later calls and the agent's stop, until it ends", async () => {
  await using desk = deskWithSlowTool();
  const event = (hook_event_name, fields) =>
    `echo ${
      shellQuote(JSON.stringify({ session_id: "c", turn_id: "t", hook_event_name, ...fields }))
    } | ${HOTDESK} hook`;
  const click = { tool_name: "mcp__macos_use__click", tool_use_id: "2" };
  const steps = [
    event("PreToolUse", { tool_name: "Bash", tool_use_id: "1", tool_input: { command: "xdotool type 'a b'" } }),
    `bash -c "xdotool type 'a b'" & until [ -s pid ]; do sleep 0.05; done`,
    ...[event("PreToolUse", click), event("PostToolUse", click), event("Stop"), event("UserPromptSubmit")],
    'echo stopped; while [ -e "$HOME.open" ]; do sleep 0.1; done',
  ];
  writeFile(`${desk.folder}/codex`, steps.join("\n"));
  const codex = desk.spawn(["sh", `${desk.folder}/codex`]);
  await codex.until("the agent to stop", () => codex.stdout);
  assert.equal(await rivalGetsIn(desk), false);
  desk.finishTool();
  await until("the rival to get in", () => rivalGetsIn(desk));
  codex.kill();
});

Deno.test("a Codex call that failed in silence is closed by its transcript, and one that runs is not", async () => {
  await using desk = testDesk({ config });
  const transcript_path = `${desk.folder}/rollout.jsonl`;
  const before = (tool_use_id) =>
    desk.run(["hook", "--client", "codex"], {
      stdin: JSON.stringify({
        hook_event_name: "PreToolUse",
        tool_name: "mcp__cua__click",
        tool_use_id,
        transcript_path,
      }),
    });
  await before("failed");
  await before("running");
  const item = (id) => ({ type: "McpToolCall", id, server: "cua", status: "failed" });
  const lines = [
    { type: "function_call", call_id: "running" },
    { type: "item_started", thread_id: "t", item: item("running") },
    { type: "item_completed", thread_id: "t", turn_id: "u", item: item("failed") },
  ];
  writeFile(transcript_path, lines.map((payload) => `${JSON.stringify({ type: "event_msg", payload })}\n`).join(""));
  await before("next");
  assert.equal(await openCalls(desk), 2);
});

Deno.test("a command that Gemini CLI puts in the background keeps the turn until it ends", async () => {
  await using desk = deskWithSlowTool({ ...config, ttl: "10m" });
  const send = (name, fields) => {
    const payload = { ...gemini.events[name], session_id: "g", tool_input: { command: "xdotool key a" }, ...fields };
    return desk.run(["hook"], { stdin: JSON.stringify(payload).replaceAll("PID: 32", `PID: ${tool?.pid}`) });
  };
  const tool = desk.spawn(["xdotool", "key", "a"]);
  await send("BeforeTool.shell");
  await send("AfterTool.background");
  await send("AfterAgent");
  assert.equal(await rivalGetsIn(desk), false);
  desk.finishTool();
  await tool.done;
  assert.equal(await rivalGetsIn(desk), true);
  assert.deepEqual([journal(desk, "abandoned"), journal(desk, "released")[0].cause], [[], "done"]);
});

Deno.test("a client's own server is not taken for a command that still runs", async () => {
  await using desk = deskWithSlowTool();
  desk.spawn(["xdotool", "key", "server"]);
  // Start times are counted in ticks, and this takes several.
  await desk.run(["status"]);
  const a = agent(desk, "a", { env: { CLAUDE_PID: `${Deno.pid}` } });
  await a.before("Bash", { input: { command: "xdotool key a" } });
  await a.after();
  assert.equal(await rivalGetsIn(desk), true);
  desk.finishTool();
});

Deno.test("what a subagent's shell call started joins it, and a sibling's command or hook does not", async () => {
  await using desk = testDesk({ config });
  const env = { CLAUDE_PID: `${Deno.pid}`, CLAUDE_CODE_SESSION_ID: "s" };
  const [one, two] = ["one", "two"].map((id) => agent(desk, "s", { env, fields: { agent_id: id } }));
  // As Claude Code runs a command.
  const inShell = async (command) =>
    (await desk.spawn(["bash", "-c", `xdotool() { :; }; eval ${shellQuote(command)} && pwd >/dev/null`], { env }).done)
      .code;
  const run = (owner) => `${HOTDESK} run --owner ${owner} --wait 0 -- true`;
  const command = `xdotool 'type' hunter2; ${run("A")}`;
  await one.before("Bash", { input: { command } });

  assert.equal(await inShell(run("B")), 75);
  assert.equal(await inShell(`xdotool getactivewindow; ${run("B")}`), 75);
  assert.match((await two.before(DESKTOP_TOOL, { wait: "0" })).stderr, /held by claude:s\/one \("xdotool"/);
  assert.equal(await inShell(command), 0);
  // bash becomes the last command of a plain script.
  assert.equal((await desk.spawn(["bash", "-c", run("A")], { env }).done).code, 0);
  assert.equal((await desk.spawn(["bash", "-c", run("B")], { env }).done).code, 75);
  assert.equal(await holder(desk), one.owner);

  await one.before("Bash", { input: { command: "wtype hunter2" } });
  for (const path of [...lockFiles(desk), `${desk.home}/journal.jsonl`]) {
    assert.doesNotMatch(Deno.readTextFileSync(path), /hunter2/);
  }
});
