// A table's cells, by a range or by one's address.
import { HotdeskError } from "../base/errors.ts";
import { cellName, type Range } from "../desktop/cells.ts";
import type { Content, Element, Locator } from "../desktop/content.ts";
import type { Window } from "../desktop/screen.ts";

export async function readRange(content: Content, window: Window, range: Range, table?: Locator): Promise<string[][]> {
  const rows = await content.cells?.(window, range, table);
  if (rows) return rows.map((cells) => cells.map(({ value = "" }) => value));
  throw new HotdeskError(
    "unsupported",
    `${table ? "that is" : `${window.id} shows`} no table that can be read by range`,
    {
      hint: "That is for a native app's sheets and lists. Without --range, read-page gives a page's tables row by row",
    },
  );
}

/** Undefined when the name is no address, or the window has no such cell. */
export async function cellAt(content: Content, window: Window, address: string): Promise<Element | undefined> {
  const place = cellName.parse(address);
  return place && (await content.cells?.(window, { first: place, last: place }))?.[0]?.[0];
}
