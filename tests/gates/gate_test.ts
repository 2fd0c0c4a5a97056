import assert from "node:assert/strict";
import * as fc from "fast-check";
import { parseConfig } from "../../src/config/schema.ts";
import { parsePayload, readEvent, senderOf } from "../../src/hooks/event.ts";
import claude from "../hooks/payloads/claude.json" with { type: "json" };
import { gateOf } from "./support.ts";

const parseEvent = (text) => readEvent(parsePayload(text), senderOf({}, new Map(), "claude"));

Deno.test("a server's tools are gated in each client's spelling and in any case, and look-alikes are not", async () => {
  const expected = [
    ["claude", "mcp__macos-use__click", "desktop"],
    ["claude", "mcp__mcp-server-macos-use__click", "desktop"],
    ["claude", "mcp__Control_your_Mac__osascript", "desktop"],
    ["claude", "mcp__Claude_in_Chrome__navigate", "browser"],
    ["claude", "mcp__Playwright__browser_click", "browser"],
    ["claude", "mcp__plugin_chrome-devtools-mcp_chrome-devtools__click", "browser"],
    ["claude", "mcp__playwright-headless__browser_click", undefined],
    ["claude", "mcp__github__playwright_search", undefined],
    ["claude", "mcp__hotdesk__click", undefined],
    ["claude", "Read", undefined],
    ["codex", "mcp__macos_use__click", "desktop"],
    ["codex", "mcp__cua_repl__js", "desktop"],
    ["codex", "mcp__node_repl__js", "browser"],
    ["gemini", "mcp_macos-use_click", "desktop"],
    ["gemini", "invoke_agent", undefined],
    ["qwen", "mcp__browser-use__browser_click", "browser"],
    ["copilot", "macos-use-click", "desktop"],
    ["copilot", "github-playwright-search", undefined],
    ["opencode", "macos-automator_execute_script", "desktop"],
    ["opencode", "hotdesk_click", undefined],
  ];
  for (const [client, name, gate] of expected) assert.equal(await gateOf({ name }, { client }), gate, name);
  assert.equal(await gateOf({ name: "mcp_cua_docs_search", server: "cua_docs" }, { client: "gemini" }), undefined);
});

Deno.test("the user's gates come before the default ones, which can be turned off", async () => {
  const gates = {
    desktop: { enabled: false },
    shots: {
      resource: "camera",
      tools: [".*screen.*shot"],
      commands: ["^scrot", "osascript .*keystroke", "git (\\S+ )*push"],
    },
  };
  const config = parseConfig(JSON.stringify({ gates }), "config.json");
  const expected = [
    [{ name: "mcp__playwright__screenshot" }, "shots"],
    [{ name: "Bash", command: "cd x; flock l scrot a.png" }, "shots"],
    [{ name: "Bash", command: "echo keystroke | osascript" }, "shots"],
    [{ name: "Bash", command: "ncdu infra/scrot" }, undefined],
    [{ name: "Bash", command: "git -C x push" }, "shots"],
    [{ name: "Bash", command: "sudo apt install scrot" }, undefined],
    [{ name: "mcp__cua__click" }, undefined],
  ];
  for (const [use, gate] of expected) assert.equal(await gateOf(use, { config }), gate, JSON.stringify(use));
});

Deno.test("a payload with any other fields damaged still has its gated tool found", async () => {
  const keys = [
    "session_id",
    "agent_id",
    "tool_input",
    "tool_response",
    "mcp_server",
    "background_tasks",
    "transcript_path",
  ];
  await fc.assert(fc.asyncProperty(fc.dictionary(fc.constantFrom(...keys), fc.jsonValue()), async (damage) => {
    const { moment, tools } = parseEvent(JSON.stringify({ ...claude.events.PreToolUse, ...damage }));
    assert.deepEqual([moment, await gateOf(tools[0])], ["before", "browser"]);
  }));
});

Deno.test("a payload cut anywhere after its tool's name is still gated", async () => {
  const text = JSON.stringify(claude.events.PreToolUse);
  for (let end = text.indexOf('"tool_input"'); end < text.length; end++) {
    const { damaged, tools } = parseEvent(text.slice(0, end));
    assert.deepEqual([damaged, await gateOf(tools[0])], [true, "browser"]);
  }
});
