// Browser tools queue only for what they share.
import assert from "node:assert/strict";
import { judgeSharing, sharingOf } from "../../src/gates/sharing.ts";
import { writeFile } from "../setup/installed_hooks.ts";
import { ON_DESKTOP } from "../support/desktop.ts";
import { testDesk, until } from "../support/hotdesk.ts";
import { agent, BROWSER_TOOL, DESKTOP_TOOL, holder, journal } from "../support/turns.ts";
import { openScene } from "../windows/scene.ts";

const launch = (line, env = {}) => ({ words: line ? line.split(" ") : [], env });
const NOW = { wait: "0" };
const held = async (desk) => (await desk.json(["status"])).locks.map(({ resource }) => resource);

function deskWith(flags, config) {
  const desk = testDesk({ config: { ttl: "10m", ...config } });
  const playwright = { command: "npx", args: ["@playwright/mcp@latest", ...flags] };
  writeFile(`${desk.folder}/.claude.json`, JSON.stringify({ mcpServers: { playwright } }));
  return desk;
}

Deno.test("a server's options say what it shares, and in doubt it is shared", () => {
  const expected = [
    ["headless", "npx @playwright/mcp@latest --headless --isolated"],
    ["headless", "npx -y chrome-devtools-mcp@latest --headless=true"],
    ["headless", "npx @playwright/mcp", { PLAYWRIGHT_MCP_HEADLESS: "true" }],
    ["headed", "npx @playwright/mcp", { PLAYWRIGHT_MCP_HEADLESS: "false" }],
    ["headed", "npx chrome-devtools-mcp --headless false"],
    ["headed", "node /opt/node_modules/@playwright/mcp/cli.js --browser firefox"],
    ["shared", "npx @playwright/mcp --extension"],
    ["shared", "npx @playwright/mcp --headless --cdp-endpoint=http://127.0.0.1:9222"],
    ["shared", "npx @playwright/mcp --headless", { PLAYWRIGHT_MCP_CDP_ENDPOINT: "http://127.0.0.1:9222" }],
    ["shared", "npx @playwright/mcp --headless --config x.json"],
    ["shared", "npx chrome-devtools-mcp --autoConnect"],
    ["shared", "npx chrome-devtools-mcp -u http://127.0.0.1:9222"],
    ["shared", "./start-browser.sh"],
    ["shared", ""],
  ];
  for (const [sharing, line, env] of expected) assert.equal(sharingOf(launch(line, env)), sharing, line);
});

Deno.test("settings count when a running server agrees with them, or none is to be seen", () => {
  const [headless, headed, attached] = ["--headless", "--isolated", "--extension"]
    .map((flag) => launch(`npx @playwright/mcp ${flag}`));
  const expected = [
    [headless, [], "headless"],
    [headless, [headless, attached], "headless"],
    [headless, [attached], "shared"],
    [headed, [headless], "headless"],
    [undefined, [headless, headed], "headed"],
    [launch(""), [headless], "shared"],
    [undefined, [], "shared"],
  ];
  assert.deepEqual(
    expected.map(([settings, running]) => judgeSharing(settings, running)),
    expected.map((row) => row[2]),
  );
});

Deno.test("headless browsers wait for nobody, but subagents that share one take turns", async () => {
  await using desk = deskWith(["--headless"]);
  await desk.run(["acquire", "--owner", "someone"]);
  for (const name of "abcde") assert.equal((await agent(desk, name).before(BROWSER_TOOL, NOW)).code, 0);
  const sibling = agent(desk, "a", { fields: { agent_id: "sub" } });
  assert.match((await sibling.before(BROWSER_TOOL, NOW)).stderr, /browser:playwright@a is held by claude:a /);
  await agent(desk, "a").stop();
  assert.equal((await sibling.before(BROWSER_TOOL, NOW)).code, 0);
});

Deno.test("a headed browser holds the foreground for each call, and not between them", async () => {
  await using desk = deskWith([]);
  const [a, b] = [agent(desk, "a"), agent(desk, "b")];
  await a.before();
  assert.match((await b.before(BROWSER_TOOL, NOW)).stderr, /foreground is held by claude:a/);
  const calls = (await desk.json(["status"])).locks.map(({ resource, calls }) => [resource, calls]);
  assert.deepEqual(calls, [["foreground", 1], ["browser:playwright@a", 1]]);
  await a.after();
  assert.equal((await b.before(BROWSER_TOOL, NOW)).code, 0);
  await b.after();
  assert.equal((await a.before(BROWSER_TOOL, NOW)).code, 0);
});

Deno.test("agents that share one browser never interleave, but leave the foreground between calls", async () => {
  await using desk = deskWith(["--extension"]);
  const [a, b] = [agent(desk, "a"), agent(desk, "b")];
  await a.before();
  await a.after();
  assert.deepEqual(await held(desk), ["browser:playwright"]);
  const inOtherSpelling = await b.before("mcp__plugin_web_Playwright__browser_click", NOW);
  assert.match(inOtherSpelling.stderr, /browser:playwright is held by claude:a/);
  await a.stop();
  assert.equal((await b.before(BROWSER_TOOL, NOW)).code, 0);
});

