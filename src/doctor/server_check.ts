// How each MCP server in a client's settings is treated.
import { oneLine } from "../base/text.ts";
import type { InstalledClient } from "../clients/mod.ts";
import type { Config, Gate } from "../config/config.ts";
import type { Check } from "../desktop/content.ts";
import { configuredServers, type Launch } from "../gates/launches.ts";
import { serverOf } from "../gates/server_names.ts";
import { type Sharing, sharingOf } from "../gates/sharing.ts";

const LOOKS_LIKE = {
  browser: /playwright|puppeteer|selenium|chrom(e|ium)|firefox|safari|browser(?!base|less|stack)|stagehand/i,
  desktop: /computer|desktop(?!.commander)|mac-?os|applescript|osascript|automator|peekaboo|xdotool|autogui|\bcua\b/i,
};

const TREATMENT: Record<Sharing, string> = {
  headless: "a headless browser of its own; it waits for no other agent",
  headed: "a browser of its own; it holds the foreground for each call",
  shared: "a browser that may be shared; agents take turns with it, and it holds the foreground for each call",
};

/**
 * A check for each of the client's servers, the user's and this folder's project's. Those that have nothing to do with
 * the desktop share one line.
 */
export async function checkServers(client: InstalledClient, config: Config): Promise<Check[]> {
  const servers = await configuredServers(client, Deno.cwd());
  servers.delete("hotdesk");
  const checks: Check[] = [];
  const others: string[] = [];
  for (const [server, launch] of servers) {
    const finding = examine(client, config, server, launch);
    if (finding) checks.push({ name: `${client.title}: ${oneLine(server, 40)}`, ...finding });
    else others.push(oneLine(server, 40));
  }
  if (others.length === 0) return checks;
  return [...checks, {
    name: `${client.title}: other servers`,
    status: "ok",
    detail: `not gated: ${others.join(", ")}`,
  }];
}

function examine(
  { hooks, name: client }: InstalledClient,
  { gates }: Config,
  server: string,
  launch: Launch,
): Omit<Check, "name"> | undefined {
  const tool = { name: `${hooks.toolPrefix?.(server)}tool`, server };
  const [name, gate] = Object.entries(gates).find(([, { servers }]) => serverOf(hooks, tool, servers)) ?? [];
  if (gate) return { status: "ok", detail: `gate ${name}: ${treatment(gate, launch)}` };
  const { words } = launch;
  if (words.some((word, at) => /(^|\/)hotdesk$/.test(word) && words[at + 1] === "wrap")) {
    return { status: "ok", detail: "takes its turns through `hotdesk wrap`" };
  }
  // Only names are looked at: an argument may be a folder called Desktop.
  const names = [server, ...words.filter((word, at) => at === 0 || /mcp|^@/i.test(word)).map(lastTwoParts)].join(" ");
  const kind = (["browser", "desktop"] as const).find((kind) => LOOKS_LIKE[kind].test(names));
  if (!kind) return undefined;
  // A gate's `servers` in config.json replace the built-in list, so the browser's fix repeats that list. A desktop tool
  // needs only a new gate, since that gets the desktop's policy by default.
  const amended = kind === "browser"
    ? { browser: { servers: [...gates.browser?.servers ?? [], server] } }
    : { [server]: { servers: [server] } };
  return {
    status: "warn",
    detail: `looks like a ${kind} tool, but is in no gate's servers`,
    fix: `Add ${JSON.stringify({ gates: amended })} to config.json, then run \`hotdesk setup ${client}\``,
  };
}

const lastTwoParts = (path: string): string => path.split("/").slice(/mcp/i.test(path) ? -2 : -1).join("/");

function treatment(gate: Gate, launch: Launch): string {
  return gate.bySharing ? TREATMENT[sharingOf(launch)] : `takes turns on ${oneLine(gate.resource, 80)}`;
}
