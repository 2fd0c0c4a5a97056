// Rules 1, 2, 4, 5 and 6. Every rule is a function of a lock, a request, the time and who is alive; it changes only
// what it is given, and lists in `world` what to journal and whom to wake.
import type { ProcessId } from "../host/host.ts";
import { includesProcess } from "../host/processes.ts";
import { bearsMark } from "./command_mark.ts";
import {
  type Call,
  type HoldBack,
  type Identity,
  type Lock,
  type Request,
  sameOwner,
  type Turn,
  type World,
} from "./lock.ts";
import { enqueue, leave, nextInLine, offer, passOver, placeOf } from "./queue.ts";

/** How long an agent that lost its turn is remembered, and how many are. */
const LAPSED_MS = 3_600_000;
const MAX_LAPSED = 100;
/**
 * A call that is killed or revoked may already have asked for a window. One that opens within this time is the agent's.
 */
const ON_ITS_WAY_MS = 3000;

export type Answer =
  | { is: "admitted"; token: number }
  /** With `heldBack`, no other owner is in the way. */
  | { is: "waiting"; place: number; heldBack?: HoldBack }
  | { is: "look_again" }
  /** The turn is past its limit, and cannot be yielded because calls are open. */
  | { is: "overdue" }
  | { is: "owner_gone" };

/** Rule 1: one holder. Asks for the turn. */
export function request(lock: Lock, world: World, asking: Request, holdBack?: HoldBack): Answer {
  if (asking.agent && world.liveness(asking.agent) === "dead") {
    leave(lock, asking.id);
    return { is: "owner_gone" };
  }
  const joined = !!lock.turn && joins(lock.turn, asking);
  let held = lock.turn && !lock.turn.revoked && (joined || sameOwner(lock.turn, asking)) ? lock.turn : undefined;
  const queued = placeOf(lock, asking.id) > 0;

  if (held && !joined && isOverdue(lock, world, held)) {
    if (held.calls.length === 0) endTurn(lock, world, "yielded");
    else if (!queued) return { is: "overdue" };
    held = undefined;
  }

  if (held) held.refreshedAt = world.now;
  const free = held && !isExcluded(lock, held, asking, joined);
  if (held && free && !holdBack) {
    leave(lock, asking.id);
    world.events.push({ event: "continued", ...subject(lock, asking), token: held.token, reason: asking.reason });
    return admit(lock, world, held, asking, joined);
  }

  const waiter = enqueue(lock, world, asking);
  const first = !lock.turn && lock.queue[0] === waiter;
  if (first && !holdBack) return admit(lock, world, grant(lock, world, asking), asking, false);

  const heldBack = first || free ? holdBack : undefined;
  waiter.heldBack = heldBack?.for;
  if (waiter.heldBack) waiter.offeredAt = world.now;
  if (!queued && !waiter.heldBack) {
    world.events.push({ event: "conflict", ...subject(lock, asking), holder: (lock.turn ?? lock.queue[0]).owner });
  }
  return { is: "waiting", place: placeOf(lock, asking.id), heldBack };
}

/** Rule 5: nothing waits on itself, so what a call started is part of it. */
function joins(turn: Turn, { within, token, lineage, commandLines = [] }: Request): boolean {
  return turn.calls.some((call) => {
    if (within.includes(call.id) || (call.kind === "run" && token === turn.token)) return true;
    const depth = lineage.findIndex((ancestor) => includesProcess(call.processes, ancestor));
    if (depth < 0) return false;
    // A hook call's process is the agent client, which every subagent's commands descend from. So only a command whose
    // shell bears the call's mark joins it.
    return call.kind === "run" || call.watched ||
      commandLines.slice(0, depth).some((line) => bearsMark(line, call.mark));
  });
}

/** Rule 4: nobody starves. */
function isOverdue(lock: Lock, world: World, turn: Turn): boolean {
  return world.now - turn.since > world.timing.turnLimit &&
    lock.queue.some((waiter) => !sameOwner(waiter, turn) && world.liveness(waiter.process) !== "dead");
}

