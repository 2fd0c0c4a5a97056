import { HotdeskError } from "../../../base/errors.ts";
import type { KeyCombo, Modifier } from "../../input.ts";
import { exclusively, type XSession } from "../session.ts";
import { type Display, OP } from "./display.ts";
import { caughtUp } from "./ping.ts";

/** A key of the keyboard, and the modifiers to hold. */
export interface Stroke {
  keycode: number;
  modifiers: (Modifier | "altGr")[];
}

export interface Delivery {
  /** The window that gets the keys. */
  xid: number;
  /** Which of the person's layouts is in use, from 0. */
  group: number;
  /** Called for one small piece at a time. */
  send(strokes: Stroke[], keymap: Keymap): Promise<void>;
}

const KEYSYMS: Record<string, number> = {
  ...{ Backspace: 0xff08, Tab: 0xff09, Enter: 0xff0d, Escape: 0xff1b, Space: 0x20, Delete: 0xffff },
  ...{ Home: 0xff50, Left: 0xff51, Up: 0xff52, Right: 0xff53, Down: 0xff54, PageUp: 0xff55, PageDown: 0xff56 },
  ...{ End: 0xff57, shift: 0xffe1, ctrl: 0xffe3, CapsLock: 0xffe5, alt: 0xffe9, meta: 0xffeb, altGr: 0xfe03 },
  ...Object.fromEntries(Array.from({ length: 12 }, (_, i) => [`F${i + 1}`, 0xffbe + i])),
};

const UNICODE_KEYSYMS = 0x1000000;
const [FIRST_KEYCODE, KEYCODE_COUNT] = [8, 248];
/** Keycodes above this one are media keys or unused. Only those are borrowed, so the others can always be trusted. */
const LAST_TYPING_KEYCODE = 135;
/** Letters by their keycodes on a QWERTY keyboard. */
const QWERTY = `${" ".repeat(24)}qwertyuiop    asdfghjkl     zxcvbnm`;
const ALT_GR_COLUMN = 4;
const PIECE_LENGTH = 64;

function keysymOf(key: string): number {
  const code = key.codePointAt(0)!;
  return KEYSYMS[key] ?? (code >= 0x20 && code < 0x100 ? code : UNICODE_KEYSYMS + code);
}

const isCharacter = (keysym: number): boolean => keysym > 0 && keysym < 0xfd00 || keysym >> 24 === 1;

/** Characters, dead keys, Shift, Caps Lock, AltGr, Backspace, Tab, Delete, the arrows and the keypad's digits. */
export function isTypingKey(keysym: number): boolean {
  const ranges = [[0xfe00, 0xfe93], [0xff08, 0xff09], [0xff50, 0xff57], [0xff95, 0xffb9], [0xffe1, 0xffe2]];
  return keysym === 0 || isCharacter(keysym) || [KEYSYMS.CapsLock, KEYSYMS.Delete].includes(keysym) ||
    ranges.some(([first, last]) => keysym >= first && keysym <= last);
}

export class Keymap {
  /** Each keycode's keysyms: plain and shifted on the first layout, then the same on the second. */
  readonly rows: Map<number, number[]>;
  readonly #hasOneLayout: boolean;

  private constructor(rows: Map<number, number[]>) {
    this.rows = rows;
    this.#hasOneLayout = [...rows.values()].every((row) => !row[2] || row[2] === row[0] && row[3] === row[1]);
  }

  static async read(display: Display): Promise<Keymap> {
    const reply = await display.ask(OP.getKeyboardMapping, 0, FIRST_KEYCODE | KEYCODE_COUNT << 8);
    if (!reply) throw new HotdeskError("no_gui_session", "the X server has gone");
    const [width, keysyms] = [reply.getUint8(1), Array.from(new Uint32Array(reply.buffer, 32))];
    const row = (i: number): [number, number[]] => [FIRST_KEYCODE + i, keysyms.slice(i * width, (i + 1) * width)];
    return new Keymap(new Map(Array.from({ length: KEYCODE_COUNT }, (_, i) => row(i))));
  }

