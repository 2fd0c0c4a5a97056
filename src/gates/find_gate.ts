import type { Environment } from "../base/environment.ts";
import { findProgram } from "../base/find_program.ts";
import type { HookTraits, ToolUse } from "../clients/client.ts";
import { type Config, DEFAULT_CONFIG, type Gate } from "../config/config.ts";
import { type CommandMark, markOf } from "../rules/command_mark.ts";
import { matchesOf } from "./patterns.ts";
import { serverOf } from "./server_names.ts";
import { type CommandLine, commandLines } from "./shell_programs.ts";

/** A gated command in a shell call, from its program's name on. */
export type GatedCommand = Pick<CommandLine, "text" | "variables">;

export interface GateMatch {
  gate: Gate;
  /** The gate's own name for the tool's server. */
  listedServer?: string;
  command?: GatedCommand;
}

export interface GatedUse extends ToolUse {
  /** One for a tool, and one for each gated command in a script. */
  matches: GateMatch[];
  mark?: CommandMark;
  /** What others are told the turn is for. Never a command's arguments, which may be typed text. */
  purpose: string;
}

const BUILT_IN = Object.values(DEFAULT_CONFIG.gates).flatMap(({ commands }) => commands);

/** For a tool, and for each command of a script, the first gate that matches decides. */
export async function findGates(
  { gates }: Config,
  hooks: HookTraits,
  use: ToolUse,
  env: Environment,
): Promise<GatedUse | undefined> {
  if (serverOf(hooks, use, ["hotdesk"])) return undefined;
  const isProgram = (name: string): boolean => !!findProgram(name, env.get("PATH"));
  const lines = use.name === hooks.shellTool ? commandLines(use.command ?? "", isProgram) : [];
  const subjects = lines.map(({ text, starts }) => ({ text, starts }));
  const byLine = new Map<number, GateMatch>();

  for (const gate of Object.values(gates)) {
    const listedServer = serverOf(hooks, use, gate.servers);
    if (listedServer || (byLine.size === 0 && await namesTool(gate, use.name))) {
      return { ...use, matches: [{ gate, listedServer }], purpose: use.name.replace(/^mcp__?/, "").replace("__", " ") };
    }
    for (const source of gate.commands) {
      // AppleScript ignores case, and so does a Mac when it looks for a program.
      for (
        const [at, start] of await matchesOf(source, subjects, { flags: "i", isTrusted: BUILT_IN.includes(source) })
      ) {
        const command = { text: lines[at].text.slice(start), variables: lines[at].variables };
        if (!byLine.has(at) && !isOnAnotherDisplay(command, env)) byLine.set(at, { gate, command });
      }
    }
  }
  if (byLine.size === 0) return undefined;
  const matches = [...byLine.values()];
  const { text } = matches[0].command!;
  const last = lines.findLast(({ isOutermost }) => isOutermost);
  const mark = markOf(text, last?.text.slice(last.starts[0]));
  return { ...use, matches, mark, purpose: text.split(/\s/, 1)[0].slice(0, 80) };
}

async function namesTool({ tools }: Gate, text: string): Promise<boolean> {
  for (const tool of tools) {
    const [match] = await matchesOf(`(?:${tool})$`, [{ text, starts: [0] }], { flags: "", isTrusted: false });
    if (match) return true;
  }
  return false;
}

/**
 * Whether an X program is sent to a display that is not the person's, as in `DISPLAY=:99 xdotool key a`. It needs no
 * turn. Under cron nothing says which display is theirs, so the number decides: a login gets one below 10, and Xvfb is
 * usually given a higher one.
 */
function isOnAnotherDisplay({ text, variables }: GatedCommand, env: Environment): boolean {
  const [named, own] = [variables, env].map((from) => Number(/^:(\d+)(\.\d+)?$/.exec(from.get("DISPLAY") ?? "")?.[1]));
  return /^(xdotool|wmctrl)\b/i.test(text) && named >= 0 && named !== own && (named >= 10 || own < 10);
}
