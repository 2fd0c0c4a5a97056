import { poll } from "../../../base/waiting.ts";
import { type Display, OP, pair } from "./display.ts";
import { Keymap } from "./keymap.ts";
import { KEY_PRESS, KEY_RELEASE } from "./raw_input.ts";

const ASYNC = 1;
const ALREADY_GRABBED = 1;
const INPUT_ONLY = 2;
const OVERRIDE_REDIRECT = 1 << 9;
/** Qt shows a menu first, and grabs the keyboard a moment later. */
const GRABBING = { timeoutMs: 50, intervalMs: 2 };

/** An open menu grabs the keyboard, though the focus stays where it was. Escape closes it. */
export async function dismissMenu(display: Display, xid: number): Promise<boolean> {
  const [isGrabbed, keymap] = await Promise.all([
    poll(() => isKeyboardGrabbed(display), GRABBING),
    Keymap.read(display),
  ]);
  const escape = keymap.find({ key: "Escape", modifiers: [] }, 0);
  if (!isGrabbed || !escape) return false;
  for (const type of [KEY_PRESS, KEY_RELEASE]) {
    display.sendEvent(xid, 0, [type | escape.keycode << 8, 0, display.root, xid, 0, 0, 0, pair(0, 1)]);
  }
  await display.sync();
  return true;
}

/** X tells only by refusing a second grab. This one is on a window that is not shown, so it can never succeed. */
async function isKeyboardGrabbed(display: Display): Promise<boolean> {
  const hidden = display.newId();
  display.tell(OP.createWindow, 0, hidden, display.root, 0, pair(1, 1), pair(0, INPUT_ONLY), 0, OVERRIDE_REDIRECT, 1);
  const reply = display.ask(OP.grabKeyboard, 0, hidden, 0, ASYNC | ASYNC << 8);
  display.tell(OP.destroyWindow, 0, hidden);
  return (await reply)?.getUint8(1) === ALREADY_GRABBED;
}
