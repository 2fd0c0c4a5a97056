import type { Argument } from "../../../../ffi/linux/dbus.ts";
import type { Accessible } from "./accessible.ts";

/** A table, a list or a tree, reached by row and column rather than through its children. Both count from 0. */
export class Table {
  private constructor(readonly node: Accessible, readonly rows: number, readonly columns: number) {}

  /** Undefined for a node that cannot be reached that way. */
  static async of(node: Accessible): Promise<Table | undefined> {
    if (!await node.offers("Table")) return undefined;
    const [rows, columns] = await Promise.all(["NRows", "NColumns"].map((name) => node.property("Table", name, 0)));
    return new Table(node, rows, columns);
  }

  cell(row: number, column: number): Promise<Accessible | undefined> {
    return this.node.callForNode("Table", "GetAccessibleAt", [["i", row], ["i", column]]);
  }

  /** Negative for a heading, and for a cell that has gone. */
  async placeOf(cell: Accessible): Promise<{ row: number; column: number }> {
    const index: Argument[] = [["i", await cell.indexInParent()]];
    const [row, column] = await Promise.all(
      ["GetRowAtIndex", "GetColumnAtIndex"].map((member) => this.node.call("Table", member, -1, index)),
    );
    return { row, column };
  }

  heading(column: number): Promise<Accessible | undefined> {
    return this.node.callForNode("Table", "GetColumnHeader", [["i", column]]);
  }

  /** Selects this row and no other. */
  async selectRow(row: number): Promise<boolean> {
    const selected = await this.node.call<number[]>("Table", "GetSelectedRows", []);
    const isSelected = selected.includes(row) || await this.node.act("Table", "AddRowSelection", [["i", row]]);
    const others = isSelected ? selected.filter((other) => other !== row) : [];
    await Promise.all(others.map((other) => this.node.act("Table", "RemoveRowSelection", [["i", other]])));
    return isSelected;
  }
}