Deno.test("an owner that waits for a browser lets go of the foreground, which the browser's holder needs", async () => {
  await using desk = deskWith(["--extension"]);
  const [a, b] = [agent(desk, "a"), agent(desk, "b")];
  await b.before(DESKTOP_TOOL);
  await b.after();
  const first = a.ask();
  await until("a to wait for the foreground", () => journal(desk, "conflict").length > 0);
  const second = b.ask();
  assert.equal((await first.done).code, 0);
  await a.stop();
  assert.match((await second.done).stderr, /Look again/);
});

Deno.test("a plugin's server is not judged by the user's own of the same name", async () => {
  await using desk = deskWith(["--headless"]);
  await agent(desk, "a").before("mcp__plugin_playwright_playwright__browser_click");
  assert.deepEqual(await held(desk), ["foreground", "browser:playwright"]);
});

Deno.test("each command of a script meets its own gate", async () => {
  await using desk = deskWith([], { gates: { db: { commands: ["psql"], resource: "db" } } });
  const input = { command: "psql -c x; xdotool key a" };
  const job = agent(desk, "job", { env: { HOTDESK_ATTENDED: "0" } });
  assert.match((await job.before("Bash", { input })).stderr, /nobody is watching/);
  assert.deepEqual(await held(desk), []);
  await agent(desk, "a").before("Bash", { input });
  assert.deepEqual(await held(desk), ["foreground", "db"]);
});

Deno.test("a gate that the user has put on the foreground stays there", async () => {
  await using desk = deskWith(["--headless"], { gates: { browser: { resource: "foreground" } } });
  const a = agent(desk, "a");
  await a.before();
  await a.after();
  assert.deepEqual([await held(desk), await holder(desk)], [["foreground"], a.owner]);
});

Deno.test("a server that no settings name is known by its process", async () => {
  await using desk = testDesk();
  writeFile(`${desk.folder}/playwright-mcp`, 'echo up; while [ -e "$HOME.open" ]; do sleep 0.1; done');
  const server = desk.spawn(["sh", `${desk.folder}/playwright-mcp`, "--headless"]);
  await until("the server to start", () => server.stdout);
  await agent(desk, "a", { env: { CLAUDE_PID: `${Deno.pid}` } }).before("mcp__plugin_playwright_playwright__click");
  assert.deepEqual(await held(desk), [`browser:playwright@${Deno.pid}`]);
});

const HEADLESS = { command: "npx", args: ["@playwright/mcp", "--headless"] };
const PLACES = [
  ["claude", BROWSER_TOOL, ".mcp.json", JSON.stringify({ mcpServers: { playwright: HEADLESS } })],
  ["codex", BROWSER_TOOL, ".codex/config.toml", '[mcp_servers.playwright]\ncommand = "npx"\nargs = ["--headless"]\n'],
  [
    "qwen",
    BROWSER_TOOL,
    ".qwen/settings.json",
    `\ufeff// mine\n${JSON.stringify({ mcpServers: { playwright: HEADLESS } })}`,
  ],
  ["copilot", "playwright-click", ".copilot/mcp-config.json", JSON.stringify({ mcpServers: { playwright: HEADLESS } })],
  ["opencode", "playwright_click", "opencode.jsonc", '{"mcp": {"playwright": {"command": ["npx", "--headless"],}}}'],
  ["gemini", "mcp_playwright_click", "unused", "", { mcp_context: { server_name: "playwright", ...HEADLESS } }],
];

Deno.test("each client's settings or payload say how its server was started, and a damaged file means shared", async () => {
  for (const [client, tool_name, file, text, fields] of PLACES) {
    await using desk = testDesk();
    const before = (session_id, fields) =>
      desk.run(["hook", "--client", client], {
        stdin: JSON.stringify({ session_id, tool_name, cwd: desk.folder, ...fields }),
      });
    writeFile(`${desk.folder}/${file}`, text);
    await before("a", fields);
    writeFile(`${desk.folder}/${file}`, "[{");
    await before("b");
    assert.deepEqual(await held(desk), ["foreground", "browser:playwright", "browser:playwright@a"], client);
  }
});

Deno.test("a browser command takes turns by its session, and the foreground only once it has a window", async () => {
  await using desk = testDesk();
  const run = async (name, command) => {
    const one = agent(desk, name);
    const { code } = await one.before("Bash", { ...NOW, input: { command } });
    const isInFront = await holder(desk) === one.owner;
    await one.after();
    if (name === "b") await one.stop();
    return code === 0 ? (isInFront ? "in front" : "unseen") : "denied";
  };
  const outcomes = [
    await run("a", "agent-browser open x"),
    await run("b", "agent-browser open y"),
    await run("b", "AGENT_BROWSER_SESSION=b agent-browser open y --headed"),
    await run("b", "agent-browser --session b click e1"),
    await run("b", "agent-browser --session b close"),
    await run("b", "agent-browser --session b open z"),
    await run("b", "agent-browser --session b close; AGENT_BROWSER_HEADED=1 agent-browser --session b open z"),
  ];
  assert.deepEqual(outcomes, ["unseen", "denied", "in front", "in front", "in front", "unseen", "in front"]);
});

Deno.test("after one agent's browser call, another's window opens without waiting", ON_DESKTOP, async () => {
  await using scene = await openScene({ "/": "<title>Page</title>" });
  const browsing = agent(scene.desk, "browsing", { env: { HOTDESK_OWNER: undefined } });
  await browsing.before();
  await browsing.after();
  await scene.ok("window", "open", scene.site.url("/"), "--wait", "0");
});
