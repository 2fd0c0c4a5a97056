import assert from "node:assert/strict";
import { CLIENTS } from "../../src/clients/mod.ts";
import { readEvent, senderOf } from "../../src/hooks/event.ts";
import { identifyCaller } from "../../src/presence/caller.ts";
import { sameOwner } from "../../src/rules/lock.ts";
import { testDesk } from "../support/hotdesk.ts";
import claude from "./payloads/claude.json" with { type: "json" };
import codex from "./payloads/codex.json" with { type: "json" };
import copilot from "./payloads/copilot.json" with { type: "json" };
import qwen from "./payloads/qwen.json" with { type: "json" };
import gemini from "./payloads/gemini.json" with { type: "json" };

const CAPTURED = { claude, codex, gemini, copilot, qwen };
const parseEvent = (payload) => readEvent(payload, senderOf(payload, new Map()));

/** Sends captured events as one session's and one call's, and gives the open calls after each; null once released. */
async function replay(client, names) {
  await using desk = testDesk({ config: { ttl: "10m" } });
  const calls = [];
  for (const name of names) {
    const stdin = JSON.stringify(CAPTURED[client].events[name])
      .replace(/"(session_id|agent_id|parent_agent_id)":"[^"]*"/g, '"$1":"same"')
      .replace(
        /"tool_use_id":"[^"]*"/g,
        `"tool_use_id":"${name.endsWith("macos-use") && names.includes("PreToolUse") ? "other" : "same"}"`,
      );
    const { code, stdout, stderr } = await desk.run(["hook"], { stdin });
    assert.deepEqual([name, code, stdout, stderr], [name, 0, "", ""]);
    const { locks } = await desk.json(["status"]);
    calls.push(locks.length > 0 ? Math.max(...locks.map((lock) => lock.calls)) : null);
  }
  return calls;
}

const STORIES = [
  ["claude", "a call and a turn end", {
    "SessionStart": null,
    "PreToolUse": 1,
    "PermissionRequest": 1,
    "PostToolUse": 0,
    "PostToolBatch": 0,
    "Stop": null,
  }],
  ["claude", "a failed call", { "PreToolUse.macos-use": 1, "PostToolUseFailure": 0, "StopFailure": null }],
  ["claude", "another hook's denial", { "PreToolUse": 1, "PostToolBatch.denied": 0, "SessionEnd.clear": null }],
  ["claude", "a refused permission", { "PreToolUse": 1, "PermissionDenied": 0, "SessionEnd": null }],
  ["claude", "an abandoned call", { "PreToolUse": 1, "Notification": 1, "UserPromptSubmit": 0 }],
  ["claude", "a backgrounded call", {
    "PreToolUse": 1,
    "PostToolUse.backgrounded": 1,
    "PostToolBatch": 1,
    "Stop.background-tool": 1,
    "UserPromptSubmit": null,
  }],
  ["claude", "a subagent", {
    "PreToolUse.subagent": 1,
    "Stop.background-subagent": 1,
    "PostToolUse.subagent": 0,
    "SubagentStop": null,
  }],
  ["claude", "a plain shell command", { "PreToolUse.shell": null }],
  ["codex", "a call and a turn end", { "PreToolUse.shell": null, "PreToolUse": 1, "PostToolUse": 0, "Stop": null }],
  ["codex", "a call that fails in silence", {
    "PreToolUse.macos-use": 1,
    "PreToolUse": 2,
    "Interrupt": 0,
    "SessionEnd": null,
  }],
  ["codex", "a subagent", { "PreToolUse.subagent": 1, "PostToolUse.subagent": 0, "SubagentStop": null }],
  ["gemini", "a call and a turn end", {
    "BeforeTool.shell": null,
    "BeforeTool": 1,
    "AfterTool": 0,
    "AfterAgent": null,
  }],
  ["gemini", "a batch", { "BeforeTool.macos-use": 1, "BeforeTool.subagent": 2, "BeforeAgent": 0, "SessionEnd": null }],
  ["gemini", "its browser agent", { "BeforeTool.browser-agent.invoke": 1, "AfterAgent": null }],
  ["copilot", "a call and a turn end", { "PreToolUse.shell": null, "PreToolUse": 1, "PostToolUse": 0, "Stop": null }],
  ["copilot", "another tool's end", {
    "PreToolUse": 1,
    "PostToolUseFailure": 1,
    "UserPromptSubmit": 0,
    "SessionEnd": null,
  }],
  ["copilot", "a subagent", { "PreToolUse.subagent": 1, "Stop": 1, "Stop.subagent": null, "SubagentStop": null }],
  ["qwen", "a call and a turn end", { "PreToolUse.shell": null, "PreToolUse": 1, "PostToolUse": 0, "Stop": null }],
  ["qwen", "a failed call", { "PreToolUse": 1, "PostToolUseFailure": 0, "Stop": null }],
  ["qwen", "a call that never ran", { "PreToolUse": 1, "UserPromptSubmit": 0 }],
];