/** Rule 5: an owner's runs and actions go one at a time, in order. Its hook calls never wait for each other. */
function isExcluded(lock: Lock, turn: Turn, { id, call, within }: Request, joined: boolean): boolean {
  if (!call || call.kind === "hook") return false;
  const others = turn.calls.filter((open) => !within.includes(open.id));
  if (joined) return call.kind === "action" && others.some(({ kind }) => kind === "action");
  return others.some(({ kind }) => kind !== "hook") || (nextInLine(lock)?.id ?? id) !== id;
}

function grant(lock: Lock, world: World, asking: Request): Turn {
  const { owner, alias, session, agent, reason, ttl } = asking;
  const waitedMs = world.now - lock.queue[0].since;
  const token = ++lock.token;
  const lapsed = lock.lapsed.find((entry) => entry.owner === owner);
  lock.lapsed = lock.lapsed.filter((entry) => entry !== lapsed);
  lock.turn = {
    owner,
    alias,
    session,
    agent,
    reason,
    ttl,
    token,
    since: world.now,
    refreshedAt: world.now,
    calls: [],
    restore: "never",
    // A turn in which its holder was only told to look again changed nothing on the screen.
    lookAgain: lapsed && (lock.usedIn ?? token - 1) > lapsed.token,
  };
  // It may have been offered the turn in this same decision, and needs no waking for that.
  world.wake = world.wake.filter((process) => process !== lock.queue[0].process);
  leave(lock, asking.id);
  world.events.push({ event: "claimed", ...subject(lock, asking), token, reason, waitedMs });
  // One grant admits all the owner's hook calls, and the new first in line starts to watch the holder.
  for (const [index, waiter] of lock.queue.entries()) {
    if (index === 0 || (!waiter.exclusive && sameOwner(waiter, asking))) world.wake.push(waiter.process);
  }
  return lock.turn;
}

function admit(lock: Lock, world: World, turn: Turn, asking: Request, joined: boolean): Answer {
  const { call, policy, owner } = asking;
  if (!joined) {
    turn.kept ||= asking.kept;
    turn.named ||= asking.named;
    turn.hooked ||= call?.kind === "hook";
    if (!call) Object.assign(turn, { ttl: asking.ttl, agent: asking.agent ?? turn.agent });
    if (!call || call.kind === "hook") turn.reason = asking.reason || turn.reason;
    if (call?.kind === "hook" && mustLookAgain(lock, world, turn)) return { is: "look_again" };
  }
  lock.usedIn = turn.token;
  turn.window = asking.window ?? turn.window;
  // Once a turn has used real input, giving focus back early would send its next keys to the person.
  if (turn.restore !== "release" && policy.restore !== "never") turn.restore = policy.restore;
  const activity = lock.activity = turn.calls.length > 0 && lock.activity || { from: world.now, input: false };
  activity.latest = world.now;
  activity.input ||= policy.input;
  activity.movesFocus ||= policy.restore !== "never";
  activity.opensWindows ||= asking.opensWindows;
  if (call && policy.input) {
    const inputCalls = lock.inputCalls = turn.calls.some(({ input }) => input) && lock.inputCalls ||
      { from: world.now };
    inputCalls.isUntraced ||= call.kind !== "action";
  }
  if (call) {
    const { limit, ...fields } = call;
    const runner = call.kind === "run" ? asking.lineage[0] : undefined;
    turn.calls.push({ ...fields, owner, runner, input: policy.input, until: world.now + limit });
  }
  return { is: "admitted", token: turn.token };
}

/**
 * Rule 4. An agent whose screen may have changed is told so once: another owner has used it, or the person has under
 * its desktop tool. The turn is then kept for the look and for one action, however slowly the agent thinks. Otherwise
 * two slow agents would each lose the turn before their next call, and be told to look again for ever.
 */
function mustLookAgain({ activity }: Lock, { focus: { person }, now }: World, turn: Turn): boolean {
  const disturbedAt = Math.max(person.switchedAt ?? -Infinity, person.interruptedAt ?? -Infinity);
  const isStale = turn.lookAgain || (!!activity?.input && disturbedAt > (turn.lookedAt ?? Infinity));
  turn.awaits = isStale ? "look" : turn.awaits === "look" ? "action" : undefined;
  Object.assign(turn, { lookAgain: false, lookedAt: now });
  return isStale;
}

