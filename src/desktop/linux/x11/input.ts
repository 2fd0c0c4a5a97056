import { HotdeskError } from "../../../base/errors.ts";
import { poll } from "../../../base/waiting.ts";
import type { Input, KeyCombo, Point } from "../../input.ts";
import type { XSession } from "../session.ts";
import { OP, pair } from "./display.ts";
import { deliver, keysFor } from "./keymap.ts";
import { BUTTON_PRESS, BUTTON_RELEASE, inputDevices, KEY_PRESS, KEY_RELEASE, noteSent } from "./raw_input.ts";
import { activeWindow } from "./window_manager.ts";
import { coveringApp } from "./windows.ts";

const FAKE_INPUT = 2;
const MOTION = 6;
const LEFT_BUTTON = 1;
const RELATIVE = 1;
const [CAPS_LOCK_MASK, LEFT_BUTTON_MASK] = [2, 0x100];
const THAWING = { timeoutMs: 5000, intervalMs: 5 };
const KEYS_PER_FENCE = 8;

/** The real cursor and keyboard, through the XTEST extension. */
export async function realInput(session: XSession): Promise<Input> {
  const { display, op } = session;
  const devices = await inputDevices(display);
  if (!devices) throw cannotSeePerson("the X server lacks XInput 2.1");
  if ([...devices.values()].some((name) => name.startsWith("xwayland"))) {
    throw cannotSeePerson("under Wayland, X is not told of input in native windows");
  }

  /** The events go out in one write, so not even a kill can part a press from its release. */
  async function post(events: [type: number, detail: number, by?: Point][]): Promise<void> {
    const xtest = await display.extension("XTEST");
    if (xtest === undefined) throw new HotdeskError("unsupported", "the X server lacks the XTEST extension");
    for (const [type, detail, { x, y } = { x: 0, y: 0 }] of events) {
      if (type !== MOTION) noteSent(display, type, detail);
      display.tell(xtest, FAKE_INPUT, type | detail << 8, 0, display.root, 0, 0, pair(x, y), 0, 0);
    }
    await display.sync();
  }

  async function queryPointer(): Promise<Point & { state: number }> {
    const reply = await display.ask(OP.queryPointer, 0, display.root);
    if (!reply) throw new HotdeskError("no_gui_session", "the X server has gone");
    return { x: reply.getInt16(16, true), y: reply.getInt16(18, true), state: reply.getUint16(24, true) };
  }

  async function press(keys: KeyCombo[]): Promise<void> {
    const [{ state }, front] = await Promise.all([queryPointer(), activeWindow(display)]);
    await deliver(session, keys, {
      xid: front ?? display.root,
      group: state >> 13 & 3,
      async send(strokes, keymap): Promise<void> {
        const keycodeOf = (key: string): number[] => [keymap.find({ key, modifiers: [] }, 0)?.keycode ?? []].flat();
        // Caps Lock would change the case, so it is off for the moment.
        const capsLock = state & CAPS_LOCK_MASK ? keycodeOf("CapsLock") : [];
        for (let i = 0; i < strokes.length; i += KEYS_PER_FENCE) {
          const chords = strokes.slice(i, i + KEYS_PER_FENCE)
            .map(({ modifiers, keycode }) => [...modifiers.flatMap(keycodeOf), keycode]);
          await op.fence();
          await post([capsLock, ...chords, capsLock].flatMap(downThenUp));
        }
      },
    });
  }

  return {
    shortcutModifier: "ctrl",
    pointer: () => queryPointer().then(({ x, y }) => ({ x, y })),
    movePointer: (to, from) =>
      post([[MOTION, RELATIVE, {
        x: Math.round(to.x) - Math.round(from.x),
        y: Math.round(to.y) - Math.round(from.y),
      }]]),
    coveringApp: (window, point) => coveringApp(display, window, point),
    async setButton(down): Promise<void> {
      await post([[down ? BUTTON_PRESS : BUTTON_RELEASE, LEFT_BUTTON]]);
      // A window manager freezes the pointer while it looks at a click, and later keys would overtake that click.
      if (!down) await poll(async () => !((await queryPointer()).state & LEFT_BUTTON_MASK), THAWING);
    },
    pressKeys: (combo) => press([combo]),
    typeText: (text) => press(keysFor(text)),
  };
}

function downThenUp(chord: number[]): [number, number][] {
  const events = (type: number, keycodes: number[]): [number, number][] => keycodes.map((keycode) => [type, keycode]);
  return [...events(KEY_PRESS, chord), ...events(KEY_RELEASE, chord.toReversed())];
}

function cannotSeePerson(why: string): HotdeskError {
  return new HotdeskError(
    "unsupported",
    `hotdesk cannot see the person's input here, so it sends none itself: ${why}`,
    {
      hint: "Work in the background, or on a private desktop: hotdesk sandbox -- COMMAND",
    },
  );
}
