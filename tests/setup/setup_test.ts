import assert from "node:assert/strict";
import { parse as parseJsonc } from "jsonc-parser";
import { parse as parseToml } from "smol-toml";
import { listFolder } from "../../src/base/files.ts";
import { PROGRAM, ROOT, testDesk } from "../support/hotdesk.ts";
import { fire, HOOKS_FILES, readJson, SPELLINGS, writeFile } from "./installed_hooks.ts";

const NO_CLIENTS_ON_PATH = { env: { PATH: "/nonexistent" } };
const read = (path) => new TextDecoder("utf-8", { ignoreBOM: true }).decode(Deno.readFileSync(path));

Deno.test("setup installs hooks that take and release turns, twice the same, and --remove undoes it", async () => {
  await using desk = testDesk();
  const originals = {
    ".claude/settings.json": '{\n    "model": "opus",\n    "permissions": { "allow": ["Bash"] }\n}\n',
    ".claude.json": '{\n  "userID": "u1"\n}',
    ".codex/hooks.json": '{"hooks":{"Stop":[{"hooks":[{"type":"command","command":"true"}]}]}}',
    ".codex/config.toml": '# mine\nmodel = "o9"\n',
    ".gemini/settings.json": '{\r\n  // mine\r\n  "theme": "dark" // too\r\n}\r\n',
    ".qwen/settings.json": '{\n  // mine\n  "ui": {}\n}\n',
  };
  const contents = () =>
    Object.fromEntries(Object.keys(originals).map((name) => [name, read(`${desk.folder}/${name}`)]));
  for (const [name, text] of Object.entries(originals)) writeFile(`${desk.folder}/${name}`, text);

  const first = await desk.run(["setup", "--mcp"]);
  assert.equal(first.code, 0, first.stderr);
  assert.match(first.stdout, /ok +state folder/);
  assert.match(first.stdout, /Codex.*\n.*approve the hooks/);
  const installed = contents();

  const [command, ...args] = [...PROGRAM, "mcp"];
  for (
    const server of [
      JSON.parse(installed[".claude.json"]).mcpServers.hotdesk,
      parseToml(installed[".codex/config.toml"]).mcp_servers.hotdesk,
      parseJsonc(installed[".gemini/settings.json"]).mcpServers.hotdesk,
    ]
  ) assert.deepEqual([server.command, server.args], [command, args]);

  const passedOn = parseToml(installed[".codex/config.toml"]).mcp_servers.hotdesk.env_vars;
  assert.ok(["DISPLAY", "HOTDESK_HOME", "TMUX"].every((name) => passedOn.includes(name)));

  for (const [client, file] of Object.entries(HOOKS_FILES)) {
    const { before, stop, desktop } = SPELLINGS[client];
    const settings = parseJsonc(installed[file]);
    const owners = async () => (await desk.json(["status"])).locks.map(({ owner }) => owner);
    await fire(desk, settings, before, { tool: desktop });
    assert.deepEqual(await owners(), [`${client}:s1`]);
    await fire(desk, settings, stop);
    assert.deepEqual(await owners(), []);
    assert.equal(read(`${desk.folder}/.${client}/skills/hotdesk/SKILL.md`), read(`${ROOT}/hooks/skill/SKILL.md`));
  }

  assert.deepEqual((await desk.json(["setup"])).clients.flatMap(({ changes }) => changes), []);
  assert.deepEqual(contents(), installed);
  for (const [name, text] of Object.entries(originals)) {
    assert.equal(read(`${desk.folder}/${name}.hotdesk-backup`), text);
  }

  assert.equal((await desk.run(["setup", "--remove"])).code, 0);
  assert.deepEqual(contents(), originals);
  for (const client of Object.keys(HOOKS_FILES)) assert.deepEqual(listFolder(`${desk.folder}/.${client}/skills`), []);
});

Deno.test("setup picks the clients that have a folder or a program, and says so when there are none", async () => {
  await using desk = testDesk(NO_CLIENTS_ON_PATH);
  assert.match((await desk.json(["setup"])).error.hint, /hotdesk setup claude/);
  Deno.mkdirSync(`${desk.folder}/.codex`);
  writeFile(`${desk.folder}/bin/gemini`, "", { mode: 0o755 });
  const { clients } = await desk.json(["setup"], { env: { PATH: `${desk.folder}/bin` } });
  assert.deepEqual(clients.map(({ client }) => client), ["codex", "gemini"]);
});

