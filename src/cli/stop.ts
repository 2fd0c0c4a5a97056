import { HotdeskError } from "../base/errors.ts";
import { poll } from "../base/waiting.ts";
import { type Host, STOP_SIGNALS, type StopSignal } from "../host/host.ts";

/**
 * A signal this long after the first ends the process without clearing up. One that comes sooner may be the same
 * Ctrl-C, passed on by a parent.
 */
const INSIST_MS = 1000;
/** Ctrl-C reaches hotdesk and its command together, but the runtime may report the command's death first. */
const LATE_SIGNAL = { timeoutMs: 250, intervalMs: 5 };

/** Whether and why the command line has been told to stop. */
export class Stop {
  readonly #controller = new AbortController();
  readonly signal: AbortSignal = this.#controller.signal;
  /** That of the first request. */
  exitCode?: number;
  /** What a command that wraps another has received, each with the way to die of it. */
  readonly #received = new Map<string, () => void>();

  request(exitCode: number, why: string): void {
    this.exitCode ??= exitCode;
    this.#controller.abort(new HotdeskError("cancelled", why));
  }

  /** A signal that was ignored at the start stays ignored, here and in whatever this process starts. */
  listen(host: Host, { wraps }: { wraps: boolean }): void {
    let firstAt: number | undefined;
    for (const signal of Object.keys(STOP_SIGNALS) as StopSignal[]) {
      if (host.ignores(signal)) continue;
      const exitCode = 128 + STOP_SIGNALS[signal];
      host.onSignal(signal, () => {
        // A wrapped command gets every signal, and decides for itself.
        if (wraps) this.#received.set(signal, () => host.dieOf(signal));
        else if (performance.now() - (firstAt ??= performance.now()) > INSIST_MS) Deno.exit(exitCode);
        this.request(exitCode, `stopped by ${signal}`);
      });
    }
  }

  /**
   * Dies of the signal that killed the wrapped command, if this process got it too. Exit code 130 would not do: bash
   * takes that for a program that has dealt with Ctrl-C, and goes on with its script.
   */
  async dieWithCommand(diedOf?: Deno.Signal | null): Promise<void> {
    if (diedOf && diedOf in STOP_SIGNALS) (await poll(() => this.#received.get(diedOf), LATE_SIGNAL))?.();
  }

  /** The same, when the wrapped command never began. */
  dieIfSignalled(): void {
    for (const die of this.#received.values()) die();
  }
}
