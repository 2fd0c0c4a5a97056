// Who may act in a window, and how a lease is let go.
import { HotdeskError } from "../base/errors.ts";
import { oneLine } from "../base/text.ts";
import { BACKGROUND_POLICY, FOREGROUND, type Policy } from "../config/config.ts";
import type { Window } from "../desktop/screen.ts";
import { isInUse, leaseResource } from "../rules/leases.ts";
import { peekWorld } from "../store/store.ts";
import type { OpenCall, TurnContext } from "../turns/context.ts";
import { guardAndRecord } from "../turns/guard.ts";
import { leaseOf, type LeaseOptions, releaseLease, withLease } from "../turns/leases.ts";
import { takeSnapshot } from "../turns/snapshot.ts";

export interface WindowUse extends LeaseOptions {
  /** The policy that the action will run under. It is checked first, so that a caller who is refused gets no lease. */
  policy?: Policy;
  /** The action discards what the window shows, so the caller must have opened the window or leased it by name. */
  destructive?: boolean;
  /** The person may be working in it. */
  shared?: boolean;
}

/** Runs `act` under the window's lease. */
export async function inWindow<T>(
  context: TurnContext,
  window: Window,
  { policy = BACKGROUND_POLICY, destructive, shared, ...options }: WindowUse,
  act: (context: TurnContext, call: OpenCall) => Promise<T>,
): Promise<T> {
  const { desk, caller } = context;
  const resource = policy.input ? FOREGROUND : leaseResource(window.id);
  await guardAndRecord(context, resource, policy);

  // A dialog falls under its parent window's lease, even if no action saw it open.
  const parentLease = window.parent === undefined ? undefined : leaseOf(desk, window.parent);
  const lease = leaseOf(desk, window.id) ?? parentLease;
  // Another owner's window is refused by `withLease`, which names the holder.
  if (!lease || lease.owner === caller.owner) {
    const snapshot = shared ? undefined : await takeSnapshot(context);
    if (snapshot && isInUse(peekWorld(desk), window, snapshot)) {
      throw new HotdeskError("window_in_use", `the person is working in ${window.id}`, {
        hint: "Open a window of your own with `hotdesk window open`, or retry when they have moved on",
      });
    }
    if (destructive && !lease?.named) {
      throw new HotdeskError("lease_required", `you neither opened ${window.id} nor leased it by name`, {
        hint: `If what it shows may be lost, run \`hotdesk window lease --window ${window.id}\` first`,
      });
    }
  }
  if (!parentLease || leaseOf(desk, window.id)) return await withLease(context, window, options, act);
  const inherited = { named: parentLease.named, ...options };
  const parent = { id: window.parent!, process: parentLease.window?.process ?? window.process };
  return await withLease(context, parent, {}, (inner) => withLease(inner, window, inherited, act));
}

/** False when the window was not leased. */
export async function releaseWindow(context: TurnContext, id: string): Promise<boolean> {
  if (await releaseLease(context, id)) return true;
  const holder = leaseOf(context.desk, id)?.owner;
  if (holder === undefined) return false;
  throw new HotdeskError("window_leased", `${id} is leased to ${oneLine(holder, 80)}, not to you`, {
    hint: `The person can take it back with \`hotdesk revoke ${leaseResource(id)}\``,
    details: { holder },
  });
}
