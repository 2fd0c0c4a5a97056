// Which browser a gated tool or command drives.
import { textOf } from "../base/fields.ts";
import { oneLine } from "../base/text.ts";
import { describeClient } from "../clients/mod.ts";
import { BROWSER_PREFIX } from "../config/config.ts";
import type { GatedUse } from "../gates/find_gate.ts";
import { childLaunches, configuredServers } from "../gates/launches.ts";
import { foldServerName, serverOf } from "../gates/server_names.ts";
import { type Browser, judgeSharing, serversBrowser, startsServer } from "../gates/sharing.ts";
import { peekLock } from "../store/store.ts";
import type { TurnContext } from "../turns/context.ts";
import type { HookEvent } from "./event.ts";

const HEADLESS_BY_DEFAULT = /^(@?playwright|agent-browser)/i;
const SHOWS_WINDOW = /\s(--(headed|extension|cdp|auto-connect)|attach|connect)\b/;

/** Undefined when its gate says for itself what to take turns on. */
export async function browserOf(context: TurnContext, event: HookEvent, use: GatedUse): Promise<Browser | undefined> {
  if (!use.gate.bySharing) return undefined;
  if (use.shell) return commandsBrowser(context, use.shell);
  const { desk: { env, host }, caller: { agent } } = context;
  const { client, payload } = event;
  const listed = use.listedServer ?? "tool";

  const servers = client.settings && env.get("HOME")
    ? await configuredServers(describeClient(client.name, env), textOf(payload.cwd))
    : new Map();
  const name = serverOf(client.hooks, use, [...servers.keys()]);
  const entry = servers.get(name);
  const configured = use.launch ? { words: use.launch, env: entry?.env ?? {} } : entry;
  const running = agent ? childLaunches(host, agent, (words) => startsServer(listed, words)) : [];
  const subagent = client.hooks.hasServersPerSubagent ? event.subagent : undefined;
  const copy = [`${foldServerName(name ?? listed)}@${agent?.pid ?? event.session}`, subagent].filter(Boolean).join("/");
  return serversBrowser(listed, judgeSharing(configured, running), copy);
}

/** Such a command keeps one browser for each named session, whichever agent asks. */
function commandsBrowser({ desk }: TurnContext, { text, variables }: NonNullable<GatedUse["shell"]>): Browser {
  const program = foldServerName(/^@?([^@\s]*)/.exec(text)![1]);
  const variable = `${program.replaceAll("-", "_").toUpperCase()}_SESSION`;
  const session = /\s(?:--session|-s)[= ](\S+)/.exec(text)?.[1] ?? variables.get(variable) ?? desk.env.get(variable);
  const name = session ? `${program}/${oneLine(session, 80)}` : program;
  // Only the command that opens the browser says whether it has a window.
  const hadWindow = peekLock(desk, `${BROWSER_PREFIX}${name}`).lock.turn?.restore === "call";
  return { name, hasWindow: hadWindow || SHOWS_WINDOW.test(text) || !HEADLESS_BY_DEFAULT.test(text) };
}
