import type * as z from "zod/mini";
import { dropped, startOperation } from "../base/operation.ts";
import type { TurnContext } from "../turns/context.ts";

/** What a handler works with. The CLI, MCP and plans each build one. */
export interface Context extends TurnContext {
  /** Present on the command line only. */
  terminal?: Terminal;
}

/** For commands that print as they go. */
export interface Terminal {
  /** Whether `--json` was given. */
  json: boolean;
  /** Prints a line on stdout, without control characters. */
  print(text: string): void;
  /** The same on stderr. */
  warn(text: string): void;
  /** Redraws a live view in place. It does nothing unless `interactive`. */
  redraw(text: string): void;
  /** Returns once Enter is pressed, or at once if stdin is no terminal. */
  awaitEnter(signal: AbortSignal): Promise<void>;
  /** Whether stdout is a terminal, and `--json` was not given. */
  interactive: boolean;
  columns: number;
}

/** What a command does to the desktop. */
export type Reach = "reads" | "background" | "foreground" | "manages";

/** A command, declared once. Parsing, help, completions, docs, plan steps and MCP tools derive from this. */
export interface Command<Input = Record<string, unknown>, Output extends object = object> {
  summary: string;
  /** A full command line. */
  example: string;
  /** A strict object, each field described with `about`. `bundleId` is the flag `--bundle-id`. */
  input: z.ZodMiniType<Input>;
  /** The fields that are given by position, in order. A list field takes all that remain. */
  positionals?: string[];
  /** Fields that replace a positional. With `{ ref: ["target"] }`, `type --target Email TEXT` takes no number first. */
  standIns?: Record<string, string[]>;
  /** The list field that takes the words after `--`. */
  rest?: string;
  /** A background command reaches the foreground when its input has `activate`. */
  reach: Reach;
  /** Runs on the default config when config.json is broken, so that the person can always stop and mend things. */
  toleratesBadConfig?: boolean;
  /** Where it is offered besides the command line. */
  offeredTo?: ("plan" | "mcp")[];
  /** Fields that plans and MCP tools leave out, because they need the command line's streams. */
  terminalOnly?: string[];
  /** Its JSON is `{"ok":true}` and the output's fields. Failures are thrown as `HotdeskError`. */
  run(input: Input, context: Context): Promise<Output>;
  /** Text for agents and people, one short line per item; empty prints nothing. */
  render(output: Output): string;
  /** 0 when absent. */
  exitCode?(output: Output): number;
  /** Set when stdout is not the CLI's to write: a wrapped command's, a protocol's, or a stream's. */
  ownsStdout?(input: Input): boolean;
}

export function defineCommand<Input, Output extends object>(command: Command<Input, Output>): Command<Input, Output> {
  return command;
}

/** Runs a command as an operation of its own. */
export async function runLogged<Input, Output extends object>(
  name: string,
  command: Command<Input, Output>,
  input: Input,
  given: Pick<Context, "desk" | "caller" | "signal" | "terminal" | "answerBy">,
): Promise<Output> {
  const op = startOperation(name, given.desk.env, given.signal);
  try {
    return await command.run(input, { ...given, ...op });
  } catch (error) {
    dropped(op, "the command")(error);
    throw error;
  } finally {
    op.log("ended");
  }
}

/** Commands by name (`status`, `window open`), each loaded on first use. */
export type CommandLoaders = Record<string, () => Promise<Command<unknown>>>;

export interface CatalogEntry {
  group: string;
  name: string;
  command: Command<unknown>;
}
