// A page's nodes that have no role, but take a press or the focus.
import { isPage, searchPage } from "./outline.ts";
import { roleAt } from "./roles.ts";
import { ownText } from "./text.ts";
import { ancestryOf, type Tree, type Visit } from "./tree.ts";

/** A node with more text than this is not one thing to click, but a region that listens for clicks on its parts. */
const MAX_TEXT_LENGTH = 100;

/** `visits` are a walk of the page. Each that could be a clickable costs one more message. */
export async function clickablesAmong(tree: Tree, page: Visit, visits: Visit[]): Promise<Visit[]> {
  const focusable = new Set(await searchPage(tree, page, ["AXKeyboardFocusableSearchKey"]));
  const isSpent = tree.budget();
  const found: Visit[] = [];
  for (const visit of candidates(visits)) {
    if (isSpent()) break;
    const { element } = visit;
    if (focusable.has(element) || await tree.offers(element, "AXPress")) found.push(visit);
  }
  return withoutRepeats(found);
}

/** The nodes that could be clickables: those with little text in them, that are not in a control and hold none. */
function candidates(visits: Visit[]): Visit[] {
  const lengths = new Map<Visit, number>();
  const inControl = new Set<Visit>();
  for (const visit of visits) {
    if (roleAt(visit) || (visit.parent && inControl.has(visit.parent))) inControl.add(visit);
    // A control or a frame counts as endless text, so that every node around it is ruled out.
    const length = inControl.has(visit) || isPage(visit) ? Infinity : ownText(visit).length;
    for (const holder of ancestryOf(visit)) lengths.set(holder, (lengths.get(holder) ?? 0) + length);
  }
  return visits.filter((visit) => visit.role !== "AXStaticText" && lengths.get(visit)! <= MAX_TEXT_LENGTH);
}

/**
 * WebKit offers a press on a clickable and on its parts too, so nested ones are reduced to one. A card with one
 * pressable label gives the card. A bar with several pressable parts gives the parts, and not the bar.
 */
function withoutRepeats(found: Visit[]): Visit[] {
  const all = new Set(found);
  const around = (visit: Visit): Visit[] => ancestryOf(visit.parent).filter((holder) => all.has(holder));
  const parts = Map.groupBy(found, (visit) => around(visit)[0]);
  const bars = new Set(found.filter((visit) => (parts.get(visit)?.length ?? 0) > 1).flatMap(ancestryOf));
  return found.filter((visit) => !bars.has(visit) && around(visit).every((holder) => bars.has(holder)));
}
