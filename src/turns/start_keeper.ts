import { HotdeskError } from "../base/errors.ts";
import { dropped } from "../base/operation.ts";
import { poll } from "../base/waiting.ts";
import { appointKeeper, type Duties, lacksKeeper, otherDisplay } from "../rules/keeper.ts";
import type { Lock, World } from "../rules/lock.ts";
import { peekWorld } from "../store/store.ts";
import type { DeskContext } from "./context.ts";

const STARTING = { timeoutMs: 5000, intervalMs: 5 };

export function dutiesOf({ desk: { env, config } }: DeskContext, seesScreen: boolean): Duties {
  // `:0`, `:0.0` and `unix:0` are one display. A Mac has one screen, whatever XQuartz sets.
  const display = seesScreen && Deno.build.os !== "darwin"
    ? env.get("DISPLAY")?.replace(/^unix(?=:)|\.\d+$/g, "")
    : undefined;
  return { seesScreen, display, announces: !!config.notify };
}

export function refuseOtherDisplay(context: DeskContext, world: World): void {
  const duties = dutiesOf(context, true);
  const other = otherDisplay(world, duties);
  if (!other) return;
  throw new HotdeskError(
    "state_unavailable",
    `this desk is in use on display ${other}, and you are on ${duties.display}`,
    {
      hint: "Give each display a desk of its own with HOTDESK_HOME, or use `hotdesk sandbox -- CMD`",
    },
  );
}

/** Starts the desk's keeper if this lock needs one and there is none. Call it under the kernel lock, so only one starts. */
export function ensureKeeper(context: DeskContext, lock: Lock, world: World, seesScreen: boolean): void {
  const { desk } = context;
  const duties = dutiesOf(context, seesScreen);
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
