// The other programs that hotdesk is measured against.
import { arch } from "node:os";
import { createInterface } from "node:readline";
import { Readable } from "node:stream";
import { ifExists } from "../../src/base/files.ts";
import { oneLine } from "../../src/base/text.ts";
import { ROOT, runTool } from "../build/tools.ts";
import { output, type Rig, start } from "./rig.ts";

export type Peer = "pyatspi" | "xa11y" | "cua-driver";

/** Returns what it saw in a window, as text. */
export interface Reader extends AsyncDisposable {
  read(): Promise<string>;
}

const PACKAGES = {
  xa11y: ["@crowecawcaw/xa11y", "0.15.4"],
  "cua-driver": ["@trycua/cua-driver", "0.34.0"],
  "agent-browser": ["agent-browser", "0.41.2"],
};
const FOLDER = `${ROOT}/.tools/bench`;
/** Keeps a slow peer from using up the whole run. */
const READ_LIMIT_MS = 25_000;

/** Returns the package's folder. */
async function install(peer: keyof typeof PACKAGES): Promise<string> {
  const [name, version] = PACKAGES[peer];
  const folder = `${FOLDER}/node_modules/${name}`;
  if (!ifExists(() => Deno.statSync(folder))) {
    await runTool("npm", ["install", "--ignore-scripts", "--prefix", FOLDER, `${name}@${version}`]);
  }
  return folder;
}

async function readerCommand(peer: Peer): Promise<string[]> {
  // Debian's python3-pyatspi, which only the system's Python sees.
  if (peer === "pyatspi") return ["/usr/bin/python3", `${ROOT}/scripts/bench/peer.py`];
  await install(peer);
  Deno.copyFileSync(`${ROOT}/scripts/bench/peer.mjs`, `${FOLDER}/peer.mjs`);
  return ["node", `${FOLDER}/peer.mjs`, peer];
}

/** A peer that has already started and connected, so that only its reading is timed. */
export async function openPeer(rig: Rig, peer: Peer, windowId: string): Promise<Reader> {
  const window = windowId.slice(1);
  const pid = (await output(rig, ["xdotool", "getwindowpid", window])).trim();
  const env = { ...rig.env, DO_NOT_TRACK: "1", CUA_DRIVER_RS_TELEMETRY_ENABLED: "0" };
  const stdio = { stdin: "piped", stdout: "piped", stderr: "piped" } as const;
  const process = start(rig, [...await readerCommand(peer), pid, window], { env, ...stdio });
  const complaint = new Response(process.stderr).text();
  const lines = createInterface(Readable.from(process.stdout))[Symbol.asyncIterator]();
  const writer = process.stdin.getWriter();

  async function nextLine(): Promise<string> {
    const timer = setTimeout(() => process.kill("SIGKILL"), READ_LIMIT_MS);
    const { done, value } = await lines.next().finally(() => clearTimeout(timer));
    if (!done) return value;
    if ((await process.status).signal === "SIGKILL") throw new Error(`no answer in ${READ_LIMIT_MS / 1000} s`);
    throw new Error(oneLine(/^.*Error\b.*$/m.exec(await complaint)?.[0] ?? await complaint, 160));
  }

  await nextLine();
  return {
    read: () => writer.write(new Uint8Array([10])).then(nextLine),
    [Symbol.asyncDispose]: () => process[Symbol.asyncDispose](),
  };
}

export interface AgentBrowser extends AsyncDisposable {
  run(...args: string[]): Promise<string>;
}

/** Its native program, without the slower Node launcher, attached to the tab of the rig's Chromium that has this title. */
export async function attachAgentBrowser(rig: Rig, title: string): Promise<AgentBrowser> {
  const program = `${await install("agent-browser")}/bin/agent-browser-linux-${arch()}`;
  Deno.chmodSync(program, 0o755);
  const run = (...args: string[]): Promise<string> => output(rig, [program, ...args]);
  const [port] = Deno.readTextFileSync(`${rig.env.CHROME_CONFIG_HOME}/chromium/DevToolsActivePort`).split("\n");
  await run("connect", port);
  const { tabs } = JSON.parse(await run("tab", "list", "--json")).data;
  await run("tab", tabs.find((tab: { title: string }) => tab.title === title).tabId);
  return { run, [Symbol.asyncDispose]: async () => void await run("close") };
}
