// A native widget, a list's row or a table's cell, as an element.
import { cellName, rowText } from "../../cells.ts";
import type { Element, ElementState, Role } from "../../content.ts";
import { nameOrFallback } from "../../names.ts";
import type { Accessible } from "../atspi/accessible.ts";
import type { Table } from "../atspi/table.ts";
import { isGtk4, isQt } from "../atspi/toolkits.ts";
import { ROLE } from "../atspi/vocabulary.ts";
import { type Control, CONTROL_ROLES, statesOf } from "../controls.ts";
import { cellLocator, rowLocator } from "./locators.ts";
import { type Cell, isSheet, tableOf } from "./tables.ts";
import { chosenText, isClassName, textIn } from "./text.ts";
import { type Branch, branchOf, flatten, isWithin, MENU_ITEMS, rootPaneOf, type Widget } from "./widgets.ts";

/** Failing a name of their own, these go by the labels inside them. */
const LABELLED_INSIDE: Role[] = ["button", "checkbox", "radio", "tab", "menuitem", "option"];

async function roleOf(widget: Widget): Promise<Role | undefined> {
  const { role, states } = widget;
  if (role === ROLE.terminal || role === ROLE.paragraph && states.has("editable")) return "textbox";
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

async function nameOf(widget: Widget, role: Role, value?: string): Promise<Pick<Control, "name" | "isNameless">> {
  const { node } = widget;
  // Mousepad pads its menu items with spaces.
  const trimmed = (await node.name()).trim();
  // GTK 4.8 says a label twice, as in "_Retry Retry".
  const given = isGtk4(node) ? trimmed.replace(/^_?(.+) \1$/, "$1") : trimmed;
  const className = isClassName(node, given) ? given : undefined;
  // GTK and Qt name a drop-down after its value.
  const isUnnamed = !given || !!className || role === "combobox" && given === value;
  // GTK 4.8 calls each tab "Tab", and leaves the mark of a shortcut in a name.
  const isGarbled = isGtk4(node) && (role === "tab" || given.includes("_"));
  const inside = (isUnnamed || isGarbled) && LABELLED_INSIDE.includes(role) ? await textIn(node) : "";
  if (inside) return { name: inside.replaceAll("\n", " ") };
  const labels = isUnnamed ? await Promise.all((await node.related("labelledBy")).map(labelText)) : [];
  const own = isUnnamed ? labels.find((label) => label !== value) : given;
  const name = own ?? (await node.attributes()).get("placeholder-text") ?? "";
  return await nameOrFallback(name, async () => ({
    // Qt's tooltips may be HTML.
    tooltip: (await node.description()).replace(/<[^>]*>/g, " "),
    id: role === "textbox" && !widget.states.has("multiLine") ? await toolName(widget) : undefined,
    class: kindOf(widget, role) ?? className,
  }));
}

/** In GTK 4.22, the label of a menu item has a text but no name. */
async function labelText(label: Accessible): Promise<string> {
  return await label.name() || await label.offers("Text") && await label.text() || "";
}

/** A field on LibreOffice's tool bars, such as "Font Size", is in a panel of that name, which its parents do not lead to. */
async function toolName(field: Widget | Branch): Promise<string | undefined> {
  const pane = "children" in field ? undefined : await rootPaneOf(field.node);
  const branch = pane ? flatten(await branchOf(pane)).find(({ node }) => node.key === field.node.key) : field;
  for (let outer = branch as Branch | undefined; outer?.parent; outer = outer.parent) {
    if (outer.parent.role === ROLE.toolBar) return isWithin(outer, [ROLE.rootPane]) ? outer.node.name() : undefined;
  }
}

/** What most windows have one of, and leave without a name. */
function kindOf({ role: nativeRole, states }: Widget, role: Role): string | undefined {
  if (nativeRole === ROLE.paragraph) return "paragraph";
  if (role === "textbox") return states.has("multiLine") && states.has("editable") ? "text area" : undefined;
  return role === "table" ? "table" : undefined;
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
export async function rowElement(table: Table, cells: Cell[]): Promise<Element> {
  const [{ node }] = cells;
  const [name = "", ...others] = cells.map(({ text }) => text).filter(Boolean);
  const [states, box] = await Promise.all([node.states(), checkBoxIn(cells)]);
  const role = box ? "checkbox" : "option";
  const own = nativeStates({ node, role: ROLE.tableCell, states }, role).filter((state) => state !== "checked");
  return {
    ...{ locator: rowLocator(table, node), role, name, chrome: false },
    ...others.length > 0 && { value: rowText(others) },
    states: await box?.is("checked") ? [...own, "checked"] : own,
  };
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
