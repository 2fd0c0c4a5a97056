export interface Point {
  x: number;
  y: number;
}

export interface Rect extends Point {
  width: number;
  height: number;
}

export function centreOf({ x, y, width, height }: Rect): Point {
  return { x: Math.round(x + width / 2), y: Math.round(y + height / 2) };
}

export type Modifier = "ctrl" | "alt" | "shift" | "meta";

export const NAMED_KEYS = [
  ...["Enter", "Escape", "Tab", "Space", "Backspace", "Delete", "Home", "End", "PageUp", "PageDown"],
  ...["Up", "Down", "Left", "Right", "F1", "F2", "F3", "F4", "F5", "F6", "F7", "F8", "F9", "F10", "F11", "F12"],
] as const;

export interface KeyCombo {
  modifiers: Modifier[];
  /** One of `NAMED_KEYS`, or one character, which is found on the current layout. */
  key: string;
}

/** The real cursor and keyboard. Every key that a method presses is up again when it returns or throws. */
export interface Input {
  /** The modifier of select-all and other shortcuts. */
  readonly shortcutModifier: Modifier;
  pointer(): Promise<Point>;
  /**
   * A drag while the button is down. Where it can, a driver moves by the distance between `from` and `to`, so that
   * what the person has done to the pointer since it was seen at `from` is not wiped out.
   */
  movePointer(to: Point, from: Point): Promise<void>;
  /** The app whose window stays above this front one at the point, and so would get a click there. */
  coveringApp(window: { id: string; pid: number }, point: Point): Promise<string | undefined>;
  setButton(down: boolean): Promise<void>;
  /** It awaits the fence first. */
  pressKeys(combo: KeyCombo): Promise<void>;
  /** Any Unicode. It awaits the fence before each small piece. */
  typeText(text: string): Promise<void>;
}
