import { HotdeskError } from "../base/errors.ts";
import type { Input } from "../desktop/input.ts";
import type { Screen, Window } from "../desktop/screen.ts";
import type { Pages } from "./pages.ts";
import type { Person } from "./person.ts";

export const PERSON = "person";
export const AGENTS = ["agent-a", "agent-b", "agent-c"];

/** What the demo's scenes play on. */
export interface Stage {
  screen: Screen;
  input: Input;
  pages: Pages;
  person: Person;
  /** The person's window and each agent's. */
  windows: Map<string, Window>;
  /** The command line that starts hotdesk. */
  program: string[];
  /** The whole environment of the hotdesk processes that the demo starts. */
  env: Record<string, string>;
  signal: AbortSignal;
  say(line: string): void;
}

/** Whose window is in front; undefined when it is not one of the demo's. */
export async function whoIsInFront({ screen, windows }: Stage): Promise<string | undefined> {
  const front = await screen.front();
  return [...windows].find(([, { id }]) => id === front?.id)?.[0];
}

/** One real keystroke, which goes wherever the focus is, as long as that is in a window of the demo's. */
export async function pressKey(stage: Stage, key: string): Promise<void> {
  stage.signal.throwIfAborted();
  const front = await stage.screen.front();
  if (front && ![...stage.windows.values()].some(({ id }) => id === front.id)) {
    throw new HotdeskError("interrupted", "another window came to the front, so the demo stopped typing");
  }
  if (front) await stage.input.pressKeys({ key: key === " " ? "Space" : key, modifiers: [] });
}

interface RunOptions {
  stdin?: string;
  env?: Record<string, string>;
}

/** Runs hotdesk in a process of its own, as an agent does. */
export async function hotdesk(
  stage: Stage,
  words: string[],
  { stdin = "", env }: RunOptions = {},
): Promise<{ code: number; stdout: string; stderr: string }> {
  const [program, ...args] = [...stage.program, ...words];
  const pipes = { stdin: stdin ? "piped" : "null", stdout: "piped", stderr: "piped" } as const;
  const options = { args, clearEnv: true, env: { ...stage.env, ...env }, signal: stage.signal, ...pipes };
  const child = new Deno.Command(program, options).spawn();
  if (stdin) await new Blob([stdin]).stream().pipeTo(child.stdin);
  const { code, stdout, stderr } = await child.output();
  stage.signal.throwIfAborted();
  return { code, stdout: new TextDecoder().decode(stdout).trim(), stderr: new TextDecoder().decode(stderr).trim() };
}

/** Sends one of the events that Claude Code sends around a desktop tool's call. */
export function hook(
  stage: Stage,
  agent: string,
  event: string,
  env?: Record<string, string>,
): ReturnType<typeof hotdesk> {
  const call = { tool_name: "mcp__computer-use__type", tool_input: {}, tool_use_id: `toolu_${agent}` };
  const payload = { session_id: agent, hook_event_name: event, ...event !== "Stop" && call };
  return hotdesk(stage, ["hook"], { stdin: JSON.stringify(payload), env: { CLAUDE_PID: `${Deno.pid}`, ...env } });
}

/** Returns a function that prints who does what, with the seconds since the scene began. */
export function timeline({ say }: Stage): (who: string, what: string) => void {
  const start = performance.now();
  return (who, what) =>
    say(`  ${((performance.now() - start) / 1000).toFixed(2).padStart(5)}s  ${who.padEnd(AGENTS[0].length)}  ${what}`);
}
