import { AxSession } from "../../../ffi/darwin/accessibility.ts";
import * as C from "../../../ffi/darwin/constants.ts";
import { pointerLocation, postMouse, postWheel } from "../../../ffi/darwin/events.ts";
import { keyPositions } from "../../../ffi/darwin/keyboard.ts";
import { surfaces } from "../../../ffi/darwin/window_server.ts";
import { delay } from "../../base/waiting.ts";
import {
  contains,
  type Gesture,
  type Input,
  type KeyCombo,
  type Point,
  type Shortcut,
  type WheelDirection,
} from "../input.ts";
import type { AppWindow } from "../screen.ts";
import { windowId } from "./ax_windows.ts";
import { requireAccess } from "./grants.ts";
import type { Mac } from "./mac.ts";
import { KEY_GAP_MS, piecesOf, requireKeyboard, strike, type Stroke, strokeFor, strokesFor } from "./strokes.ts";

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
export const NOTCHES: Record<WheelDirection, { up: number; left: number }> = {
  up: { up: NOTCH_PIXELS, left: 0 },
  down: { up: -NOTCH_PIXELS, left: 0 },
  left: { up: 0, left: NOTCH_PIXELS },
  right: { up: 0, left: -NOTCH_PIXELS },
};

/** The system drops posted events without a word when they are not allowed, so that is checked first. */
export class DarwinInput implements Input {
  readonly shortcutModifier = "meta";
  readonly shortcuts = SHORTCUTS;
  readonly hasPathDialog = true;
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
   * The other app whose window would get a click at this point. Neither source is enough alone: the window server also
   * lists overlays that let clicks through, and a hit test may name a helper of the window's own app. So the two have
   * to agree.
   */
  async coveringApp(window: Pick<AppWindow, "id" | "pid">, { x, y }: Point): Promise<string | undefined> {
    const shown = surfaces(this.#mac.libraries, "onScreen");
    const ownLayer = shown.find(({ number }) => windowId(number) === window.id)?.layer ?? 0;
    const above = shown.filter(({ pid, layer, frame }) =>
      pid !== window.pid && layer > ownLayer && contains(frame, { x, y })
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
    requireAccess(this.#mac);
    requireKeyboard(this.#mac.libraries);
    await this.#strike(strokeFor(this.#mac.libraries, combo));
  }

  async typeText(text: string): Promise<void> {
    const layout = keyPositions(this.#mac.libraries, { layout: "current", command: false });
    for (const piece of piecesOf(text.replace(/\r\n?/g, "\n"))) {
      await this.#mac.op.fence();
      requireAccess(this.#mac);
      requireKeyboard(this.#mac.libraries);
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

  async #strike(stroke: Stroke): Promise<void> {
    stroke.modifiers.forEach(() => this.#announce(C.kCGEventFlagsChanged));
    this.#announce(C.kCGEventKeyDown);
    strike(this.#mac.libraries, stroke);
    await delay(KEY_GAP_MS);
  }
}
