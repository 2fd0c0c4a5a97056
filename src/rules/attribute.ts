// Was that the person, or an agent? This is the only place that answers. When the facts do not tell, it was the person.
import { type AppWindow, type Change, type InputChange, sameWindow } from "../desktop/screen.ts";
import { type Lock, sameOwner, type Verdict, type World } from "./lock.ts";

/** A change of the windows or the focus. One that was worked out from two snapshots may follow input of any kind. */
export type SeenChange = Extract<Change, { is: "opened" | "focused" }> & { followsInput?: boolean };

/** How long after a call's end its last input may still arrive. */
export const INPUT_LAG_MS = 50;
/** How long after a click or a shortcut the window that it asked for comes: one that exists, and one to be made. */
const SWITCH_MS = 1000;
const OPEN_MS = 3000;
/** For this long after input, a new window could still be the answer to it, so it is never surely an agent's. */
const DOUBT_MS = 8000;
const BROWSER = /chrom|firefox|nightly|safari|webkit|playwright|edge|brave|electron|opera|vivaldi|^arc$/i;

const PERSON: Verdict = { by: "person", sure: true };
const PERSON_BY_DEFAULT: Verdict = { by: "person", sure: false };

/** `sure` lets the agent own the window. Without it, the focus still goes back, which the person can undo. */
function agents(locks: Lock[], sure: boolean = false): Verdict {
  return { by: "agent", resources: locks.map(({ resource }) => resource), sure };
}

export function attribute(world: World, change: InputChange | SeenChange): Verdict {
  if (change.is === "input") return whoTyped(world, change);
  return change.is === "opened" ? whoOpened(world, change) : whoFocused(world, change);
}

/** Rule 7. Only a physical device can be told from a tool's input during that tool's call. */
function whoTyped(world: World, { at, source }: InputChange): Verdict {
  if (source === "physical") return PERSON;
  const typing = world.screenLocks().filter(({ turn, inputCalls }) =>
    turn?.calls.some(({ input }) => input) || at <= (inputCalls?.until ?? -Infinity) + INPUT_LAG_MS
  );
  return typing.length > 0 ? agents(typing) : PERSON;
}

