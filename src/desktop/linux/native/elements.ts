// Listing a native window's elements, and finding one again.
import { cellName, type Range } from "../../cells.ts";
import type { Element, ElementList, ElementQuery, Locator } from "../../content.ts";
import type { Accessible } from "../atspi/accessible.ts";
import { Table } from "../atspi/table.ts";
import { ROLE } from "../atspi/vocabulary.ts";
import { gone } from "../elements.ts";
import { cellElement, checkBoxIn, nativeStates, plainRow, readControl, rowElement } from "./controls.ts";
import { resolve } from "./locators.ts";
import { closedMenuItems, commandElement } from "./menus.ts";
import { type Cell, cellsAt, cellsIn, isSheet, shownCells, tableOf, upTo } from "./tables.ts";
import { textIn } from "./text.ts";
import {
  type Branch,
  branchOf,
  BUTTONS,
  flatten,
  isWithin,
  type NativeWindow,
  PARAGRAPHS,
  type Widget,
  widgetOf,
} from "./widgets.ts";

/** How far down a list a name is looked for. */
const MAX_ROWS_SEARCHED = 2000;

/** An element, and what is behind it. */
export interface Located extends Widget {
  element: Element;
  /** For a row, all its cells. For a cell, that one. */
  within?: { table: Table; cells: Cell[] };
  /** One of the frame's own actions. */
  command?: string;
}

/**
 * Lists what is shown, then rows that are scrolled out of view, then the items of closed menus. Searching a long list
 * is slow, so rows out of view are searched only for a query that has matched nothing but rows so far.
 */
export async function listElements({ frame }: NativeWindow, query: ElementQuery): Promise<ElementList> {
  const { limit, matches, except } = query;
  const isWanted = (one: Element): boolean => !except?.has(one.locator.key) && (matches?.(one) ?? true);
  const tree = await branchOf(frame);
  const elements = (await shownElements(tree)).filter(isWanted);
  // `except` is given by an action that asks what has appeared, and what is not shown has not.
  if (elements.length <= limit && !except) {
    const shown = new Set(elements.map(({ locator }) => locator.key));
    // Of a native window's locators, only a row's has a hint.
    const mayBeRow = matches && elements.every(({ locator }) => locator.hint);
    const unseen = (await Promise.all([mayBeRow ? matchingRows(tree, matches) : [], closedMenuItems(tree)])).flat();
    elements.push(...unseen.filter((one) => !shown.has(one.locator.key) && isWanted(one)));
  }
  return { elements: elements.slice(0, limit), truncated: elements.length > limit };
}

export async function keysOf({ frame }: NativeWindow): Promise<Set<string>> {
  return new Set((await shownElements(await branchOf(frame))).map(({ locator }) => locator.key));
}

async function shownElements(tree: Branch): Promise<Element[]> {
  const found = await Promise.all(
    flatten(tree).filter((branch) => !isPartOfControl(branch)).map(async (branch) => {
      const control = await readControl(branch);
      const table = control?.role === "table" ? await tableOf(branch) : undefined;
      const rows = table && !isSheet(table) ? await shownCells(table) : [];
      const own = control ? [{ ...control, locator: { key: branch.node.key }, chrome: false }] : [];
      return [...own, ...await Promise.all(rows.map((cells) => rowElement(table!, cells)))];
    }),
  );
  return found.flat();
}

/** A menu's title in GTK 3, and what a drop-down or a menu button is made of, are no controls of their own. */
function isPartOfControl(branch: Branch): boolean {
  if (branch.role === ROLE.menu) return true;
  if (branch.role === ROLE.text) return branch.parent!.role === ROLE.comboBox && !branch.states.has("editable");
  return BUTTONS.includes(branch.role) && (BUTTONS.includes(branch.parent!.role) || isWithin(branch, [ROLE.comboBox]));
}

