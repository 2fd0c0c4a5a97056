// Which element is closest to a text, and which text tells an element from its twins. Each is the other's inverse.
import { oneLine } from "../base/text.ts";
import type { Element, Role } from "../desktop/content.ts";
import { type Branch, lineage, type Outline, squashed, textsIn } from "./outline.ts";

const LABEL_BEFORE: Role[] = ["textbox", "password", "combobox", "listbox", "spinbutton", "slider"];
const LABEL_AFTER: Role[] = ["checkbox", "radio", "switch"];
export const MAX_NEAR_LENGTH = 60;
/** How many of the texts around an element are tried. */
const MAX_TRIES = 6;
/** Each try compares an element with all of its twins. */
const MAX_TWINS = 500;

/**
 * How far a text is from an element, as four numbers that are compared in order. Smaller is closer.
 * - How far up the tree the two meet.
 * - How many siblings lie between them there.
 * - Whether the text is on the side where a label would be: before a field, or after a checkbox.
 * - How far below that point the element is.
 *
 * Undefined when the text is the element's own, or belongs to another row: a row without a Delete button must not get
 * its neighbour's. Boxes without a role are taken for rows when they hold twins, or when each starts with a text.
 */
function distance(text: Branch, element: Branch, role: Role, lists: Set<Branch>): number[] | undefined {
  let [from, to] = [text, element];
  while (from.depth > to.depth) from = from.parent!;
  while (to.depth > from.depth) to = to.parent!;
  // A field that is named by its own label or value is as near to that as anything can be.
  if (from === to) return to === element && text.text ? undefined : [0, 0, 0, Math.abs(element.depth - text.depth)];
  while (from.parent !== to.parent) [from, to] = [from.parent!, to.parent!];
  const isInItem = (node: Branch): boolean => lineage(node).some(({ isItem, depth }) => isItem && depth >= from.depth);
  const isBoxed = from.children.length > 1 && to.children.length > 1;
  const areNamed = !LABEL_BEFORE.includes(role) && [from, to].every(({ children: [first] }) => first?.whole) &&
    !lineage(element).includes(to.children[0]);
  if ((isInItem(text) && isInItem(element)) || (isBoxed && (areNamed || lists.has(from.parent!)))) return undefined;
  const [labelled, notLabelled] = from.index < to.index ? [LABEL_BEFORE, LABEL_AFTER] : [LABEL_AFTER, LABEL_BEFORE];
  const side = +notLabelled.includes(role) - +labelled.includes(role);
  return [text.depth - from.depth + 1, Math.abs(from.index - to.index), side, element.depth - to.depth];
}

/** The nodes with twins in several of their children. Those are rows, even where the page gives them no such role. */
function listsOf(outline: Outline, twins: Element[]): Set<Branch> {
  const [seen, lists] = [new Set<Branch>(), new Set<Branch>()];
  if (twins.some(({ name, role }) => name !== twins[0].name || LABEL_BEFORE.includes(role))) return lists;
  for (const { locator } of twins) {
    const ancestors = lineage(outline.get(locator.key));
    const shared = ancestors.find((ancestor) => seen.has(ancestor));
    if (shared) lists.add(shared);
    for (const ancestor of ancestors) seen.add(ancestor);
  }
  return lists;
}

const compare = (a: number[], b: number[]): number => a.map((part, at) => part - b[at]).find(Boolean) ?? 0;

/** The candidates that are closest to these places of a text. Several are a tie. */
export function closest(outline: Outline, places: Branch[], candidates: Element[]): Element[] {
  const lists = listsOf(outline, candidates);
  const verdicts = places.map((place) => {
    const measured = candidates.flatMap((element) => {
      const branch = outline.get(element.locator.key);
      const far = branch && distance(place, branch, element.role, lists);
      return far ? [{ element, far }] : [];
    }).sort((a, b) => compare(a.far, b.far));
    const winners = measured.filter(({ far }) => compare(far, measured[0].far) === 0).map(({ element }) => element);
    return { winners, isClear: measured.length > 0 && measured[1]?.far[0] !== measured[0].far[0] };
  });
  // The text may stand in several places, as "Ada" does in her row and in the page's header. A place counts as clear if
  // one candidate meets it lower in the tree than any other. If some places are clear, the rest are ignored.
  const clear = verdicts.filter(({ isClear }) => isClear);
  return [...new Set((clear.length > 0 ? clear : verdicts).flatMap(({ winners }) => winners))];
}

/** The groups of twins, which share a role and a name, and each nameless field as a group of its own. */
export function needsNearText(elements: Element[]): Element[][] {
  const groups = Map.groupBy(elements.filter(({ chrome }) => !chrome), ({ role, name }) => `${role} ${name}`);
  const isBare = ({ isNameless, role }: Element): boolean =>
    !!isNameless && [...LABEL_BEFORE, ...LABEL_AFTER].includes(role);
  return [...groups.values()].filter((group) => (group.length > 1 || isBare(group[0])) && group.length <= MAX_TWINS);
}

/** For each element that needs one, a text with which `--near` picks it out. */
export function nearTexts(outline: Outline, elements: Element[]): Map<Element, string> {
  const places = Map.groupBy(outline.branches.filter(({ text }) => text), ({ text }) => squashed(text!));
  const found = new Map<Element, string>();
  for (const twins of needsNearText(elements)) {
    for (const element of twins) {
      let tries = 0;
      for (const { text = "" } of textsAround(outline.get(element.locator.key), element.role)) {
        if (!/[\p{L}\p{N}]/u.test(text)) continue;
        if (tries++ === MAX_TRIES) break;
        const same = places.get(squashed(text))!;
        const picked = same.length <= MAX_TRIES ? closest(outline, same, twins) : [];
        if (picked.length !== 1 || picked[0] !== element) continue;
        found.set(element, oneLine([...oneLine(text)].slice(0, MAX_NEAR_LENGTH).join("")));
        break;
      }
    }
  }
  return found;
}

/** Its row's texts from the first, which usually names the row. Outside a row, the closest first. */
function* textsAround(element: Branch | undefined, role: Role): Generator<Branch> {
  const ancestors = lineage(element);
  const row = LABEL_BEFORE.includes(role) ? undefined : ancestors.slice(1).find(({ isItem }) => isItem);
  for (const text of row ? textsIn(row) : []) if (!lineage(text).includes(element!)) yield text;
  const sides = LABEL_AFTER.includes(role) ? [1, -1] : [-1, 1];
  for (const { parent, index } of ancestors.slice(0, -1)) {
    if (parent!.text?.trim()) yield parent!;
    for (let gap = 1; gap < parent!.children.length; gap++) {
      for (const side of sides) {
        const sibling = parent!.children[index + side * gap];
        if (sibling) yield* textsIn(sibling, side < 0 && LABEL_BEFORE.includes(role));
      }
    }
  }
}
