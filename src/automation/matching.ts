// Which elements a name means.
import { fold } from "../base/text.ts";
import type { Content, Element, Role } from "../desktop/content.ts";
import type { Window } from "../desktop/screen.ts";
import { cellAt } from "./cells.ts";
import { closest, MAX_NEAR_LENGTH } from "./nearness.ts";
import { type Branch, lineage, Outline, textsIn } from "./outline.ts";
import { MAX_REFS } from "./refs.ts";

export interface Naming {
  target?: string;
  near?: string;
  /** The roles that suit the command. Any does when absent. */
  roles?: Role[];
}

/** These hold many texts. Naming one of those texts means that text, and not the control around it. */
const CONTAINERS: Role[] = ["listbox", "treeitem", "clickable", "textbox"];

/** All the best matches. The whole tree is read only when the controls' own names do not settle it. */
export async function matchesOf(content: Content, window: Window, { target, near, roles }: Naming): Promise<Element[]> {
  const suits = ({ role }: Element): boolean => roles?.includes(role) ?? true;
  let rows: Element[] = [];
  if (near === undefined) {
    const matches = ({ name }: Element): boolean => fold(name).includes(fold(target!));
    const { elements } = await content.elements(window, { limit: MAX_REFS, matches, withoutChrome: true });
    const named = elements.filter((one) => suits(one) && !one.chrome && !one.isNameless);
    const [exact, alike, words] = tiersOf(named, target!);
    // A target of "A4" means the cell A4 rather than a control called "Paper A4", unless a control is called just that.
    const cell = alike.some(isShown) ? undefined : await cellAt(content, window, target!);
    const best = cell ? [cell] : shownFirst(firstOf([exact, alike, words]));
    if (best.length === 1) return best;
    rows = elements.filter(({ isOutOfView }) => isOutOfView);
  }

  const [listed, nodes, modal] = await Promise.all([
    content.elements(window, { limit: MAX_REFS, clickables: true }),
    content.outline(window),
    content.modal(window),
  ]);
  const [outline, elements] = [new Outline(nodes), [...listed.elements, ...rows]];
  const tiers = target === undefined
    ? [elements.filter(({ chrome }) => !chrome)]
    : allTiers(outline, elements, target, roles);
  const suited = tiers.map((tier) => tier.filter(suits));
  // Within each tier, what is in the modal goes first. What is behind it still matches, so that the caller hears "a
  // modal blocks it" rather than "not found".
  const isInModal = ({ locator }: Element): boolean => !!modal && outline.holds(modal, locator.key);
  const found = firstOf([
    ...suited.flatMap((tier) => [tier.filter(isInModal), tier]),
    ...target === undefined ? [] : tiers,
  ]);
  return near === undefined ? shownFirst(found) : closest(outline, placesOf(outline, elements, near), found);
}

const firstOf = <T>(tiers: T[][]): T[] => tiers.find((tier) => tier.length > 0) ?? [];
const isShown = ({ isInClosedMenu }: Element): boolean => !isInClosedMenu;

/** A tool bar's "Save" goes before the one in a closed menu. */
function shownFirst(elements: Element[]): Element[] {
  return firstOf([elements.filter(isShown), elements]);
}

function hasWords(text: string, part: string): boolean {
  const words = (text: string): string => ` ${fold(text).replace(/[^\p{L}\p{N}]+/gu, " ").trim()} `;
  return words(text).includes(words(part));
}

/** By exact name, in any case, by whole words in it, and by any part. */
function tiersOf(elements: Element[], target: string): Element[][] {
  const wanted = fold(target);
  const containing = elements.filter(({ name }) => fold(name).includes(wanted));
  return [
    containing.filter(({ name }) => name.trim() === target),
    containing.filter(({ name }) => fold(name) === wanted),
    containing.filter(({ name }) => hasWords(name, target)),
    containing,
  ];
}

/** The order in docs/automation.md. A column called "Age" goes before a link called "Manage". */
function allTiers(outline: Outline, elements: Element[], target: string, roles?: Role[]): Element[][] {
  const page = elements.filter(({ chrome }) => !chrome);
  const [exact, alike, words, containing] = tiersOf(page.filter(({ isNameless }) => !isNameless), target);
  const [, browsers] = tiersOf(elements.filter(({ chrome }) => chrome), target);
  // A text in a table means its cell.
  const byKey = new Map(page.filter(({ role }) => role !== "table").map((element) => [element.locator.key, element]));
  const asElements = (
    branches: Branch[],
  ): Element[] => [...new Set(branches.map((one) => elementFor(one, byKey, roles)))];
  const texts = outline.find(target);
  const [wholeTexts, partialTexts] = [[texts.exact, texts.alike].map(asElements), asElements(texts.containing)];
  const [exactFallbacks, alikeFallbacks, ...partialFallbacks] = tiersOf(
    page.filter(({ isNameless }) => isNameless),
    target,
  );
  return [
    exact,
    alike,
    // "Save" is the label of "Save Ctrl+S", and only a word of "Save As".
    words.filter((element) => wholeTexts.flat().includes(element)),
    words,
    ...wholeTexts,
    containing,
    exactFallbacks,
    alikeFallbacks,
    browsers,
    partialTexts,
    ...partialFallbacks,
  ];
}

/** The element that a text stands for: the control around it, as for a button's label, or else the text itself. */
function elementFor(branch: Branch, controls: Map<string, Element>, roles?: Role[]): Element {
  const around = lineage(branch).find(({ locator }) => controls.has(locator.key));
  const control = around && controls.get(around.locator.key)!;
  const isItsName = control && (around.whole === branch.whole || !CONTAINERS.includes(control.role));
  if (control && (isItsName || roles?.includes(control.role))) return control;
  return textElement(branch);
}

export function textElement({ locator, text, whole }: Branch): Element {
  return { locator: { ...locator, isText: true }, role: "text", name: text ?? whole ?? "", states: [], chrome: false };
}

/** Where a `--near` text is. It may also be a control's name or value. */
function placesOf(outline: Outline, elements: Element[], near: string): Branch[] {
  const { exact, alike, containing } = outline.find(near);
  const named = elements.filter(({ name, value = "" }) => [name, value].map(fold).includes(fold(near)));
  // "Invoice 4" must not mean "Invoice 42" once its own row has gone. Only a long text is cut in the middle of a word.
  const shown = (branch: Branch): string => [...textsIn(branch)].map(({ text }) => text).join(" ");
  const partial = containing.filter((branch) => near.length >= MAX_NEAR_LENGTH - 1 || hasWords(shown(branch), near));
  return firstOf([exact, alike, named.flatMap(({ locator }) => outline.get(locator.key) ?? []), partial]);
}
