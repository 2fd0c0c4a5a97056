// Rule 10: a menu from a leased window is drawn over the person's, and may take their keyboard or pointer.
import type { Change } from "../desktop/screen.ts";
import type { Lock, World } from "./lock.ts";

export type Menu = Extract<Change, { is: "menu" }>;

/** How long after a press has returned a menu may still be the answer to it. */
const LATE_MS = 1000;

/** Whether a menu of this app's is from a leased window, which is so when the focus is in another app. */
export function isStrayMenu(world: World, pid: number): boolean {
  const { state, front } = world.focus;
  return state === "with_person" && front?.window?.pid !== pid &&
    world.leases().some(({ turn }) => turn?.window?.process.pid === pid);
}

/** The leases whose background press may have opened this menu. There are none if it may be the person's. */
export function pressesBehind(world: World, { at, pid }: Menu): Lock[] {
  const { state, front } = world.focus;
  const mayBePersons = front?.window?.pid === pid;
  const isRecent = (until: number = Infinity): boolean => at <= until + LATE_MS;
  const mayBeWanted = world.screenLocks().some(({ activity }) => activity?.input && isRecent(activity.until));
  if (state !== "with_person" || mayBePersons || mayBeWanted) return [];
  return world.leases().filter(({ turn, activity }) =>
    turn?.window?.process.pid === pid && activity?.opensWindows && activity.from <= at && isRecent(activity.until)
  );
}
