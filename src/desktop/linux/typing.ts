import { HotdeskError, needsForeground } from "../../base/errors.ts";
import { poll } from "../../base/waiting.ts";
import type { Sent, Target } from "../content.ts";
import { keysFor, plainKey } from "../input.ts";
import type { Accessible } from "./atspi/accessible.ts";
import { DEADLINE_MS } from "./atspi/bus.ts";
import { isFirefox } from "./atspi/toolkits.ts";
import { ROLE } from "./atspi/vocabulary.ts";
import { mustReach } from "./elements.ts";
import { eraseAll, selectOrErase } from "./erasing.ts";
import { focusedIn } from "./layout.ts";
import { LAG_MS, type Session } from "./session.ts";
import type { Display } from "./x11/display.ts";
import { pretendFocus, sendKeys } from "./x11/synthetic.ts";
import { xidOf } from "./x11/window_manager.ts";
import { isViewable } from "./x11/windows.ts";

const FOCUS_ATTEMPTS = 5;
/** A busy page can take long to show the first key, and goes on handling keys after the browser has passed them on. */
const lagOf = (text: string): number => DEADLINE_MS + 2 * text.length;

export async function setText(session: Session, target: Target, text: string, append?: boolean): Promise<Sent> {
  const { node, element: { role, field }, states } = await mustReach(session, target);
  const xid = xidOf(target.window);
  if (!states.has("editable")) {
    if (role !== "slider" && role !== "spinbutton") {
      throw new HotdeskError("unsupported", `this ${role} does not take text`);
    }
    if (!text.trim() || !Number.isFinite(Number(text))) throw new HotdeskError("usage", "this element takes a number");
    // The parts of a date or time field answer only to keys.
    if (role === "spinbutton") {
      return await inField(session, xid, node, () => sendKeys(session, xid, keysFor(text.trim())));
    }
    await session.op.fence();
    await node.setNumber(Number(text));
    return { lagMs: LAG_MS };
  }
  if (/[\r\n]/.test(text) && (field ? field.kind === "line" : !states.has("multiLine"))) {
    throw new HotdeskError("usage", "the text has a line break, and the field takes one line");
  }
  if (/[^\P{Cc}\t\r\n]/u.test(text)) throw new HotdeskError("usage", "the text has a control character");
  if (text.includes("\t") && !isFirefox(node)) {
    throw new HotdeskError("unsupported", "a tab cannot be typed into a page: it leaves the field");
  }

  let finish: Sent["finish"];
  // Chromium takes no text through AT-SPI, but it takes keys in any window that believes that it has the focus.
  const sent = await inField(session, xid, node, async () => {
    // A terminal would pass Ctrl+End or Backspace on to its program.
    if (field?.kind === "terminal") return await sendKeys(session, xid, keysFor(text));
    if (append) await moveToEnd(session, xid, node, field?.kind === "line" || field?.kind === "lines");
    else if (field?.kind === "drawn") finish = await eraseAll(session, xid);
    // Only a password's length can be read back, so the old one must be seen to go.
    else if (await selectOrErase(session, xid, node) && (role === "password" || text === "")) {
      await sendKeys(session, xid, [plainKey("Backspace")]);
      await poll(async () => await node.text() === "", { timeoutMs: DEADLINE_MS, op: session.op });
    }
    await sendKeys(session, xid, keysFor(text));
  });
  return { ...sent, lagMs: lagOf(text), finish };
}

/** A page may swallow Ctrl+End. Text that a failed erase left selected then stays so, and the next key would replace it. */
async function moveToEnd(session: Session, xid: number, field: Accessible, isPlain: boolean): Promise<void> {
  await sendKeys(session, xid, [{ key: "End", modifiers: ["ctrl"] }]);
  // An editor keeps a selection of its own, of which the tree tells little.
  if (!isPlain || await poll(async () => !await field.selectionLength(), { timeoutMs: LAG_MS, op: session.op })) return;
  throw new HotdeskError("unsupported", "the field's text stays selected, so typing would replace it, not add to it");
}

/** Chromium ignores shortcuts in a window that is off the screen, so the text would be added to the old. */
export async function mustTakeKeys(display: Display, xid: number): Promise<void> {
  if (!await isViewable(display, xid)) throw needsForeground("the window is minimised or on another workspace");
}

/** Runs `type` with the field focused. The window keeps its pretended focus until it is told to leave. */
async function inField(session: Session, xid: number, field: Accessible, type: () => Promise<void>): Promise<Sent> {
  if (isFirefox(field)) throw firefoxTakesKeys();
  await session.op.fence();
  const focus = await focusField(session, xid, field);
  try {
    await type();
  } catch (error) {
    await focus[Symbol.asyncDispose]();
    throw error;
  }
  return { lagMs: LAG_MS };
}

/** Gives a field the focus of its window, and the window a pretended one, for an `await using` scope. */
export async function focusField({ display, op }: Session, xid: number, field: Accessible): Promise<AsyncDisposable> {
  await mustTakeKeys(display, xid);
  // Among many busy pages, this one's process may be slow to show the focus, although the browser answers at once.
  for (let attempt = 0; attempt < FOCUS_ATTEMPTS; attempt++) {
    const focus = await pretendFocus(display, xid);
    let focused: boolean | undefined;
    try {
      await field.grabFocus(); // Without the pretence, Chromium would bring the window forward.
      focused = await poll(() => hasFocus(field), { timeoutMs: LAG_MS, op });
      if (focused) return focus;
    } finally {
      if (!focused) await focus[Symbol.asyncDispose]();
    }
  }
  throw new HotdeskError("failed", "the element did not take the focus, so no key was sent", {
    hint: "A dialog may be in its way: run `hotdesk discover`",
    retry: "safe",
  });
}

async function hasFocus(field: Accessible): Promise<boolean> {
  if (await field.is("focused")) return true;
  const page = await field.closest(ROLE.documentWeb);
  return !!page && (await focusedIn(page))?.key === field.key;
}

/** Firefox has one focus for all its windows. */
export function firefoxTakesKeys(): HotdeskError {
  return needsForeground("typing into Firefox in the background would take the person's keys");
}
