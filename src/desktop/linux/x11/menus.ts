import { poll } from "../../../base/waiting.ts";
import { type Display, OP, pair } from "./display.ts";
import { Keymap } from "./keymap.ts";
import { KEY_PRESS, KEY_RELEASE } from "./raw_input.ts";
import { activeWindow, clientOf } from "./window_manager.ts";
import { menusShownBy } from "./windows.ts";

const ASYNC = 1;
const ALREADY_GRABBED = 1;
const [STACK_MODE, BELOW] = [0x40, 1];
/** Qt shows a menu first, and grabs the keyboard a moment later. */
const GRABBING = { timeoutMs: 50, intervalMs: 2 };

/** An open menu grabs the keyboard, or in Chromium the pointer, though the focus stays where it was. Escape closes it. */
export async function dismissMenu(display: Display, xid: number): Promise<boolean> {
  const [menus, front = 0] = await Promise.all([menusOf(display, xid), activeWindow(display)]);
  // In the person's own app, one that opens beside another is the submenu of theirs.
  if (!menus.includes(xid) || (menus.length > 1 && clientOf(front) === clientOf(xid))) return false;
  const [isGrabbed, keymap] = await Promise.all([poll(() => isInputGrabbed(display), GRABBING), Keymap.read(display)]);
  const escape = keymap.find({ key: "Escape", modifiers: [] }, 0);
  if (!isGrabbed || !escape) return false;
  for (const type of [KEY_PRESS, KEY_RELEASE]) {
    display.sendEvent(xid, 0, [type | escape.keycode << 8, 0, display.root, xid, 0, 0, 0, pair(0, 1)]);
  }
  await display.sync();
  return true;
}

async function menusOf(display: Display, xid: number): Promise<number[]> {
  const [shown, tooltip] = await Promise.all([menusShownBy(display, xid), display.atom("_NET_WM_WINDOW_TYPE_TOOLTIP")]);
  const types = await Promise.all(shown.map((one) => display.numbers(one, "_NET_WM_WINDOW_TYPE")));
  return shown.filter((_, at) => types[at][0] !== tooltip);
}

export function lowerMenu(display: Display, xid: number): Promise<void> {
  display.tell(OP.configureWindow, 0, xid, STACK_MODE, BELOW);
  return display.sync();
}

/**
 * Whether some program has grabbed the keyboard or the pointer. X tells that only by refusing a second grab, so both
 * are asked for. They are for a window that is not shown, so they can never succeed and take the person's input.
 */
async function isInputGrabbed(display: Display): Promise<boolean> {
  using hidden = display.hiddenWindow();
  const replies = await Promise.all([
    display.ask(OP.grabKeyboard, 0, hidden.xid, 0, ASYNC | ASYNC << 8),
    display.ask(OP.grabPointer, 0, hidden.xid, pair(0, ASYNC | ASYNC << 8), 0, 0, 0),
  ]);
  return replies.some((reply) => reply?.getUint8(1) === ALREADY_GRABBED);
}
