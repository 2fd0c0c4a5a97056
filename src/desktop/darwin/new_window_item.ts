// The menu items that make a window. Titles are translated and places vary, so each is known by more than one sign.
import type { AxSession } from "../../../ffi/darwin/accessibility.ts";
import { kAXMenuItemModifierShift } from "../../../ffi/darwin/constants.ts";
import { HotdeskError } from "../../base/errors.ts";
import { poll } from "../../base/waiting.ts";
import { activateApp } from "./activation.ts";
import { readFocus } from "./focus.ts";
import { idleMs, watchPerson } from "./input_counter.ts";
import type { Mac } from "./mac.ts";
import { type BarItem, MenuBar } from "./menu_bar.ts";

const QUIET = { forMs: 1000, timeoutMs: 10_000 };
const PRESS_ATTEMPTS = 5;
/** A menu item that worked has shown its window by then. */
const PRESSED_MS = 2000;
/** Their Command-N makes a window in every language. In Notes or Calendar it would add to the person's own data. */
const COMMAND_N_APPS = ["com.apple.TextEdit", "com.apple.finder", "com.apple.Terminal"];

/**
 * The items of the File menu, and of its submenus. Its title is translated and its place varies, so this takes both of
 * the menus after the app's own. Later ones are not read, since they may hold every bookmark.
 */
export async function fileItems(session: AxSession, pid: number): Promise<BarItem[]> {
  const bar = new MenuBar(session, pid);
  const items: BarItem[] = [];
  for (const title of (await bar.titles()).slice(1, 3)) {
    for (const item of await bar.itemsOf(title)) items.push(item, ...await bar.itemsOf(item));
  }
  return items;
}

export function commandN(items: BarItem[]): BarItem | undefined {
  return items.find(({ key, modifiers }) => key === "N" && modifiers === 0);
}

/**
 * By its identifier if it has one, or else by Shift-Command-N. The person may have given that shortcut to another item,
 * so one whose identifier is like `NewWindow`, which opens no private window, is passed over.
 */
export function privateWindowItem(items: BarItem[]): BarItem | undefined {
  return items.find(({ identifier }) => identifier === "NewPrivateWindow") ??
    items.find(({ identifier, key, modifiers }) =>
      key === "N" && modifiers === kAXMenuItemModifierShift && !/^New(?!.*Private)/.test(identifier)
    );
}

/** An item that makes an empty window and nothing else. An editor's Command-N may add a tab, so "New Window" is first. */
export function newWindowItem(items: BarItem[], bundleId: string = ""): BarItem | undefined {
  const onN = items.filter(({ key }) => key === "N");
  return onN.find(({ title }) => title === "New Window") ??
    onN.find(({ title, modifiers }) =>
      modifiers === 0 && (COMMAND_N_APPS.includes(bundleId) || /^New( Document)?$/.test(title))
    );
}

/** Whether the app has Command-S, and so may bring back work that the person never saved. */
export function savesDocuments(items: BarItem[]): boolean {
  return items.some(({ key, modifiers }) => key === "S" && modifiers === 0);
}

/**
 * Brings the app forward and presses the item, since a menu may work only while its app is in front.
 *
 * The keeper sends the focus back to the person as soon as it sees the app there, which may be before the press. So if
 * the app has lost the front and no window comes, it tries again. Each try first waits for the person to pause: the app
 * may have taken long to start, and they may be typing again.
 */
export async function pressInFront(
  mac: Mac,
  session: AxSession,
  { name, pid }: { name: string; pid: number },
  { element }: BarItem,
  hasOpened: () => Promise<boolean>,
): Promise<void> {
  const { libraries, op } = mac;
  for (let attempt = 0; attempt < PRESS_ATTEMPTS; attempt++) {
    const isQuiet = (): boolean => idleMs(mac) >= QUIET.forMs;
    if (!await poll(isQuiet, { timeoutMs: QUIET.timeoutMs, intervalMs: 50, op })) {
      throw new HotdeskError("interrupted", `${name} has to come to the front, and the person did not pause`, {
        hint: "No window was opened. Retry later",
        retry: "safe",
      });
    }
    const person = watchPerson(libraries);
    if (!await activateApp(libraries, pid)) break;
    await session.perform(element, "AXPress");
    // If it was the person who took the front, the press may well have worked.
    if (
      person.mayHaveSwitched() || (await readFocus(libraries)).pid === pid ||
      await poll(hasOpened, { timeoutMs: PRESSED_MS, op })
    ) return;
  }
  throw new HotdeskError("activation_refused", `${name} did not come to the front, where its menus work`);
}
