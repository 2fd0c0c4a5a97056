import { fold } from "../base/text.ts";
import type { Element } from "../desktop/content.ts";
import type { TurnContext } from "../turns/context.ts";
import { nearTexts, needsNearText } from "./nearness.ts";
import { numbered, type NumberedElement, shownValue } from "./numbering.ts";
import { Outline } from "./outline.ts";
import { type Freshness, freshness } from "./reading.ts";
import { MAX_REFS, Refs } from "./refs.ts";
import { findWindow, openWindows, type WindowChoice } from "./windows.ts";

export interface Discovered extends Freshness {
  window: string;
  elements: NumberedElement[];
  truncated: boolean;
}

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
  const [modal, open, staleness] = await Promise.all([
    content.modal(window),
    openWindows(context),
    content.staleness(window),
  ]);
  // A modal's controls go first, but usually stand at the end of the page. So with one, the limit is applied later.
  const listed = await content.elements(window, { limit: modal ? MAX_REFS : limit, matches, clickables: true });
  const outline = modal || needsNearText(listed.elements).length > 0
    ? new Outline(await content.outline(window))
    : undefined;
  const isInModal = ({ locator }: Element): number => +(!!modal && outline!.holds(modal, locator.key));
  const elements = listed.elements.toSorted((a, b) => isInModal(b) - isInModal(a)).slice(0, limit);
  const truncated = listed.truncated || listed.elements.length > limit;

  const discovery = { window, elements, complete: !truncated && !matches && !staleness };
  const shown = await numbered(context, discovery, outline && nearTexts(outline, listed.elements));
  new Refs(desk.home, caller.owner).prune(open, listedAt);
  return { window: window.id, elements: shown, truncated, ...freshness(staleness) };
}
