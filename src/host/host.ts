import type { HelperHost } from "../base/helper_process.ts";

/** The signals that ask a process to stop. Their numbers are the same on every system. */
export const STOP_SIGNALS = { SIGHUP: 1, SIGINT: 2, SIGTERM: 15 } as const;
export type StopSignal = keyof typeof STOP_SIGNALS;

/** Names one process for good: a recycled pid has another start time. */
export interface ProcessId {
  pid: number;
  /** Digits, which are never less for a later process. */
  started: string;
  /** The pid namespace as digits; "0" where the platform has only one. */
  space: string;
}

export interface ProcessInfo {
  id: ProcessId;
  parent: number;
  /** The kernel's short name for the executable. */
  name: string;
  hasTerminal: boolean;
}

/** The machine's clock and processes. */
export interface Host extends HelperHost {
  /** Milliseconds on a clock that all processes share, that is never stepped and that stops in sleep. */
  now(): number;
  /** Letters, digits and dashes that change at every boot. */
  readonly boot: string;
  /** This process's pid namespace. */
  readonly space: string;
  /** This process's own. */
  readonly pid: number;
  /** Undefined for a process that is gone or a zombie. It sees other users' processes too. */
  process(pid: number): ProcessInfo | undefined;
  /** Empty when the system will not say. */
  commandLine(pid: number): string[];
  /** The variables that it started with, read as UTF-8. Empty when the system will not say. */
  environment(pid: number): Map<string, string>;
  pids(): number[];
  kill(pid: number, signal: Deno.Signal): void;
  onSignal(signal: Deno.Signal, listener: () => void): Disposable;
  /** Whether this process was started with the signal ignored, as by nohup. A listener would put an end to that. */
  ignores(signal: StopSignal): boolean;
  /** Ends this process by the signal, whoever listens for it. It can return, as it does in pid 1. */
  dieOf(signal: StopSignal): void;
  /** The pid that leads this process's login session. */
  session(): number;
  /** Moves this process to a session of its own, out of reach of its parent's terminal. */
  detach(): void;
}
