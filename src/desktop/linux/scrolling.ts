import { needsForeground } from "../../base/errors.ts";
import { poll } from "../../base/waiting.ts";
import type { Locator, Sent, Target } from "../content.ts";
import { centreOf, contains, type Direction, type Rect } from "../input.ts";
import type { Window } from "../screen.ts";
import type { Accessible } from "./atspi/accessible.ts";
import { ANY_ROLE } from "./atspi/vocabulary.ts";
import { closePasswordOffer } from "./bubbles.ts";
import { mustLocate, mustReach } from "./elements.ts";
import { layoutOf } from "./layout.ts";
import { boundsOf } from "./places.ts";
import { LAG_MS, type Session } from "./session.ts";
import { takesEvents } from "./window_events.ts";
import { WHEEL } from "./x11/raw_input.ts";
import { sendPointer } from "./x11/synthetic.ts";
import { xidOf } from "./x11/window_manager.ts";
import { areaOf } from "./x11/windows.ts";

/** Chromium's actions on a box that scrolls. Each moves it by nearly its own size. */
const ACTIONS: Record<Direction, string> = {
  ...{ up: "scrollUp", top: "scrollUp", down: "scrollDown", bottom: "scrollDown" },
  ...{ left: "scrollLeft", right: "scrollRight" },
};
/** Turns of the wheel. A step is small enough that a list which scrolls by script passes over no item. */
const NOTCHES = { step: 2, toTheEnd: 1000 };
/** A box's extents take in its border, which shows nothing of what is in it. */
const BORDER = 3;
/** How long to wait for an element to move. It is short, since at the end of the page the element never will. */
const MOVING_MS = 300;

export async function scrollIntoView(session: Session, target: Target): Promise<Sent> {
  const { node, element } = await mustReach(session, target);
  await session.op.fence();
  await scrollPage(session, node, xidOf(target.window));
  if (!element.chrome) {
    const [{ frame }, bounds] = await Promise.all([layoutOf(session, target.window), boundsOf(session, target)]);
    await closePasswordOffer(session, frame, centreOf(bounds));
  }
  return { lagMs: LAG_MS };
}

export async function isInView(session: Session, target: Target): Promise<boolean> {
  return await (await mustLocate(session, target)).node.is("showing");
}

/**
 * Scrolls until the element shows, and then on towards the middle of the window. The browser alone would stop with it
 * at the very edge, where a fixed header may cover it, and where a drag would scroll the page.
 */
async function scrollPage({ display, op }: Session, node: Accessible, xid: number): Promise<void> {
  if (await showsCentre(node)) return;
  await node.scrollTo();
  if (!await poll(() => node.is("showing"), { timeoutMs: LAG_MS, op })) return;
  const [bounds, area] = await Promise.all([node.extents(), areaOf(display, xid)]);
  if (Math.abs(centreOf(bounds).y - centreOf(area).y) < area.height / 5) return;
  await node.scrollToPoint({ x: bounds.x, y: centreOf(area).y });
  await poll(async () => (await node.extents()).y !== bounds.y, { timeoutMs: MOVING_MS, op });
  // In a box that scrolls by itself, that may have pushed it out again.
  if (!await showsCentre(node)) await node.scrollTo();
}

/** An element is called showing as soon as its edge is, so its centre is checked against all that could clip it. */
async function showsCentre(node: Accessible): Promise<boolean> {
  if (!await node.is("showing")) return false;
  const { x, y } = centreOf(await node.extents());
  const middle = [y - BORDER, y + BORDER].map((y) => ({ x, y }));
  const boxes = await Promise.all((await node.lineage()).map((outer) => outer.extents()));
  return boxes.every((box) =>
    box.width <= 0 || box.height <= 2 * BORDER || middle.every((point) => contains(box, point))
  );
}

export async function scrollBy(
  session: Session,
  window: Window,
  direction: Direction,
  locator?: Locator,
): Promise<Sent> {
  const { page } = await layoutOf(session, window);
  if (!page || !await takesEvents(session, window)) throw needsForeground("the app scrolls only by the real wheel");
  const node = locator && (await mustLocate(session, { window, locator })).node;
  const box = await (node ? boxAround(node, page) : mainBox(page));
  const isToEnd = direction === "top" || direction === "bottom";
  const children = await box?.children() ?? [];
  const mark = children[0] ?? node ?? page;
  const landmark = { locator: { key: mark.key, hint: page.path, isText: true }, bounds: await mark.extents() };

  await session.op.fence();
  if (box) {
    if (isToEnd) await children.at(direction === "top" ? 0 : -1)?.scrollTo(direction);
    await box.doAction((await box.actionNames()).indexOf(ACTIONS[direction]));
  } else {
    // No box says that it scrolls. A virtual list does not, but listens for the wheel; anything else passes the wheel
    // on to the page.
    const button = WHEEL[isToEnd ? direction === "top" ? "up" : "down" : direction];
    const notches = isToEnd ? NOTCHES.toTheEnd : NOTCHES.step;
    if (node) await scrollPage(session, node, xidOf(window));
    await sendPointer(session, xidOf(window), centreOf(await mark.extents()), button, notches);
  }
  return { landmark };
}

async function onlyScrollable(nodes: Accessible[]): Promise<Accessible[]> {
  const actions = await Promise.all(nodes.map((node) => node.actionNames()));
  return nodes.filter((_, at) => actions[at].includes(ACTIONS.down));
}

async function boxAround(node: Accessible, page: Accessible): Promise<Accessible | undefined> {
  return (await onlyScrollable(await node.lineage())).find(({ key }) => key !== page.key);
}

/** The page if that scrolls, and otherwise the largest box in it that does. */
async function mainBox(page: Accessible): Promise<Accessible | undefined> {
  if ((await onlyScrollable([page])).length > 0) return page;
  const boxes = await onlyScrollable(await page.find({ roles: ANY_ROLE, states: ["showing"] }));
  const sizes = (await Promise.all(boxes.map((box) => box.extents()))).map(({ width, height }: Rect) => width * height);
  return boxes[sizes.indexOf(Math.max(...sizes))];
}
