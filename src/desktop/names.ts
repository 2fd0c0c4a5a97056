import { oneLine } from "../base/text.ts";
import type { Element } from "./content.ts";

/** What may stand in for a name, best first. */
export interface NameSources {
  text?: string;
  tooltip?: string;
  id?: string;
  class?: string;
}

const MAX_FALLBACK_LENGTH = 200;

/** An icon font's glyphs are private characters, which say nothing to a reader. */
export function saysSomething(text: string = ""): boolean {
  return /[^\s\p{Co}\p{Cf}\ufffc]/u.test(text);
}

/** `readSources` is called only for an element that has no name of its own. */
export async function nameOrFallback(
  own: string,
  readSources: () => Promise<NameSources>,
): Promise<Pick<Element, "name" | "isNameless">> {
  if (saysSomething(own)) return { name: own };
  const { text, tooltip, id, class: classes } = await readSources();
  const found = [text, tooltip, id, classes].find(saysSomething) ?? "";
  return { name: oneLine(found.replace(/\p{Co}/gu, ""), MAX_FALLBACK_LENGTH), isNameless: true };
}
