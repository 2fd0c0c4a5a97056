import { dropped, toTheEnd } from "../base/operation.ts";
import { observe } from "../rules/focus.ts";
import type { Identity } from "../rules/lock.ts";
import { release } from "../rules/turns.ts";
import { type Decision, peekLock, sweepLocks, updateLock } from "../store/store.ts";
import type { TurnContext } from "./context.ts";
import { takeSnapshot } from "./snapshot.ts";
import { ensureKeeper } from "./start_keeper.ts";

/** Applies a decision that closes calls or ends a turn. Unless a keeper has, it notes where the agent left the focus. */
export async function windDown<T>(context: TurnContext, resource: string, decision: Decision<T>): Promise<T> {
  const { desk, caller } = context;
  const { lock: { turn }, world: before } = peekLock(desk, resource);
  // A window that opens between calls counts as the agent's only while the turn lasts. So before the turn ends, the
  // snapshot waits for the keeper to judge any such window.
  const isBetweenCalls = turn?.calls.length === 0 && turn.restore !== "never";
  const mustLook = before.focus.front && (isBetweenCalls || !before.isWatched());
  const snapshot = mustLook && await takeSnapshot(toTheEnd(context)).catch(dropped(context, "a snapshot"));
  return await updateLock(desk, resource, (lock, world) => {
    if (snapshot) observe(world, snapshot);
    const result = decision(lock, world);
    ensureKeeper(context, lock, world, !!snapshot);
    return result;
  }, { owner: caller.owner });
}

/** Releases what the holder has among the chosen resources, and returns their names. */
export async function releaseAll(
  context: TurnContext,
  holder: (turn: Identity) => boolean,
  chosen: (resource: string) => boolean = () => true,
): Promise<string[]> {
  const released: string[] = [];
  for (const { resource, turn, lapsed } of await sweepLocks(context.desk)) {
    if (!chosen(resource) || !((turn && holder(turn)) || lapsed.some(holder))) continue;
    if (await windDown(context, resource, (lock, world) => release(lock, world, holder))) released.push(resource);
  }
  return released;
}
