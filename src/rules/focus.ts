// Rule 8: where the person's focus belongs, and when it goes back there.
import { type AppWindow, type Change, type Place, sameWindow, type WindowId } from "../desktop/screen.ts";
import { attribute, browserTurns, isTakingUp, type SeenChange } from "./attribute.ts";
import type { Lock, World } from "./lock.ts";
import { noteInput, personInputAt, wasInterrupted } from "./person.ts";

/** One look at the screen. With no desktop there is none. */
export interface FocusSnapshot {
  /** When the look began, on the host's clock. */
  at: number;
  place: Place;
  windows: WindowId[];
  /** When the latest input was, whoever's it was. */
  inputAt?: number;
  /** Input before this time is not known, where the platform tells only of input as it happens. */
  listeningSince?: number;
  /** Read only for a call that may use the cursor or keyboard. */
  minimised?: WindowId[];
  canHoldKeys: boolean;
}

export interface RestorePlan {
  place: Place;
  /** The windows that were minimised before the agents began. */
  minimised: WindowId[];
}

/** How long a restore whose process has stalled holds up new calls, and other restores. */
const RESTORE_LIMIT_MS = 2000;
const MAX_OPENED = 64;

export function samePlace(a: Place | undefined, b: Place | undefined): boolean {
  if (!a || !b) return false;
  return a.window || b.window ? sameWindow(a.window, b.window) : a.workspace === b.workspace;
}

/** Takes in one change on the screen. */
export function applyChange(world: World, change: Change | SeenChange): void {
  const { focus } = world;
  switch (change.is) {
    case "input":
      if (isTakingUp(world, change)) takeUp(world, change.at);
      return noteInput(world, change);
    case "opened": {
      const { at, window } = change;
      const entry = { at, window, verdict: attribute(world, change), savedBefore: focus.saved };
      focus.opened = [...focus.opened.filter((old) => old.window.id !== window.id), entry].slice(-MAX_OPENED);
      focus.windows = [...focus.windows.filter((id) => id !== window.id), window.id];
      return;
    }
    case "closed":
      return forgetWindow(world, change.window.id);
    case "focused":
      return moveFocus(world, change);
  }
}

function takeUp(world: World, at: number): void {
  const { front, opened } = world.focus;
  opened.find(({ window }) => sameWindow(window, front!.window))!.verdict = { by: "person", sure: false };
  personChose(world, front!, at);
}

/** Rule 9: nothing that is known about a window outlives it. */
function forgetWindow({ focus }: World, id: WindowId): void {
  for (const place of [focus.saved, focus.lent, focus.front]) if (place?.window?.id === id) place.window = undefined;
  focus.windows = focus.windows.filter((other) => other !== id);
  focus.minimised = focus.minimised.filter((other) => other !== id);
  focus.opened = focus.opened.filter(({ window }) => window.id !== id);
}

function moveFocus(world: World, change: SeenChange & { is: "focused" }): void {
  const { focus } = world;
  const { place, at } = change;
  if (samePlace(place, focus.front)) return;
  // The person's shortcuts are not seen there, nor the window that they came from or went to, so every switch stands.
  if (place.isPartial) {
    Object.assign(focus, { front: { ...place }, seenAt: world.now });
    return settleWithPerson(world, place);
  }
  const verdict = attribute(world, change);
  // A window manager passes through "no window" on its way from one to the next, so that counts only when the person
  // has put their window away.
  const isPassing = !place.window && place.workspace === focus.front?.workspace;
  if (isPassing && !(change.cause === "fallback" && verdict.by === "person" && verdict.sure)) return;
  Object.assign(focus, { front: { ...place }, seenAt: world.now });
  if (verdict.by === "person" && (verdict.sure || !samePlace(place, focus.saved))) return personChose(world, place, at);
  if (verdict.by === "person" || samePlace(place, focus.saved)) {
    return void Object.assign(focus, { state: "with_person", lent: undefined });
  }
  const isKept = (lock: Lock): boolean => verdict.resources.includes(lock.resource) && mayKeepFocus(lock);
  if (samePlace(place, focus.lent) || world.screenLocks().some(isKept)) {
    Object.assign(focus, { state: "lent", lent: { ...place } });
  } else focus.state = "taken";
}

