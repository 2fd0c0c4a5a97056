// Every key and click on the display, whichever window gets it, through XInput 2.
import type { InputChange } from "../../screen.ts";
import { type Display, pair } from "./display.ts";
import { isTypingKey, Keymap } from "./keymap.ts";

export const [KEY_PRESS, KEY_RELEASE, BUTTON_PRESS, BUTTON_RELEASE, MOTION] = [2, 3, 4, 5, 6];
export const BUTTONS = { click: 1, double: 1, right: 3 };
/** X reports each notch of the wheel as a click of one of these buttons. */
export const WHEEL = { up: 4, down: 5, left: 6, right: 7 };
const [SELECT_EVENTS, QUERY_VERSION, QUERY_DEVICE] = [46, 47, 48];
const [ALL_DEVICES, ALL_MASTER_DEVICES] = [0, 1];
const GENERIC_EVENT = 35;
/** A raw event's type is this much more than that of the core event. */
const RAW = 11;
/** Control, Alt, Meta, Super and Hyper, left and right. */
const isShortcutKey = (keysym: number): boolean => keysym >= 0xffe3 && keysym <= 0xffee && !isTypingKey(keysym);
/** xdotool types through XTEST. ydotool, and the remote desktops that work like it, make a device of their own. */
const MADE_UP_DEVICE = /xtest|dotool|virtual|uinput/i;

/** What this process has sent through XTEST, and has yet to come back as an event. */
const unechoed = new WeakMap<Display, Set<{ expected: string[] }>>();

export function noteSent(display: Display, type: number, detail: number): void {
  for (const { expected } of unechoed.get(display) ?? []) expected.push(`${type} ${detail}`);
}

/** The names of the input devices, by id; undefined without XInput 2.1, which reports input even during a grab. */
export async function inputDevices(display: Display): Promise<Map<number, string> | undefined> {
  const opcode = await display.extension("XInputExtension");
  if (opcode === undefined) return undefined;
  const [version, reply] = await Promise.all([
    display.ask(opcode, QUERY_VERSION, pair(2, 2)),
    display.ask(opcode, QUERY_DEVICE, ALL_DEVICES),
  ]);
  if (!reply || !version || version.getUint16(10, true) < 1) return undefined;
  const names = new Map<number, string>();
  for (let left = reply.getUint16(8, true), at = 32; left > 0; left--) {
    const [id, classes, length] = [0, 6, 8].map((offset) => reply.getUint16(at + offset, true));
    names.set(id, new TextDecoder().decode(new Uint8Array(reply.buffer, at + 12, length)));
    at += 12 + (length + 3 & ~3);
    for (let skipped = 0; skipped < classes; skipped++) at += 4 * reply.getUint16(at + 2, true);
  }
  return names;
}

/**
 * Reports input for a `using` scope. Which key it was goes no further than this function. Pointer motion is left out:
 * it would wake the listener a thousand times a second, and the idle time tells of it.
 */
export async function listenForInput(
  display: Display,
  hear: (input: Omit<InputChange, "at">, serverTime: number, isKey: boolean) => void,
): Promise<Disposable | undefined> {
  const [opcode, devices, keymap] = await Promise.all([
    display.extension("XInputExtension"),
    inputDevices(display),
    Keymap.read(display),
  ]);
  if (opcode === undefined || !devices) return undefined;
  const own = { expected: [] as string[] };
  const listeners = unechoed.get(display) ?? new Set();
  unechoed.set(display, listeners.add(own));
  const shortcutKeysDown = new Set<number>();

  /** Undefined for what is not worth reporting. Alt+Tab switches as Alt comes up, and a link opens as the button does. */
  function isCommand(type: number, detail: number): boolean | undefined {
    if (type >= BUTTON_PRESS) return detail < WHEEL.up || detail > WHEEL.right;
    const [keysym] = keymap.rows.get(detail) ?? [0];
    if (type === KEY_RELEASE) return isShortcutKey(keysym) ? (shortcutKeysDown.delete(detail), true) : undefined;
    if (isShortcutKey(keysym)) shortcutKeysDown.add(detail);
    return shortcutKeysDown.size > 0 || !isTypingKey(keysym);
  }

  const listening = display.listen(display.root, 0, (event) => {
    if (event.getUint8(0) !== GENERIC_EVENT || event.getUint8(1) !== opcode) return;
    const [type, detail] = [event.getUint16(8, true) - RAW, event.getUint32(16, true)];
    // A device that was plugged in since is not listed, and may be either kind.
    const device = devices.get(event.getUint16(20, true));
    const isPhysical = device !== undefined && !MADE_UP_DEVICE.test(device);
    const echoed = isPhysical ? -1 : own.expected.indexOf(`${type} ${detail}`);
    if (echoed >= 0) own.expected.splice(echoed, 1);
    const source = isPhysical ? "physical" : echoed >= 0 ? "own" : undefined;
    const command = isCommand(type, detail);
    if (command === undefined) return;
    hear({ is: "input", isCommand: command, source }, event.getUint32(12, true), type < BUTTON_PRESS);
  });
  const select = (mask: number): void =>
    display.tell(opcode, SELECT_EVENTS, display.root, 1, pair(ALL_MASTER_DEVICES, 1), mask);
  select([KEY_PRESS, KEY_RELEASE, BUTTON_PRESS, BUTTON_RELEASE].reduce((mask, type) => mask | 1 << type + RAW, 0));
  return {
    [Symbol.dispose](): void {
      listeners.delete(own);
      if (listeners.size === 0) select(0);
      listening[Symbol.dispose]();
    },
  };
}
