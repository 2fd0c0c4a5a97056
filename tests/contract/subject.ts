import type { Desk } from "../../src/turns/desk.ts";

/** What the standard form's password field holds at first. It must never be seen again. */
export const PASSWORD = "sentinel-7f3a9c";

/**
 * One thing that the app itself received. `value` is a field's new contents, a checkbox's new state, an option's label
 * or "pressed". The control "window" receives "Escape", and "Bin" receives "Card" when that is dropped on it.
 */
export interface Received {
  control: string;
  value: string | boolean;
}

/**
 * The standard form, titled "Standard form". It shows the text "Fill in this form" and has, in this order:
 *
 * | Name | Role | Behaviour |
 * |---|---|---|
 * | Name | textbox | holds "old" |
 * | Notes | textbox | takes several lines |
 * | Password | password | holds PASSWORD |
 * | Subscribe | checkbox | unchecked |
 * | Colour | combobox | Red (chosen), Green, Blue |
 * | Submit | button | replaces the text "Not sent" with "Thanks" |
 * | Locked | button | disabled |
 * | Rename | button | becomes "Renamed" |
 * | Remove | button | removes itself |
 * | Twin, Twin | buttons | nothing visible |
 * | Nothing | button | nothing visible |
 * | Pop up | button | opens a window, which takes the focus; its title contains "Pop-up" |
 * | Card, Bin | buttons | the first can be dragged onto the second |
 * | Far | button | out of view; receives "shown" when it is scrolled to |
 */
export interface Form {
  /** Its window's id. */
  window: string;
  received(): Received[];
}

/** Where an app departs from the contract. The support table in docs/platforms.md states each of these. */
export interface Exceptions {
  /** Commands, or a command on one role such as `click checkbox`, that must answer `needs_foreground` without `--activate`. */
  needsForeground?: string[];
  /** Steps that cannot run on this subject: the start of the step's name, and why. */
  skip?: Record<string, string>;
}

/** An app on a desktop, for `contractSuite`. */
export interface Subject extends AsyncDisposable {
  /** The suite runs every command on this desk. Give it a short `humanQuiet`. */
  desk: Desk;
  /** The id of another app's window, which is in front whenever `openForm` has returned. */
  person: string;
  /** Opens a fresh form. `run(name, input)` runs a command as the suite's agent, so a browser can use `window open`. */
  openForm(run: (name: string, input: object) => Promise<{ window: string }>): Promise<Form>;
  /** Browsers only: the URL of a page titled "Second page", with the text "You have arrived". */
  secondPage?: string;
  exceptions: Exceptions;
}
