import { delay, poll } from "../../src/base/waiting.ts";
import { type Arena, Crowd } from "./crowd.ts";
import { type Fault, filesUnder } from "./faults.ts";
import { count } from "./observer.ts";

export interface StormOptions {
  processes: number;
  turns: number;
  faults: Fault[];
  signal: AbortSignal;
}

export interface Storm {
  faults: Map<string, number>;
  /** The longest time in which nobody began a turn. */
  longestLullMs: number;
  filesLeft: string[];
  /** For each deletion of the state folder, how long until every owner had taken turns again. */
  recoveriesMs: number[];
}

/** Longer than any limit that ends an abandoned turn. */
const HANG_MS = 240_000;
const WIPES = 3;

/** Throws if the desk hangs. Everything else is for the observer to find. */
export async function storm(arena: Arena, { processes, turns, faults, signal }: StormOptions): Promise<Storm> {
  const { observer, home } = arena;
  const result: Storm = { faults: new Map(), longestLullMs: 0, filesLeft: [], recoveriesMs: [] };
  await using crowd = new Crowd(arena, processes);

  async function until(what: string, isDone: () => boolean): Promise<void> {
    let [total, since] = [observer.total, performance.now()];
    const probe = (): boolean => {
      observer.catchUp();
      result.longestLullMs = Math.max(result.longestLullMs, performance.now() - since);
      if (observer.total > total) [total, since] = [observer.total, performance.now()];
      return isDone();
    };
    if (!await poll(probe, { timeoutMs: HANG_MS, op: { signal } })) throw new Error(`Hung while waiting for ${what}`);
  }

  /** Two turns each, because the first may have been granted earlier. */
  function everyoneServed(when: string): Promise<void> {
    const before = new Map(observer.turns);
    const isServed = (owner: string): boolean => (observer.turns.get(owner) ?? 0) >= (before.get(owner) ?? 0) + 2;
    return until(`every owner to be served ${when}`, () => crowd.owners.every(isServed));
  }

  await everyoneServed("at the start");
  // Faults come in pairs, so that one can land in the middle of another. Each leads a pair before any leads twice.
  for (let round = 0; observer.total < turns || round < faults.length; round++) {
    const pair = [faults[round % faults.length], faults[Math.floor(Math.random() * faults.length)]];
    const done = await Promise.all(
      [...new Set(pair)].map((fault) => delay(Math.random() * 50).then(() => fault(crowd))),
    );
    for (const what of done) if (what) count(result.faults, what);
    observer.catchUp();
    const goal = observer.total + 2 * processes;
    await until(`turns to go on after ${done.join(" and ")}`, () => observer.total >= goal);
  }
  await everyoneServed("after the faults");
  result.filesLeft = filesUnder(home);

  for (let wipe = 0; wipe < WIPES; wipe++) {
    const began = performance.now();
    observer.note("wipe");
    // A contender may add a file while the folder is being emptied.
    await poll(() => Deno.remove(home, { recursive: true }).then(() => true, () => false), { timeoutMs: HANG_MS });
    observer.catchUp();
    await everyoneServed("after the state folder was deleted");
    observer.note("recovered");
    result.recoveriesMs.push(performance.now() - began);
    await everyoneServed("after recovery");
  }
  return result;
}
