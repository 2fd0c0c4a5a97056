import { HotdeskError } from "./errors.ts";
import { formatDuration } from "./duration.ts";

/** Well inside the second for which the keeper can hold the person's keys. */
const NUDGE_MS = 250;

/**
 * Takes the kernel's exclusive lock on a file, for a `using` scope. The kernel lets go when the process dies.
 * Never remove a lock file: the next caller would lock a different one.
 */
export async function lockFile(path: string, timeoutMs: number): Promise<Disposable> {
  const file = Deno.openSync(path, { create: true, write: true, mode: 0o600 });
  const held = { [Symbol.dispose]: (): void => file.close() };
  if (file.tryLockSync(true)) return held;

  const locked = file.lock(true).then(() => true);
  let timer: ReturnType<typeof setTimeout> | undefined;
  const late = new Promise<false>((resolve) => timer = setTimeout(resolve, timeoutMs, false));
  const nudging = Deno.build.os === "linux" ? setInterval(continueBlocker, NUDGE_MS) : undefined;
  if (await Promise.race([locked, late]).finally(() => (clearTimeout(timer), clearInterval(nudging)))) return held;

  // A pending lock cannot be cancelled, so it is dropped when it arrives.
  locked.finally(() => file.close());
  throw new HotdeskError("busy", `another process has held ${path} for ${formatDuration(timeoutMs)}`, {
    hint: "It may be stopped. Resume or end it, then retry",
  });
}

/** A process that was stopped with a lock would hold up the whole desk. SIGCONT does nothing to one that is running. */
function continueBlocker(): void {
  try {
    // A holder's line is `7: FLOCK ADVISORY WRITE PID …`, and each of its waiters' is `7: -> FLOCK …`.
    const lines = Deno.readTextFileSync("/proc/locks").split("\n").map((line) => line.split(/ +/));
    const awaited = lines.filter((words) => words[1] === "->" && words[5] === `${Deno.pid}`).map(([number]) => number);
    for (const [number, kind, , , pid] of lines) {
      if (kind === "FLOCK" && awaited.includes(number) && Number(pid) > 0) Deno.kill(Number(pid), "SIGCONT");
    }
  } catch {
    // It has ended, or is out of reach.
  }
}
