import { AxSession } from "../../../ffi/darwin/accessibility.ts";
import * as C from "../../../ffi/darwin/constants.ts";
import { pointerLocation, postKey, postMouse, postWheel } from "../../../ffi/darwin/events.ts";
import { isSecureInputOn, type KeyPosition, keyPositions } from "../../../ffi/darwin/keyboard.ts";
import { surfaces } from "../../../ffi/darwin/window_server.ts";
import { HotdeskError } from "../../base/errors.ts";
import { delay } from "../../base/waiting.ts";
import type { Gesture, Input, KeyCombo, Modifier, Point, Shortcut, WheelDirection } from "../input.ts";
import type { AppWindow } from "../screen.ts";
import { windowId } from "./ax_windows.ts";
import { requireAccess } from "./grants.ts";
import type { Mac } from "./mac.ts";

const { KEYCODES } = C;

const MODIFIERS: Record<Modifier, { keycode: number; flag: number }> = {
  ctrl: { keycode: KEYCODES.Control, flag: C.kCGEventFlagMaskControl },
  alt: { keycode: KEYCODES.Option, flag: C.kCGEventFlagMaskAlternate },
  shift: { keycode: KEYCODES.Shift, flag: C.kCGEventFlagMaskShift },
  meta: { keycode: KEYCODES.Command, flag: C.kCGEventFlagMaskCommand },
};

/** The named keys that Apple calls something else. */
const APPLE_NAMES: Record<string, keyof typeof KEYCODES | undefined> = {
  Enter: "Return",
  Backspace: "Delete",
  Delete: "ForwardDelete",
  Up: "UpArrow",
  Down: "DownArrow",
  Left: "LeftArrow",
  Right: "RightArrow",
};
const CONTROL_KEYS: Record<string, number | undefined> = { "\n": KEYCODES.Return, "\t": KEYCODES.Tab };

const SHORTCUTS: Record<Shortcut, KeyCombo> = {
  // Command-Left would only move the caret while a field has the focus.
  back: { modifiers: ["meta"], key: "[" },
  forward: { modifiers: ["meta"], key: "]" },
  reload: { modifiers: ["meta"], key: "r" },
  selectAll: { modifiers: ["meta"], key: "a" },
  textEnd: { modifiers: ["meta"], key: "Down" },
  takePath: { key: "Enter", modifiers: [] },
  enterPath: { modifiers: ["meta", "shift"], key: "g" },
};

const NOTCH_PIXELS = 120;
const NOTCHES: Record<WheelDirection, { up: number; left: number }> = {
  up: { up: NOTCH_PIXELS, left: 0 },
  down: { up: -NOTCH_PIXELS, left: 0 },
  left: { up: 0, left: NOTCH_PIXELS },
  right: { up: 0, left: -NOTCH_PIXELS },
};

/** The most UTF-16 units that one event carries. */
const EVENT_UNITS = 20;
/** Apps drop events that come with no gap at all. */
const KEY_GAP_MS = 3;

export const SECURE_INPUT_HINT = "Leave any password field, and switch off Secure Keyboard Entry in the terminal";

interface Stroke {
  keycode: number;
  modifiers: Modifier[];
  text?: string;
}

/** The system drops posted events without a word when they are not allowed, so that is checked first. */
export class DarwinInput implements Input {
  readonly shortcutModifier = "meta";
  readonly shortcuts = SHORTCUTS;
  readonly #mac: Mac;
  #isButtonDown = false;

  constructor(mac: Mac) {
    this.#mac = mac;
  }

