// What `setup` once wrote stays in the clients' settings until it is run again, and has to go on working.
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { shellQuote } from "../../src/base/text.ts";
import { fire, HOOKS_FILES, readJson, SPELLINGS, writeFile } from "../setup/installed_hooks.ts";
import { PROGRAM, ROOT, testDesk } from "../support/hotdesk.ts";

/** Where the pinned entries look for hotdesk. */
const INSTALLED_AT = "/usr/local/bin/hotdesk";

const CLAUDE_EVENTS = ["PreToolUse", "PostToolUse", "Stop"];

/**
 * `pin` is the file as it was written, and `path` its place under HOME. `left` is what `--remove` leaves of it: nothing
 * where the file is hotdesk's alone. `settingsIn` gives its entries in the form that Claude Code has.
 */
const WRITTEN = [
  { client: "claude", pin: "claude-settings.json", tool: "mcp__cua__click", left: { model: "opus" } },
  { client: "claude", pin: "added/claude-hooks.json", left: {} },
  { client: "codex", pin: "added/codex-hooks.json", left: {} },
  { client: "gemini", pin: "added/gemini-hooks.json", left: {}, events: ["BeforeTool", "AfterTool", "AfterAgent"] },
  { client: "qwen", pin: "added/qwen-hooks.json", left: {} },
  {
    client: "copilot",
    pin: "added/copilot-hooks.json",
    path: ".copilot/hooks/hotdesk.json",
    tool: "cua-click",
    settingsIn: (text) =>
      JSON.parse(text, (_, value) => value.bash ? { matcher: value.matcher, hooks: [{ command: value.bash }] } : value),
  },
  {
    client: "opencode",
    pin: "added/opencode-plugin.txt",
    path: ".config/opencode/plugins/hotdesk.js",
    tool: "cua_click",
    settingsIn: (text) => ({ hooks: JSON.parse(/^const ENTRIES = ([^]*?);$/m.exec(text)[1]) }),
  },
];

for (const { client, pin, left, ...differences } of WRITTEN) {
  const { path = HOOKS_FILES[client], tool = SPELLINGS[client].desktop } = differences;
  const { events: [before, after, stop] = CLAUDE_EVENTS, settingsIn = JSON.parse } = differences;
  const written = Deno.readTextFileSync(`${ROOT}/tests/released/format1/${pin}`);

  Deno.test(`the entries in ${pin} are replaced rather than doubled, and can be removed`, async () => {
    await using desk = testDesk();
    const file = `${desk.folder}/${path}`;
    writeFile(file, written);
    await desk.run(["setup", client]);
    assert.ok(!Deno.readTextFileSync(file).includes(INSTALLED_AT));
    writeFile(file, written);
    await desk.run(["setup", client, "--remove"]);
    assert.deepEqual(existsSync(file) ? readJson(file) : undefined, left);
  });

  Deno.test(`the entries in ${pin} still take a turn, close its call and release it`, async () => {
    await using desk = testDesk();
    const program = `${desk.folder}/hotdesk`;
    writeFile(program, `#!/bin/sh\nexec ${PROGRAM.map(shellQuote).join(" ")} "$@"\n`, { mode: 0o755 });
    const settings = settingsIn(written.replaceAll(INSTALLED_AT, program));
    // Claude Code's after-entries start hotdesk only if it has left a file in `calls/` for the session named here.
    const env = client === "claude" ? { CLAUDE_CODE_SESSION_ID: "s1" } : {};
    const calls = [];
    for (const event of [before, after, stop]) {
      await fire(desk, settings, event, { tool: event === stop ? undefined : tool, env });
      calls.push((await desk.json(["status"])).locks[0]?.calls);
    }
    assert.deepEqual(calls, [1, 0, undefined]);
  });
}
