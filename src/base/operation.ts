import type { Environment } from "./environment.ts";
import { writeText } from "./stdio.ts";

/** One for each command. Everything that the command does, down to the drivers, is done under it. */
export interface Operation {
  /** Aborts on SIGINT, SIGTERM, SIGHUP or a cancelled request. */
  signal: AbortSignal;
  /** How long the caller will go on waiting. */
  remainingMs(): number;
  /** Throws when the turn is lost. Await it just before each thing that is done to an app. */
  fence(): Promise<void>;
  /** For `HOTDESK_DEBUG`. It is never given text that was typed. */
  log(line: string): void;
}

export function isDebugging(env: Environment): boolean {
  return !["", "0"].includes(env.get("HOTDESK_DEBUG") ?? "");
}

export function startOperation(
  name: string,
  env: Environment,
  signal: AbortSignal = new AbortController().signal,
  print: (text: string) => void = (text) => writeText(Deno.stderr, text),
): Operation {
  const startedAt = performance.now();
  const log = (line: string): void => print(`[${name} ${Math.round(performance.now() - startedAt)}ms] ${line}\n`);
  return {
    signal,
    remainingMs: () => Infinity,
    fence: () => Promise.resolve(),
    log: isDebugging(env) ? log : () => {},
  };
}

/** The same operation, for a part of it that is worth no more than `ms`. */
export function within<Op extends Operation>(op: Op, ms: number): Op {
  const deadline = performance.now() + ms;
  return { ...op, remainingMs: () => Math.min(op.remainingMs(), deadline - performance.now()) };
}

/** The same operation, for clearing up: that goes on after it was cancelled or lost its turn. */
export function toTheEnd<Op extends Operation>(op: Op): Op {
  return { ...op, signal: new AbortController().signal, remainingMs: () => Infinity, fence: () => Promise.resolve() };
}

/** A `catch` handler for a failure that the operation can do without. */
export function dropped({ log }: Operation, what: string): (error: unknown) => undefined {
  return (error) => void log(`${what} failed: ${(error as Error)?.stack ?? error}`);
}
