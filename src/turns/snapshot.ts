import { poll } from "../base/waiting.ts";
import type { Screen } from "../desktop/screen.ts";
import type { Host } from "../host/host.ts";
import { type FocusSnapshot, isRestoring, samePlace } from "../rules/focus.ts";
import { peekWorld } from "../store/store.ts";
import type { DeskContext } from "./context.ts";

/** It usually takes a few milliseconds. A keeper that takes this long has stalled. */
const KEEPER_LAG = { timeoutMs: 1000, intervalMs: 5 };

/**
 * Looks at the screen, once the keeper has judged the latest focus change, which it knows more about than a snapshot
 * tells. Call it before taking the kernel lock, never under it, because a desktop can be slow to answer.
 */
export async function takeSnapshot(context: DeskContext, withMinimised = false): Promise<FocusSnapshot | undefined> {
  const { desk } = context;
  const screen = await desk.screen(context);
  if (!screen) return undefined;
  const minimised = withMinimised ? screen.minimised() : undefined;
  let snapshot!: FocusSnapshot;
  await poll(async () => {
    [snapshot] = await Promise.all([readScreen(desk.host, screen), minimised]);
    const world = peekWorld(desk);
    const { place } = snapshot;
    return !world.isWatched() || isRestoring(world) || !place.window || samePlace(place, world.focus.front);
  }, { ...KEEPER_LAG, op: context });
  return { ...snapshot, minimised: await minimised };
}

export async function readScreen(host: Host, screen: Screen): Promise<FocusSnapshot> {
  const at = host.now();
  const [inputAt, window, workspace, windows, listeningSince] = await Promise.all([
    latestInputAt(host, screen),
    screen.front(),
    screen.workspace(),
    screen.windowIds(),
    screen.listeningSince?.(),
  ]);
  const place = { window, workspace, ...screen.limits && { isPartial: true } };
  return { at, place, windows, inputAt, listeningSince, canHoldKeys: !!screen.holdKeys };
}

/** Counted from before the question, so that a slow answer cannot make a tool's last key seem to follow its call. */
export async function latestInputAt(host: Host, screen: Screen): Promise<number | undefined> {
  const askedAt = host.now();
  const idleMs = await screen.idleMs();
  return idleMs === undefined ? undefined : askedAt - idleMs;
}
