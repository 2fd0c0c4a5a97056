// Rules 9 and 10: what a lease covers, and when a window is the person's.
import type { Tabs } from "../desktop/content.ts";
import { type AppWindow, sameWindow, type WindowId, type WindowKey } from "../desktop/screen.ts";
import { mayHaveAskedSince } from "./attribute.ts";
import { type FocusSnapshot, observe } from "./focus.ts";
import type { Lock, World } from "./lock.ts";
import { personInputAt } from "./person.ts";
import { release, revoke } from "./turns.ts";

const PREFIX = "window:";
/** A person who stops to read or think is still working. */
const PAUSE_MS = 30_000;
/** How long a page's question is left to wait for its answer. */
export const ANSWER_MS = 15_000;

export function leaseResource(id: WindowId): string {
  return PREFIX + id;
}

export function isLease(resource: string): boolean {
  return resource.startsWith(PREFIX);
}

/** Rule 9: a lease ends with its window, and is no lease on the next window to get that id. */
export function endWithWindow(lock: Lock, world: World, window: WindowKey): void {
  if (sameWindow(lock.turn?.window, window)) release(lock, world, () => true);
}

/** Rule 9: an action that is still open in a window that has gone must not go on in the one that now has its id. */
export function endIfReplaced(lock: Lock, world: World, window: WindowKey): void {
  if (lock.turn?.window && !sameWindow(lock.turn.window, window)) revoke(lock, world);
}

/** Whether the person is working in the window. Being in front is not enough: some window always is. */
export function isInUse(world: World, window: AppWindow, snapshot: FocusSnapshot): boolean {
  observe(world, snapshot);
  const { focus, now, timing } = world;
  if (!sameWindow(focus.front?.window, window) || focus.state !== "with_person") return false;
  const quietMs = now - personInputAt(world, snapshot.inputAt);
  if (quietMs < timing.humanQuiet) return true;
  if (quietMs > PAUSE_MS || !sameWindow(focus.saved?.window, window)) return false;
  const isFree = (id: WindowId): boolean => !world.leases().some(({ resource }) => resource === leaseResource(id));
  return isFree(window.id) && snapshot.windows.some((id) => id !== window.id && isFree(id));
}

/** Rule 10: the lease covers these tabs from now on, as when its owner opens the window or leases it by name. */
export function coverTabs({ turn }: Lock, tabs: string[]): void {
  if (turn) turn.tabs = tabs;
}

/** The tabs that the lease does not cover. One that has yet to be acted under covers whatever is there. */
export function foreignTabs({ turn }: Lock, { all }: Tabs): string[] {
  const covered = turn?.tabs ?? all;
  // Safari shows no tab bar for a single tab.
  return covered.length === 0 && all.length === 1 ? [] : all.filter((tab) => !covered.includes(tab));
}

/** Covers the tabs that an action opened, unless the person may have. */
export function coverNewTabs(lock: Lock, world: World, before: Tabs, now: Tabs): void {
  const foreign = foreignTabs(lock, before);
  const isDoubtful = mayHaveAskedSince(world, lock.activity!.from);
  coverTabs(lock, now.all.filter((tab) => before.all.includes(tab) ? !foreign.includes(tab) : !isDoubtful));
}

export function noteDialog({ activity }: Lock): void {
  if (activity) activity.leftDialog = true;
}

/**
 * Rule 10: a browser opens a link from another app in the window that was used last, and background typing counts as
 * use. By pid, this is when agents last did that to each app in which they have finished for now, and that the person
 * is not in. The person's window there has to be marked as used after it. That would cancel a dialog, so an agent that
 * has just raised one has not finished.
 */
export function lastUsedByAgents(world: World): Map<number, number> {
  const { state, front } = world.focus;
  const usedAt = new Map<number, number>();
  for (const { turn, activity } of state === "with_person" ? world.leases() : []) {
    const pid = turn!.window?.process.pid;
    const until = activity?.until ?? Infinity;
    const isAnswering = activity?.leftDialog && world.now < until + ANSWER_MS;
    if (pid !== undefined) usedAt.set(pid, Math.max(usedAt.get(pid) ?? 0, isAnswering ? Infinity : until));
  }
  return new Map([...usedAt].filter(([pid, at]) => at < Infinity && pid !== front?.window?.process.pid));
}

/** Those that agents lease, or have opened. */
export function agentsWindows(world: World): WindowKey[] {
  return [
    ...world.leases().flatMap(({ turn }) => turn!.window ?? []),
    ...world.focus.opened.filter(({ verdict }) => verdict.by === "agent").map(({ window }) => window),
  ];
}

/** The app's topmost ordinary window that is no agent's. */
export function personsWindowIn(world: World, pid: number, frontToBack: AppWindow[]): AppWindow | undefined {
  const agents = agentsWindows(world);
  return frontToBack.find((window) =>
    window.process.pid === pid && !window.parent && !window.isPopUp &&
    !agents.some((other) => sameWindow(other, window))
  );
}
