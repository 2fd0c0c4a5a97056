// Finding elements: all of a window's, or one by its number or name.
import { HotdeskError } from "../base/errors.ts";
import { fold, quote } from "../base/text.ts";
import { poll } from "../base/waiting.ts";
import type { Element, Role, Target } from "../desktop/content.ts";
import { sameWindow, type Window } from "../desktop/screen.ts";
import type { TurnContext } from "../turns/context.ts";
import { labelOf, MAX_REFS, Refs } from "./refs.ts";
import { chosenId, findWindow, openWindows, type WindowChoice } from "./windows.ts";

export interface NumberedElement extends Omit<Element, "locator" | "maskLength"> {
  ref: number;
}

export interface Discovered {
  window: string;
  elements: NumberedElement[];
  truncated: boolean;
}

/** An element's number, or else its name in a window. */
export interface ElementChoice extends WindowChoice {
  ref?: number;
  target?: string;
}

/** An element that is fit to act on, as it was a moment ago. */
export interface Found extends Target {
  element: Element;
}

/** How long a name may take to appear, as when the previous step has just changed the page. */
const APPEAR_MS = 2000;
const MAX_CANDIDATES = 10;
const DISCOVER_HINT = "Run `hotdesk discover` to see what is there now";

export async function discover(
  context: TurnContext,
  { filter, limit, ...choice }: WindowChoice & { filter?: string; limit: number },
): Promise<Discovered> {
  const { desk, caller } = context;
  const window = await findWindow(context, choice);
  const matches = filter === undefined
    ? undefined
    : (element: Element): boolean =>
      fold(`${element.role} ${element.name} ${shownValue(element) ?? ""}`).includes(fold(filter));
  const [content, listedAt] = [await desk.content(context), Date.now()];
  const [{ elements, truncated }, open] = await Promise.all([
    content.elements(window, { limit, matches }),
    openWindows(context),
  ]);
  const numbered = await number(context, window, elements, !truncated && !matches);
  new Refs(desk.home, caller.owner).prune(open, listedAt);
  return { window: window.id, elements: numbered, truncated };
}

async function number(
  { desk, caller }: TurnContext,
  window: Window,
  elements: Element[],
  complete: boolean,
): Promise<NumberedElement[]> {
  const refs = await new Refs(desk.home, caller.owner).number({ window, elements, complete });
  return elements.map((element, index) => {
    const { role, name, states, chrome } = element;
    return { ref: refs[index], role, name, value: shownValue(element), states, chrome };
  });
}

function shownValue({ role, value }: Element): string | undefined {
  return role === "password" ? undefined : value;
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
  { ref, target }: ElementChoice,
  roles?: Role[],
): Promise<Found> {
  const element = ref === undefined ? await byName(context, window, target!, roles) : await byRef(context, window, ref);
  return { window, locator: element.locator, element };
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

async function byName(context: TurnContext, window: Window, name: string, roles?: Role[]): Promise<Element> {
  const content = await context.desk.content(context);
  const matches = (element: Element): boolean => fold(element.name).includes(fold(name));
  const best = await poll(async () => {
    const { elements } = await content.elements(window, { limit: MAX_REFS, matches });
    const suited = elements.filter(({ role }) => roles?.includes(role));
    return bestMatches(suited, name) ?? bestMatches(elements, name);
  }, { timeoutMs: APPEAR_MS, intervalMs: 100, op: context });

  if (!best) {
    throw new HotdeskError("no_such_element", `nothing in ${window.id} is named ${quote(name)}`, {
      hint: DISCOVER_HINT,
    });
  }
  if (best.length === 1) return best[0];
  const numbered = await number(context, window, best.slice(0, MAX_CANDIDATES), false);
  const candidates = numbered.map(({ ref, role, name }) => ({ ref, role, name }));
  const list = candidates.map((candidate) => `${candidate.ref} ${describe(candidate)}`).join(", ");
  throw new HotdeskError(
    "ambiguous_target",
    `${quote(name)} matches ${best.length} elements: ${list}${best.length > MAX_CANDIDATES ? ", …" : ""}`,
    { hint: "Use the number of the one that you mean", details: { candidates } },
  );
}

/** The page's own, by exact name, then in any case, then by a part. The browser's controls need their whole name. */
function bestMatches(containing: Element[], name: string): Element[] | undefined {
  const page = containing.filter(({ chrome }) => !chrome);
  const alike = (element: Element): boolean => fold(element.name) === fold(name);
  const tiers = [
    page.filter((element) => element.name.trim() === name),
    page.filter(alike),
    page,
    containing.filter(alike),
  ];
  return tiers.find((tier) => tier.length > 0);
}

/** `button "Pay"` */
export function describe({ role, name }: Pick<Element, "role" | "name">): string {
  return `${role} ${quote(name)}`;
}

function stale(ref: number, how: string): HotdeskError {
  return new HotdeskError("stale_ref", `element ${ref} ${how}`, { hint: DISCOVER_HINT });
}
