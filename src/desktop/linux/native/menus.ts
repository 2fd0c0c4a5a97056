// A native window's menus, read without opening them.
import type { Element, Locator, MenuItem } from "../../content.ts";
import type { Accessible } from "../atspi/accessible.ts";
import { isGtk4, isQt } from "../atspi/toolkits.ts";
import { ROLE } from "../atspi/vocabulary.ts";
import { readControl } from "./controls.ts";
import { commandLocator, resolve } from "./locators.ts";
import {
  type Branch,
  branchOf,
  BUTTONS,
  flatten,
  isWithin,
  MENU_ITEMS,
  type NativeWindow,
  type Widget,
  widgetOf,
} from "./widgets.ts";

/** The groups of actions that every GTK 4 window has, and what would use the person's clipboard. */
const LEFT_OUT = /^(window|default|clipboard|selection)\.|\.(cut|copy|paste)\b/;

/** The items of a menu, or without one the window's menus. */
export async function listMenu({ frame }: NativeWindow, menu?: Locator): Promise<MenuItem[]> {
  if (!menu) return [...await readItems(await menusIn(await branchOf(frame))), ...await commandGroups(frame)];
  const { node, suffix } = resolve(frame, menu) ?? {};
  if (!node || !suffix) return node ? await readItems(await itemsIn(node)) : [];
  const commands = (await commandsOf(frame)).filter((command) => command.startsWith(`${suffix}.`));
  return commands.map((command) => commandElement(frame, command));
}

/** Every item in every menu that the app has filled. */
export async function closedMenuItems(tree: Branch): Promise<Element[]> {
  async function below({ node }: Widget): Promise<Element[]> {
    const found = await Promise.all((await itemsIn(node)).map(async (item) => {
      const [control, deeper] = await Promise.all([item.role !== ROLE.menu && readControl(item), below(item)]);
      const own = control && control.name && { ...control, locator: { key: item.node.key }, chrome: false };
      return own ? [{ ...own, isInClosedMenu: true }, ...deeper] : deeper;
    }));
    return found.flat();
  }
  return (await Promise.all((await menusIn(tree)).map(below))).flat();
}

/** Those on the menu bar, then the buttons that open one. */
async function menusIn(tree: Branch): Promise<Widget[]> {
  const widgets = flatten(tree);
  const bar = widgets.find(({ role }) => role === ROLE.menuBar);
  const buttons = widgets.filter((one) => BUTTONS.includes(one.role) && !isWithin(one, [...BUTTONS, ROLE.comboBox]));
  const [titles, opens] = await Promise.all([bar ? itemsIn(bar.node) : [], Promise.all(buttons.map(opensMenu))]);
  return [...titles, ...buttons.filter((_, at) => opens[at])];
}

/** The nearest items below a node. Qt and GTK 4 put boxes in between. */
async function itemsIn(node: Accessible): Promise<Widget[]> {
  const found = await Promise.all((await node.children()).map(async (child) => {
    const widget = await widgetOf(child);
    // GTK 3 hides the items that do not apply. GTK 4 calls a mere box a menu.
    if (!MENU_ITEMS.includes(widget.role) || widget.role === ROLE.menu && isGtk4(node)) return await itemsIn(child);
    return widget.states.has("visible") || isQt(child) ? [widget] : [];
  }));
  return found.flat();
}

/**
 * Whether pressing the widget opens a menu. Each toolkit shows that in its own way. In Qt 5 its action is called
 * `ShowMenu`. In GTK 3 the items are inside it. In GTK 4 there are no items until the menu opens, but a menu button is
 * a button with another button inside.
 */
export async function opensMenu({ node, role, states }: Widget): Promise<boolean> {
  if (role === ROLE.menu) return true;
  if (!BUTTONS.includes(role) && !MENU_ITEMS.includes(role)) return false;
  if (!isGtk4(node)) return await node.defaultActionName() === "ShowMenu" || (await itemsIn(node)).length > 0;
  if (MENU_ITEMS.includes(role)) return states.has("hasPopup") || await (await node.parent())?.role() === ROLE.menuBar;
  return BUTTONS.includes(await (await node.children(states))[0]?.role());
}

async function readItems(widgets: Widget[]): Promise<MenuItem[]> {
  const items = await Promise.all(widgets.map(async (widget) => {
    const [control, isMenu] = await Promise.all([readControl(widget), opensMenu(widget)]);
    return control?.name ? [{ ...control, locator: { key: widget.node.key }, chrome: false, isMenu }] : [];
  }));
  return items.flat();
}

/** A GTK 4 window offers what its menus would run as actions of its own, such as `page.save-as`. */
async function commandsOf(frame: Accessible): Promise<string[]> {
  const names = isGtk4(frame) ? await frame.actionNames() : [];
  return names.filter((name) => name.includes(".") && !LEFT_OUT.test(name)).sort();
}

async function commandGroups(frame: Accessible): Promise<MenuItem[]> {
  const groups = new Set((await commandsOf(frame)).map((command) => command.split(".")[0]));
  return [...groups].map((group) => ({ ...commandElement(frame, group), isMenu: true }));
}

export function commandElement(frame: Accessible, command: string): MenuItem {
  const name = command.slice(command.indexOf(".") + 1);
  return {
    locator: commandLocator(frame, command),
    role: "menuitem",
    name,
    states: [],
    chrome: false,
    isUndrawn: true,
  };
}