/** The person went to this place, or asked to be taken there. */
export function personChose(world: World, place: Place, at: number = world.now): void {
  Object.assign(world.focus, { front: { ...place }, seenAt: world.now });
  world.focus.person.switchedAt = at;
  settleWithPerson(world, place);
}

function settleWithPerson({ focus }: World, saved: Place | undefined): void {
  Object.assign(focus, { state: "with_person", saved: saved && { ...saved }, lent: undefined, minimised: [] });
}

/** `window open` has proved that a window is its own. If that had been taken for the person's choice, it was not. */
export function claimOpened(world: World, window: AppWindow, resource: string): void {
  const { focus } = world;
  const entry = focus.opened.find((opened) => sameWindow(opened.window, window));
  if (entry?.verdict.by !== "person") return;
  entry.verdict = { by: "agent", resources: [resource], sure: true };
  if (sameWindow(focus.saved?.window, window)) Object.assign(focus, { state: "taken", saved: entry.savedBefore });
}

/**
 * Takes in a snapshot. While a keeper watches, this finds nothing new but the time of the latest input. Otherwise it
 * stands in for the changes that nobody saw, and cannot tell typing from a click.
 */
export function observe(world: World, { at, place, windows, inputAt }: FocusSnapshot): void {
  const { focus } = world;
  const touchedAt = personInputAt(world, inputAt);
  if (touchedAt > -Infinity) noteInput(world, { is: "input", at: touchedAt, isCommand: false });
  // Snapshots are taken outside the kernel lock, so one can arrive after a newer one, or straddle a restore.
  if (at < (focus.seenAt ?? 0) || isRestoring(world)) return;
  const isWatched = world.isWatched();
  if (isWatched && samePlace(place, focus.front)) return;
  if (!isWatched && touchedAt > -Infinity) focus.person.unseenInputAt = touchedAt;

  if (!focus.front) {
    Object.assign(focus, { front: { ...place }, windows, seenAt: at });
    return settleWithPerson(world, place);
  }
  const followsInput = touchedAt >= focus.seenAt!;
  const before = focus.front.window;
  const cause = before && !windows.includes(before.id) ? "fallback" : undefined;
  if (place.window && !focus.windows.includes(place.window.id)) {
    applyChange(world, { is: "opened", at, window: place.window, followsInput });
  }
  applyChange(world, { is: "focused", at, place, cause, followsInput });
  Object.assign(focus, { windows, seenAt: at });
  // Its keeper was killed before it gave the focus back, and the person has made do with this window since.
  const isLongOverdue = touchedAt > (restoreDueAt(world) ?? Infinity) + RESTORE_LIMIT_MS;
  if (!isWatched && isLongOverdue) settleWithPerson(world, place);
}

/** Remembers how the person has the screen, as a call that may use the cursor or keyboard begins. */
export function noteStartingPoint(world: World, { minimised }: FocusSnapshot): void {
  const { focus } = world;
  if (!minimised || focus.state !== "with_person") return;
  focus.minimised = minimised;
  // Their last window has closed. Unless the one in front is leased, it may well be theirs, as when their app restarts.
  const isLeased = (): boolean => world.leases().some(({ turn }) => sameWindow(turn!.window, focus.front?.window));
  if (!focus.saved?.window && focus.front?.window && !isLeased()) focus.saved = { ...focus.front };
}

/** A desktop tool keeps it between calls: if it went back early, the tool's next keys would go to the person. */
function mayKeepFocus({ turn, activity }: Lock): boolean {
  return turn?.restore === "release" || !!activity?.input;
}

/** Until when this lock's agents keep the focus that they were lent. */
function keptUntil(world: World, lock: Lock): number {
  const { turn, queue, activity } = lock;
  if (turn?.calls.some(({ input }) => input)) return Infinity;
  if (!mayKeepFocus(lock) || wasInterrupted(world, lock)) return 0;
  // With another agent next, the saved window passes along with the turn.
  const passesOn = !turn && queue.length > 0 && queue[0].heldBack !== "person";
  return turn?.restore === "release" || passesOn ? Infinity : (activity!.until ?? Infinity) + world.timing.settle;
}

const lentUntil = (world: World): number => Math.max(...world.screenLocks().map((lock) => keptUntil(world, lock)));

export function isRestoring({ focus, now }: World): boolean {
  return focus.state === "restoring" && now < focus.seenAt! + RESTORE_LIMIT_MS;
}

