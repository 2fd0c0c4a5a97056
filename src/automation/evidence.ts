// How to tell that an action did something. A platform's "success" only means that it was sent.
import { fold } from "../base/text.ts";
import type { BrowserWindow, Content, Element, Role, Sent, Target } from "../desktop/content.ts";
import type { Window } from "../desktop/screen.ts";
import type { Found } from "./targets.ts";

export interface Evidence {
  /** Absent where there is nothing to look at. If it throws, the effect will not come. */
  isSeen?(): Promise<boolean>;
  /** The effect is not known beforehand, as for a click. Any change counts, as does the window's closing. */
  isOpenEnded?: boolean;
  /** Asked once the effect is seen: whether more is likely to follow it. By default, that is so if it is open-ended. */
  lingers?(): Promise<boolean>;
}

/** Roles whose whole purpose is a change of their own state. */
const STATEFUL: Role[] = ["checkbox", "radio", "switch", "tab"];
const FIELDS: Role[] = ["textbox", "password", "spinbutton"];

/**
 * Call it before pressing. The press has had an effect once the element has changed or gone. For most roles a change of
 * the window's text counts too, but a checkbox or a field must itself change.
 */
export async function pressEvidence(content: Content, found: Found, browser?: BrowserWindow): Promise<Evidence> {
  const { window, element } = found;
  const takesFocus = FIELDS.includes(element.role);
  const summary = ({ name, value, states }: Element): string =>
    JSON.stringify([name, value, states.filter((state) => takesFocus || state !== "focused")]);
  // A page's text can be slow to read, so for a link only the URL is watched.
  const watchSurroundings = (): Promise<Evidence> =>
    element.role === "link"
      ? changeEvidence(async () => (await content.details([window]))[0].url)
      : textEvidence(content, window);
  const [around, isOpeningWindow] = await Promise.all([
    takesFocus || STATEFUL.includes(element.role) ? undefined : watchSurroundings(),
    element.chrome ? undefined : browser?.watchWindows?.(),
  ]);
  let hasChanged = false;
  async function isSeen(): Promise<boolean> {
    const now = await content.inspect(found);
    hasChanged = !now || summary(now) !== summary(element);
    return hasChanged || !!await around?.isSeen?.();
  }
  // A button that turns into "Saving…" or says that its menu is open has only begun, as has a link that changes the URL.
  const hasOnlyBegun = (): boolean => element.role === "link" || (hasChanged && !STATEFUL.includes(element.role));
  const lingers = isOpeningWindow && (async (): Promise<boolean> => hasOnlyBegun() || await isOpeningWindow());
  return { isSeen, isOpenEnded: true, lingers };
}

/** Digits are left out, so that a page's clock or counter confirms nothing. */
export function textEvidence(content: Content, window: Window): Promise<Evidence> {
  return changeEvidence(async () => (await content.text(window)).replace(/\d+/g, "0"));
}

/** A hover may show a button that has no text. */
export async function hoverEvidence(content: Content, window: Window): Promise<Evidence> {
  const [text, except] = await Promise.all([textEvidence(content, window), content.keys(window)]);
  const hasRevealed = async (): Promise<boolean> => (await newElements(content, window, except, 1)).length > 0;
  return { isSeen: async () => await hasRevealed() || await text.isSeen!(), isOpenEnded: true };
}

export async function newElements(
  content: Content,
  window: Window,
  except: Set<string>,
  limit: number,
): Promise<Element[]> {
  const matches = ({ chrome }: Element): boolean => !chrome;
  return (await content.elements(window, { limit, except, matches, clickables: true, withoutChrome: true })).elements;
}

async function changeEvidence(read: () => Promise<string | undefined>): Promise<Evidence> {
  const before = await read();
  return { isSeen: async () => await read() !== before, isOpenEnded: true };
}

export function shows(content: Content, target: Target, holds: (element: Element) => boolean): () => Promise<boolean> {
  return async () => {
    const element = await content.inspect(target);
    return !!element && holds(element);
  };
}

/** Rich text fields keep spaces as no-break spaces, and end with a line break of their own. */
function plain(text: string): string {
  return text.replace(/\r\n?/g, "\n").replaceAll("\u00a0", " ").replace(/\n+$/, "");
}

/** `text` is all that the field should hold. */
export function typedEvidence(content: Content, found: Found, text: string): Evidence {
  const { role } = found.element;
  // Apps draw one bullet for each character, or for each UTF-16 unit.
  const masks = ({ maskLength }: Element): boolean => maskLength === text.length || maskLength === [...text].length;
  const holds = ({ value = "" }: Element): boolean =>
    plain(value) === plain(text) ||
    ((role === "slider" || role === "spinbutton") && !!value && !!text && Math.fround(+value) === Math.fround(+text));
  if (role !== "password") return { isSeen: shows(content, found, holds) };
  return found.element.maskLength === undefined ? {} : { isSeen: shows(content, found, masks) };
}

/** A drop-down shows its option as its value; in a list, the option itself is selected. */
export function chosenEvidence(
  content: Content,
  found: Found,
  { label, locator }: NonNullable<Sent["option"]>,
): Evidence {
  const isValue = shows(content, found, ({ value = "" }) => fold(value) === fold(label));
  const isSelected = locator && shows(content, { ...found, locator }, ({ states }) => states.includes("selected"));
  return { isSeen: async () => await isValue() || !!await isSelected?.() };
}
