// `type` in a sheet's cell.
import { HotdeskError } from "../base/errors.ts";
import { isPlainNumber } from "../desktop/cells.ts";
import type { Element, Sent } from "../desktop/content.ts";
import { plainKey } from "../desktop/input.ts";
import type { Means } from "./action_loop.ts";
import { type Evidence, shows } from "./evidence.ts";
import { READ_BACK_MS } from "./keys.ts";
import type { Found } from "./targets.ts";

/** The app reads the text as it would a person's: as a number, a date or a formula. */
export async function setCell(means: Means, found: Found, text: string, append?: boolean): Promise<Sent & Evidence> {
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
  // Delete drops the completion that the app may have offered. With no text, it empties the cell.
  await input.press(plainKey("Delete"), plainKey("Enter"));
  return { lagMs: READ_BACK_MS };
}
