// The menu bar. It is the app's and not a window's: an item acts on whichever window is the key one.
import { kAXMenuItemModifierNoCommand } from "../../../ffi/darwin/constants.ts";
import { HotdeskError, needsForeground } from "../../base/errors.ts";
import { quote } from "../../base/text.ts";
import type { ElementState, Locator, MenuItem, Sent } from "../content.ts";
import { mustBeSent } from "./action_status.ts";
import { requireRoute } from "./habits.ts";
import { asKeyWindow, isInFront } from "./key_window.ts";
import { type Control, keyPrefix } from "./locators.ts";
import { type BarItem, MenuBar } from "./menu_bar.ts";
import type { Tree } from "./tree.ts";

interface Entry {
  source: BarItem;
  /** The titles that lead to it, its own last. */
  path: string[];
  /** Its place in its menu. */
  index: number;
  /** The menu of the bar that it is under. */
  top?: Entry;
  /** Its shortcut: `W` for Command-W, `+W` if that takes Shift, Option or Control too, and empty without Command. */
  shortcut: string;
  item: MenuItem;
}

const CLOSES_OR_HIDES = /^(\+?[QW]|H)$/;
const CLIPBOARD = /^\+?[CVX]$/;
const UNDO = /^\+?Z$/;
const [MINIMISE, HIDE_OTHERS] = ["M", "+H"];

export const isMenuItem = ({ key }: Locator): boolean => key.startsWith("menu ");

export async function listMenu(tree: Tree, menu?: Locator): Promise<MenuItem[]> {
  const within = menu && await follow(tree, menu);
  return menu && !within ? [] : (await entriesOf(tree, within)).map(({ item }) => item);
}

export async function findMenuItem(tree: Tree, locator: Locator): Promise<Control | undefined> {
  const entry = await follow(tree, locator);
  const node = entry && await tree.read(entry.source.element);
  return node && { node, role: "menuitem", described: entry.item };
}

export async function runMenuItem(tree: Tree, { described }: Control): Promise<Sent> {
  const { session } = tree;
  const name = quote(described!.name);
  const entry = await follow(tree, described!.locator);
  if (entry) await mustStayInWindow(tree, entry, name);
  return await asKeyWindow(tree, async (confirm) => {
    // An app works out what is enabled as it is asked for the menu.
    const now = await follow(tree, described!.locator);
    if (!now || !await tree.attribute(now.source.element, "AXEnabled")) {
      throw new HotdeskError("element_disabled", `${name} is disabled`, {
        hint: "It may not apply now. Some apps enable an item only while they are in front, which takes --activate",
      });
    }
    await confirm();
    mustBeSent(tree, await session.perform(now.source.element, "AXPress"), "the item cannot be pressed");
    return {};
  });
}

/**
 * Refuses an item that reaches beyond the agent's window, as Quit, Minimise and Paste do. Titles are translated, so
 * items are known by their shortcuts and places: the Window menu, for example, is the one that has Command-M.
 */
async function mustStayInWindow(tree: Tree, entry: Entry, name: string): Promise<void> {
  const { shortcut, top = entry } = entry;
  const isWindowMenu = (await entriesOf(tree, top)).some(({ shortcut }) => shortcut === MINIMISE);
  if (isWindowMenu || CLOSES_OR_HIDES.test(shortcut) || (top.index === 0 && shortcut === HIDE_OTHERS)) {
    throw new HotdeskError("unsupported", `${name} could close or move the person's windows`, {
      hint: "To close your own, use `hotdesk window close`",
    });
  }
  if (await isInFront(tree)) return;
  requireRoute(tree.mac, tree.window, "menu");
  if (CLIPBOARD.test(shortcut)) throw needsForeground(`${name} uses the person's clipboard`);
  if (UNDO.test(shortcut)) throw needsForeground(`${name} may undo what the person did, as it does in the Finder`);
  if (top.index === 0) throw needsForeground(`${name} acts on the whole app`);
}

/**
 * Finds an item again by its path of titles, such as `["File","Save"]`, since apps make their items' elements anew.
 * Undefined if a title on the way is missing, or is there twice.
 */
async function follow(tree: Tree, { key, hint }: Locator): Promise<Entry | undefined> {
  let entry: Entry | undefined;
  for (const title of JSON.parse(hint!)) {
    const found = (await entriesOf(tree, entry)).filter(({ item }) => item.name === title);
    if (found.length !== 1) return undefined;
    entry = found[0];
  }
  return entry?.item.locator.key === key ? entry : undefined;
}

/** The items of a menu, or without one the titles on the bar. Separators are left out. */
async function entriesOf(tree: Tree, within?: Entry): Promise<Entry[]> {
  const bar = new MenuBar(tree.session, tree.window.pid, (question) => tree.ask(question));
  const items = await (within ? bar.itemsOf(within.source) : bar.titles());
  // The app enables and ticks items for its key window, so these states say nothing about a window in the background.
  const isCurrent = await isInFront(tree);
  return items.flatMap((source, index): Entry[] => {
    const { title: name, key, modifiers = 0, isDisabled, isChecked, submenu } = source;
    if (!name) return [];
    const path = [...within?.path ?? [], name];
    const hint = JSON.stringify(path);
    const locator = { key: `menu ${keyPrefix(tree, undefined)}${hint}`, hint };
    const states: ElementState[] = [];
    if (isCurrent && isDisabled) states.push("disabled");
    if (isCurrent && isChecked) states.push("checked");
    const shortcut = !key || modifiers & kAXMenuItemModifierNoCommand ? "" : modifiers ? `+${key}` : key;
    const item: MenuItem = {
      locator,
      role: "menuitem",
      name,
      states,
      chrome: false,
      isMenu: !!submenu,
      isUndrawn: true,
    };
    return [{ source, path, index, top: within?.top ?? within, shortcut, item }];
  });
}
