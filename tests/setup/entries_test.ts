import assert from "node:assert/strict";
import { DEFAULT_CONFIG } from "../../src/config/config.ts";
import { parseConfig } from "../../src/config/schema.ts";
import { findProgram } from "../../src/base/find_program.ts";
import { describeClient } from "../../src/clients/mod.ts";
import { hookEntries } from "../../src/setup/hook_entries.ts";
import { testDesk } from "../support/hotdesk.ts";
import { fire, matchingHandlers, SPELLINGS, writeFile } from "./installed_hooks.ts";

function settingsFor(client, { program = ["/gone/hotdesk"], config } = {}) {
  config = config ? parseConfig(JSON.stringify(config), "config.json") : DEFAULT_CONFIG;
  return { hooks: hookEntries(describeClient(client, new Map([["HOME", "/home/ada"]])), { program, config }) };
}

const SHELLS = ["sh", "bash", "zsh", "fish"].flatMap((name) => findProgram(name, Deno.env.get("PATH")) ?? []);

for (const client of Object.keys(SPELLINGS)) {
  const { before, desktop, shell } = SPELLINGS[client];

  Deno.test(`${client}: the timeout, in the client's unit, outlasts the wait that the entry names`, () => {
    const [handler] = matchingHandlers(settingsFor(client, { config: { wait: "20m" } }), before, desktop);
    assert.match(handler.command, new RegExp(`hook --client ${client} --wait 1200s --gated;`));
    assert.equal(handler.timeout, /gemini|qwen/.test(client) ? 1_230_000 : 1230);
  });

  Deno.test(`${client}: the person is shown why a gated tool waits, and never a raw command`, () => {
    const settings = settingsFor(client);
    const label = (handler) => handler[client === "gemini" ? "name" : "statusMessage"];
    assert.deepEqual(matchingHandlers(settings, before, desktop).map(label), ["hotdesk: waiting for a turn"]);
    for (const { hooks } of Object.values(settings.hooks).flat()) assert.match(label(hooks[0]), /^hotdesk/);
  });

  Deno.test(`${client}: a missing executable denies gated tools, and nothing else`, async () => {
    await using desk = testDesk();
    const settings = settingsFor(client);
    const [denied] = await fire(desk, settings, before, { tool: desktop });
    assert.equal(denied.code, 2);
    assert.match(denied.stderr, /hotdesk is missing/);
    for (const event of Object.keys(settings.hooks)) {
      const ends = await fire(desk, settings, event, { tool: shell });
      assert.deepEqual(ends, [{ code: 0, signal: null, stdout: "", stderr: "" }], event);
    }
  });

  Deno.test(`${client}: a gate that names the shell tool still cannot lock it`, async () => {
    await using desk = testDesk();
    const settings = settingsFor(client, { config: { gates: { all: { tools: [".*"] } } } });
    assert.deepEqual((await fire(desk, settings, before, { tool: shell })).map(({ code }) => code), [0]);
  });

  Deno.test(`${client}: a gated tool runs one hook, and any other tool none`, () => {
    const gates = { looking: { tools: [desktop], input: false }, figma: { servers: ["figma"] } };
    const settings = settingsFor(client, { config: { gates } });
    const count = (tool) => matchingHandlers(settings, before, tool).length;
    assert.deepEqual(
      [desktop, shell, desktop.replace(/macos.use/, "Figma"), "Read", "mcp__hotdesk__click"].map(count),
      [1, 1, 1, 0, 0],
    );
  });
}

Deno.test("only Claude Code's gated tools carry its fail-closed option", () => {
  const { hooks } = settingsFor("claude");
  const closed = Object.values(hooks).flat().filter((group) => group.hooks[0].onFailure === "block");
  assert.deepEqual(closed, [hooks.PreToolUse[0]]);
  assert.doesNotMatch("Bash", new RegExp(closed[0].matcher));
});

Deno.test("with every gate off, no tool is hooked", () => {
  const gates = { desktop: { enabled: false }, browser: { enabled: false } };
  assert.deepEqual(settingsFor("claude", { config: { gates } }).hooks.PreToolUse, []);
});

Deno.test("a path with spaces, quotes and dollars reaches the program in every shell", async () => {
  await using desk = testDesk();
  const program = `${desk.folder}/Ada's "tools" $HOME \`id\` é/hotdesk`;
  writeFile(program, '#!/bin/sh\necho "$@"\n', { mode: 0o755 });
  const settings = settingsFor("gemini", { program: [program] });
  assert.doesNotMatch(JSON.stringify(settings), /\$[\w{]/, "Gemini CLI would expand it");
  for (const shell of SHELLS) {
    const [{ stdout }] = await fire(desk, settings, "AfterAgent", { shell });
    assert.equal(stdout, "hook --client gemini\n", shell);
  }
});

Deno.test("a deleted checkout counts as a missing executable", async () => {
  await using desk = testDesk();
  const settings = settingsFor("gemini", { program: [Deno.execPath(), "run", "/gone/main.ts"] });
  const [{ code, stderr }] = await fire(desk, settings, "BeforeTool", { tool: "run_shell_command" });
  assert.deepEqual([code, stderr], [0, ""]);
});

Deno.test("a client that sends Claude Code's entries every tool is not locked out by a missing executable", async () => {
  await using desk = testDesk();
  const [{ command }] = settingsFor("claude").hooks.PreToolUse[0].hooks;
  for (const shell of SHELLS) {
    const exit = async (payload) =>
      (await desk.spawn([shell, "-c", command], { stdin: JSON.stringify(payload) }).done).code;
    assert.deepEqual([await exit({ timestamp: "now" }), await exit({ cursor_version: "3" }), await exit({})], [
      0,
      0,
      2,
    ]);
  }
});
