import { oneLine, quote } from "../base/text.ts";
import type { Element } from "../desktop/content.ts";
import type { TurnContext } from "../turns/context.ts";
import { type Discovery, Refs } from "./refs.ts";

export interface NumberedElement extends Pick<Element, "role" | "name" | "value" | "states" | "chrome"> {
  ref: number;
  /** The text that tells it from its twins, or that stands beside a nameless field. */
  near?: string;
}

const MAX_TEXT_SHOWN = 200;

/** The elements as callers see them. */
export async function numbered(
  { desk, caller }: TurnContext,
  discovery: Discovery,
  nearTexts?: Map<Element, string>,
): Promise<NumberedElement[]> {
  const refs = await new Refs(desk.home, caller.owner).number(discovery);
  return discovery.elements.map((element, index) => {
    const { role, states, chrome } = element;
    const [name, near] = [
      role === "text" ? oneLine(element.name, MAX_TEXT_SHOWN) : element.name,
      nearTexts?.get(element),
    ];
    return { ref: refs[index], role, name, value: shownValue(element), states, chrome, ...near && { near } };
  });
}

export function shownValue({ role, value }: Element): string | undefined {
  return role === "password" ? undefined : value;
}

/** `button "Pay"` */
export function describe({ role, name }: Pick<Element, "role" | "name">): string {
  return `${role} ${quote(name)}`;
}