/** Rule 8, for a new window. The surest facts come first: its launch id, its parent, its app, and last the time. */
function whoOpened(world: World, { at, window, followsInput }: SeenChange & { is: "opened" }): Verdict {
  const { saved, person } = world.focus;
  const askedWithin = (ms: number): boolean => !!followsInput || isWithin(person.askedAt, at, ms);

  const launchers = world.screenLocks().filter(({ turn }) => turn?.calls.some(({ id }) => id === window.launchId));
  if (launchers.length > 0) return agents(launchers, true);

  // A dialog goes with its parent. A desktop tool may click in the person's own window, though.
  const isOverPerson = window.parent !== undefined && window.parent === saved?.window?.id;
  const parents = window.parent === undefined ? [] : claimsOn(world, window.parent);
  if (parents.length > 0) return isOverPerson && askedWithin(OPEN_MS) ? PERSON : agents(parents, true);
  const calls = world.screenLocks().filter((lock) => isActive(world, lock, at));
  const isDesktopInUse = world.screenLocks().some(isDesktopTurn) || calls.some(({ activity }) => activity!.input);
  if (isOverPerson && !isDesktopInUse) return PERSON;

  // An app's helper programs count as the app, as when a button starts a viewer.
  const family = [window.process.pid, ...world.ancestors(window.process)];
  const appLeases = world.leases().filter(({ turn }) => turn?.window && family.includes(turn.window.process.pid));
  const appPids = [window.process.pid, ...appLeases.map(({ turn }) => turn!.window!.process.pid)];
  const isPersonsApp = !!saved?.window && appPids.includes(saved.window.process.pid);
  // `window open` has asked this app for a window, so an Enter that the person has just typed there explains less.
  const awaiting = calls.filter(({ turn }) => turn?.calls.some(({ id }) => id === window.awaitedBy));
  // So it does when an agent has just pressed something there, and a pop-up comes.
  const pressed = appLeases.filter(({ activity }) =>
    window.isPopUp && activity?.opensWindows && isWithin(activity.until ?? at, at, OPEN_MS)
  );
  const rivals = [...awaiting, ...pressed];
  if (isPersonsApp && askedWithin(OPEN_MS)) return rivals.length > 0 ? agents(rivals) : PERSON;
  // In the person's own app even a plain key may open a window. From outside it they can ask for one, as through a
  // launcher, but not for a page's pop-up.
  const mayBePersons = isPersonsApp
    ? isWithin(person.inputAt, at, DOUBT_MS)
    : !window.isPopUp && (askedWithin(DOUBT_MS) || isWithin(person.unseenInputAt, at, DOUBT_MS));

  // An agent is in `window open`, or has just clicked in this app. If two have, as for a pop-up, neither is sure.
  const isPressing = (lock: Lock): boolean => isActive(world, lock, at) && !!lock.activity!.opensWindows;
  const presses = window.parent === undefined ? appLeases.filter(isPressing) : [];
  const openings = BROWSER.test(window.app) && !window.isPopUp ? calls.filter(isPressing) : awaiting;
  // The person's Ctrl+N during a call that used the keyboard would have passed for that call's.
  const followsCall = world.screenLocks().some(({ inputCalls }) => isWithin(inputCalls?.until, at, OPEN_MS));
  if (openings.length > 0) return agents(openings, !mayBePersons && !followsCall && presses.length === 0);
  if (presses.length > 0) {
    const suspects = [...presses, ...calls.filter(({ activity }) => activity!.input)];
    const isOneOwner = suspects.every(({ turn }) => !turn || sameOwner(turn, presses[0].turn!));
    return agents(presses, isOneOwner && !mayBePersons);
  }

  // A desktop tool can open anything. A browser tool opens its browser, which may go by a name that is not known here.
  const mayBeBrowsers = BROWSER.test(window.app) || !(isPersonsApp || askedWithin(DOUBT_MS));
  const tools = calls.filter(({ activity }) => activity!.input || mayBeBrowsers);
  if (tools.length > 0 && !tools.some((lock) => hasAskedDuring(world, lock, at))) return agents(tools);
  if (pressed.length > 0) return agents(pressed);
  // A leased page's timer, long after the click.
  if (appLeases.length > 0 && window.parent === undefined && !mayBePersons) return agents(appLeases);

  // A tool's window may come long after its call, and the system may start another app for a click. A desktop call
  // begins only when the person is quiet, so for that one, only their input since then leaves a doubt.
  const others = mayBePersons ? [] : [
    ...world.leases().filter(isPressing),
    ...BROWSER.test(window.app) ? browserTurns(world) : [],
  ];
  const late = [...others, ...world.screenLocks().filter(isDesktopTurn)]
    .filter(({ activity }) => (person.inputAt ?? -Infinity) < activity!.from);
  return late.length > 0 ? agents(late) : PERSON_BY_DEFAULT;
}

/** Rule 8, for the focus. */
function whoFocused(
  world: World,
  { at, place: { window }, cause, followsInput }: SeenChange & { is: "focused" },
): Verdict {
  // The keeper gave the focus back, and the person may have chosen another window just before it did.
  if (cause === "own") return agents([]);
  const { focus } = world;
  const calls = world.screenLocks().filter((lock) => isActive(world, lock, at));
  const desktopCalls = calls.filter(({ activity }) => activity!.input);
  const claims = window ? claimsOnFamily(world, window) : [];

  // A new window takes the focus as it comes, and Chromium's asks for it again a moment later.
  const opened = focus.opened.find((entry) => sameWindow(entry.window, window));
  const isArriving = !!opened && isWithin(opened.at, at, OPEN_MS) &&
    (cause === "app" || (cause !== "pager" && (focus.person.askedAt ?? -Infinity) <= opened.at));
  if (isArriving && opened.verdict.by === "person") return opened.verdict;
  const raisedItself = isArriving || cause === "app";

  if (desktopCalls.length > 0) {
    const isAnothers = ({ turn }: Lock): boolean =>
      !desktopCalls.some((call) => call.turn && sameOwner(call.turn, turn!));
    // The caller brings its own window forward, also just after the person has clicked on theirs.
    const hasAsked = desktopCalls.some((lock) => hasAskedDuring(world, lock, at));
    if (hasAsked && !raisedItself && claims.every(isAnothers)) return PERSON;
    // Another agent's pop-up must not get the caller's keys, even if it is not sure whose it is.
    const openers = isArriving && opened.verdict.by === "agent" ? opened.verdict.resources : [];
    const owners = claims.length > 0 ? claims : world.leases().filter(({ resource }) => openers.includes(resource));
    return agents(raisedItself && owners.length > 0 && owners.every(isAnothers) ? owners : desktopCalls);
  }
  if (isArriving) return opened.verdict;

  // An agent that is at work there explains it better than a click that the person made elsewhere.
  const working = claims.filter((lock) => isActive(world, lock, at));
  if (raisedItself && working.length > 0) return agents(working);
  if ((raisedItself || followsInput) && calls.length > 0 && BROWSER.test(window?.app ?? "")) return agents(calls);

  if (followsInput || cause === "pointer" || isWithin(focus.person.askedAt, at, SWITCH_MS)) return PERSON;
  if (calls.length > 0) return agents(calls);
  if (cause === "pager") return PERSON_BY_DEFAULT;
  if (cause === "fallback" && focus.state !== "with_person") {
    return agents(focus.state === "lent" ? world.screenLocks() : []);
  }
  if (claims.length > 0) return agents(claims);
  if (opened?.verdict.by === "agent" && !sameWindow(window, focus.saved?.window)) return opened.verdict;

  // On macOS, acting in one window can bring its whole app forward, with another window on top.
  const pid = window?.process.pid;
  const inApp = world.leases().filter((lock) => lock.turn?.window?.process.pid === pid && isActive(world, lock, at));
  if (window && inApp.length > 0 && focus.saved?.window?.process.pid !== pid) return agents(inApp);
  const browsing = raisedItself && BROWSER.test(window!.app) ? browserTurns(world) : [];
  return browsing.length > 0 && !isWithin(focus.person.askedAt, at, DOUBT_MS) ? agents(browsing) : PERSON_BY_DEFAULT;
}

