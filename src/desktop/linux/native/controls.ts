// A native widget, a list's row or a table's cell, as an element.
import { cellName, rowText } from "../../cells.ts";
import type { Element, ElementState, Role } from "../../content.ts";
import type { Accessible } from "../atspi/accessible.ts";
import type { Table } from "../atspi/table.ts";
import { isQt } from "../atspi/toolkits.ts";
import { ROLE } from "../atspi/vocabulary.ts";
import { type Control, CONTROL_ROLES, statesOf } from "../controls.ts";
import { cellLocator, rowLocator } from "./locators.ts";
import { nameOf } from "./names.ts";
import { type Cell, isSheet, tableOf } from "./tables.ts";
import { chosenText } from "./text.ts";
import { MENU_ITEMS, PARAGRAPHS, type Widget } from "./widgets.ts";

async function roleOf(widget: Widget): Promise<Role | undefined> {
  const { role, states } = widget;
  if (role === ROLE.terminal || PARAGRAPHS.includes(role) && states.has("editable")) return "textbox";
  if (role === ROLE.listItem || role === ROLE.tableRow) {
    // GTK 4.8 calls a row selectable only while it is selected.
    return states.has("selectable") || await (await widget.node.parent())?.offers("Selection") ? "option" : undefined;
  }
  return role === ROLE.menu ? "menuitem" : CONTROL_ROLES.get(role) ?? (await tableOf(widget) && "table");
}

/** Undefined for a widget that is no control, or is hidden or gone. */
export async function readControl(widget: Widget): Promise<Control | undefined> {
  const { node, states } = widget;
  // The items of Qt's closed menus are not visible, and work all the same.
  const isThere = !states.has("defunct") && (states.has("visible") || MENU_ITEMS.includes(widget.role));
  const role = isThere ? await roleOf(widget) : undefined;
  if (!role) return undefined;
  const [value, maskLength] = await Promise.all([
    valueOf(widget, role),
    role === "password" ? node.characterCount() : undefined,
  ]);
  return {
    role,
    ...await nameOf(widget, role, value),
    ...value && { value },
    ...maskLength !== undefined && { maskLength },
    states: nativeStates(widget, role),
  };
}

async function valueOf({ node }: Widget, role: Role): Promise<string | undefined> {
  if (role === "combobox") return await chosenText(node);
  if (role === "textbox") return await node.text();
  if (role !== "slider" && role !== "spinbutton") return undefined;
  // A spin button's text may have been set without its app having heard of it.
  return (await node.number())?.toString() ?? await node.text();
}

export function nativeStates({ node, role: nativeRole, states }: Widget, role: Role): ElementState[] {
  const found = new Set(statesOf(role, states));
  // LibreOffice's cells and paragraphs are enabled but not sensitive, and GTK 4's widgets the other way round.
  if (states.has("enabled")) found.delete("disabled");
  if (nativeRole === ROLE.terminal) found.delete("readonly");
  else if (role === "textbox" && states.has("readOnly") && !found.has("disabled")) found.add("readonly");
  // Qt holds any button down for a moment as it presses it.
  if (role === "button" && isQt(node)) found.delete("checked");
  if (role === "tab" && isQt(node) && found.delete("focused")) found.add("selected");
  return [...found];
}

/** A row is named by its first text, and has the others as its value. */
export function plainRow(table: Table, cells: Cell[]): Element {
  const [name = "", ...others] = cells.map(({ text }) => text).filter(Boolean);
  const locator = rowLocator(table, cells[0].node);
  return {
    locator,
    role: "option",
    name,
    ...others.length > 0 && { value: rowText(others) },
    states: [],
    chrome: false,
  };
}

/** `plainRow` with its states, which cost more calls. A row that can be ticked becomes a checkbox. */
export async function rowElement(table: Table, cells: Cell[]): Promise<Element> {
  const [{ node }] = cells;
  const [states, box] = await Promise.all([node.states(), checkBoxIn(cells)]);
  const role = box ? "checkbox" : "option";
  const own = nativeStates({ node, role: ROLE.tableCell, states }, role).filter((state) => state !== "checked");
  return { ...plainRow(table, cells), role, states: await box?.is("checked") ? [...own, "checked"] : own };
}

/** A row in GTK 3 that is there to be ticked has a cell without text, whose action says so. */
export async function checkBoxIn(cells: Cell[]): Promise<Accessible | undefined> {
  const blank = cells.filter(({ text }) => !text).map(({ node }) => node);
  const actions = await Promise.all(blank.map((node) => node.actionNames()));
  return blank.find((_, at) => actions[at].includes("toggle"));
}

export async function cellElement(table: Table, cell: Cell): Promise<Element> {
  const { node, text } = cell;
  const name = cellName.format(cell);
  const [states, number] = await Promise.all([node.states(), isSheet(table) && text ? node.number() : undefined]);
  return {
    ...{ locator: cellLocator(table, name), role: "cell", name, chrome: false, number },
    ...text && { value: text },
    states: nativeStates({ node, role: ROLE.tableCell, states }, "cell"),
  };
}