Deno.test("setup honours each client's folder variable", async () => {
  await using desk = testDesk();
  const at = `${desk.folder}/else where`;
  const env = { CLAUDE_CONFIG_DIR: `${at}/a`, CODEX_HOME: `${at}/b`, GEMINI_CLI_HOME: `${at}/c` };
  await desk.run(["setup", "claude", "codex", "gemini", "--mcp"], { env });
  for (
    const file of ["a/settings.json", "a/.claude.json", "b/hooks.json", "b/config.toml", "c/.gemini/settings.json"]
  ) {
    assert.match(read(`${at}/${file}`), /hotdesk/);
  }
  assert.deepEqual(listFolder(desk.folder).filter((name) => /claude|codex|gemini/.test(name)), []);
});

Deno.test("a dry run, and removing what was never there, write nothing", async () => {
  await using desk = testDesk();
  const { clients } = await desk.json(["setup", "claude", "--dry-run"]);
  assert.deepEqual(clients[0].changes.map(({ parts }) => parts), [["hooks"], ["skill"]]);
  assert.ok(clients[0].hooks.PreToolUse);
  assert.match((await desk.run(["setup", "--remove"])).stdout, /claude: nothing to remove/);
  assert.deepEqual(listFolder(desk.folder).filter((name) => /claude|codex|gemini/.test(name)), []);
});

Deno.test("a symlinked settings file stays a symlink, and keeps its mode", async () => {
  await using desk = testDesk();
  const [target, link] = [`${desk.folder}/dotfiles/claude.json`, `${desk.folder}/.claude/settings.json`];
  writeFile(target, "{}", { mode: 0o664 });
  Deno.mkdirSync(`${desk.folder}/.claude`);
  Deno.symlinkSync("../dotfiles/claude.json", link);
  await desk.run(["setup", "claude"]);
  assert.ok(Deno.lstatSync(link).isSymlink);
  assert.ok(readJson(target).hooks.Stop);
  assert.equal(Deno.statSync(target).mode & 0o777, 0o664);
  assert.deepEqual(listFolder(`${desk.folder}/dotfiles`), ["claude.json"]);
});