  pointer(): Promise<Point> {
    return Promise.resolve(pointerLocation(this.#mac.libraries));
  }

  async movePointer(to: Point): Promise<void> {
    requireAccess(this.#mac);
    postMouse(this.#mac.libraries, this.#isButtonDown ? C.kCGEventLeftMouseDragged : C.kCGEventMouseMoved, to);
    await delay(0);
  }

  /**
   * The window server also lists overlays that let clicks through, and a hit test may name a helper of the window's
   * own app, so the two have to agree.
   */
  async coveringApp(window: Pick<AppWindow, "id" | "pid">, { x, y }: Point): Promise<string | undefined> {
    const shown = surfaces(this.#mac.libraries, "onScreen");
    const ownLayer = shown.find(({ number }) => windowId(number) === window.id)?.layer ?? 0;
    const above = shown.filter(({ pid, layer, frame }) =>
      pid !== window.pid && layer > ownLayer &&
      x >= frame.x && x < frame.x + frame.width && y >= frame.y && y < frame.y + frame.height
    );
    if (above.length === 0) return undefined;
    using session = new AxSession(this.#mac.libraries);
    const hit = await session.elementAt(x, y);
    return above.find(({ pid }) => pid === hit?.pid)?.app;
  }

  async setButton(down: boolean): Promise<void> {
    if (down === this.#isButtonDown) return;
    if (down) requireAccess(this.#mac);
    this.#postButton(down ? C.kCGEventLeftMouseDown : C.kCGEventLeftMouseUp, await this.pointer());
    this.#isButtonDown = down;
    await delay(KEY_GAP_MS);
  }

  async click(gesture: Exclude<Gesture, "hover">): Promise<void> {
    requireAccess(this.#mac);
    const at = await this.pointer();
    const types = gesture === "right"
      ? [C.kCGEventRightMouseDown, C.kCGEventRightMouseUp]
      : [C.kCGEventLeftMouseDown, C.kCGEventLeftMouseUp];
    for (const clicks of gesture === "double" ? [1, 2] : [1]) {
      for (const type of types) {
        this.#postButton(type, at, clicks);
        await delay(KEY_GAP_MS);
      }
    }
  }

  async turnWheel(direction: WheelDirection, notches: number): Promise<void> {
    requireAccess(this.#mac);
    for (let notch = 0; notch < notches; notch++) {
      this.#announce(C.kCGEventScrollWheel);
      postWheel(this.#mac.libraries, NOTCHES[direction]);
      await delay(KEY_GAP_MS);
    }
  }

  async pressKeys(combo: KeyCombo): Promise<void> {
    await this.#mac.op.fence();
    this.#requireKeyboard();
    await this.#strike(this.#strokeFor(combo));
  }

  async typeText(text: string): Promise<void> {
    const layout = keyPositions(this.#mac.libraries, { layout: "current", command: false });
    for (const piece of piecesOf(text.replace(/\r\n?/g, "\n"))) {
      await this.#mac.op.fence();
      this.#requireKeyboard();
      for (const stroke of strokesFor(piece, layout)) await this.#strike(stroke);
    }
  }

  #postButton(type: number, at: Point, clicks?: number): void {
    this.#announce(type);
    postMouse(this.#mac.libraries, type, at, clicks);
  }

  #announce(type: number): void {
    for (const listener of this.#mac.onPost) listener(type);
  }

  #requireKeyboard(): void {
    requireAccess(this.#mac);
    if (!isSecureInputOn(this.#mac.libraries)) return;
    throw new HotdeskError("needs_person", "secure input is on, so no keys are sent", { hint: SECURE_INPUT_HINT });
  }

  /** A keycode is a position: the key that types A in the US types Q in France, where Command-Q would quit. */
  #strokeFor({ modifiers, key }: KeyCombo): Stroke {
    const named = APPLE_NAMES[key] ?? key;
    if (named in KEYCODES) return { keycode: KEYCODES[named as keyof typeof KEYCODES], modifiers };
    for (const layout of ["current", "latin"] as const) {
      for (const command of new Set([modifiers.includes("meta"), false])) {
        const position = keyPositions(this.#mac.libraries, { layout, command }).get(key);
        if (!position) continue;
        // Outside a shortcut, a key from the fallback layout would type the current one's letter.
        const text = layout === "latin" && modifiers.length === 0 ? key : undefined;
        return { keycode: position.keycode, modifiers: [...new Set([...modifiers, ...modifiersOf(position)])], text };
      }
    }
    throw new HotdeskError("unsupported", `no key types ${JSON.stringify(key)} on the current keyboard layout`, {
      hint: "Use `hotdesk type` for text",
    });
  }

  /** Nothing is awaited while a key is down, so nothing can leave one down. */
  async #strike({ keycode, modifiers, text }: Stroke): Promise<void> {
    const { libraries } = this.#mac;
    const held = modifiers.map((modifier) => MODIFIERS[modifier]);
    let flags = 0;
    held.forEach(() => this.#announce(C.kCGEventFlagsChanged));
    this.#announce(C.kCGEventKeyDown);
    for (const { keycode, flag } of held) postKey(libraries, { keycode, down: true, flags: flags |= flag });
    postKey(libraries, { keycode, down: true, flags, text });
    postKey(libraries, { keycode, down: false, flags, text });
    for (const { keycode, flag } of held.reverse()) postKey(libraries, { keycode, down: false, flags: flags &= ~flag });
    await delay(KEY_GAP_MS);
  }
}

function modifiersOf({ shift, option }: KeyPosition): Modifier[] {
  return [...shift ? ["shift" as const] : [], ...option ? ["alt" as const] : []];
}

/** Pieces that each fit one event, and never end in half a surrogate pair. */
function* piecesOf(text: string): Generator<string> {
  let piece = "";
  for (const character of text) {
    if (piece.length + character.length > EVENT_UNITS) {
      yield piece;
      piece = "";
    }
    piece += character;
  }
  if (piece) yield piece;
}

/** Some apps ignore an event's text and go by its keycode, so a character that has a key is sent on that key. */
function strokesFor(piece: string, layout: Map<string, KeyPosition>): Stroke[] {
  const strokes: Stroke[] = [];
  let keyless: Stroke | undefined;
  for (const text of piece) {
    const control = CONTROL_KEYS[text];
    const position = layout.get(text);
    if (control !== undefined) strokes.push({ keycode: control, modifiers: [] });
    // With Option down, terminals and editors would take it for a shortcut.
    else if (position && !position.option) {
      strokes.push({ keycode: position.keycode, modifiers: modifiersOf(position), text });
    } else if (keyless && keyless === strokes.at(-1)) keyless.text += text;
    else strokes.push(keyless = { keycode: KEYCODES.ANSI_A, modifiers: [], text });
  }
  return strokes;
}
