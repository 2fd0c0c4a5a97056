// The entries that `setup` writes, run as their clients would run them.
import assert from "node:assert/strict";
import { listFolder } from "../../src/base/files.ts";
import { shellQuote } from "../../src/base/text.ts";
import { describeClient, SETUP_NAMES } from "../../src/clients/mod.ts";
import { DEFAULT_CONFIG } from "../../src/config/config.ts";
import { hookEntries } from "../../src/setup/hook_entries.ts";
import { PROGRAM, testDesk } from "../support/hotdesk.ts";
import { DESKTOP_TOOL, holder } from "../support/turns.ts";
import { fire, HOOKS_FILES, matchingHandlers, readJson, writeFile } from "./installed_hooks.ts";

async function claudeSettings(desk) {
  await desk.run(["setup", "claude"]);
  return readJson(`${desk.folder}/${HOOKS_FILES.claude}`);
}

const checksOf = async (desk) => Object.fromEntries((await desk.json(["doctor"])).checks.map((one) => [one.name, one]));

Deno.test("in Claude Code an ordinary shell call starts hotdesk once, and a gated one is still closed", async () => {
  await using desk = testDesk({ env: { CLAUDE_CODE_SESSION_ID: "s1" } });
  const program = `${desk.folder}/hotdesk`;
  writeFile(program, `#!/bin/sh\nprintf x >> starts\nexec ${PROGRAM.map(shellQuote).join(" ")} "$@"\n`, {
    mode: 0o755,
  });
  const client = describeClient("claude", new Map([["HOME", desk.folder]]));
  const settings = { hooks: hookEntries(client, { program: [program], config: DEFAULT_CONFIG }) };
  async function startsFor(command, events = ["PreToolUse", "PostToolUse", "PostToolBatch"]) {
    writeFile(`${desk.folder}/starts`, "");
    for (const event of events) await fire(desk, settings, event, { tool: "Bash", input: { command } });
    return [Deno.readTextFileSync(`${desk.folder}/starts`).length, (await desk.json(["status"])).locks[0]?.calls];
  }
  await fire(desk, settings, "UserPromptSubmit");
  assert.deepEqual(await startsFor("echo $(date)"), [1, undefined]);
  assert.deepEqual(await startsFor("xdotool key a"), [2, 0]);
  assert.deepEqual(await startsFor("xdotool key a", ["PreToolUse", "PostToolBatch"]), [2, 0]);
  assert.deepEqual(await startsFor("ls"), [1, 0]);

  await startsFor("xdotool key a", ["PreToolUse"]);
  await fire(desk, settings, "Stop");
  assert.deepEqual(listFolder(`${desk.home}/calls`), []);
});

Deno.test("a gated tool gets its answer in a deleted folder", async () => {
  await using desk = testDesk();
  const [{ command }] = matchingHandlers(await claudeSettings(desk), "PreToolUse", DESKTOP_TOOL);
  const stdin = JSON.stringify({
    session_id: "s",
    hook_event_name: "PreToolUse",
    tool_name: DESKTOP_TOOL,
    cwd: "/gone",
  });
  const inDeleted = (env) =>
    desk.spawn(["sh", "-c", 'mkdir gone; cd gone; rmdir ../gone; exec sh -c "$1"', "sh", command], { stdin, env }).done;
  const denied = await inDeleted({ HOTDESK_ATTENDED: "0" });
  assert.deepEqual([denied.code, /nobody is watching/.test(denied.stderr)], [2, true], denied.stderr);
  assert.deepEqual([(await inDeleted()).code, await holder(desk)], [0, "claude:s"]);
});

Deno.test("a pattern that backtracks denies the command that sets it off, by name, and no other", async () => {
  await using desk = testDesk({ config: { gates: { mine: { commands: ["(\\w+\\s?)+!$"] } } } });
  const settings = await claudeSettings(desk);
  const answer = async (command) => (await fire(desk, settings, "PreToolUse", { tool: "Bash", input: { command } }))[0];
  const { code, stderr } = await answer(`echo ${"a".repeat(100)}`);
  assert.deepEqual([code, /pattern .* takes too long/.test(stderr)], [2, true], stderr);
  assert.deepEqual([(await answer("ls")).code, await holder(desk)], [0, undefined]);
  assert.deepEqual([(await answer("go now!")).code, await holder(desk)], [0, "claude:s1"]);
});

Deno.test({
  name: "hooks that were set up through a link still work after an upgrade behind it",
  ignore: PROGRAM.length > 1,
  async fn() {
    await using desk = testDesk();
    const link = `${desk.folder}/bin/hotdesk`;
    Deno.mkdirSync(`${desk.folder}/bin`);
    Deno.mkdirSync(`${desk.folder}/1.0`);
    Deno.copyFileSync(PROGRAM[0], `${desk.folder}/1.0/hotdesk`);
    Deno.symlinkSync("../1.0/hotdesk", link);
    await desk.spawn(["sh", "-c", "hotdesk setup claude --mcp"], { env: { PATH: `${desk.folder}/bin:/bin` } }).done;
    Deno.renameSync(`${desk.folder}/1.0`, `${desk.folder}/1.1`);
    Deno.removeSync(link);
    Deno.symlinkSync("../1.1/hotdesk", link);

    const settings = readJson(`${desk.folder}/${HOOKS_FILES.claude}`);
    const [{ code }] = await fire(desk, settings, "PreToolUse", { tool: DESKTOP_TOOL });
    assert.deepEqual([code, await holder(desk)], [0, "claude:s1"]);
    assert.equal(readJson(`${desk.folder}/.claude.json`).mcpServers.hotdesk.command, link);
    assert.match((await desk.spawn([link, "doctor"]).done).stdout, /Claude Code.*hooks installed/);
  },
});

