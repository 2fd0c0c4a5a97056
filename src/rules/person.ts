// Rule 7: the person wins, also against a queue.
import type { InputChange } from "../desktop/screen.ts";
import { attribute, INPUT_LAG_MS } from "./attribute.ts";
import type { HoldBack, Lock, Request, World } from "./lock.ts";

/** How long hotdesk listens after another tool's input. It is longer than the gap between two keys of a typist. */
const LISTEN_MS = 350;
/** Input this soon after an agent's call is no decision to use its window: the person was typing through it. */
const TYPED_THROUGH_MS = 1000;
/** Steady typing is recorded only this often, so that it costs no write for each key. */
const RECORD_EVERY_MS = 500;
/** Listening may outlast a caller's `wait`, and a hook has to answer within half a minute of that. */
const LONGEST_LISTEN_MS = 10_000;

/** Takes in a key or a click. */
export function noteInput(world: World, input: InputChange): void {
  if (attribute(world, input).by !== "person") return;
  const { focus } = world;
  const { person } = focus;
  const { at, isCommand, source } = input;
  const locks = world.screenLocks();

  const interrupts = locks.some(({ inputCalls }) =>
    inputCalls && at >= inputCalls.from && at <= (inputCalls.until ?? Infinity) + TYPED_THROUGH_MS
  );
  if (interrupts) person.interruptedAt = Math.max(at, person.interruptedAt ?? at);
  if (interrupts || at >= (person.inputAt ?? -Infinity) + RECORD_EVERY_MS) {
    person.inputAt = Math.max(at, person.inputAt ?? at);
  }
  // A script that has `acquire`d its turn may click at any time. That makes agents wait, but moves no saved window.
  const mayBeScripts = source !== "physical" &&
    locks.some(({ activity }) => activity?.input && at <= (activity.until ?? Infinity) + INPUT_LAG_MS);
  if (mayBeScripts) return;
  if (isCommand) person.askedAt = at;
  // With no window of their own to go back to, the one that they use is theirs.
  if (focus.state === "with_person" && !focus.saved?.window && focus.front?.window) focus.saved = { ...focus.front };
}

/** hotdesk's own action has met input that it did not send. If the action was stopped meanwhile, that was long ago. */
export function noteInterruption({ focus: { person } }: World, at: number): void {
  person.inputAt = Math.max(at, person.inputAt ?? at);
  person.interruptedAt = Math.max(at, person.interruptedAt ?? at);
}

/** When the person last used the keyboard or pointer, given the time of the latest input of anyone's. */
export function personInputAt(world: World, inputAt: number | undefined): number {
  const isTheirs = inputAt !== undefined &&
    attribute(world, { is: "input", at: inputAt, isCommand: false }).by === "person";
  return Math.max(isTheirs ? inputAt : -Infinity, world.focus.person.inputAt ?? -Infinity);
}

/** Whether the person used the keyboard or pointer during the lock's latest calls with input, or just after them. */
export function wasInterrupted({ focus: { person } }: World, { inputCalls }: Lock): boolean {
  return !!inputCalls && (person.interruptedAt ?? -Infinity) >= inputCalls.from;
}

/** Why a request has to wait though the turn is free for it, and for how long at least. */
export function holdBack(
  world: World,
  { policy, opensWindows }: Request,
  { inputAt, listeningSince, canHoldKeys }: { inputAt?: number; listeningSince?: number; canHoldKeys: boolean },
): HoldBack | undefined {
  const { now, timing } = world;
  // A new window takes the focus. Where the person's keys cannot be held meanwhile, it waits for them to pause.
  const needsQuiet = policy.input || (opensWindows && policy.restore !== "never" && !canHoldKeys);
  if (!needsQuiet) return undefined;
  const quietAt = personInputAt(world, inputAt) + timing.humanQuiet;
  if (quietAt > now) return { for: "person", ms: quietAt - now };
  // Where past input is not known, the quiet has to be heard, by this process or by the keeper.
  if (listeningSince !== undefined) {
    const keepers = world.isWatched() ? world.focus.keeper!.listeningSince : undefined;
    const heardAt = Math.min(listeningSince, keepers ?? Infinity) + Math.min(timing.humanQuiet, LONGEST_LISTEN_MS);
    if (heardAt > now) return { for: "listening", ms: heardAt - now };
  }
  const mayBeInputAt = Math.max(inputAt ?? -Infinity, listeningSince ?? -Infinity);
  if (!policy.input) return undefined;

  // The input during another tool's call may have been the person's. If so, there will be more.
  const listenUntil = Math.max(
    ...world.screenLocks().map(({ inputCalls: { from, until, isUntraced } = { from: 0 } }) =>
      isUntraced && until !== undefined && mayBeInputAt >= from
        ? until + INPUT_LAG_MS + Math.min(LISTEN_MS, timing.humanQuiet)
        : 0
    ),
  );
  return listenUntil > now ? { for: "listening", ms: listenUntil - now } : undefined;
}