for (const [client, story, expected] of STORIES) {
  Deno.test(`captured ${client} events: ${story}`, async () => {
    assert.deepEqual(await replay(client, Object.keys(expected)), Object.values(expected));
  });
}

Deno.test("every captured event that matters is traced to its client", () => {
  for (const [client, { events }] of Object.entries(CAPTURED)) {
    for (const [name, payload] of Object.entries(events)) {
      const ignored = /^(Notification|PermissionRequest|SessionStart|SubagentStart)/.test(name);
      assert.equal(parseEvent(payload)?.client.name, ignored ? undefined : client, name);
    }
  }
});

/** The caller of a process whose ancestors are as captured. */
function callerAmong({ env, lineage }, hook) {
  const chain = lineage.with(0, { ...lineage[0], pid: Deno.pid });
  const host = {
    pid: Deno.pid,
    session: () => 1,
    commandLine: (pid) => chain.find((entry) => entry.pid === pid).command.split(" "),
    process(pid) {
      const at = chain.findIndex((entry) => entry.pid === pid);
      if (at < 0) return undefined;
      const { tty, command } = chain[at];
      return {
        id: { pid, started: "1", space: "0" },
        parent: chain[at + 1]?.pid ?? 0,
        name: command.split(" ")[0],
        hasTerminal: !!tty,
      };
    },
  };
  return identifyCaller(new Map(Object.entries(env)), host, { named: hook });
}

Deno.test("captured process trees give the right agent process, and tell whether anyone is there", () => {
  const expected = [
    ["claude", "interactive", 9, true],
    ["claude", "headless", 4, false],
    ["claude", "background", 25, false],
    ["codex", "headless", 15, false],
    ["codex", "interactive-daemon", undefined, true],
    ["gemini", "interactive", 38, true],
    ["gemini", "headless", 15, false],
  ];
  for (const [client, mode, ...facts] of expected) {
    const { agent, attendance } = callerAmong(CAPTURED[client].processes[mode], {
      client: CLIENTS.find(({ name }) => name === client),
      session: "s",
    });
    assert.deepEqual([client, mode, agent?.pid, attendance.attended], [client, mode, ...facts]);
  }
});

Deno.test("an agent's shell is the same owner as its hooks", () => {
  const inHook = (client, name, mode) =>
    callerAmong(CAPTURED[client].processes[mode], parseEvent(CAPTURED[client].events[name]));
  assert.equal(callerAmong(claude.processes["shell-tool"]).owner, inHook("claude", "PreToolUse", "headless").owner);
  assert.equal(
    callerAmong(codex.processes["subagent-shell-tool"]).owner,
    inHook("codex", "PreToolUse.subagent", "headless").owner,
  );
  assert.equal(callerAmong(gemini.processes["shell-tool"]).owner, inHook("gemini", "BeforeTool", "headless").alias);
});

