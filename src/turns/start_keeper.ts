import { dropped } from "../base/operation.ts";
import { poll } from "../base/waiting.ts";
import { appointKeeper, lacksKeeper } from "../rules/keeper.ts";
import type { Lock, World } from "../rules/lock.ts";
import { peekWorld } from "../store/store.ts";
import type { DeskContext } from "./context.ts";

const STARTING = { timeoutMs: 5000, intervalMs: 5 };

/** Starts the desk's keeper if this lock needs one and there is none. Call it under the kernel lock, so only one starts. */
export function ensureKeeper(context: DeskContext, lock: Lock, world: World, seesScreen: boolean): void {
  const { desk } = context;
  const duties = { seesScreen, announces: !!desk.config.notify };
  if (!lacksKeeper(lock, world, duties)) return;
  try {
    const pid = desk.startKeeper();
    const process = pid === undefined ? undefined : desk.host.process(pid)?.id;
    if (process) appointKeeper(world, process, duties);
  } catch (error) {
    // The turn stands without one; the next call tries again.
    dropped(context, "starting the keeper")(error);
  }
}

/** Returns once a keeper that is starting guards the person's keys. Await it before anything that may take the focus. */
export async function keeperIsReady(context: DeskContext): Promise<void> {
  await poll(() => {
    const { focus: { keeper }, liveness } = peekWorld(context.desk);
    return !keeper?.seesScreen || keeper.isWatching || liveness(keeper.process) !== "alive";
  }, { ...STARTING, op: context });
}
