// A table's cells: reading a range, finding one by its address, and setting it.
import { HotdeskError } from "../base/errors.ts";
import { cellName, isPlainNumber, type Range } from "../desktop/cells.ts";
import type { Content, Element, Locator, Sent } from "../desktop/content.ts";
import { plainKey } from "../desktop/input.ts";
import type { Window } from "../desktop/screen.ts";
import type { Means } from "./action_loop.ts";
import { type Evidence, shows } from "./evidence.ts";
import { READ_BACK_MS } from "./keys.ts";
import type { Found } from "./targets.ts";
import type { Typing } from "./typing.ts";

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

/** The app reads the text as it would a person's: as a number, a date or a formula. */
export async function setCell(means: Means, found: Found, { text, append }: Typing): Promise<Sent & Evidence> {
  const { content, input, window } = means;
  if (append) throw new HotdeskError("usage", "a cell is set as a whole, so --append does not apply");
  const sent = await content.send(window, { do: "type", locator: found.locator, text }).catch((error) =>
    input && error.code === "needs_foreground" ? typeInto(means, found, text) : Promise.reject(error)
  );
  function holds({ number, value = "" }: Element): boolean {
    if (isPlainNumber(text)) return number === +text && /\d/.test(value);
    // A formula shows only its result.
    return text.startsWith("=") ? value !== (found.element.value ?? "") : value === text;
  }
  return { ...sent, isSeen: shows(content, found, holds) };
}

async function typeInto(means: Means, cell: Found, text: string): Promise<Sent> {
  if (text.includes("\t")) throw new HotdeskError("usage", "a tab cannot be typed into a cell: it leaves the cell");
  const input = means.input!;
  const { content, context, watch, window } = means;
  // Unlike a click, this reaches a cell that is out of view.
  await content.send(window, { do: "press", locator: cell.locator });
  if (!await watch.until(shows(content, cell, ({ states }) => states.includes("focused")), READ_BACK_MS, context)) {
    throw new HotdeskError("activation_refused", `the sheet's cursor did not go to ${cell.element.name}`, {
      hint: "Nothing was typed. A dialog may be open, or another cell being edited",
    });
  }
  for (const [at, line] of text.split("\n").entries()) {
    if (at > 0) await input.press({ key: "Enter", modifiers: [input.shortcutModifier] });
    await input.type(line);
  }
  // That takes away what the app has offered to complete the text with, or with no text empties the cell.
  await input.press(plainKey("Delete"), plainKey("Enter"));
  return { lagMs: READ_BACK_MS };
}
