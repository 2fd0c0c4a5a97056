// Rule 3: first queued, first served.
import { type Lock, type Request, sameOwner, type Waiter, type World } from "./lock.ts";

/** How long a waiter has to take a turn that is offered to it. */
const ANSWER_LIMIT_MS = 3000;
const SENIORITY_MS = 600_000;
const STALL_MS = 30_000;
const MAX_SENIORITY = 200;

/** Counted from 1; 0 when not queued. */
export function placeOf(lock: Lock, id: string): number {
  return lock.queue.findIndex((waiter) => waiter.id === id) + 1;
}

/** The request's entry in the queue, made now if it has none. */
export function enqueue(lock: Lock, world: World, asking: Request): Waiter {
  const { id, owner, alias, agent, reason, call } = asking;
  const { resource } = lock;
  let waiter = lock.queue[placeOf(lock, id) - 1];
  if (!waiter) {
    const senior = lock.seniority.find((entry) => entry.owner === owner);
    lock.seniority = lock.seniority.filter((entry) => entry !== senior);
    const ticket = senior?.ticket ?? ++lock.ticket;
    const exclusive = !!call && call.kind !== "hook";
    waiter = { id, owner, alias, agent, reason, ticket, exclusive, since: world.now, process: asking.lineage[0] };
    lock.queue = [...lock.queue, waiter].sort((a, b) => a.ticket - b.ticket);
    world.events.push({ event: "requested", resource, owner, reason });
  }
  if (!waiter.stalled && world.now - waiter.since >= STALL_MS) {
    waiter.stalled = true;
    world.events.push({
      event: "stalled",
      resource,
      owner,
      holder: lock.turn?.owner,
      waitedMs: world.now - waiter.since,
    });
  }
  return waiter;
}

export function leave(lock: Lock, id: string): void {
  lock.queue = lock.queue.filter((waiter) => waiter.id !== id);
}

/** Leaves the queue, keeping the ticket for the owner's next request. */
export function giveUp(lock: Lock, world: World, id: string): void {
  const waiter = lock.queue[placeOf(lock, id) - 1];
  if (!waiter) return;
  if (waiter === lock.queue[0] && lock.queue[1]) world.wake.push(lock.queue[1].process);
  leave(lock, id);
  const entry = { owner: waiter.owner, ticket: waiter.ticket, until: world.now + SENIORITY_MS };
  lock.seniority = [...lock.seniority.slice(1 - MAX_SENIORITY), entry];
}

/** Who may go now: the first in line, or during a turn its owner's next run or action. */
export function nextInLine({ turn, queue }: Lock): Waiter | undefined {
  if (!turn) return queue[0];
  if (turn.revoked || turn.calls.some(({ kind }) => kind !== "hook")) return undefined;
  return queue.find((waiter) => waiter.exclusive && sameOwner(waiter, turn));
}

/** Who is next when this call's command ends, if that alone ends the turn. */
export function successorOf({ turn, queue }: Lock, callId: string): Waiter | undefined {
  return turn && !turn.kept && turn.calls.every(({ id }) => id === callId) ? queue[0] : undefined;
}

export function isGone(world: World, { process, agent }: Waiter): boolean {
  return world.liveness(process) === "dead" || (!!agent && world.liveness(agent) === "dead");
}

/** Drops whoever is next but is dead or does not answer. */
export function passOver(lock: Lock, world: World): void {
  lock.seniority = lock.seniority.filter(({ until }) => until > world.now);
  for (let next; (next = nextInLine(lock));) {
    if (!isGone(world, next) && world.now - (next.offeredAt ?? world.now) <= ANSWER_LIMIT_MS) return;
    giveUp(lock, world, next.id);
    world.events.push({ event: "passed_over", resource: lock.resource, owner: next.owner });
  }
}

/** Wakes whoever is next, and starts its time to answer. */
export function offer(lock: Lock, world: World): void {
  const next = nextInLine(lock);
  for (const waiter of lock.queue) if (waiter !== next && waiter.offeredAt !== undefined) waiter.offeredAt = undefined;
  if (!next || next.offeredAt !== undefined) return;
  Object.assign(next, { offeredAt: world.now, heldBack: undefined });
  world.wake.unshift(next.process);
}
