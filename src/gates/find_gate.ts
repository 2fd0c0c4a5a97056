import type { Environment } from "../base/environment.ts";
import { findProgram } from "../base/find_program.ts";
import type { HookTraits, ToolUse } from "../clients/client.ts";
import { type Config, DEFAULT_CONFIG, type Gate } from "../config/config.ts";
import { matchesOf } from "./patterns.ts";
import { serverOf } from "./server_names.ts";
import { type CommandLine, commandLines } from "./shell_programs.ts";

export interface GatedUse extends ToolUse {
  gate: Gate;
  /** The gate's own name for the tool's server. */
  listedServer?: string;
  /** The gated command in a shell call, from its program's name on. */
  shell?: Pick<CommandLine, "text" | "variables">;
  /** What others are told the turn is for. Never a command's arguments, which may be typed text. */
  purpose: string;
}

const BUILT_IN = Object.values(DEFAULT_CONFIG.gates).flatMap(({ commands }) => commands);

/** The first gate that the tool passes through, if any. */
export async function findGate(
  { gates }: Config,
  hooks: HookTraits,
  use: ToolUse,
  env: Environment,
): Promise<GatedUse | undefined> {
  if (serverOf(hooks, use, ["hotdesk"])) return undefined;
  const isProgram = (name: string): boolean => !!findProgram(name, env.get("PATH"));
  const lines = use.name === hooks.shellTool ? commandLines(use.command ?? "", isProgram) : [];
  const purpose = use.name.replace(/^mcp__?/, "").replace("__", " ");

  for (const gate of Object.values(gates)) {
    const listedServer = serverOf(hooks, use, gate.servers);
    if (listedServer) return { ...use, gate, listedServer, purpose };
    for (const tool of gate.tools) {
      const name = { text: use.name, starts: [0] };
      const [match] = await matchesOf(`(?:${tool})$`, [name], { flags: "", isTrusted: false });
      if (match) return { ...use, gate, purpose };
    }
    const subjects = lines.map(({ text, starts }) => ({ text, starts }));
    for (const source of gate.commands) {
      // AppleScript ignores case, and so does a Mac when it looks for a program.
      const matches = await matchesOf(source, subjects, { flags: "i", isTrusted: BUILT_IN.includes(source) });
      const shell = matches
        .map(([index, start]) => ({ text: lines[index].text.slice(start), variables: lines[index].variables }))
        .find((command) => !isOnAnotherDisplay(command, env));
      if (shell) return { ...use, gate, shell, purpose: shell.text.split(/\s/, 1)[0].slice(0, 80) };
    }
  }
}

/**
 * Whether an X program is sent to a display that is not the person's. Under cron nothing says which is theirs, but a
 * login gets a low number, and Xvfb is usually given a high one.
 */
function isOnAnotherDisplay({ text, variables }: NonNullable<GatedUse["shell"]>, env: Environment): boolean {
  const [named, own] = [variables, env].map((from) => Number(/^:(\d+)(\.\d+)?$/.exec(from.get("DISPLAY") ?? "")?.[1]));
  return /^(xdotool|wmctrl)\b/i.test(text) && named >= 0 && named !== own && (named >= 10 || own < 10);
}