/**
 * Whether this key or click shows that the window in front is the person's after all. It came during a desktop call,
 * but they had asked for something that is slow to start, have done nothing since, and now use it.
 */
export function isTakingUp({ focus: { state, front, opened, person } }: World, { source }: InputChange): boolean {
  const entry = opened.find(({ window }) => sameWindow(window, front?.window));
  if (state !== "lent" || source !== "physical" || !entry || entry.verdict.sure) return false;
  const { askedAt = Infinity, inputAt = -Infinity, switchedAt = -Infinity } = person;
  const hasWaited = inputAt <= askedAt + INPUT_LAG_MS && switchedAt < askedAt;
  return hasWaited && askedAt <= entry.at && isWithin(askedAt, entry.at, DOUBT_MS);
}

/** Rule 10: whether the person may have opened a tab that appeared since `from`, as by a link in another app. */
export function mayHaveAskedSince({ focus: { person } }: World, from: number): boolean {
  return (person.askedAt ?? -Infinity) > from - SWITCH_MS;
}

/** Whether one of the lock's calls was open at this time, or had closed within `settle`. */
export function isActive({ timing }: World, { activity }: Lock, at: number): boolean {
  return !!activity && activity.from <= at + INPUT_LAG_MS && at <= (activity.until ?? Infinity) + timing.settle;
}

/** The turns in which a browser may take the focus at any time, between calls too. */
export function browserTurns(world: World): Lock[] {
  return [...world.screenLocks(), ...world.browsers()].filter(({ turn }) => turn?.restore === "call");
}

const isDesktopTurn = ({ turn }: Lock): boolean => turn?.restore === "release";

/** A desktop call begins only when the person is quiet, so what they asked for before it has long come. */
function hasAskedDuring({ focus: { person } }: World, { activity }: Lock, at: number): boolean {
  return !!activity!.input && isWithin(person.askedAt, at, SWITCH_MS) && person.askedAt! >= activity!.from;
}

function isWithin(then: number | undefined, at: number, ms: number): boolean {
  return then !== undefined && at - then <= ms;
}

/** The lease on the window, or on the one whose action surely opened it. */
function claimsOn(world: World, id: string): Lock[] {
  const { verdict } = world.focus.opened.find(({ window }) => window.id === id) ?? {};
  const openers = verdict?.by === "agent" && verdict.sure ? verdict.resources : [];
  const own = world.leases().filter(({ turn }) => turn?.window?.id === id);
  return own.length > 0 ? own : world.leases().filter(({ resource }) => openers.includes(resource));
}

function claimsOnFamily(world: World, window: AppWindow): Lock[] {
  const own = claimsOn(world, window.id);
  return own.length > 0 || window.parent === undefined ? own : claimsOn(world, window.parent);
}
