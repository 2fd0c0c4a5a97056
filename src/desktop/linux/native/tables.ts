// Sheets, lists and trees, which are read by the part that is in view or by a range, and never as a whole.
import { cellName, type CellPlace, type Range } from "../../cells.ts";
import type { Point } from "../../input.ts";
import type { Accessible } from "../atspi/accessible.ts";
import { Table } from "../atspi/table.ts";
import { ROLE } from "../atspi/vocabulary.ts";
import { toolBarsAround, type Widget } from "./widgets.ts";

export interface Cell extends CellPlace {
  node: Accessible;
  text: string;
}

const TABLES: number[] = [ROLE.table, ROLE.treeTable, ROLE.tree, ROLE.list];
/** A table with this many columns is a spreadsheet. No list has as many, and no spreadsheet fewer. */
const SHEET_COLUMNS = 256;
/** The pixels between two hit tests. A row or column that is thinner could be missed, but shows nothing readable. */
const PROBE_STEP = { x: 16, y: 8 };

export const isSheet = ({ columns }: Table): boolean => columns >= SHEET_COLUMNS;
export const upTo = (count: number): number[] => Array.from({ length: count }, (_, at) => at);

/** Undefined for any other widget, and for a table that is no more than a box around its cells, as in a document. */
export async function tableOf({ node, role, states }: Widget): Promise<Table | undefined> {
  if (!TABLES.includes(role)) return undefined;
  const table = await Table.of(node);
  return table && (states.has("managesDescendants") || (await node.children(states)).length === 0) ? table : undefined;
}

/**
 * The rows that are in view. Only hit tests tell which those are: rows may be hidden, filtered out or of any height. A
 * sheet is tried along all four edges, since cells that are merged, as for a title, answer as one.
 */
export async function shownCells(table: Table): Promise<Cell[][]> {
  const { x, y, width, height } = await table.node.extents();
  const steps = (axis: "x" | "y", length: number): number[] =>
    upTo(Math.max(0, Math.ceil((length - 2) / PROBE_STEP[axis]))).map((step) => 2 + step * PROBE_STEP[axis]);
  const isGrid = isSheet(table);
  // Hit tests run down these lanes. A list needs three, since row headings or a tree's arrows may fill its left edge,
  // and its columns may end short of the right one.
  const lanes = isGrid ? [2, width - 2] : [2, 4 * PROBE_STEP.x, width >> 1];
  const edges = isGrid ? [2, height - 2] : [];
  const places = await placesAt(table, [
    ...lanes.flatMap((dx) => steps("y", height).map((dy) => ({ x: x + dx, y: y + dy }))),
    ...edges.flatMap((dy) => steps("x", width).map((dx) => ({ x: x + dx, y: y + dy }))),
  ]);
  const distinct = (side: "row" | "column"): number[] =>
    [...new Set(places.map((place) => place[side]))].sort((a, b) => a - b);
  return await cellsAt(table, distinct("row"), isGrid ? distinct("column") : upTo(table.columns));
}

async function placesAt(table: Table, points: Point[]): Promise<CellPlace[]> {
  const hits = await Promise.all(points.map((point) => table.node.nodeAt(point)));
  const cells = new Map(hits.flatMap((hit) => hit && hit.key !== table.node.key ? [[hit.key, hit]] : []));
  // A sheet's cell is named by its address. Its index overflows beyond row 131,072.
  const places = [...cells.values()].map(async (cell) =>
    isSheet(table) && cellName.parse(await cell.name()) || await table.placeOf(cell)
  );
  return (await Promise.all(places)).filter(({ row, column }) => row >= 0 && column >= 0);
}

/** What is beyond the table's edge is left out. */
export function cellsIn(table: Table, { first, last }: Range): Promise<Cell[][]> {
  const span = (from: number, to: number): number[] => upTo(Math.max(0, to - from + 1)).map((at) => from + at);
  const rows = span(first.row, Math.min(last.row, table.rows - 1));
  return cellsAt(table, rows, span(first.column, Math.min(last.column, table.columns - 1)));
}

export async function cellsAt(table: Table, rows: number[], columns: number[]): Promise<Cell[][]> {
  const found = await Promise.all(rows.map((row) =>
    Promise.all(columns.map(async (column) => {
      const node = await table.cell(row, column);
      const text = node && await (isSheet(table) ? sheetCellText(table, node, { row, column }) : listCellText(node));
      return node && { node, row, column, text: text! };
    }))
  ));
  return found.map((cells) => cells.filter((cell) => !!cell)).filter((cells) => cells.length > 0);
}

/**
 * A sheet's cell's text. LibreOffice 7.4 makes a new node each time for every cell but the one that has the cursor, and
 * that one node goes on showing its old text once the cell is emptied. So if asking twice gives the same node, the
 * formula bar is checked: when its name box names this cell and its line is empty, so is the cell.
 */
async function sheetCellText(table: Table, cell: Accessible, place: CellPlace): Promise<string> {
  const text = await cell.text() ?? "";
  if (!text || (await table.cell(place.row, place.column))?.key !== cell.key || await cell.number()) return text;
  for (const { node } of await toolBarsAround(table.node)) {
    const [nameBox, line] = await node.find({ roles: [ROLE.text, ROLE.paragraph], states: ["showing"] });
    if (line && await nameBox.text() === cellName.format(place)) return await line.text() === "" ? "" : text;
  }
  return text;
}

/** A cell in GTK 3 may be a box of parts, such as an icon and a text, and a hidden part may repeat that text. */
async function listCellText(cell: Accessible): Promise<string> {
  const own = await cell.name();
  if (own) return own;
  const parts = await Promise.all((await cell.children()).map((part) => part.name()));
  return [...new Set(parts.filter(Boolean))].join(" ");
}
