// Finding the document of a browser window's visible tab.
import type { Accessible } from "./atspi/accessible.ts";
import { isFirefox } from "./atspi/toolkits.ts";
import { ROLE, type State, type States } from "./atspi/vocabulary.ts";

/** The visible tab's document, as it is now. */
export interface ShownPage {
  page: Accessible;
  states: States;
  url: string;
}

/** By a frame's key, the key of the page that this process last found in it. */
const lastPages = new Map<string, string>();

/** Chromium may build a page's tree only once it is asked for, and shows an empty document meanwhile. */
export async function isPlaceholder({ page, url }: ShownPage, frame: Accessible): Promise<boolean> {
  if (url !== "about:blank" || isFirefox(frame)) return false;
  return !(await frame.name()).startsWith("about:blank") && (await page.children()).length === 0;
}

async function readPage(page: Accessible): Promise<ShownPage> {
  const [states, url] = await Promise.all([page.states(), page.url()]);
  return { page, states, url };
}

/**
 * The frame's `embeds` relation points at the visible tab's document. For a moment after a change of page or tab it
 * does not, and then the frame is searched.
 */
export async function shownPage(frame: Accessible): Promise<ShownPage | undefined> {
  // The page is usually the same as last time, so that one is read while the frame is being asked.
  const last = frame.byKey(lastPages.get(frame.key) ?? "");
  const [[named], guess] = await Promise.all([frame.related("embeds"), last && readPage(last)]);
  if (named) lastPages.set(frame.key, named.key);
  const shown = named && (named.key === last?.key ? guess : await readPage(named));
  if (shown?.states.has("showing")) return shown;
  // Firefox also keeps its hidden tabs' documents in the frame. In a minimised window, none is showing.
  const states: State[] = isFirefox(frame) ? ["showing"] : [];
  const [found] = await frame.find({ roles: [ROLE.documentWeb], states, limit: 1 });
  return found ? await readPage(found) : shown;
}

export async function visiblePage(frame: Accessible): Promise<Accessible | undefined> {
  return (await shownPage(frame))?.page;
}
