// Where an element is on the screen, and whether a click there would reach it.
import { delay } from "../../base/waiting.ts";
import type { Element, Role, Target } from "../content.ts";
import { centreOf, contains, type Point, type Rect } from "../input.ts";
import type { Window } from "../screen.ts";
import type { Accessible } from "./atspi/accessible.ts";
import { isFirefox } from "./atspi/toolkits.ts";
import { ROLE } from "./atspi/vocabulary.ts";
import { bubbleOver } from "./bubbles.ts";
import { isControlRole } from "./controls.ts";
import { mustLocate } from "./elements.ts";
import { layoutOf } from "./layout.ts";
import type { Session } from "./session.ts";

/**
 * These are aimed at by their first text. Their middle may be a gap between lines, a button inside, or an item below.
 */
const POINTED_AT_BY_TEXT: Role[] = ["link", "text", "treeitem", "clickable", "tab", "menuitem"];
/**
 * Chromium answers a hit test with its last result or a guess, and only then asks the page. So the test is made twice,
 * this far apart.
 */
const HIT_TEST_MS = 30;
/** A box counts as one widget, such as a field with a label drawn over it, up to twice the field's height plus this. */
const WIDGET_PADDING = 24;

const isAtCaret = ({ field }: Element): boolean => field?.kind === "drawn" || field?.kind === "terminal";

export async function boundsOf(session: Session, target: Target): Promise<Rect> {
  const { node, element } = await mustLocate(session, target);
  if (isAtCaret(element)) return await editorAround(node);
  if (!POINTED_AT_BY_TEXT.includes(element.role)) return await node.extents();
  const [words = node] = await node.find({ roles: [ROLE.static], states: ["showing"], limit: 1 });
  const [whole, own, first] = await Promise.all([node.extents(), words.extents(), words.characterExtents(0)]);
  const wraps = first.width > 0 && first.height > 0 && 1.5 * first.height < own.height;
  return wraps ? first : own.width > 1 && own.height > 1 ? own : whole;
}

async function editorAround(field: Accessible): Promise<Rect> {
  const boxes = await Promise.all((await field.lineage()).slice(1).map((node) => node.extents()));
  return boxes.find(({ width, height }) => width > WIDGET_PADDING && height > 0) ?? boxes[0];
}

/**
 * Whether a click at the point would reach the element. It would if what is drawn there is the element, something
 * inside it, or another part of the same widget, as long as that is no other control. Only Chromium's pages tell.
 */
export async function isHitAt(session: Session, target: Target, point: Point): Promise<boolean | undefined> {
  const [{ node, element }, { frame, page }] = await Promise.all([
    mustLocate(session, target),
    layoutOf(session, target.window),
  ]);
  if (!page || element.chrome || isFirefox(page)) return undefined;
  if (!contains(await page.extents(), point) || await bubbleOver(frame, point)) return false;
  await page.nodeAt(point);
  await delay(HIT_TEST_MS, session.op.signal);
  const hit = await page.nodeAt(point);
  if (!hit) return false;

  const [wanted, found] = await Promise.all([node.lineage(), hit.lineage()]);
  const meeting = found.findIndex(({ key }) => wanted.some((other) => other.key === key));
  if (meeting < 0) return false;
  if (found[meeting].key === node.key) return !await hasControl(found.slice(0, meeting)) || element.role === "combobox";
  const [own, shared] = await Promise.all([node.extents(), found[meeting].extents()]);
  if (isAtCaret(element)) return found[meeting].key !== page.key;
  const isSameWidget = found[meeting].key !== page.key && shared.height <= 2 * own.height + WIDGET_PADDING;
  return isSameWidget && !await hasControl(found.slice(0, meeting));
}

/**
 * Makes Chromium update a page's tree. It does so when it draws the page, which it may have stopped doing, and on any
 * hit test. It then gives that test's answer for every point within what was hit, so this aims at something small.
 */
export async function catchUp(session: Session, window: Window): Promise<void> {
  const { page } = await layoutOf(session, window);
  if (!page || isFirefox(page)) return;
  const [words] = await page.find({ roles: [ROLE.static], states: ["showing"], limit: 1 });
  if (words) await page.nodeAt(centreOf(await words.extents()));
}

async function hasControl(nodes: Accessible[]): Promise<boolean> {
  return (await Promise.all(nodes.map((node) => node.role()))).some(isControlRole);
}
