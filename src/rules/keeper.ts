// Who the keeper is, how long it is needed, and when it has to look again.
import type { ProcessId } from "../host/host.ts";
import { sameProcess } from "../host/processes.ts";
import { isActive } from "./attribute.ts";
import { restoreDueAt } from "./focus.ts";
import { isLease } from "./leases.ts";
import { type Lock, newFocus, type World } from "./lock.ts";
import { expiresAt } from "./turns.ts";

/** Nobody announces a death, so the keeper looks for it: often where the person waits for their window, else rarely. */
const WATCH_TURN_MS = 200;
const WATCH_LEASE_MS = 3000;
/** How long it takes to notice that its state folder has been deleted. */
const LONGEST_SLEEP_MS = 30_000;

/** What a keeper can do for the desk. */
export interface Duties {
  seesScreen: boolean;
  /** Which screen, where a machine can have several. */
  display?: string;
  /** The config has `notify`, which must hear of an expiry even when no command is running. */
  announces: boolean;
}

function needsKeeper(world: World, lock: Lock, { seesScreen, announces }: Duties): boolean {
  const { resource, turn, activity } = lock;
  if (isLease(resource)) return seesScreen && !!turn;
  const mayMoveFocus = turn ? turn.restore !== "never" : !!activity?.movesFocus && isActive(world, lock, world.now);
  return (announces && !!turn) || (seesScreen && (mayMoveFocus || world.focus.state !== "with_person"));
}

export function isKeeper({ focus }: World, process: ProcessId): boolean {
  return sameProcess(focus.keeper?.process, process);
}

/** One that was started with no display, as from cron, gives way to one that has it. */
function hasKeeper(world: World, { seesScreen }: Duties): boolean {
  const { keeper } = world.focus;
  return !!keeper && world.liveness(keeper.process) === "alive" && (keeper.seesScreen || !seesScreen);
}

/** The display that the desk's keeper watches, if that is not the caller's. One desk cannot guard two. */
export function otherDisplay(world: World, duties: Duties): string | undefined {
  const watched = world.focus.keeper?.display;
  return duties.display && watched !== duties.display && hasKeeper(world, duties) ? watched : undefined;
}

export function lacksKeeper(lock: Lock, world: World, duties: Duties): boolean {
  return needsKeeper(world, lock, duties) && !hasKeeper(world, duties);
}

/** Makes the process the keeper, unless another is. */
export function appointKeeper(world: World, process: ProcessId, duties: Duties): void {
  if (isKeeper(world, process) || !hasKeeper(world, duties)) {
    world.focus.keeper = { process, seesScreen: duties.seesScreen, display: duties.display };
  }
}

/** From now on the keeper reports every change, so nobody else needs to work them out from snapshots. */
export function beginWatching(world: World, process: ProcessId, listeningSince?: number): void {
  if (isKeeper(world, process)) Object.assign(world.focus.keeper!, { isWatching: true, listeningSince });
}

/** What the keeper knew of the screen goes with it, since nothing will keep that up to date. */
export function dismissKeeper(world: World, process: ProcessId): void {
  if (!isKeeper(world, process)) return;
  const { focus } = world;
  for (const field of Object.keys(focus)) if (field !== "person") Reflect.deleteProperty(focus, field);
  Object.assign(focus, { ...newFocus(), person: focus.person });
}

/** When the keeper has to look at the locks again if nothing wakes it; undefined when it is no longer needed. */
export function nextReviewAt(world: World, locks: Lock[], duties: Duties): number | undefined {
  const { now, timing } = world;
  const needy = locks.filter((lock) => needsKeeper(world, lock, duties));
  if (needy.length === 0) return undefined;
  const times = needy.map(({ resource, turn, activity }) => {
    const watchAt = now + (isLease(resource) ? WATCH_LEASE_MS : WATCH_TURN_MS);
    if (!turn) return Math.min(watchAt, Math.max(now, activity?.until ?? 0) + timing.settle + 1);
    return turn.calls.length > 0 ? watchAt : Math.min(expiresAt(turn, world), turn.agent ? watchAt : Infinity);
  });
  return Math.min(...times, restoreDueAt(world) ?? Infinity, now + LONGEST_SLEEP_MS);
}