/** When the focus has to go back; undefined while nothing is known that makes it due. */
export function restoreDueAt(world: World): number | undefined {
  const { state, seenAt = 0 } = world.focus;
  if (state === "with_person") return undefined;
  if (state === "restoring") return seenAt + RESTORE_LIMIT_MS;
  const dueAt = state === "taken" ? seenAt : lentUntil(world) || Math.min(seenAt, world.now);
  return dueAt === Infinity ? undefined : dueAt;
}

/** Where to take the focus now, if anywhere. Calls that use the keyboard hold off until `finishRestore`. */
export function beginRestore(world: World, inputAt: number | undefined): RestorePlan | undefined {
  const { focus, now } = world;
  if (now < (restoreDueAt(world) ?? Infinity)) return undefined;
  if (focus.state === "lent" && isWorkingThere(world, inputAt)) return void settleWithPerson(world, focus.front);
  const place = (lentUntil(world) > now && focus.lent?.window ? focus.lent : focus.saved) ?? {};
  const minimised = place === focus.saved ? focus.minimised : [];
  // The person has no window to go back to, so the agent's stays in front, without becoming theirs.
  const isNowhere = !place.window && (place.workspace ?? focus.front?.workspace) === focus.front?.workspace;
  if (isNowhere && minimised.length === 0) return void settleWithPerson(world, focus.saved);
  Object.assign(focus, { state: "restoring", seenAt: now });
  return { place, minimised };
}

/**
 * Whether a restore that has failed may be tried once more, as another agent's new window can come forward just then.
 * It may not after any input, since the person may have gone elsewhere.
 */
export function renewRestore(world: World, inputAt: number | undefined): boolean {
  const mayRetry = isRestoring(world) && (inputAt ?? Infinity) < world.focus.seenAt!;
  if (mayRetry) world.focus.seenAt = world.now;
  return mayRetry;
}

export function finishRestore(world: World, { place }: RestorePlan, isDone: boolean): void {
  const { focus } = world;
  if (focus.state !== "restoring") return;
  focus.seenAt = world.now;
  if (isDone) focus.front = place;
  if (!samePlace(place, focus.saved) && samePlace(place, focus.lent)) focus.state = "lent";
  else settleWithPerson(world, isDone ? place : { workspace: focus.front?.workspace });
}

/** Whether the person has taken up the window that a desktop tool left in front, and so is left there. */
function isWorkingThere(world: World, inputAt: number | undefined): boolean {
  const { now, timing } = world;
  const touchedAt = personInputAt(world, inputAt);
  return world.screenLocks().some((lock) => {
    const { input, from, latest = from, until = now, abandoned } = lock.activity ?? { from: 0 };
    // A tool that never reported back stopped long ago, so whatever came late in its call was the person's.
    if (input && abandoned) return touchedAt > (latest + until) / 2;
    const isRecent = touchedAt > Math.max(until + timing.settle, now - timing.humanQuiet);
    return input && isRecent && !wasInterrupted(world, lock);
  });
}

/** Rule 7: the windows that could take the focus from the person, and must not get their keys if they do. */
export function windowsToGuard(world: World): WindowId[] {
  const { focus } = world;
  // A tool's own keys are held up only on their way into a pop-up. Once the person has typed into its call, though, the
  // guard has to be there before the call ends, or their next key would get through first.
  const isToolTyping = (lock: Lock): boolean =>
    !!lock.activity?.input && lock.activity.until === undefined && !wasInterrupted(world, lock);
  if (world.screenLocks().some(isToolTyping)) {
    const popUps = focus.opened.filter(({ window, verdict }) => window.isPopUp && verdict.by === "agent");
    return popUps.map(({ window }) => window.id).filter((id) => id !== focus.lent?.window?.id);
  }
  const leased = world.leases().flatMap(({ turn }) => turn?.window?.id ?? []);
  const opened = focus.opened.filter(({ verdict }) => verdict.by === "agent").map(({ window }) => window.id);
  const all = browserTurns(world).length > 0 ? focus.windows : [...leased, ...opened];
  const lent = focus.lent?.window?.id ?? [];
  return [...new Set(all.concat(lent))].filter((id) => focus.state !== "with_person" || id !== focus.front?.window?.id);
}
