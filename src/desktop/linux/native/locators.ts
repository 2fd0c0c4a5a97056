// A widget's key is that of its node. A cell or a command has no node that lasts, so its key is that of its table or
// window with a suffix, as in `TABLE#B7` and `FRAME#page.save-as`.
import type { Locator } from "../../content.ts";
import type { Accessible } from "../atspi/accessible.ts";
import type { Table } from "../atspi/table.ts";

/** A list's row goes by its first cell, which stays with it when the list is sorted. */
export const rowLocator = (table: Table, cell: Accessible): Locator => ({ key: cell.key, hint: table.node.path });
/** LibreOffice makes a new node nearly each time that it is asked for a cell. */
export const cellLocator = (table: Table, address: string): Locator => ({ key: `${table.node.key}#${address}` });
export const commandLocator = (frame: Accessible, command: string): Locator => ({ key: `${frame.key}#${command}` });

/** Undefined for a locator of another app's. */
export function resolve(frame: Accessible, { key }: Locator): { node: Accessible; suffix?: string } | undefined {
  const [own, suffix] = key.split("#");
  const node = frame.byKey(own);
  return node && { node, suffix };
}
