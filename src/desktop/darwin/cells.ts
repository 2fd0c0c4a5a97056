// A native table's cells, by their addresses. Its app makes up the rows that are asked for, in view or not.
import { HotdeskError } from "../../base/errors.ts";
import { cellName, isPlainNumber, type Range } from "../cells.ts";
import type { Element, Locator, Sent } from "../content.ts";
import { setText } from "./actions.ts";
import { mustBeSent } from "./action_status.ts";
import { boundsOf } from "./geometry.ts";
import { type Control, controlAt, locatorOf } from "./locators.ts";
import { plainOutline } from "./outline.ts";
import { hasParts, holdsItsValue } from "./roles.ts";
import { pressRow } from "./rows.ts";
import { cellText } from "./text.ts";
import { MAX_NODES, type Node, type Tree } from "./tree.ts";

/** A cell's key is `cell B7 TABLE_KEY`. Its hint is that of its table. */
const CELL_KEY = /^cell (\w+) (.*)$/;

export const isCell = ({ key }: Locator): boolean => CELL_KEY.test(key);

export async function readCells(tree: Tree, range: Range, named?: Control): Promise<Element[][] | undefined> {
  const table = named ?? await largestTable(tree);
  if (table?.role !== "table") return undefined;
  const rows = await cellsOf(tree, table, range);
  return rows.map((cells) => cells.map(({ described }) => described!));
}

export async function findCell(
  tree: Tree,
  { key, hint }: Locator,
  find: (tree: Tree, table: Locator) => Promise<Control | undefined>,
): Promise<Control | undefined> {
  const [, address, tableKey] = CELL_KEY.exec(key)!;
  const [table, place] = [await find(tree, { key: tableKey, hint }), cellName.parse(address)!];
  return table && (await cellsOf(tree, table, { first: place, last: place }))[0]?.[0];
}

export async function pressCell(tree: Tree, { visit }: Control): Promise<Sent> {
  mustBeSent(tree, await pressRow(tree, { node: visit!.parent! }), "its row cannot be selected in the background");
  return {};
}

/** A field tells its app of a new value only as its editing ends. */
export async function setCell(tree: Tree, cell: Control, text: string): Promise<Sent> {
  const field = await fieldIn(tree, cell.node);
  const sent = await setText(tree, { node: field, role: "textbox" }, text);
  await tree.mac.op.fence();
  await tree.session.perform(field.element, "AXConfirm");
  return sent;
}

async function fieldIn(tree: Tree, cell: Node): Promise<Node> {
  for await (const node of tree.walk(cell.element, hasParts)) {
    const mayHoldText = holdsItsValue(node) || node.role === "AXCell";
    if (mayHoldText && await tree.ask(() => tree.session.isSettable(node.element, "AXValue"))) return node;
  }
  throw new HotdeskError("element_disabled", "the app does not let that cell be set");
}

async function largestTable(tree: Tree): Promise<Control | undefined> {
  if (tree.browser && !tree.window.parent) return undefined;
  let largest: { table: Control; area: number } | undefined;
  for (const table of (await plainOutline(tree)).map(controlAt).filter(({ role }) => role === "table")) {
    const { width, height } = await boundsOf(tree, table.node.element);
    if (!largest || width * height > largest.area) largest = { table, area: width * height };
  }
  return largest?.table;
}

async function cellsOf(tree: Tree, table: Control, { first, last }: Range): Promise<Control[][]> {
  const { key, hint } = locatorOf(tree, table);
  const count = Math.min(last.row - first.row + 1, MAX_NODES);
  const elements = await tree.ask(() => tree.session.slice(table.node.element, "AXRows", first.row, count));
  const isSpent = tree.budget();
  const rows: Control[][] = [];
  for (const element of elements) {
    const [row, cells] = [await tree.read(element), [] as Control[]];
    for (const [at, child] of row?.children.slice(first.column, last.column + 1).entries() ?? []) {
      if (isSpent()) {
        throw new HotdeskError("usage", "that range is too large for one read", { hint: "Read it in parts" });
      }
      const node = await tree.read(child);
      if (!node) throw new HotdeskError("app_unresponsive", "the table changed as it was read", { retry: "safe" });
      const name = cellName.format({ row: first.row + rows.length, column: first.column + at });
      const value = await cellText(tree, node);
      const described: Element = {
        ...{ locator: { key: `cell ${name} ${key}`, hint }, role: "cell", name, value, chrome: false },
        states: row!.attributes.AXSelected ? ["selected"] : [],
        number: isPlainNumber(value) ? +value : 0,
      };
      cells.push({ node, role: "cell", described, visit: { ...node, index: at, parent: { ...row!, index: 0 } } });
    }
    rows.push(cells);
  }
  return rows;
}