Deno.test("the first presence rule that matches decides", () => {
  const cases = [
    [{ HOTDESK_ATTENDED: "1" }, ["cron"], true],
    [{ HOTDESK_ATTENDED: "0" }, ["tty zsh"], false],
    [{ TMUX: "x" }, ["tty sh", "cron"], false],
    [{}, ["anacron"], false],
    [{ CLAUDE_CODE_ENTRYPOINT: "sdk-cli" }, ["claude -p", "tty zsh"], true],
    [{ CLAUDE_CODE_ENTRYPOINT: "sdk-cli" }, [], false],
    [{ CLAUDE_CODE_ENTRYPOINT: "sdk-cli", TMUX: "x" }, [], false],
    [{ TMUX: "x" }, ["codex -m mock exec"], false],
    [{ TMUX: "x" }, ["node --no-warnings /opt/bin/gemini --prompt=hi"], false],
    [{ TMUX: "x" }, ["/opt/opencode-linux-x64/bin/opencode run Go"], false],
    [{ TMUX: "x" }, ["/opt/@github/copilot-linux-x64/copilot -p Go"], false],
    [{ TMUX: "x" }, ["node --expose-gc /opt/@qwen-code/qwen-code/cli.js --yolo -p Go"], false],
    [{ TMUX: "x" }, ["/opt/bin/droid exec Go"], false],
    [{ TMUX: "x" }, ["vim codex exec"], true],
    [{ CLAUDE_CODE_ENTRYPOINT: "claude-vscode", CLAUDE_CODE_SESSION_ATTENDED: "1" }, ["claude -p"], true],
    [{ ITERM_SESSION_ID: "x" }, [], true],
    [{}, ["launchd"], false],
  ];
  for (const [env, ancestors, attended] of cases) {
    const lineage = ["hotdesk", ...ancestors].map((line, at) => ({
      pid: at + 1,
      tty: line.startsWith("tty "),
      command: line.replace("tty ", ""),
    }));
    assert.equal(callerAmong({ env, lineage }).attendance.attended, attended, JSON.stringify([env, ancestors]));
  }
});

Deno.test("in its shell the nearest agent is the owner, whatever variables it has inherited", () => {
  const inherited = { CLAUDE_CODE_SESSION_ID: "outer", CLAUDE_PID: "4" };
  const cases = [
    ["/opt/bin/opencode.exe", { HOTDESK_OPENCODE_SESSION: "ses_a/ses_b" }, "opencode:ses_a/ses_b"],
    ["opencode", {}, "opencode:3"],
    ["/opt/@github/copilot-linux-x64/copilot", { COPILOT_AGENT_SESSION_ID: "c" }, "copilot:c"],
    ["node /opt/@qwen-code/qwen-code/cli.js", { QWEN_CODE_SESSION_ID: "q", QWEN_CODE_AGENT_ID: "" }, "qwen:q"],
    ["node /opt/bin/qwen", { QWEN_CODE_SESSION_ID: "q", QWEN_CODE_AGENT_ID: "sub" }, "qwen:q/sub"],
    ["pi", { PI_SESSION_ID: "p" }, "pi:p"],
    ["/opt/bin/droid exec", {}, "droid:3"],
    ["node /opt/bin/cline", {}, "cline:3"],
    ["/usr/share/code/code", {}, "claude:outer"],
    ["vim opencode", {}, "claude:outer"],
  ];
  for (const [client, env, owner] of cases) {
    const lineage = ["hotdesk", "bash -c hotdesk", client, "claude"].map((command, at) => ({ pid: at + 1, command }));
    assert.equal(callerAmong({ env: { ...inherited, ...env }, lineage }).owner, owner, client);
  }
});

Deno.test("a client's shell and its servers are one owner, though only one of them is told the session", () => {
  const under = (command, env, named) =>
    callerAmong({ env, lineage: [{ pid: 1, command: "hotdesk" }, { pid: 2, command }] }, named);
  const droid = { client: CLIENTS.find(({ name }) => name === "droid"), session: "d" };
  assert.ok(sameOwner(under("pi", { PI_SESSION_ID: "p" }), under("pi", {})));
  assert.ok(sameOwner(under("droid", {}), under("droid", {}, droid)));
  assert.ok(!sameOwner(under("pi", { PI_SESSION_ID: "p" }), under("pi", { PI_SESSION_ID: "q" })));
});
