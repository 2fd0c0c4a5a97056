import type { KeyCombo, Point } from "../../input.ts";
import type { AppWindow } from "../../screen.ts";
import { opensInLastUsedWindow } from "../app_quirks.ts";
import { familyOf } from "../browsers.ts";
import type { Session } from "../session.ts";
import { type Display, pair } from "./display.ts";
import { deliver, type Stroke } from "./keymap.ts";
import { caughtUp } from "./ping.ts";
import { BUTTON_PRESS, BUTTON_RELEASE, KEY_PRESS, KEY_RELEASE, MOTION } from "./raw_input.ts";
import { activeWindow, xidOf } from "./window_manager.ts";
import { areaOf } from "./windows.ts";

const [FOCUS_IN, FOCUS_OUT, VISIBILITY] = [9, 10, 15];
const NONLINEAR = 3;
const UNOBSCURED = 0;
const [BUTTON_MASK, LAST_HELD_BUTTON] = [0x80, 5];
const MASKS: Record<Stroke["modifiers"][number], number> = { shift: 1, ctrl: 4, alt: 8, meta: 64, altGr: 128 };

/** Makes a window believe that it has the focus, until the result is disposed of. The real focus stays where it is. */
export async function pretendFocus(display: Display, xid: number): Promise<AsyncDisposable> {
  const stop = (): Promise<void> => stopPretending(display, xid);
  tellFocus(display, xid, FOCUS_IN);
  try {
    await caughtUp(display, xid);
  } catch (error) {
    await stop();
    throw error;
  }
  return { [Symbol.asyncDispose]: stop };
}

function tellFocus(display: Display, xid: number, change: number): void {
  display.sendEvent(xid, 0, [change | NONLINEAR << 8, xid]);
}

/**
 * Tells the window that it has lost the focus, unless it really has it. The person may click on it just as that is
 * sent. Chromium would then drop their keys, so the front window is read again, and the FocusOut is taken back.
 */
async function stopPretending(display: Display, xid: number): Promise<void> {
  if (await activeWindow(display) === xid) return;
  tellFocus(display, xid, FOCUS_OUT);
  if (await activeWindow(display) === xid) tellFocus(display, xid, FOCUS_IN);
  await display.sync();
}

export async function endPretence(display: Display, window: AppWindow): Promise<void> {
  if (familyOf(window.app) === "chromium") await stopPretending(display, xidOf(window));
}

/**
 * Makes the person's window the one that its app believes had the focus last, by pretending that it has it for a
 * moment. Chromium opens the next link there, and some apps the next file; otherwise that would be the agent's window.
 * Firefox is left out: it has one focus for all its windows, and a pretended one would take the person's keys.
 */
export async function markLastUsed(display: Display, window: AppWindow): Promise<void> {
  if (familyOf(window.app) !== "chromium" && !opensInLastUsedWindow(window.app)) return;
  // The answer is not waited for: the app takes the events in order, and a stopped one must not hold up the keeper.
  const xid = xidOf(window);
  if (await activeWindow(display) === xid) return;
  tellFocus(display, xid, FOCUS_IN);
  await stopPretending(display, xid);
}

export function pretendUncovered(display: Display, xid: number): Promise<void> {
  display.sendEvent(xid, 0, [VISIBILITY, xid, UNOBSCURED]);
  return caughtUp(display, xid);
}

/**
 * Moves a pointer that only this window sees, and clicks a button there. A press and its release go out together,
 * because Chromium grabs the real pointer in between.
 */
export async function sendPointer(session: Session, xid: number, at: Point, button = 0, clicks = 0): Promise<void> {
  const { display, host, op } = session;
  const { x, y } = await areaOf(display, xid);
  // Two clicks make a double one by their times, which must differ and must not be in the future.
  let time = Math.floor(host.now()) - 2 * clicks - 1;
  function send(type: number, detail: number, state = 0): void {
    const place = [pair(at.x, at.y), pair(at.x - x, at.y - y)];
    display.sendEvent(xid, 0, [type | detail << 8, time++, display.root, xid, 0, ...place, pair(state, 1)]);
  }
  await op.fence();
  send(MOTION, 0);
  for (let click = 0; click < clicks; click++) {
    send(BUTTON_PRESS, button);
    send(BUTTON_RELEASE, button, button <= LAST_HELD_BUTTON ? BUTTON_MASK << button : 0);
  }
  await caughtUp(display, xid);
}

/** Sends keys to one window alone. They are not input: the idle time and the real modifiers are untouched. */
export function sendKeys(session: Session, xid: number, keys: KeyCombo[]): Promise<void> {
  const { display, op } = session;
  return deliver(session, keys, {
    xid,
    group: 0,
    async send(strokes): Promise<void> {
      await op.fence();
      for (const { keycode, modifiers } of strokes) {
        const state = modifiers.reduce((mask, modifier) => mask | MASKS[modifier], 0);
        for (const type of [KEY_PRESS, KEY_RELEASE]) {
          display.sendEvent(xid, 0, [type | keycode << 8, 0, display.root, xid, 0, 0, 0, pair(state, 1)]);
        }
      }
    },
  });
}
