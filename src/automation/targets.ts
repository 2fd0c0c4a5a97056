// Finding what an action is aimed at: by its number, by its name or text, or by what it is near.
import { HotdeskError } from "../base/errors.ts";
import { quote } from "../base/text.ts";
import { poll } from "../base/waiting.ts";
import type { Element, Role, Target } from "../desktop/content.ts";
import { centreOf, type Point } from "../desktop/input.ts";
import { sameWindow, type Window } from "../desktop/screen.ts";
import type { TurnContext } from "../turns/context.ts";
import { matchesOf, type Naming } from "./matching.ts";
import { nearTexts } from "./nearness.ts";
import { describe, numbered } from "./numbering.ts";
import { Outline } from "./outline.ts";
import { labelOf, Refs } from "./refs.ts";
import { chosenId, findWindow, openWindows, type WindowChoice } from "./windows.ts";

/** An element's number, or else in a window its name, a text that it is near, or a point of the screenshot. */
export interface ElementChoice extends WindowChoice {
  ref?: number;
  target?: string;
  near?: string;
  at?: Point;
}

/** An element that is fit to act on, as it was a moment ago. */
export interface Found extends Target {
  element: Element;
}

/** How long a name may take to appear, as when the previous step has just changed the page. */
const APPEAR_MS = 2000;
const MAX_CANDIDATES = 10;
const DISCOVER_HINT = "Run `hotdesk discover` to see what is there now";

export function namesElement({ ref, target, near }: ElementChoice): boolean {
  return (ref ?? target ?? near) !== undefined;
}

/** The window that holds the element. It is found first, because the element is looked at only under its lease. */
export async function windowOf(context: TurnContext, choice: ElementChoice): Promise<Window> {
  if (choice.ref === undefined) return await findWindow(context, choice);
  const open = await openWindows(context);
  const { window: id, windowKey } = new Refs(context.desk.home, context.caller.owner).find(choice.ref);
  const window = open.find((window) => windowKey ? sameWindow(window, windowKey) : window.id === id);
  if (!window) throw stale(choice.ref, `was in ${id}, which has closed`);
  if (choice.window === undefined || chosenId(context, choice) === id) return window;
  throw new HotdeskError("no_such_element", `element ${choice.ref} is in ${id}, not in the window that you named`, {
    hint: "A number needs no --window",
  });
}

/** The element as it is now. A name that several elements share goes to the one that has one of these `roles`. */
export async function findElement(
  context: TurnContext,
  window: Window,
  { ref, target, near }: ElementChoice,
  roles?: Role[],
): Promise<Found> {
  const element = ref === undefined
    ? await byName(context, window, { target, near, roles })
    : await byRef(context, window, ref);
  return { window, locator: element.locator, element };
}

/** The same, if it has one of these `roles`, is enabled, and is not behind a modal. */
export async function findUsable(
  context: TurnContext,
  window: Window,
  choice: ElementChoice,
  roles?: Role[],
): Promise<Found> {
  const content = await context.desk.content(context);
  const found = await findElement(context, window, choice, roles);
  const { element } = found;
  if (roles && !roles.includes(element.role)) {
    throw new HotdeskError("unsupported", `this works on a ${roles.join(", ")}, not on ${describe(element)}`, {
      hint: element.role === "text" ? "For the field beside a text, give the text with --near" : undefined,
    });
  }
  if (element.states.includes("disabled")) throw disabled(element, "disabled");
  const modal = !element.chrome && await content.modal(window);
  if (!modal || new Outline(await content.outline(window)).holds(modal, element.locator.key)) return found;
  // The list of a drop-down in a modal is often drawn outside it, on top.
  if (await content.isHitAt(found, centreOf(await content.bounds(found)))) return found;
  throw new HotdeskError("element_covered", `a modal dialog blocks ${describe(element)}`, {
    hint: "Answer or close it first: `hotdesk discover` lists its controls first",
  });
}

export function disabled(element: Element, how: "disabled" | "read-only"): HotdeskError {
  return new HotdeskError("element_disabled", `${describe(element)} is ${how}`, {
    hint: "The app may enable it once something else is filled in",
  });
}

async function byRef(context: TurnContext, window: Window, ref: number): Promise<Element> {
  const { desk, caller } = context;
  const known = new Refs(desk.home, caller.owner).find(ref);
  if (known.window !== window.id) {
    throw new HotdeskError("unsupported", `element ${ref} is in ${known.window}; an action stays within ${window.id}`);
  }
  const element = await (await desk.content(context)).inspect({ window, locator: known.locator });
  if (!element) throw stale(ref, "is gone, or its page was left");
  if (labelOf(element) !== known.label) throw stale(ref, "has been relabelled");
  return element;
}

async function byName(context: TurnContext, window: Window, naming: Naming): Promise<Element> {
  const content = await context.desk.content(context);
  const { target, near } = naming;
  const best = await poll(async () => {
    const found = await matchesOf(content, window, naming);
    // Only a second look gives a text's whole name, and what a field takes.
    const now = found.length === 1 ? await content.inspect({ window, locator: found[0].locator }) : undefined;
    return found.length > 1 ? found : now && [now];
  }, { timeoutMs: APPEAR_MS, intervalMs: 100, op: context });

  const asked = [target && quote(target), near && `near ${quote(near)}`].filter(Boolean).join(" ");
  if (!best) {
    const staleness = await content.staleness(window);
    const why = staleness ? `, whose page is ${staleness}` : "";
    throw new HotdeskError("no_such_element", `nothing in ${window.id}${why} is ${target ? "named " : ""}${asked}`, {
      hint: DISCOVER_HINT,
    });
  }
  if (best.length === 1) return best[0];

  const shown = await Promise.all(
    best.slice(0, MAX_CANDIDATES).map(async (element) =>
      element.role === "text" && await content.inspect({ window, locator: element.locator }) || element
    ),
  );
  const nearby = nearTexts(new Outline(await content.outline(window)), [...shown, ...best.slice(MAX_CANDIDATES)]);
  const candidates = (await numbered(context, { window, elements: shown, complete: false }, nearby))
    .map(({ ref, role, name, near }) => ({ ref, role, name, ...near && { near } }));
  const list = candidates.map((one) => `${one.ref} ${describe(one)}${one.near ? ` near ${quote(one.near)}` : ""}`);
  const more = best.length > MAX_CANDIDATES ? ", …" : "";
  throw new HotdeskError("ambiguous_target", `${asked} matches ${best.length} elements: ${list.join(", ")}${more}`, {
    hint: "Use the number of the one that you mean, or --near",
    details: { candidates },
  });
}

function stale(ref: number, how: string): HotdeskError {
  return new HotdeskError("stale_ref", `element ${ref} ${how}`, { hint: DISCOVER_HINT });
}