  /** Undefined when the layout lacks the key. */
  find({ key, modifiers }: KeyCombo, group: number): Stroke | undefined {
    const keysym = keysymOf(key);
    const layout = key in KEYSYMS || key === " " ? 0 : group;
    const levels: [column: number, held: Stroke["modifiers"]][] = [[2 * layout, []], [2 * layout + 1, ["shift"]]];
    if (this.#hasOneLayout) levels.push([ALT_GR_COLUMN, ["altGr"]]);
    // The columns of a third layout, and AltGr's among several, have no fixed place.
    for (const [column, held] of layout > 1 ? [] : levels) {
      for (let keycode = FIRST_KEYCODE; keycode <= LAST_TYPING_KEYCODE; keycode++) {
        if (this.rows.get(keycode)![column] === keysym) {
          return { keycode, modifiers: [...new Set([...modifiers, ...held])] };
        }
      }
    }
    // On a layout without Latin letters, apps know a shortcut by where its key is.
    const isShortcut = /^[a-z]$/.test(key) && modifiers.some((modifier) => modifier !== "shift");
    return isShortcut ? { keycode: QWERTY.indexOf(key), modifiers } : undefined;
  }

  /** Unused keycodes, and those that a killed hotdesk had borrowed. */
  spareKeycodes(): number[] {
    const isSpare = (row: number[]): boolean => row.every((keysym) => !keysym) || row.slice(0, 2).every(isCharacter);
    return [...this.rows].filter(([keycode, row]) => keycode > LAST_TYPING_KEYCODE && isSpare(row)).map(([key]) => key);
  }
}

/** Sends keys in order. Those that the layout lacks are put on spare keycodes for as long as they are needed. */
export async function deliver(session: XSession, keys: KeyCombo[], delivery: Delivery): Promise<void> {
  const keymap = await Keymap.read(session.display);
  for (let sent = 0; sent < keys.length;) {
    const piece = keys.slice(sent, sent + PIECE_LENGTH);
    const strokes = piece.flatMap((key) => keymap.find(key, delivery.group) ?? []);
    if (strokes.length === piece.length) {
      await delivery.send(strokes, keymap);
      await caughtUp(session.display, delivery.xid);
      sent += piece.length;
    } else {
      sent += await deliverBorrowing(session, piece, delivery);
    }
  }
}

/**
 * Sends keys that the layout lacks, such as `机`. Each is put on an unused keycode, sent, and taken off again. The
 * keymap is the whole display's, so one process borrows at a time. Returns how many keys were sent, which is fewer than
 * all when the spare keycodes run out.
 */
async function deliverBorrowing(session: XSession, keys: KeyCombo[], delivery: Delivery): Promise<number> {
  const { display } = session;
  await caughtUp(display, delivery.xid); // A stopped app must not get to hold the lock.
  using _lock = await exclusively(session, "keymap");
  const keymap = await Keymap.read(display);
  const { strokes, loans } = planLoans(keymap, keys, delivery.group);
  if (strokes.length === 0) throw new HotdeskError("unsupported", "the keyboard layout has no spare key to type with");

  // Every app and the window manager reload the map after each change, so one change spans all the borrowed keys.
  const span = [...keymap.rows].filter(([code]) =>
    code >= Math.min(...loans.keys()) && code <= Math.max(...loans.keys())
  );
  const assign = (rows: number[][]): void => {
    if (rows.length === 0) return;
    display.tell(OP.changeKeyboardMapping, rows.length, span[0][0] | rows[0].length << 8, ...rows.flat());
  };
  try {
    assign(span.map(([keycode, row]) => loans.has(keycode) ? row.map((_, i) => loans.get(keycode)![i] ?? 0) : row));
    // An app looks a key up when it handles the event, so it must have the new map before and keep it until after.
    await caughtUp(display, delivery.xid);
    await delivery.send(strokes, keymap);
    await caughtUp(display, delivery.xid);
  } finally {
    assign(span.map(([, row]) => row));
    await display.sync();
  }
  return strokes.length;
}

/**
 * The strokes for as many keys as fit, and the plain and the shifted keysym that each borrowed keycode must have. One
 * keycode can carry two characters, the second typed with Shift; `halfUsed` is the keycode that still has room.
 */
function planLoans(
  keymap: Keymap,
  keys: KeyCombo[],
  group: number,
): { strokes: Stroke[]; loans: Map<number, number[]> } {
  const spare = keymap.spareKeycodes();
  const loans = new Map<number, number[]>();
  const lent = new Map<string, Stroke>();
  let halfUsed: number | undefined;

  function lend({ key, modifiers }: KeyCombo): Stroke | undefined {
    // Shift changes what a key such as Tab does, so that one shares its keycode with no other.
    const canShare = modifiers.length === 0 && !(key in KEYSYMS);
    if (canShare && halfUsed !== undefined) {
      const keycode = halfUsed;
      halfUsed = undefined;
      loans.get(keycode)![1] = keysymOf(key);
      return { keycode, modifiers: ["shift"] };
    }
    const keycode = spare.shift();
    if (keycode === undefined) return undefined;
    loans.set(keycode, [keysymOf(key), keysymOf(key in KEYSYMS ? key : key.toUpperCase())]);
    if (canShare) halfUsed = keycode;
    return { keycode, modifiers };
  }

  const strokes: Stroke[] = [];
  for (const combo of keys) {
    const name = [...combo.modifiers, combo.key].join();
    const stroke = keymap.find(combo, group) ?? lent.get(name) ?? lend(combo);
    if (!stroke) break;
    lent.set(name, stroke);
    strokes.push(stroke);
  }
  return { strokes, loans };
}
