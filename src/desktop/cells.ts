// Cells by the names that spreadsheets give them, such as B2, and ranges such as A1:C9.

/** Both count from 0. */
export interface CellPlace {
  row: number;
  column: number;
}

/** Both corners are in it. */
export interface Range {
  first: CellPlace;
  last: CellPlace;
}

export function columnName(column: number): string {
  return (column < 26 ? "" : columnName(Math.floor(column / 26) - 1)) + String.fromCharCode(65 + column % 26);
}

export const cellName = {
  format: ({ row, column }: CellPlace): string => `${columnName(column)}${row + 1}`,
  parse(name: string): CellPlace | undefined {
    const [, letters, number] = /^\$?([A-Z]{1,3})\$?([1-9]\d{0,7})$/.exec(name.trim().toUpperCase()) ?? [];
    if (!letters) return undefined;
    return { row: +number - 1, column: [...letters].reduce((sum, one) => 26 * sum + one.charCodeAt(0) - 64, 0) - 1 };
  },
};

/** One cell is a range too, and the corners may come in any order. */
export function parseRange(text: string): Range | undefined {
  const corners = text.split(":").map(cellName.parse);
  const [a, b = a] = corners;
  if (!a || !b || corners.length > 2 || corners.includes(undefined)) return undefined;
  const corner = (pick: (...numbers: number[]) => number): CellPlace => ({
    row: pick(a.row, b.row),
    column: pick(a.column, b.column),
  });
  return { first: corner(Math.min), last: corner(Math.max) };
}

/** One line, with tabs between the cells. */
export function rowText(cells: string[]): string {
  return cells.map((text) => text.replace(/[\t\r\n]+/g, " ")).join("\t");
}

/** A number that any spreadsheet would take as written. "007" and "1e5" may be meant as text. */
export function isPlainNumber(text: string): boolean {
  return /^-?(0|[1-9]\d{0,14})(\.\d+)?$/.test(text);
}
