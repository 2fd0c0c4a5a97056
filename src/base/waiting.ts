import type { Operation } from "./operation.ts";

/** Rejects with the signal's reason as soon as it aborts. */
export function delay(ms: number, signal?: AbortSignal): Promise<void> {
  return new Promise((resolve, reject) => {
    signal?.throwIfAborted();
    const abort = (): void => {
      clearTimeout(timer);
      reject(signal?.reason);
    };
    const timer = setTimeout(() => {
      signal?.removeEventListener("abort", abort);
      resolve();
    }, ms);
    signal?.addEventListener("abort", abort, { once: true });
  });
}

/** As `Promise.all`, but a failure waits for the rest, so that none is left typing or using native memory. */
export async function allEnded<T>(work: Promise<T>[]): Promise<T[]> {
  await Promise.allSettled(work);
  return await Promise.all(work);
}

export interface PollOptions {
  timeoutMs: number;
  /** By default the first probes follow each other closely, since most waits are over in a few milliseconds. */
  intervalMs?: number;
  /** Its cancellation ends the wait with an error, and its deadline shortens it. */
  op?: Partial<Operation>;
}

const LONGEST_DEFAULT_INTERVAL_MS = 15;

type Falsy = false | null | undefined;

/** The probe's first truthy result, or undefined once the time is up. It always probes at least once. */
export async function poll<T>(
  probe: () => T | Falsy | Promise<T | Falsy>,
  { timeoutMs, intervalMs, op }: PollOptions,
): Promise<T | undefined> {
  const deadline = performance.now() + Math.min(timeoutMs, op?.remainingMs?.() ?? Infinity);
  for (let round = 1;; round++) {
    const result = await probe();
    if (result) return result;
    const left = deadline - performance.now();
    if (left <= 0) return undefined;
    await delay(Math.min(intervalMs ?? Math.min(round, LONGEST_DEFAULT_INTERVAL_MS), left), op?.signal);
  }
}
