// Pressing and picking in a native window, by the actions that its widgets offer.
import { HotdeskError, needsForeground } from "../../../base/errors.ts";
import { quote } from "../../../base/text.ts";
import type { Locator, Sent } from "../../content.ts";
import { plainKey } from "../../input.ts";
import { pickOption } from "../../options.ts";
import type { Accessible } from "../atspi/accessible.ts";
import { Table } from "../atspi/table.ts";
import { isGtk4, isQt } from "../atspi/toolkits.ts";
import { ROLE } from "../atspi/vocabulary.ts";
import { LAG_MS } from "../session.ts";
import { opensList } from "../window_events.ts";
import { keepSelection } from "../x11/selection.ts";
import { xidOf } from "../x11/window_manager.ts";
import { runAction, selectChild } from "./run_action.ts";
import { type Located, mustLocate } from "./elements.ts";
import { opensMenu } from "./menus.ts";
import { cellsAt, isSheet, upTo } from "./tables.ts";
import { textIn } from "./text.ts";
import type { NativeWindow } from "./widgets.ts";

/** Actions that are not what a click does. GTK 4 lists commands such as `clipboard.copy` on every label. */
const NOT_A_PRESS = /\.|^(SetFocus|menu|edit|expand or contract|Increase|Decrease)$/;
const CLIPBOARD = { names: /^(cut|copy|paste)\b/i, shortcuts: /(<Primary>|<Control>|Ctrl\+)[cvx]$/i };
/**
 * From this many rows on, a list in GTK 4 has nodes for only the rows near the view. It still selects by a row's place
 * in the whole list, so a node's index would select the wrong row.
 */
const RECYCLED_ROWS = 200;

export async function press(app: NativeWindow, locator: Locator): Promise<Sent> {
  const located = await mustLocate(app, locator);
  const { node, element: { role }, within, command } = located;
  await mustBePressable(located);
  const finish = await keepSelection(app, xidOf(app.window));
  await app.op.fence();
  const isTaken = within
    ? await pressInTable(located)
    : (role === "option" || role === "tab") && await selectInParent(app, node) ||
      await runAction(app, node, (name) => command ? name === command : !NOT_A_PRESS.test(name));
  if (!isTaken) throw needsForeground(`the app offers no way to press this ${role} in the background`);
  return { finish };
}

async function mustBePressable(located: Located): Promise<void> {
  const { node, states, element: { role, name, isNameless }, within, command } = located;
  if (within || command) return;
  if (role === "combobox") throw opensList();
  // Rule 10: background work leaves the person's keyboard and clipboard alone.
  if (await opensMenu(located)) throw needsForeground("an open menu would take the person's keyboard");
  if (await usesClipboard(located)) throw needsForeground(`${quote(name)} uses the person's clipboard`);
  // A field's default action is not a click but Enter, which might send a form.
  if (states.has("editable")) throw needsForeground("a native text field cannot be clicked unseen");
  // Qt 5 calls a tool button that stays down a check box, and its action changes its look without running its command.
  if (isQt(node) && role === "checkbox") {
    const isTool = isNameless || !states.has("focusable") ||
      await (await node.parent())?.role() === ROLE.toolBar;
    if (isTool) throw needsForeground("Qt would only make this button look pressed");
  }
}

/** A dialog's "Copy" is more often about files, so a button counts only on a tool bar, or if it says "clipboard". */
async function usesClipboard({ node, element: { role, name } }: Located): Promise<boolean> {
  if (role === "menuitem" && CLIPBOARD.shortcuts.test(await node.call("Action", "GetKeyBinding", "", [["i", 0]]))) {
    return true;
  }
  if (!CLIPBOARD.names.test(name)) return false;
  return role === "menuitem" || role === "button" && (/clipboard/i.test(name) || !!await node.closest(ROLE.toolBar));
}

async function pressInTable({ node, element, within }: Located): Promise<boolean> {
  const { table, cells } = within!;
  if (isSheet(table)) return await node.grabFocus();
  // GTK 3.24 offers to tick a row's box, and does nothing.
  if (element.role === "checkbox") return false;
  // Where a Qt table selects single cells, it refuses to select a row, so the cell's own action is run.
  return await table.selectRow(cells[0].row) || isQt(node) && (await node.is("selected") || await node.doAction());
}

async function selectInParent(app: NativeWindow, node: Accessible): Promise<boolean> {
  const list = await node.parent();
  if (!list || !await list.offers("Selection")) return false;
  if (isGtk4(node) && (await list.children()).length >= RECYCLED_ROWS) return false;
  return await selectChild(app, list, await node.indexInParent());
}

/** What Enter does in a field, or on a row, which it opens. */
export async function enter(app: NativeWindow, locator: Locator): Promise<Sent> {
  const { node, element, within } = await mustLocate(app, locator);
  const isEnter = (name: string): boolean => name === "activate";
  if (!(await node.actionNames()).some(isEnter)) throw needsForeground(`only real input opens this ${element.role}`);
  const finish = await keepSelection(app, xidOf(app.window));
  await app.op.fence();
  await within?.table.selectRow(within.cells[0].row);
  if (!await runAction(app, node, isEnter)) throw needsForeground(`the app does not open this ${element.role}`);
  return { finish };
}

export async function select(app: NativeWindow, locator: Locator, label: string): Promise<Sent> {
  const { node, element } = await mustLocate(app, locator);
  const options = await optionsOf(node);
  // Only real keys choose in these, and GTK 4 has no options until its list is open.
  const needsKeys = element.role === "combobox" && (isQt(node) || isGtk4(node));
  if (needsKeys && options.length === 0) throw needsForeground("this drop-down picks only while it is open");
  const [labels, enabled] = await Promise.all([
    Promise.all(options.map((option) => isGtk4(option) ? textIn(option) : option.name())),
    Promise.all(options.map((option) => option.is("sensitive"))),
  ]);
  const index = pickOption(labels, label);
  if (!enabled[index]) throw new HotdeskError("element_disabled", `the option ${quote(labels[index])} is disabled`);
  const sent = { lagMs: LAG_MS, option: { label: labels[index] } };
  if (needsKeys) {
    const steps = enabled.slice(0, index).filter(Boolean).map(() => "Down");
    return { ...sent, keysInOpenList: ["Home", ...steps, "Enter"].map(plainKey) };
  }
  await app.op.fence();
  const list = await node.offers("Selection") ? node : await options[index].parent();
  const isTaken = element.value === labels[index] ||
    list && await selectChild(app, list, await options[index].indexInParent());
  if (!isTaken) throw needsForeground("the app picks no option in the background");
  return { ...sent, option: { ...sent.option, locator: { key: options[index].key } } };
}

async function optionsOf(node: Accessible): Promise<Accessible[]> {
  if (isGtk4(node)) return await (await node.find({ roles: [ROLE.list, ROLE.listBox] })).at(-1)?.children() ?? [];
  if (!isQt(node)) return await node.find({ roles: [ROLE.menuItem, ROLE.listItem] });
  const [list] = await node.children();
  const table = list && await Table.of(list);
  return table ? (await cellsAt(table, upTo(table.rows), [0])).map(([{ node }]) => node) : [];
}
