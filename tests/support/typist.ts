import { delay } from "../../src/base/waiting.ts";
import { OP } from "../../src/desktop/linux/x11/display.ts";
import { Keymap } from "../../src/desktop/linux/x11/keymap.ts";
import { inputDevices, KEY_PRESS, KEY_RELEASE } from "../../src/desktop/linux/x11/raw_input.ts";

const FAKE_INPUT = 2;
const LETTERS = "abcdefghijklmnopqrstuvwxyz";

/**
 * A person who types the alphabet with real keys, eight a second and without a pause, until `stop`. The keys go to
 * whichever window has the focus. They come through XTEST, as a tool's do, or with `physical` from the server's own
 * keyboard device.
 */
export async function startTyping(desktop, { physical = false, intervalMs = 125 } = {}) {
  const display = desktop.openDisplay();
  const [xtest, keymap, devices] = await Promise.all([
    display.extension("XTEST"),
    Keymap.read(display),
    inputDevices(display),
  ]);
  // XTEST takes a device's events under the numbers that XInput 1 gives them.
  const name = new Uint32Array(new TextEncoder().encode("XInputExtension\0").buffer);
  const firstEvent = (await display.ask(OP.queryExtension, 0, 15, ...name)).getUint8(10);
  const [device] = physical ? [...devices].find(([, name]) => name === "Xvfb keyboard") : [0];

  const typist = { typed: "", stop: () => (isTyping = false, typing) };
  let isTyping = true;
  const typing = (async () => {
    using _closed = display;
    while (isTyping && display.isOpen) {
      const key = LETTERS[typist.typed.length % LETTERS.length];
      const { keycode } = keymap.find({ key, modifiers: [] }, 0);
      for (const type of [KEY_PRESS, KEY_RELEASE]) {
        const event = physical ? firstEvent + type - 1 : type;
        display.tell(xtest, FAKE_INPUT, event | keycode << 8, 0, 0, 0, 0, 0, 0, device << 24);
      }
      typist.typed += key;
      await Promise.all([display.sync(), delay(intervalMs)]);
    }
    return typist.typed;
  })();
  return typist;
}
