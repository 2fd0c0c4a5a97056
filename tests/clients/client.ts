// What the tests do with any client. A client is a launcher file's object:
//   name                      as `hotdesk setup` knows it
//   api                       what its model speaks
//   configure(desk, servers)  writes its settings in the desk's HOME; each MCP server is a command line
//   command, env(modelUrl)    start one headless turn that asks no permission
//   tool(server, name)        its name for an MCP tool
//   shell(command)            a call of its shell tool
import assert from "node:assert/strict";
import { ifExists } from "../../src/base/files.ts";
import { ROOT } from "../support/hotdesk.ts";
import { scriptedModel } from "./scripted_model.ts";

/** `LIKE_CRON` needs `setsid`. */
export const LINUX_ONLY = { ignore: Deno.build.os !== "linux" };

/** Options for `runClient`: no terminal and no ancestors, but a variable left over from an interactive shell. */
export const LIKE_CRON = { env: { HOTDESK_ATTENDED: undefined, TMUX: "inherited" }, launcher: ["setsid", "--fork"] };

/** Gives the client a stub `macos-use` server, then runs `hotdesk setup`. */
export async function setUp(client, desk, ...flags) {
  client.configure(desk, {
    "macos-use": [Deno.execPath(), "run", "-A", `${ROOT}/tests/clients/desktop_server.ts`, `${desk.folder}/clicks`],
  });
  const { code, stdout, stderr } = await desk.run(["setup", client.name, ...flags]);
  assert.equal(code, 0, stdout + stderr);
}

/** Runs the client to its end against a scripted model, and returns the model's requests. */
export async function runClient(client, desk, script, { env, launcher = [] } = {}) {
  await using model = scriptedModel(client.api, script);
  const options = { env: { ...client.env(model.url), ...env } };
  const { stdout, stderr } = await desk.spawn([...launcher, ...client.command], options).done;
  if (model.error) throw model.error;
  assert.match(stdout, /Done\.\s*$/, stdout + stderr);
  return model.requests;
}

export const countLines = (path) => ifExists(() => Deno.readTextFileSync(path).split("\n").length - 1) ?? 0;

/** How often the stub server's `click` has run. */
export const clicks = (desk) => countLines(`${desk.folder}/clicks`);

export async function foreground(desk) {
  return (await desk.json(["status"])).locks.find(({ resource }) => resource === "foreground");
}

/** MCP servers as most clients' settings list them. */
export function mcpServers(servers) {
  return Object.fromEntries(Object.entries(servers).map(([name, [command, ...args]]) => [name, { command, args }]));
}
