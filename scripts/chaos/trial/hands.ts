// The person's keyboard and mouse. Their input comes from the X server's own devices, as real hardware's does, while
// every agent's comes from XTEST's.
import type { KeyCombo, Point } from "../../../src/desktop/input.ts";
import { Display, OP, padded, pair } from "../../../src/desktop/linux/x11/display.ts";
import { Keymap } from "../../../src/desktop/linux/x11/keymap.ts";
import {
  BUTTON_PRESS,
  BUTTON_RELEASE,
  inputDevices,
  KEY_PRESS,
  KEY_RELEASE,
  MOTION,
} from "../../../src/desktop/linux/x11/raw_input.ts";

const FAKE_INPUT = 2;
const XINPUT = "XInputExtension";

export interface Hands extends Disposable {
  display: Display;
  press(combo: KeyCombo): Promise<void>;
  click(point: Point): Promise<void>;
}

export async function openHands(env: Record<string, string>): Promise<Hands> {
  const display = Display.open(new Map(Object.entries(env)))!;
  const [xtest, keymap, devices, xinput] = await Promise.all([
    display.extension("XTEST"),
    Keymap.read(display),
    inputDevices(display),
    display.ask(OP.queryExtension, 0, XINPUT.length, ...padded(new TextEncoder().encode(XINPUT))),
  ]);
  const [keyboard, mouse] = ["Xvfb keyboard", "Xvfb mouse"]
    .map((wanted) => [...devices!].find(([, name]) => name === wanted)![0]);
  const keycodeOf = (key: string): number => keymap.find({ key, modifiers: [] }, 0)!.keycode;

  /** XTEST takes a device's events under the numbers that XInput 1 gives them. */
  function send(device: number, type: number, detail: number): void {
    display.tell(xtest!, FAKE_INPUT, xinput!.getUint8(10) + type - 1 | detail << 8, 0, 0, 0, 0, 0, 0, device << 24);
  }

  return {
    display,
    press(combo: KeyCombo): Promise<void> {
      const { keycode, modifiers } = keymap.find(combo, 0)!;
      const keycodes = [...modifiers.map(keycodeOf), keycode];
      for (const one of keycodes) send(keyboard, KEY_PRESS, one);
      for (const one of keycodes.reverse()) send(keyboard, KEY_RELEASE, one);
      return display.sync();
    },
    click({ x, y }: Point): Promise<void> {
      display.tell(xtest!, FAKE_INPUT, MOTION, 0, display.root, 0, 0, pair(x, y), 0, 0);
      for (const type of [BUTTON_PRESS, BUTTON_RELEASE]) send(mouse, type, 1);
      return display.sync();
    },
    [Symbol.dispose]: () => display[Symbol.dispose](),
  };
}