/** When a turn with no open call runs out. */
export function expiresAt({ refreshedAt, ttl, awaits, since }: Turn, { timing }: World): number {
  return Math.max(refreshedAt + ttl, awaits ? since + timing.turnLimit : 0);
}

/** Rule 2: its holder is still there, so its `ttl` starts again. */
export function refresh({ turn }: Lock, { now }: World): void {
  if (turn) turn.refreshedAt = now;
}

/** Rule 2: the call is still running, and may for `limit` more. */
export function extendCall({ turn }: Lock, { now }: World, id: string, limit: number): void {
  const call = turn?.calls.find((open) => open.id === id);
  if (call) call.until = now + limit;
}

/** Rule 2: its client has stopped waiting for the call, but it runs on: in these processes, if they are known. */
export function sendToBackground(call: Call, { now }: World, limit: number, processes: ProcessId[]): void {
  Object.assign(call, { backgrounded: true, until: now + limit }, processes.length > 0 && { processes, watched: true });
}

/** Rule 2: a `run` lasts while any of these lives, as when its command's children have to die with it. */
export function watchProcesses({ turn }: Lock, id: string, processes: ProcessId[]): void {
  const call = turn?.calls.find((open) => open.id === id);
  if (call && processes.length > 0) call.processes = processes;
}

/** Rule 1: an owner whose files were damaged is known again by the name that it gives. */
export function renameOwner({ turn }: Lock, from: string, to: string): void {
  if (turn?.owner === from) { for (const held of [turn, ...turn.calls]) held.owner = to; }
}

/** Closes the calls that match, and returns how many did. */
export function closeCalls(lock: Lock, world: World, matches: (call: Call) => boolean): number {
  const { turn } = lock;
  const closed = turn?.calls.filter(matches) ?? [];
  if (!turn || closed.length === 0) return 0;
  turn.refreshedAt = world.now;
  dropCalls(lock, world, turn, closed);
  if (turn.calls.length === 0 && !turn.kept) endTurn(lock, world, "done");
  return closed.length;
}

function dropCalls(lock: Lock, world: World, turn: Turn, dropped: Call[], abandoned?: boolean): void {
  turn.calls = turn.calls.filter((call) => !dropped.includes(call));
  const { inputCalls } = lock;
  if (inputCalls && inputCalls.until === undefined && !turn.calls.some(({ input }) => input)) {
    // A tool that never reported back probably stopped long ago. Input in the second half of its call is the person's.
    inputCalls.until = abandoned ? (inputCalls.from + world.now) / 2 : world.now;
  }
  if (turn.calls.length === 0) endActivity(lock, world, abandoned);
}

function cutShort(lock: Lock, world: World, turn: Turn, calls: Call[]): void {
  dropCalls(lock, world, turn, calls);
  const { activity } = lock;
  if (activity?.opensWindows && activity.until === world.now) activity.until += ON_ITS_WAY_MS;
}

function endActivity(lock: Lock, world: World, abandoned?: boolean): void {
  if (lock.activity && lock.activity.until === undefined) Object.assign(lock.activity, { until: world.now, abandoned });
}

/** Ends the holder's turn: now, or else when the calls that are known to run have closed. False if it holds none. */
export function release(lock: Lock, world: World, holder: (turn: Identity) => boolean): boolean {
  const { turn } = lock;
  lock.lapsed = lock.lapsed.filter((entry) => !holder(entry));
  if (!turn || !holder(turn)) return false;
  turn.kept = false;
  const isOver = (call: Call): boolean => call.kind === "hook" && !call.backgrounded && sameOwner(call, turn);
  dropCalls(lock, world, turn, turn.calls.filter(isOver));
  if (turn.calls.length === 0) endTurn(lock, world, "done");
  return true;
}

/** Rule 5: an owner that has to wait for something else lets go of this, which that one's holder may be waiting for. */
export function yieldIfIdle(lock: Lock, world: World, holder: Identity): void {
  if (lock.turn?.calls.length === 0 && sameOwner(lock.turn, holder)) endTurn(lock, world, "yielded");
}

