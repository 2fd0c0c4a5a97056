// Carries out rule 8's decision to give the focus back.
import { dropped } from "../base/operation.ts";
import { delay } from "../base/waiting.ts";
import type { Screen } from "../desktop/screen.ts";
import {
  beginRestore,
  finishRestore,
  observe,
  personChose,
  renewRestore,
  restoreDueAt,
  type RestorePlan,
} from "../rules/focus.ts";
import { peekWorld, updateWorld } from "../store/store.ts";
import type { DeskContext } from "./context.ts";
import { latestInputAt, readScreen, takeSnapshot } from "./snapshot.ts";

/** How late the keeper may be before another process does its work. */
const OVERDUE_MS = 1000;

export async function restore(context: DeskContext, screen: Screen, plan: RestorePlan): Promise<void> {
  const { place: { window, workspace }, minimised } = plan;
  async function move(): Promise<boolean> {
    await screen.minimise(minimised);
    if (window && await screen.activate(window, workspace)) return true;
    if (workspace !== undefined) await screen.showWorkspace?.(workspace);
    return !window;
  }
  async function moveAgain(): Promise<boolean> {
    const inputAt = await latestInputAt(context.desk.host, screen);
    return await updateWorld(context.desk, (world) => renewRestore(world, inputAt)) && await move();
  }
  const isDone = await move().then((isDone) => isDone || moveAgain()).catch(dropped(context, "giving the focus back"));
  context.log(`gave the focus back to ${window?.id ?? `workspace ${workspace}`}: ${!!isDone}`);
  await updateWorld(context.desk, (world) => finishRestore(world, plan, !!isDone));
}

/** Returns once the person has their window back, unless that is not due: it passed on, or the turn goes on. */
export async function focusReturned(context: DeskContext): Promise<void> {
  const { desk } = context;
  if (!peekWorld(desk).focus.front || !await takeSnapshot(context)) return;
  while (true) {
    const world = peekWorld(desk);
    const dueAt = restoreDueAt(world);
    if (dueAt === undefined) return;
    if (world.now < dueAt + (world.isWatched() ? OVERDUE_MS : 0)) await delay(10);
    else await restoreInKeepersPlace(context);
  }
}

async function restoreInKeepersPlace(context: DeskContext): Promise<void> {
  const { desk } = context;
  const snapshot = (await takeSnapshot(context))!;
  const plan = await updateWorld(desk, (world) => (observe(world, snapshot), beginRestore(world, snapshot.inputAt)));
  if (plan) await restore(context, (await desk.screen(context))!, plan);
}

/** Moves the focus on the person's behalf, so that a turn that is under way gives it back to there. */
export async function takePersonTo(context: DeskContext, activate: () => Promise<boolean>): Promise<boolean> {
  const { desk } = context;
  if (!await activate()) return false;
  const { place } = await readScreen(desk.host, (await desk.screen(context))!);
  await updateWorld(desk, (world) => world.focus.front && personChose(world, place));
  return true;
}