Deno.test("every client is set up, found sound, kept up to date, and put back as it was", async () => {
  await using desk = testDesk();
  const opencode = `${desk.folder}/.config/opencode`;
  const mine = '{\n  // mine\n  "theme": "dark"\n}\n';
  writeFile(`${opencode}/opencode.jsonc`, mine);
  await desk.run(["setup", ...SETUP_NAMES, "--mcp"]);
  assert.match(Deno.readTextFileSync(`${opencode}/opencode.jsonc`), /"type": "local",\s*"command": \[[^\]]*"mcp"\s*\]/);
  assert.equal(readJson(`${desk.folder}/.copilot/mcp-config.json`).mcpServers.hotdesk.args.at(-1), "mcp");
  const statuses = async () => {
    const checks = await checksOf(desk);
    return ["opencode", "Copilot CLI", "Qwen Code"].map((title) => checks[title].status);
  };
  assert.deepEqual(await statuses(), ["ok", "ok", "ok"]);
  desk.configure({ wait: "1m" });
  assert.deepEqual(await statuses(), ["fail", "fail", "fail"]);
  await desk.run(["setup"]);
  assert.deepEqual([await statuses(), listFolder(`${opencode}/plugins`)], [["ok", "ok", "ok"], ["hotdesk.js"]]);

  await desk.run(["setup", "--remove"]);
  assert.deepEqual(await statuses(), ["warn", "warn", "warn"]);
  assert.equal(Deno.readTextFileSync(`${opencode}/opencode.jsonc`), mine);
  assert.deepEqual([`${opencode}/plugins`, `${desk.folder}/.copilot/hooks`].flatMap(listFolder), []);
});

Deno.test("Copilot CLI's entries match whole names, and its denial for a missing executable has a reason", async () => {
  await using desk = testDesk();
  await desk.run(["setup", "copilot"]);
  const entries = readJson(`${desk.folder}/.copilot/hooks/hotdesk.json`).hooks.PreToolUse;
  const matching = (tool) => entries.filter(({ matcher }) => new RegExp(`^(?:${matcher})$`).test(tool));
  assert.deepEqual(["macos-use-click", "Bash", "BashOutput", "view"].map((tool) => matching(tool).length), [
    1,
    1,
    0,
    0,
  ]);
  const { code, stdout } = await desk.spawn(["bash", "-c", entries[0].bash.replace("test -x ", "test -x /gone")]).done;
  assert.deepEqual([code, /is missing/.test(JSON.parse(stdout).permissionDecisionReason)], [2, true]);
});

Deno.test("doctor says how each server is treated, and its fix for an ungated one works", async () => {
  await using desk = testDesk();
  const npx = (...args) => ({ command: "npx", args });
  const mcpServers = {
    "playwright": npx("@playwright/mcp", "--headless"),
    "chrome-devtools": npx("chrome-devtools-mcp", "--autoConnect"),
    "peekaboo": npx("@steipete/peekaboo"),
    "web": npx("@modelcontextprotocol/server-puppeteer"),
    "hands": npx("computer-use-mcp"),
    "wrapped": { command: "hotdesk", args: ["wrap", "--", "computer-use-mcp"] },
    "files": npx("@modelcontextprotocol/server-filesystem", "/Users/me/Desktop"),
  };
  writeFile(`${desk.folder}/.claude.json`, JSON.stringify({ mcpServers }));
  await claudeSettings(desk);
  const lines = async () => Object.values(await checksOf(desk)).filter(({ name }) => name.startsWith("Claude Code: "));
  const expected = [
    /playwright ok gate browser: a headless browser/,
    /chrome-devtools ok gate browser: a browser that may be shared/,
    /peekaboo ok gate desktop: takes turns on foreground/,
    /web warn looks like a browser/,
    /hands warn looks like a desktop/,
    /wrapped ok .*hotdesk wrap/,
    /other servers ok not gated: files$/,
  ];
  const found = await lines();
  assert.equal(found.length, expected.length);
  found.forEach(({ name, status, detail }, at) => assert.match(`${name} ${status} ${detail}`, expected[at]));

  desk.configure({ gates: Object.assign({}, ...found.map(({ fix }) => fix && JSON.parse(/\{.*\}/.exec(fix)).gates)) });
  assert.deepEqual((await lines()).filter(({ status }) => status !== "ok"), []);
  assert.equal(matchingHandlers(await claudeSettings(desk), "PreToolUse", "mcp__hands__click").length, 1);
});