Deno.test("an empty file works, and a byte order mark stays only where the client can read past it", async () => {
  await using desk = testDesk();
  const [claude, codex, gemini] = Object.values(HOOKS_FILES).map((file) => `${desk.folder}/${file}`);
  writeFile(claude, '\ufeff{"model":"é"}');
  writeFile(codex, "\ufeff{}");
  writeFile(gemini, "\n");
  assert.equal((await desk.run(["setup"])).code, 0);
  assert.match(read(claude), /^\ufeff\{"model":"é",\s+"hooks"/);
  assert.ok(JSON.parse(read(codex)).hooks.Stop);
  assert.ok(JSON.parse(read(gemini)).hooks.AfterAgent);
});

Deno.test("one unusable settings file changes nothing, and the error names the cause", async () => {
  await using desk = testDesk();
  const cases = [
    [".codex/hooks.json", '{\n"a": 1\n"b": 2}', /hooks.json: line 3 is not JSON: comma expected/],
    [".codex/hooks.json", "{\n// Codex reads no comments\n}", /line 2.*a comment/],
    [".codex/hooks.json", '{"a": 1,}', /a comma before a closing bracket/],
    [".codex/hooks.json", "[]", /top level is not an object/],
    [".codex/hooks.json", '{"hooks":{"Stop":{}}}', /"hooks.Stop" is not a list/],
    [".codex/hooks.json", '{"hooks":{},"hooks":{}}', /"hooks" twice/],
    [".codex/hooks.json", Uint8Array.of(0x22, 0xe9, 0x22), /not UTF-8/],
    [".codex/config.toml", 'key = "sk-secret"\nmodel =\n', /config.toml: line 2: [^\n]*$/],
  ];
  for (const [file, contents, cause] of cases) {
    const path = `${desk.folder}/${file}`;
    writeFile(path, contents);
    const before = Deno.readFileSync(path);
    const { exit, error } = await desk.json(["setup", "claude", "codex", "--mcp"]);
    assert.deepEqual([exit, error.code], [2, "bad_settings"]);
    assert.match(error.message, cause);
    assert.deepEqual(Deno.readFileSync(path), before);
    Deno.removeSync(path);
    assert.deepEqual([...listFolder(`${desk.folder}/.claude`), ...listFolder(`${desk.folder}/.codex`)], []);
  }
});

Deno.test("a registered server follows the executable, and keeps what the user added to it", async () => {
  await using desk = testDesk();
  const [json, toml] = [`${desk.folder}/.claude.json`, `${desk.folder}/.codex/config.toml`];
  writeFile(
    json,
    JSON.stringify({ mcpServers: { hotdesk: { command: "/old/hotdesk", args: ["mcp"], env: { A: "1" } } } }),
  );
  writeFile(
    toml,
    '[mcp_servers.hotdesk]\ncommand = "/old/hotdesk"\nargs = ["mcp"]\n[mcp_servers.hotdesk.env]\nA = "1"\n',
  );
  await desk.run(["setup", "claude", "codex"]);
  for (const server of [readJson(json).mcpServers.hotdesk, parseToml(read(toml)).mcp_servers.hotdesk]) {
    assert.deepEqual([server.command, server.env.A], [Deno.realPathSync(PROGRAM[0]), "1"]);
  }
});

Deno.test("a server entry that the user has wrapped is neither rewritten nor removed", async () => {
  await using desk = testDesk();
  const settings = { mcpServers: { hotdesk: { command: "hotdesk", args: ["sandbox", "--", "hotdesk", "mcp"] } } };
  writeFile(`${desk.folder}/.claude.json`, JSON.stringify(settings));
  for (const flags of [[], ["--remove"]]) {
    await desk.run(["setup", "claude", ...flags]);
    assert.deepEqual(readJson(`${desk.folder}/.claude.json`), settings);
  }
});

Deno.test("--remove works while the config is broken, and keeps a copy of an edited skill", async () => {
  await using desk = testDesk();
  const skill = `${desk.folder}/.claude/skills/hotdesk/SKILL.md`;
  await desk.run(["setup", "claude"]);
  writeFile(skill, "my notes");
  desk.configure({ wiat: 1 });
  assert.equal((await desk.json(["setup", "claude"])).error.code, "bad_config");
  assert.equal((await desk.run(["setup", "--remove"])).code, 0);
  assert.deepEqual(readJson(`${desk.folder}/.claude/settings.json`), {});
  assert.equal(read(`${skill}.hotdesk-backup`), "my notes");
});

Deno.test("a server entry keeps the user's flags, and is theirs if it starts their own script", async () => {
  await using desk = testDesk();
  const path = `${desk.folder}/.claude.json`;
  async function after(entry, ...flags) {
    writeFile(path, JSON.stringify({ mcpServers: { hotdesk: entry } }));
    assert.equal((await desk.run(["setup", "claude", ...flags])).code, 0);
    return readJson(path).mcpServers?.hotdesk;
  }
  const script = { command: "/home/me/hotdesk-with-env.sh", args: ["mcp"] };
  assert.deepEqual([await after(script), await after(script, "--remove")], [script, script]);
  const named = { command: "/old/hotdesk", args: ["mcp", "--owner", "me"] };
  const { command, args } = await after(named);
  assert.deepEqual([command, ...args], [...PROGRAM, ...named.args]);
  assert.equal(await after(named, "--remove"), undefined);
});

Deno.test("setup is undone when clients share a folder of skills", async () => {
  await using desk = testDesk();
  for (const folder of [".claude/skills", ".codex", ".gemini"]) {
    Deno.mkdirSync(`${desk.folder}/${folder}`, { recursive: true });
  }
  Deno.symlinkSync("../.claude/skills", `${desk.folder}/.codex/skills`);
  await desk.run(["setup"]);
  const { code, stderr } = await desk.run(["setup", "--remove"]);
  assert.equal(code, 0, stderr);
  assert.deepEqual(readJson(`${desk.folder}/${HOOKS_FILES.gemini}`), {});
  assert.deepEqual([...Deno.readDirSync(`${desk.folder}/.claude/skills`)], []);
});
