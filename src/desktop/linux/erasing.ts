// Emptying a field of Chromium's, which takes no text through AT-SPI.
import { needsForeground } from "../../base/errors.ts";
import { poll } from "../../base/waiting.ts";
import { plainKey } from "../input.ts";
import type { Accessible } from "./atspi/accessible.ts";
import { isPlainField } from "./controls.ts";
import { LAG_MS, type Session } from "./session.ts";
import { fieldText } from "./text.ts";
import { keepSelection } from "./x11/selection.ts";
import { sendKeys } from "./x11/synthetic.ts";

/** More than this would take seconds key by key, and an editor shows only part of a long text. */
const MAX_ERASED_BY_KEYS = 300;

/**
 * Makes the next key replace all of the field's text, and says whether that text is now selected rather than gone.
 * Rule 10: Ctrl+A would make it the X selection, in place of the person's. A selection that is made through AT-SPI does
 * not, except in rich text. Chromium 156 also fails to select past an emoji, or a line break at the end.
 */
export async function selectOrErase(session: Session, xid: number, field: Accessible): Promise<boolean> {
  const { op } = session;
  const [text = "", attributes] = await Promise.all([field.text(), field.attributes()]);
  if (text === "") return false;
  if (isPlainField(attributes) && !/[\u{10000}-\u{10ffff}]|\n$/u.test(text)) {
    await op.fence();
    await field.select(0, text.length);
    if (await poll(async () => await field.selectionLength() === text.length, { timeoutMs: LAG_MS, op })) return true;
  }
  await erase(session, xid, field);
  return false;
}

/** Erases by Ctrl+A, for a text that is long or cannot be read. It returns what puts the person's X selection back. */
export async function eraseAll(session: Session, xid: number): Promise<() => Promise<void>> {
  const restore = await keepSelection(session, xid);
  await sendKeys(session, xid, [{ key: "a", modifiers: ["ctrl"] }, plainKey("Backspace")]);
  return restore;
}

/**
 * Erases with Backspace, half of what is left at a time. One key can erase several characters, and a key too many could
 * delete what comes before the field.
 */
async function erase(session: Session, xid: number, field: Accessible): Promise<void> {
  const read = async (): Promise<string> => (await fieldText(field)).replace(/\n$/, "");
  let text = await read();
  if (text.length > MAX_ERASED_BY_KEYS) {
    const restore = await eraseAll(session, xid);
    await poll(async () => (text = await read()) === "", { timeoutMs: LAG_MS, op: session.op }).finally(restore);
  }
  while (text) {
    const count = Math.ceil([...new Intl.Segmenter().segment(text)].length / 2);
    await sendKeys(session, xid, [{ key: "End", modifiers: ["ctrl"] }, ...Array(count).fill(plainKey("Backspace"))]);
    const before = text;
    const hasShrunk = async (): Promise<boolean> => (text = await read()).length <= before.length - count;
    await poll(hasShrunk, { timeoutMs: LAG_MS, op: session.op });
    if (text !== before) continue;
    // Ctrl+A may have left all of it selected, and the next key would replace it.
    await field.select(0, 0);
    throw needsForeground("the field's text could not be erased in the background");
  }
}
