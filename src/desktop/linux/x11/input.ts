import { HotdeskError } from "../../../base/errors.ts";
import { poll } from "../../../base/waiting.ts";
import { type Input, type KeyCombo, keysFor, plainKey, type Point } from "../../input.ts";
import type { XSession } from "../session.ts";
import { OP, pair } from "./display.ts";
import { deliver } from "./keymap.ts";
import {
  BUTTON_PRESS,
  BUTTON_RELEASE,
  BUTTONS,
  inputDevices,
  KEY_PRESS,
  KEY_RELEASE,
  MOTION,
  noteSent,
  WHEEL,
} from "./raw_input.ts";
import { activeWindow } from "./window_manager.ts";
import { coveringApp } from "./windows.ts";

const FAKE_INPUT = 2;
const RELATIVE = 1;
const [CAPS_LOCK_MASK, BUTTON_MASKS] = [2, 0x1f00];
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

  /** A window manager freezes the pointer while it looks at a click, and later keys would overtake that click. */
  async function thawed(): Promise<void> {
    await poll(async () => !((await queryPointer()).state & BUTTON_MASKS), THAWING);
  }

  async function tap(button: number, times: number): Promise<void> {
    await post(Array(times).fill([[BUTTON_PRESS, button], [BUTTON_RELEASE, button]]).flat());
    await thawed();
  }

  return {
    shortcutModifier: "ctrl",
    shortcuts: {
      back: { key: "Left", modifiers: ["alt"] },
      forward: { key: "Right", modifiers: ["alt"] },
      reload: plainKey("F5"),
      selectAll: { key: "a", modifiers: ["ctrl"] },
      textEnd: { key: "End", modifiers: ["ctrl"] },
      enterPath: { key: "l", modifiers: ["ctrl"] },
      // The Open button's letter in English. In Chromium's chooser, Enter is Cancel.
      takePath: { key: "o", modifiers: ["alt"] },
    },
    pointer: () => queryPointer().then(({ x, y }) => ({ x, y })),
    async movePointer(to, from): Promise<void> {
      const by = { x: Math.round(to.x) - Math.round(from.x), y: Math.round(to.y) - Math.round(from.y) };
      await post([[MOTION, RELATIVE, by]]);
    },
    coveringApp: (window, point) => coveringApp(display, window, point),
    async setButton(down): Promise<void> {
      await post([[down ? BUTTON_PRESS : BUTTON_RELEASE, BUTTONS.click]]);
      if (!down) await thawed();
    },
    click: (gesture) => tap(BUTTONS[gesture], gesture === "double" ? 2 : 1),
    turnWheel: (direction, notches) => tap(WHEEL[direction], notches),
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