async function tablesIn(tree: Branch): Promise<Table[]> {
  return (await Promise.all(flatten(tree).map(tableOf))).filter((table) => !!table);
}

async function matchingRows(tree: Branch, matches: (row: Element) => boolean): Promise<Element[]> {
  const lists = (await tablesIn(tree)).filter((table) => !isSheet(table));
  const found = await Promise.all(lists.map(async (table) => {
    const rows = await cellsAt(table, upTo(Math.min(table.rows, MAX_ROWS_SEARCHED)), upTo(table.columns));
    const matching = rows.filter((cells) => matches(plainRow(table, cells)));
    return await Promise.all(matching.map(async (cells) => ({ ...await rowElement(table, cells), isOutOfView: true })));
  }));
  return found.flat();
}

/** Without a locator, the table is the window's largest. */
export async function listCells(app: NativeWindow, range: Range, locator?: Locator): Promise<Element[][] | undefined> {
  const named = locator && await mustLocate(app, locator);
  const tables = named?.within ? [named.within.table] : await tablesIn(await branchOf(named?.node ?? app.frame));
  const sizes = (await Promise.all(tables.map(({ node }) => node.extents()))).map(({ width, height }) =>
    width * height
  );
  const table = tables[sizes.indexOf(Math.max(...sizes))];
  const rows = table && await cellsIn(table, range);
  return rows && await Promise.all(rows.map((cells) => Promise.all(cells.map((cell) => cellElement(table, cell)))));
}

export async function locate({ frame }: NativeWindow, locator: Locator): Promise<Located | undefined> {
  const { node, suffix } = resolve(frame, locator) ?? {};
  if (!node) return undefined;
  const widget = await widgetOf(node);
  if (widget.states.has("defunct")) return undefined;
  if (suffix && node.key === frame.key) {
    const isOffered = (await frame.actionNames()).includes(suffix);
    return isOffered ? { ...widget, command: suffix, element: commandElement(frame, suffix) } : undefined;
  }
  if (suffix) return await locateCell(node, suffix);
  if (locator.hint) return await locateRow(frame.byKey(frame.peer.name + locator.hint)!, widget);

  const control = locator.isText
    ? { role: "text" as const, name: await textIn(node), states: nativeStates(widget, "text") }
    : await readControl(widget);
  return control && { ...widget, element: { ...control, ...await traitsOf(widget), locator, chrome: false } };
}

export async function mustLocate(app: NativeWindow, locator: Locator): Promise<Located> {
  return await locate(app, locator) ?? Promise.reject(gone());
}

async function locateCell(node: Accessible, address: string): Promise<Located | undefined> {
  const [table, place] = [await Table.of(node), cellName.parse(address)];
  const [[cell] = []] = table && place ? await cellsIn(table, { first: place, last: place }) : [];
  if (!table || !cell) return undefined;
  const [widget, element] = await Promise.all([widgetOf(cell.node), cellElement(table, cell)]);
  return { ...widget, element, within: { table, cells: [cell] } };
}

async function locateRow(list: Accessible, first: Widget): Promise<Located | undefined> {
  const table = await Table.of(list);
  const { row = -1 } = await table?.placeOf(first.node) ?? {};
  const [cells] = table && row >= 0 ? await cellsAt(table, [row], upTo(table.columns)) : [];
  if (!table || cells?.[0].node.key !== first.node.key) return undefined;
  // A click on a row that can be ticked is meant for its box.
  return {
    ...first,
    node: await checkBoxIn(cells) ?? first.node,
    element: await rowElement(table, cells),
    within: { table, cells },
  };
}

async function traitsOf({ node, role, states }: Widget): Promise<Pick<Element, "field" | "takesEnter">> {
  if (role === ROLE.terminal) return { field: { kind: "terminal" } };
  if (PARAGRAPHS.includes(role)) return { field: { kind: "paragraph" } };
  return { takesEnter: states.has("editable") && (await node.actionNames()).includes("activate") };
}
