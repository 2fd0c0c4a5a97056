// A call of another program's tool. It is opened before the tool runs, and closed when the tool is known to have ended.
import { fileKey } from "../base/files.ts";
import { dropped, toTheEnd } from "../base/operation.ts";
import type { Claim } from "../gates/sharing.ts";
import { isLease } from "../rules/leases.ts";
import { type Call, type Lock, type Request, sameOwner, type World } from "../rules/lock.ts";
import { closeCalls, extendCall, release, renameOwner, yieldIfIdle } from "../rules/turns.ts";
import { unknownOwner } from "../store/holder_file.ts";
import { listResources, peekLock, updateLock, type View } from "../store/store.ts";
import type { TurnContext } from "./context.ts";
import { windDown } from "./end_turn.ts";
import { takeTurn } from "./take_turn.ts";

export interface ToolCall extends Omit<NonNullable<Request["call"]>, "kind"> {
  reason: string;
  waitMs: number;
}

/** Takes every turn that the call needs, or none: it throws the refusal. */
export async function openToolCall(
  context: TurnContext,
  claims: Claim[],
  { reason, waitMs, ...call }: ToolCall,
): Promise<void> {
  const { desk } = context;
  const deadline = desk.host.now() + waitMs;
  const begun: Claim[] = [];
  try {
    for (const [at, claim] of claims.entries()) {
      const later = claims.slice(at + 1);
      const isNew = later.length > 0 && await makeWayFor(context, claim, later);
      const leftMs = Math.max(0, deadline - desk.host.now());
      // An earlier turn must not lapse while a later one is waited for.
      const limit = call.limit + (later.length > 0 ? leftMs : 0);
      await takeTurn(context, { ...claim, reason, waitMs: leftMs, call: { ...call, kind: "hook", limit } });
      if (isNew) begun.push(claim);
    }
    for (const { resource } of claims.slice(0, -1)) {
      await updateLock(desk, resource, (lock, world) => extendCall(lock, world, call.id, call.limit));
    }
  } catch (error) {
    if (claims.length > 1) await undo(toTheEnd(context), call.id, begun).catch(dropped(context, "closing the call"));
    throw error;
  }
}

/**
 * Prevents a deadlock. If another owner holds `claim`, the caller gives up its idle turns among `later` before it
 * waits, since that owner may be waiting for one of them. Returns whether the claim would begin a turn, rather than go
 * on with one.
 */
async function makeWayFor(context: TurnContext, claim: Claim, later: Claim[]): Promise<boolean> {
  const { desk, caller } = context;
  const { turn } = peekLock(desk, claim.resource).lock;
  if (!turn) return true;
  if (sameOwner(turn, caller)) return false;
  for (const { resource } of later) {
    const held = peekLock(desk, resource).lock.turn;
    if (held && sameOwner(held, caller)) {
      await windDown(context, resource, (lock, world) => yieldIfIdle(lock, world, caller));
    }
  }
  return true;
}

async function undo(context: TurnContext, id: string, begun: Claim[]): Promise<void> {
  await closeToolCall(context, id);
  for (const { resource } of begun) {
    await windDown(context, resource, (lock, world) => {
      if (lock.turn?.calls.length === 0) release(lock, world, (turn) => sameOwner(turn, context.caller));
    });
  }
}

/** The locks that tools take, as they stand. One whose files were damaged knows this caller again. */
export function toolLocks({ desk, caller: { owner } }: TurnContext): View<Lock>[] {
  const resources = new Set([...listResources(desk), ...Object.values(desk.config.gates).map((gate) => gate.resource)]);
  const locks = [...resources].filter((resource) => !isLease(resource)).map((resource) =>
    peekLock(desk, resource).lock
  );
  for (const lock of locks) renameOwner(lock, unknownOwner(fileKey(owner)), owner);
  return locks;
}

/** Applies the decision to the call in each lock that it is open in. */
export async function changeToolCall(
  context: TurnContext,
  id: string,
  decision: (call: Call, lock: Lock, world: World) => void,
): Promise<void> {
  const isIt = (call: Call): boolean => call.id === id && call.kind === "hook" && call.owner === context.caller.owner;
  for (const { resource, turn } of toolLocks(context)) {
    if (!turn?.calls.some(isIt)) continue;
    await windDown(context, resource, (lock, world) => {
      // A client that ignores matchers runs two entries for one call.
      for (const call of lock.turn?.calls.filter(isIt) ?? []) decision(call, lock, world);
    });
  }
}

export function closeToolCall(context: TurnContext, id: string): Promise<void> {
  return changeToolCall(context, id, (call, lock, world) => void closeCalls(lock, world, (open) => open === call));
}
