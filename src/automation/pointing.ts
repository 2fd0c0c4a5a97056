// Getting a click, a hover or the wheel to an element: by its own action, by events for its window, or by the real pointer.
import { HotdeskError, needsForeground } from "../base/errors.ts";
import { delay, poll } from "../base/waiting.ts";
import type { Role, Sent } from "../desktop/content.ts";
import { centreOf, contains, type Direction, type Gesture, type Point } from "../desktop/input.ts";
import type { Means } from "./action_loop.ts";
import { describe } from "./numbering.ts";
import { isNear } from "./real_input.ts";
import type { Found } from "./targets.ts";

/** An element, or a point of the screen. */
export type Aim = Found | Point;

export const isElement = (aim: Aim | undefined): aim is Found => !!aim && "element" in aim;

/**
 * These are clicked by their accessibility action. It does all that the pointer would, and cannot hit something else.
 */
const PRESSED: Role[] = ["button", "link", "checkbox", "radio", "switch"];
/** These are clicked only where the pointer could reach them: their action would click through whatever covers them. */
const ONLY_POINTED_AT: Role[] = ["text", "clickable"];
/** A double click opens them, which a native app may offer as an action. */
const ROWS: Role[] = ["option", "cell"];
const SCROLL_MS = 2000;
/** Anything that is moving has moved within three frames. */
const RESTING_MS = 50;
/** How long something that is fading away may go on covering an element. */
const UNCOVERING = { timeoutMs: 600, intervalMs: 40 };
const REAL_NOTCHES = { step: 2, toTheEnd: 300 };

/** Brings it into view, and returns its place once any smooth scrolling has stopped. */
export async function placeOf(means: Means, aim: Aim, meanwhile?: Meanwhile): Promise<Point> {
  if (!isElement(aim)) return aim;
  const { content, context } = means;
  const { lagMs = SCROLL_MS } = await content.send(aim.window, { do: "scroll", locator: aim.locator });
  await poll(() => content.isInView(aim), { timeoutMs: lagMs, op: context });
  return await restingPlace(means, aim, meanwhile);
}

/** Runs during the pause in which `restingPlace` checks that the element stays put, so that both take one wait. */
type Meanwhile = (place: Point) => Promise<unknown>;

export async function restingPlace(
  { content, context, window }: Means,
  aim: Aim,
  meanwhile?: Meanwhile,
): Promise<Point> {
  if (!isElement(aim)) return aim;
  const centre = await poll(async () => {
    const before = centreOf(await content.bounds(aim));
    await Promise.all([delay(RESTING_MS, context.signal), meanwhile?.(before)]);
    const bounds = await content.bounds(aim);
    return bounds.width > 0 && bounds.height > 0 && isNear(before, centreOf(bounds)) && centreOf(bounds);
  }, { timeoutMs: SCROLL_MS, op: context });
  // A menu's items may hang out of their window.
  if (centre && (aim.element.role === "menuitem" || contains(await content.area(window), centre))) return centre;
  const why = centre ? "is outside its window" : "has no steady place on the screen to point at";
  throw new HotdeskError("unsupported", `${describe(aim.element)} ${why}`, { retry: "safe" });
}

/** Like `placeOf`, but undefined when something in the page covers the element, and would get the click. */
export async function reach(means: Means, aim: Aim): Promise<Point | undefined> {
  if (!isElement(aim)) return aim;
  return await poll(async () => {
    let isHit: boolean | undefined;
    const place = await placeOf(means, aim, async (place) => isHit = await means.content.isHitAt(aim, place));
    return isHit !== false && place;
  }, { ...UNCOVERING, op: means.context });
}

export function covered({ element, window }: Found): HotdeskError {
  return new HotdeskError("element_covered", `something in the page covers ${describe(element)}`, {
    hint: `Close what is over it, as with \`hotdesk key Escape --window ${window.id}\`, or look at a screenshot`,
  });
}

/**
 * Gets ready for a gesture, and returns the function that makes it. Scrolling and moving the pointer can change a page
 * too, so the caller starts to gather evidence between the two.
 *
 * With real input, the real pointer is used. In the background, a click on a button or the like is its accessibility
 * action. Anything else gets pointer events, unless the window takes none or the driver prefers actions.
 */
export async function approach(means: Means, aim: Aim, gesture: Gesture): Promise<() => Promise<Sent>> {
  const { content, input, window } = means;
  if (input) {
    const place = await placeOf(means, aim);
    if (gesture === "hover") return () => input.pointAt(place).then(() => ({}));
    await input.pointAt(place);
    return () => input.click(gesture).then(() => ({}));
  }

  const found = gesture === "click" && isElement(aim) ? aim : undefined;
  const press = found && ((): Promise<Sent> => content.send(window, { do: "press", locator: found.locator }));
  const isChrome = isElement(aim) && aim.element.chrome;
  if (press && PRESSED.includes(found.element.role)) return press;
  const open = gesture === "double" && isElement(aim) && ROWS.includes(aim.element.role) &&
    ((): Promise<Sent> => content.send(window, { do: "enter", locator: aim.locator }));
  const action = press || open;
  if (isChrome || !await content.takesEvents(window, gesture === "hover" ? "hover" : "pointer")) {
    if (action) return action;
    throw needsForeground("only the real pointer can do that here");
  }
  if (!action || !content.prefersActions) {
    return await byEvents(
      means,
      aim,
      gesture,
      found && !ONLY_POINTED_AT.includes(found.element.role) ? press : undefined,
    );
  }
  if (!open && !ONLY_POINTED_AT.includes(found!.element.role)) return action;
  // The fallback is prepared now: it scrolls to the element, and that change must not pass for the click's effect.
  const fallback = await byEvents(means, aim, gesture).catch((error) => () => Promise.reject(error));
  return () => action().catch((error) => error.code === "needs_foreground" ? fallback() : Promise.reject(error));
}

/** `press` stands in where the element cannot be pointed at. */
async function byEvents(
  means: Means,
  aim: Aim,
  gesture: Gesture,
  press?: () => Promise<Sent>,
): Promise<() => Promise<Sent>> {
  const { content, window } = means;
  const at = await reach(means, aim).catch((error) =>
    press && error.code === "unsupported" ? undefined : Promise.reject(error)
  );
  if (at) return () => content.send(window, { do: "point", gesture, at });
  if (press) return press;
  throw covered(aim as Found);
}

export async function clickOn(means: Means, aim: Aim): Promise<void> {
  const sent = await (await approach(means, aim, "click"))();
  await sent.finish?.();
}

/** Scrolls the box that the element is in, or else the window's own. */
export async function scrollBy(means: Means, direction: Direction, found?: Found): Promise<Sent> {
  const { content, input, window } = means;
  if (!input) return await content.send(window, { do: "page", direction, locator: found?.locator });
  await input.pointAt(found ? await placeOf(means, found) : centreOf(await content.area(window)));
  const landmark = found && { locator: found.locator, bounds: await content.bounds(found) };
  if (direction === "top" || direction === "bottom") {
    await input.turnWheel(direction === "top" ? "up" : "down", REAL_NOTCHES.toTheEnd);
  } else await input.turnWheel(direction, REAL_NOTCHES.step);
  return { landmark };
}
