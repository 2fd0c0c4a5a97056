// Rule 10: a lease covers the tabs that its owner opened or leased, and not one that the person has opened there since.
import { HotdeskError } from "../base/errors.ts";
import { dropped } from "../base/operation.ts";
import type { BrowserWindow, Tabs } from "../desktop/content.ts";
import type { Window } from "../desktop/screen.ts";
import { coverNewTabs, coverTabs, foreignTabs, leaseResource } from "../rules/leases.ts";
import { peekLock, updateLock } from "../store/store.ts";
import type { DeskContext } from "../turns/context.ts";

/** The `catch` handler for reading a browser. Only an action that destroys nothing may go on without knowing its tabs. */
export function ifUnreadable(context: DeskContext, destroys?: string): ((error: unknown) => undefined) | undefined {
  return destroys ? undefined : dropped(context, "reading the browser");
}

/** Returns the window's tabs, and throws if the action would touch one of the person's. Closing touches them all. */
export async function ownTabs(
  context: DeskContext,
  { id }: Window,
  browser: BrowserWindow | undefined,
  destroys?: "page" | "window",
): Promise<Tabs | undefined> {
  const tabs = await browser?.tabs().catch(ifUnreadable(context, destroys));
  if (!tabs) return undefined;
  const { lock } = peekLock(context.desk, leaseResource(id));
  if (!lock.turn?.tabs) await updateLock(context.desk, lock.resource, (lock) => coverTabs(lock, tabs.all));
  if (!foreignTabs(lock, tabs).some((tab) => destroys === "window" || tab === tabs.shown)) return tabs;
  throw new HotdeskError("window_in_use", `${id} has a tab that the person may have opened`, {
    hint: "Open another window with `hotdesk window open`. " +
      `If \`hotdesk windows\` shows that your own page opened the tab, run \`hotdesk window lease --window ${id}\``,
  });
}

export async function coverOpenedTabs(
  { desk }: DeskContext,
  { id }: Window,
  before: Tabs,
  now: Tabs,
): Promise<void> {
  if (now.all.every((tab) => before.all.includes(tab))) return;
  await updateLock(desk, leaseResource(id), (lock, world) => coverNewTabs(lock, world, before, now));
}

export async function coverTabsOf(context: DeskContext, window: Window, which: "all" | "shown"): Promise<void> {
  const browser = await (await context.desk.content(context)).browser(window);
  const tabs = await browser?.tabs();
  if (!tabs) return;
  const covered = tabs.all.filter((tab) => which === "all" || tab === (tabs.shown ?? tab));
  await updateLock(context.desk, leaseResource(window.id), (lock) => coverTabs(lock, covered));
}
