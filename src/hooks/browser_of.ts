// Which browser a gated tool or command drives.
import { textOf } from "../base/fields.ts";
import { fileKey, ifExists, makePrivateFolder, removeFile } from "../base/files.ts";
import { oneLine } from "../base/text.ts";
import { describeClient } from "../clients/mod.ts";
import type { GatedCommand, GatedUse, GateMatch } from "../gates/find_gate.ts";
import { childLaunches, configuredServers } from "../gates/launches.ts";
import { foldServerName, serverOf } from "../gates/server_names.ts";
import { type Browser, hasKnownProgram, judgeSharing, serversBrowser, startsServer } from "../gates/sharing.ts";
import type { TurnContext } from "../turns/context.ts";
import type { HookEvent } from "./event.ts";

const HEADLESS_BY_DEFAULT = /^(@?playwright|agent-browser)/i;
const SHOWS_WINDOW = /\s(--(headed|extension|cdp|auto-connect)|attach|connect)\b/;

/** Undefined when its gate says for itself what to take turns on. */
export async function browserOf(
  context: TurnContext,
  event: HookEvent,
  use: GatedUse,
  { gate, command, listedServer: listed = "tool" }: GateMatch,
): Promise<Browser | undefined> {
  if (!gate.bySharing) return undefined;
  if (command) return commandsBrowser(context, command);
  const { desk: { env, host }, caller: { agent } } = context;
  const { client, payload } = event;

  const servers = client.settings && env.get("HOME")
    ? await configuredServers(describeClient(client.name, env), textOf(payload.cwd))
    : new Map();
  // A plugin's server is not the user's own of the same name.
  const name = serverOf({ ...client.hooks, pluginPrefix: undefined }, use, [...servers.keys()]);
  const entry = servers.get(name);
  const configured = use.launch ? { words: use.launch, env: entry?.env ?? {} } : entry;
  const running = agent && hasKnownProgram(listed)
    ? childLaunches(host, agent, (words) => startsServer(listed, words))
    : [];
  const subagent = client.hooks.hasServersPerSubagent ? event.subagent : undefined;
  const copy = [`${foldServerName(name ?? listed)}@${agent?.pid ?? event.session}`, subagent].filter(Boolean).join("/");
  return serversBrowser(listed, judgeSharing(configured, running), copy);
}

/** Such a command keeps one browser for each named session, whichever agent asks. */
function commandsBrowser({ desk }: TurnContext, { text, variables }: GatedCommand): Browser {
  const program = foldServerName(/^@?([^@\s]*)/.exec(text)![1]);
  const setting = (suffix: string): string | undefined => {
    const variable = `${program.replaceAll("-", "_").toUpperCase()}_${suffix}`;
    return variables.get(variable) ?? desk.env.get(variable);
  };
  const session = /\s(?:--session|-s)[= ](\S+)/.exec(text)?.[1] ?? setting("SESSION");
  const name = session ? `${program}/${oneLine(session, 80)}` : program;
  if (!HEADLESS_BY_DEFAULT.test(text)) return { name, hasWindow: true };

  // Only the command that opens the browser says whether it has a window, so a file remembers until it is closed.
  const record = `${desk.home}/headed.${fileKey(name)}`;
  const hasWindow = SHOWS_WINDOW.test(text) || /^(1|true)$/i.test(setting("HEADED") ?? "") ||
    !!ifExists(() => Deno.statSync(record));
  if (/\sclose$/.test(text)) removeFile(record);
  else if (hasWindow) {
    makePrivateFolder(desk.home);
    Deno.writeTextFileSync(record, "");
  }
  return { name, hasWindow };
}
