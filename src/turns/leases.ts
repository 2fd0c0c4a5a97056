import { HotdeskError } from "../base/errors.ts";
import { BACKGROUND_POLICY } from "../config/config.ts";
import type { WindowId, WindowKey } from "../desktop/screen.ts";
import type { Identity, Lock, World } from "../rules/lock.ts";
import { release } from "../rules/turns.ts";
import { peekLock, sweepLocks, updateLock } from "../store/store.ts";
import { withCall } from "./call.ts";
import type { OpenCall, TurnContext } from "./context.ts";
import type { Desk } from "./desk.ts";
import { refuseIfLocked } from "./guard.ts";
import { describeTurn } from "./refusals.ts";
import { leaseResource } from "../rules/leases.ts";

export interface Lease {
  owner: string;
  token: number;
  /** Its owner opened the window or asked for it by name, rather than just acting in it. */
  named: boolean;
  window?: WindowKey;
}

export interface LeaseOptions {
  named?: boolean;
  reason?: string;
  /** The action presses something, which may open a window. */
  opensWindows?: boolean;
}

export function leaseOf(desk: Desk, id: WindowId): Lease | undefined {
  const { turn } = peekLock(desk, leaseResource(id)).lock;
  return turn && { owner: turn.owner, token: turn.token, named: !!turn.named, window: turn.window };
}

/** Takes or refreshes the lease, and runs `act` while none of the owner's other actions is in that window. */
export async function withLease<Context extends TurnContext, T>(
  context: Context,
  { id, process }: WindowKey,
  options: LeaseOptions,
  act: (context: Context, call: OpenCall) => Promise<T>,
): Promise<T> {
  const { desk, caller } = context;
  await refuseIfLocked(context);
  if (!leaseOf(desk, id)) await sweepLocks(desk);
  // Nobody queues for another owner's window: a lease lasts minutes, and there are other windows.
  const always = ({ turn }: Lock, { now }: World): void => {
    // By the exact name: an alias shares the foreground, but not its namesake's windows.
    if (!turn || turn.owner === caller.owner) return;
    throw new HotdeskError("window_leased", `${id} is leased to ${describeTurn(turn, now - turn.since)}`, {
      hint: "Open a window of your own with `hotdesk window open`, or retry when it is released",
      details: { holder: turn.owner },
    });
  };
  const turn = {
    resource: leaseResource(id),
    policy: BACKGROUND_POLICY,
    ttl: desk.config.leaseTtl,
    kept: true,
    window: { id, process },
    always,
  };
  return await withCall(context, { ...turn, ...options }, act);
}

/** False when the caller had no lease on the window. */
export function releaseLease({ desk, caller }: TurnContext, id: WindowId): Promise<boolean> {
  const isCallers = ({ owner }: Identity): boolean => owner === caller.owner;
  return updateLock(desk, leaseResource(id), (lock, world) => release(lock, world, isCallers), { owner: caller.owner });
}