/** Ends the turn whoever holds it. Its `run`s keep everyone out until their commands are dead. */
export function revoke(lock: Lock, world: World): void {
  const { turn } = lock;
  if (!turn) return;
  Object.assign(turn, { revoked: true, kept: false });
  cutShort(lock, world, turn, turn.calls.filter(({ kind }) => kind !== "run"));
  if (turn.calls.length === 0) endTurn(lock, world, "revoked");
}

/** Rule 2: applies the passing of time and the death of processes. It comes before and after every other rule. */
export function expire(lock: Lock, world: World): void {
  const { turn } = lock;
  if (turn) {
    const ends = new Map(turn.calls.map((call) => [call, howCallEnded(call, world)]));
    const ended = (how: string): Call[] => turn.calls.filter((call) => ends.get(call) === how);
    const [died, lapsed] = [ended("died"), ended("lapsed")];
    if (died.some(({ kind }) => kind !== "hook")) turn.refreshedAt = world.now;
    // A process that only peeks saves the lock when it sees an event. Without this one, a call's death would never be
    // saved, and each peek would refresh the turn anew.
    for (const call of [...died, ...lapsed]) {
      if (call.watched && died.includes(call)) continue;
      if (call.runner && world.liveness(call.runner) === "alive" && !turn.kept) continue;
      world.events.push({ event: "abandoned", ...subject(lock, call), token: turn.token, cause: ends.get(call) });
    }
    if (died.length > 0) cutShort(lock, world, turn, died);
    if (lapsed.length > 0) dropCalls(lock, world, turn, lapsed, true);

    // Rule 9: a lease ends with its window's process.
    if (turn.window && world.liveness(turn.window.process) === "dead") turn.kept = turn.named = false;

    if (turn.calls.length === 0) {
      // A command that ends with its runner still there has simply finished.
      const finished = died.some(({ runner, watched }) => watched || (runner && world.liveness(runner) === "alive"));
      if (finished && !turn.kept) endTurn(lock, world, "done");
      else if (turn.agent && world.liveness(turn.agent) === "dead") endTurn(lock, world, "died");
      else if (!turn.kept) endTurn(lock, world, lapsed.length > 0 ? "ttl" : "died");
      else if (world.now >= expiresAt(turn, world)) endTurn(lock, world, "ttl");
    }
  }
  lock.lapsed = lock.lapsed.filter(({ until }) => until > world.now);
  passOver(lock, world);
  offer(lock, world);
}

function howCallEnded({ kind, processes, until }: Call, world: World): "died" | "lapsed" | undefined {
  const states = processes.map((id) => world.liveness(id));
  if (states.length > 0 && states.every((state) => state === "dead")) return "died";
  if (kind === "run" && states.includes("alive")) return undefined;
  return world.now >= until ? "lapsed" : undefined;
}

const ENDINGS = { done: "released", yielded: "released", ttl: "expired", died: "expired", revoked: "revoked" } as const;

function endTurn(lock: Lock, world: World, why: keyof typeof ENDINGS): void {
  const turn = lock.turn!;
  const { owner, token } = turn;
  const cause = turn.revoked ? "revoked" : why;
  lock.turn = undefined;
  endActivity(lock, world, cause === "ttl");
  // One that has been told to look again, and has yet to, needs no second telling.
  if (turn.hooked && turn.awaits !== "look" && cause !== "done" && cause !== "died") {
    lock.lapsed = [...lock.lapsed, { owner, token, until: world.now + LAPSED_MS }].slice(-MAX_LAPSED);
  }
  world.events.push({ event: ENDINGS[cause], ...subject(lock, turn), token, cause, heldMs: world.now - turn.since });
}

/** Rule 6, the fence: whether this call is still open, in the turn that admitted it. */
export function isOpen({ turn }: Lock, callId: string, token: number): boolean {
  return turn?.token === token && !turn.revoked && turn.calls.some(({ id }) => id === callId);
}

function subject({ resource }: Lock, { owner }: Identity): { resource: string; owner: string } {
  return { resource, owner };
}
