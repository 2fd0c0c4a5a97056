// What a browser tool has in common with other agents and the person, and so which turns its calls take.
import { BACKGROUND_POLICY, BROWSER_PREFIX, FOREGROUND, type Gate, type Policy } from "../config/config.ts";
import type { Launch } from "./launches.ts";
import { foldServerName } from "./server_names.ts";

/** From the least shared to the most. `shared` is also the answer when nothing is known. */
const SHARINGS = ["headless", "headed", "shared"] as const;
export type Sharing = typeof SHARINGS[number];

/** One turn that a call needs. */
export interface Claim {
  resource: string;
  policy: Policy;
  /** Whether the turn is held between calls. */
  kept: boolean;
}

/** Servers that start a browser of their own unless they are told otherwise, by the name that gates know them by. */
const OWN_BROWSER: Record<string, RegExp> = {
  "playwright": /(^|\/)(@playwright\/mcp|playwright-mcp|mcp-server-playwright)(@|\/|$)/,
  "chrome-devtools": /(^|\/)chrome-devtools-mcp(@|\/|$)/,
};
/** A config file may name a browser to attach to, and a port lets other clients in. */
const ATTACHES = /^(--?(extension|cdp|[\w-]*endpoint|browser-?url|auto-?connect|remote|config\b|port\b)|-[uw]\b)/i;
const SETTING = /^(?:PLAYWRIGHT_MCP|BROWSER_USE)_(\w+)$/;

/** Whether the server's process can be told from others. */
export function hasKnownProgram(server: string): boolean {
  return Object.hasOwn(OWN_BROWSER, server);
}

/** Whether these words start that server. */
export function startsServer(server: string, words: string[]): boolean {
  return words.some((word) => OWN_BROWSER[server]?.test(word));
}

export function sharingOf({ words, env }: Launch): Sharing {
  const settings = Object.entries(env).flatMap(([name, value]) => {
    const setting = SETTING.exec(name)?.[1].toLowerCase().replaceAll("_", "-");
    return setting && value ? `--${setting}=${value}` : [];
  });
  // As a shell would split them, for `sh -c "npx …"`, and with `--headless false` as one.
  const options = [...words, ...settings].join(" ").replace(/ (false|true)\b/g, "=$1").split(/\s+/)
    .filter((word) => !/=(false|0)$/i.test(word));
  if (words.length === 0 || options.some((option) => ATTACHES.test(option))) return "shared";
  if (options.some((option) => /^--headless(=|$)/.test(option))) return "headless";
  return Object.keys(OWN_BROWSER).some((server) => startsServer(server, options)) ? "headed" : "shared";
}

/**
 * How much a server's browser is shared, from the client's settings and from the client's child processes that run that
 * kind of server. Neither is sure alone: settings can be overridden or out of date, and a process does not say which
 * entry it was started for.
 *
 * So the processes that have the entry's flags decide. If none has, any of them may be the one, and the most shared
 * counts. With no process to see, the settings decide.
 */
export function judgeSharing(configured: Launch | undefined, running: Launch[]): Sharing {
  const flags = ({ words }: Launch): string => words.filter((word) => /^--(?!yes$)/.test(word)).join(" ");
  const agreeing = running.filter((launch) => configured && flags(launch) === flags(configured));
  // No process shows anything about a server that is reached by URL.
  const isRemote = configured?.words.length === 0;
  const seen = agreeing.length > 0 ? agreeing : running;
  const candidates = configured && (isRemote || seen.length === 0) ? [configured] : seen;
  return SHARINGS.findLast((sharing) => candidates.some((launch) => sharingOf(launch) === sharing)) ?? "shared";
}

/** A browser, and who can reach it. */
export interface Browser {
  /** The same for all the callers that reach it. */
  name: string;
  hasWindow: boolean;
}

/** `copy` tells this copy of the server from other agents' copies. */
export function serversBrowser(server: string, sharing: Sharing, copy: string): Browser {
  return { name: sharing === "shared" ? foldServerName(server) : copy, hasWindow: sharing !== "headless" };
}

/**
 * The turns that one call needs. Most tools need only their gate's resource. A browser tool keeps a turn on its browser
 * between calls, and if that has a window, it also takes the foreground for the length of each call.
 */
export function claimsOf(gate: Gate, browser?: Browser): Claim[] {
  const { resource, input, unattended, restore } = gate;
  const policy = { input, unattended, restore };
  if (!browser) return [{ resource, policy, kept: true }];
  const own = { resource: `${BROWSER_PREFIX}${browser.name}`, kept: true };
  if (!browser.hasWindow) return [{ ...own, policy: { ...BACKGROUND_POLICY, unattended } }];
  return [{ ...own, policy }, { resource: FOREGROUND, policy, kept: false }];
}

/** The strictest claim on each resource. All callers take them in one order, or two could wait for each other. */
export function mergeClaims(claims: Claim[]): Claim[] {
  const strictness = ({ policy, kept }: Claim): number =>
    8 * +policy.input + 4 * +(policy.unattended === "refuse") + 2 * +(policy.restore !== "never") + +kept;
  const byResource = new Map(
    claims.toSorted((a, b) => strictness(a) - strictness(b)).map((one) => [one.resource, one]),
  );
  const others = [...byResource.keys()].filter((resource) => resource !== FOREGROUND).sort();
  return [...others, FOREGROUND].flatMap((resource) => byResource.get(resource) ?? []);
}
