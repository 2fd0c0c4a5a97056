import { HotdeskError, needsForeground } from "../../base/errors.ts";
import { poll } from "../../base/waiting.ts";
import type { Sent, Target } from "../content.ts";
import type { KeyCombo } from "../input.ts";
import type { Accessible } from "./atspi/accessible.ts";
import { DEADLINE_MS } from "./atspi/bus.ts";
import { mustLocate } from "./elements.ts";
import { isBrowser, isFirefox } from "./layout.ts";
import { LAG_MS, type Session } from "./session.ts";
import { fieldText } from "./text.ts";
import type { Display } from "./x11/display.ts";
import { keysFor } from "./x11/keymap.ts";
import { pretendFocus, sendKeys } from "./x11/synthetic.ts";
import { xidOf } from "./x11/window_manager.ts";
import { isViewable } from "./x11/windows.ts";

const FOCUS_ATTEMPTS = 5;
/** A busy page can take long to show the first key, and goes on handling keys after the browser has passed them on. */
const lagOf = (text: string): number => DEADLINE_MS + 2 * text.length;

export const plainKey = (key: string): KeyCombo => ({ key, modifiers: [] });

export async function setText(session: Session, target: Target, text: string): Promise<Sent> {
  const { node, element: { role }, states } = await mustLocate(session, target);
  const xid = xidOf(target.window);
  if (!states.has("editable")) {
    if (role !== "slider" && role !== "spinbutton") {
      throw new HotdeskError("unsupported", `this ${role} does not take text`);
    }
    if (!text.trim() || !Number.isFinite(Number(text))) throw new HotdeskError("usage", "this element takes a number");
    // The parts of a date or time field answer only to keys.
    if (role === "spinbutton" && isBrowser(node)) {
      return await inField(session, xid, node, () => sendKeys(session, xid, keysFor(text.trim())));
    }
    await session.op.fence();
    await node.setNumber(Number(text));
    return { lagMs: LAG_MS };
  }
  if (/[\r\n]/.test(text) && !states.has("multiLine")) {
    throw new HotdeskError("usage", "the text has a line break, and the field takes one line");
  }
  if (/[^\P{Cc}\t\r\n]/u.test(text)) throw new HotdeskError("usage", "the text has a control character");
  if (!isBrowser(node)) {
    await session.op.fence();
    if (!await node.setContents(text)) throw needsForeground("the app does not accept text in the background");
    return { lagMs: LAG_MS };
  }
  if (text.includes("\t") && !isFirefox(node)) {
    throw new HotdeskError("unsupported", "a tab cannot be typed into a page: it leaves the field");
  }

  // Chromium takes no text through AT-SPI, but it takes keys in any window that believes that it has the focus.
  const sent = await inField(session, xid, node, async () => {
    // Only a password's length can be read back, so the old one must be seen to go.
    if (await selectOrErase(session, xid, node) && (role === "password" || text === "")) {
      await sendKeys(session, xid, [plainKey("Backspace")]);
      await poll(async () => await node.text() === "", { timeoutMs: DEADLINE_MS, op: session.op });
    }
    await sendKeys(session, xid, keysFor(text));
  });
  return { ...sent, lagMs: lagOf(text) };
}

/**
 * Makes the next key replace all of the field's text, and says whether that text is now selected rather than gone.
 * Rule 10: Ctrl+A would make it the X selection, in place of the person's. A selection that is made through AT-SPI does
 * not, except in rich text. Chromium 156 also fails to select past an emoji, or a line break at the end.
 */
export async function selectOrErase(session: Session, xid: number, field: Accessible): Promise<boolean> {
  const { op } = session;
  const [text = "", attributes] = await Promise.all([field.text(), field.attributes()]);
  if (text === "") return false;
  if (["input", "textarea", undefined].includes(attributes.get("tag")) && !/[\u{10000}-\u{10ffff}]|\n$/u.test(text)) {
    await op.fence();
    await field.select(0, text.length);
    if (await poll(async () => await field.selectionLength() === text.length, { timeoutMs: LAG_MS, op })) return true;
  }
  await erase(session, xid, field);
  return false;
}

/** One key can erase several characters, and a key too many could reach what comes before the field, so half goes at a time. */
async function erase(session: Session, xid: number, field: Accessible): Promise<void> {
  const read = async (): Promise<string> => (await fieldText(field)).replace(/\n$/, "");
  for (let text = await read(); text;) {
    const count = Math.ceil([...new Intl.Segmenter().segment(text)].length / 2);
    await sendKeys(session, xid, [{ key: "End", modifiers: ["ctrl"] }, ...Array(count).fill(plainKey("Backspace"))]);
    const before = text;
    const hasShrunk = async (): Promise<boolean> => (text = await read()).length <= before.length - count;
    await poll(hasShrunk, { timeoutMs: LAG_MS, op: session.op });
    if (text === before) throw needsForeground("the field's text could not be erased in the background");
  }
}

/** Chromium ignores shortcuts in a window that is off the screen, so the text would be added to the old. */
export async function mustTakeKeys(display: Display, xid: number): Promise<void> {
  if (!await isViewable(display, xid)) throw needsForeground("the window is minimised or on another workspace");
}

/** Runs `type` with the field focused. The window keeps its pretended focus until the page has been seen to take the keys. */
async function inField(session: Session, xid: number, field: Accessible, type: () => Promise<void>): Promise<Sent> {
  if (isFirefox(field)) throw firefoxTakesKeys();
  await session.op.fence();
  const focus = await focusField(session, xid, field);
  const finish = async (): Promise<void> => await focus[Symbol.asyncDispose]();
  await type().catch((error) => finish().then(() => Promise.reject(error)));
  return { lagMs: LAG_MS, finish };
}

/** Gives a field the focus of its window, and the window a pretended one, for an `await using` scope. */
export async function focusField({ display, op }: Session, xid: number, field: Accessible): Promise<AsyncDisposable> {
  await mustTakeKeys(display, xid);
  // The browser answers at once, but among many busy pages this one's process may be slow to.
  for (let attempt = 0; attempt < FOCUS_ATTEMPTS; attempt++) {
    const focus = await pretendFocus(display, xid);
    let focused: boolean | undefined;
    try {
      await field.grabFocus(); // Without the pretence, Chromium would bring the window forward.
      focused = await poll(() => field.is("focused"), { timeoutMs: LAG_MS, op });
      if (focused) return focus;
    } finally {
      if (!focused) await focus[Symbol.asyncDispose]();
    }
  }
  throw new HotdeskError("failed", "the field did not take the focus, so nothing was typed", {
    hint: "A dialog may be in its way: run `hotdesk discover`",
    retry: "safe",
  });
}

/** Firefox has one focus for all its windows. */
export function firefoxTakesKeys(): HotdeskError {
  return needsForeground("typing into Firefox in the background would take the person's keys");
}
