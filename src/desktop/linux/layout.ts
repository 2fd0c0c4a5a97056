import { poll } from "../../base/waiting.ts";
import type { Window } from "../screen.ts";
import type { Accessible, Search } from "./atspi/accessible.ts";
import { isBrowser, isFirefox } from "./atspi/toolkits.ts";
import { ANY_ROLE, ROLE, type State, type States } from "./atspi/vocabulary.ts";
import { frameOf } from "./frames.ts";
import type { Session } from "./session.ts";

/** Between two pages, a tab has no document for a moment. */
const PAGE_APPEARING = { timeoutMs: 3000, intervalMs: 30 };
/** How many panels of a Chromium bubble come before those that tell what it is. */
const PANELS_TO_CONTENT = 8;

/** A window's tree, divided into the page and what surrounds it. */
export interface Layout {
  frame: Accessible;
  /** The visible tab's document. Absent in a dialog, and in a native window. */
  page?: Accessible;
}

/** The visible tab's document, as it is now. */
export interface ShownPage {
  page: Accessible;
  states: States;
  url: string;
}

/** By frame and name, the nodes that this process found last. Each is checked before it is used again. */
const remembered = new Map<string, string>();
type Part = "page" | "tabs" | "reload";

function recall(frame: Accessible, part: Part): Accessible | undefined {
  return frame.byKey(remembered.get(`${frame.key} ${part}`) ?? "");
}

function remember(frame: Accessible, part: Part, node: Accessible): void {
  remembered.set(`${frame.key} ${part}`, node.key);
}

export async function layoutOf(session: Session, window: Window): Promise<Layout> {
  let layout!: Layout;
  await poll(async () => {
    const frame = await frameOf(session, window);
    const hasPages = isBrowser(frame) && !window.parent;
    const shown = hasPages ? await shownPage(frame) : undefined;
    layout = { frame, page: shown?.page };
    // A dialog holds up the page behind it.
    return !hasPages || shown && (!await isPlaceholder(shown, frame) || await showsDialog(frame));
  }, { ...PAGE_APPEARING, op: session.op });
  return layout;
}

/** Chromium may build a page's tree only once it is asked for, and shows an empty document meanwhile. */
export async function isPlaceholder({ page, url }: ShownPage, frame: Accessible): Promise<boolean> {
  if (url !== "about:blank" || isFirefox(frame)) return false;
  return !(await frame.name()).startsWith("about:blank") && (await page.children()).length === 0;
}

async function readPage(page: Accessible): Promise<ShownPage> {
  const [states, url] = await Promise.all([page.states(), page.url()]);
  return { page, states, url };
}

/** The frame names its visible tab's document, except for a moment after it changes. */
export async function shownPage(frame: Accessible): Promise<ShownPage | undefined> {
  // It is usually the same as last time, so that one is read in the same trip.
  const last = recall(frame, "page");
  const [[named], guess] = await Promise.all([frame.related("embeds"), last && readPage(last)]);
  if (named) remember(frame, "page", named);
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

/** What gets the page's keys. While a field's suggestions are open, Chromium calls the one under the arrow keys focused. */
export async function focusedIn(page: Accessible): Promise<Accessible | undefined> {
  const marked = (await page.find({ roles: ANY_ROLE, states: ["focused"] })).at(-1);
  if (!marked || await marked.is("editable")) return marked;
  const lists = (await marked.lineage()).slice(1, 4);
  const [owner] = (await Promise.all(lists.map((list) => list.related("controlledBy")))).flat();
  return owner && await owner.is("editable") && await marked.is("selectable") ? owner : marked;
}

/** The visible branches of the frame that do not lead to the page. Searching them costs nothing for a long page. */
export async function surroundings({ frame, page }: Layout): Promise<Accessible[]> {
  const trunk: Accessible[] = [];
  for (let node = page; node && node.path !== frame.path; node = await node.parent()) trunk.push(node);
  const showing: Search = { roles: ANY_ROLE, states: ["showing"], isShallow: true };
  const levels = await Promise.all([frame, ...trunk.slice(1).reverse()].map((node) => node.find(showing)));
  return levels.flat().filter((branch) => !trunk.some(({ path }) => path === branch.path));
}

/** A part of the browser that stays where it is, such as the tab strip. It is searched for again once it is hidden. */
export async function landmark(
  frame: Accessible,
  part: Exclude<Part, "page">,
  search: (branches: Accessible[]) => Promise<Accessible | undefined>,
): Promise<Accessible | undefined> {
  const known = recall(frame, part);
  if (await known?.is("showing")) return known;
  const found = await search(await surroundings({ frame, page: await visiblePage(frame) }));
  if (found) remember(frame, part, found);
  return found;
}

/** Like `find`, over several branches, which may themselves match. */
export async function findAmong(branches: Accessible[], search: Search): Promise<Accessible[]> {
  const found = await Promise.all(branches.map(async (branch) => {
    const [role, below] = await Promise.all([branch.role(), branch.find(search)]);
    return search.roles.includes(role) ? [branch, ...below] : below;
  }));
  return found.flat();
}

/**
 * What `alert`, `confirm` and `prompt` show. Both browsers draw it inside the window: Firefox beside the page, and
 * Chromium as a child of the frame. Chromium's list of downloads is a dialog too, but holds nothing up.
 */
export async function dialogsIn(layout: Layout): Promise<Accessible[]> {
  const dialog: Search = { roles: [ROLE.dialog, ROLE.internalFrame], states: ["showing"] };
  const found = isFirefox(layout.frame)
    ? await findAmong(await surroundings(layout), { ...dialog, limit: 1 })
    : await layout.frame.find({ ...dialog, isShallow: true });
  const isDownloads = await Promise.all(found.map(async (dialog) => {
    const panels = await dialog.find({ roles: [ROLE.panel], limit: PANELS_TO_CONTENT });
    return (await classesOf(panels)).some((name) => name.startsWith("DownloadBubble"));
  }));
  return found.filter((_, at) => !isDownloads[at]);
}

/** What the browser's own code calls each control, whatever the user's language: Firefox's id, or Chromium's class. */
export async function classesOf(nodes: Accessible[]): Promise<string[]> {
  const attributes = await Promise.all(nodes.map((node) => node.attributes()));
  return attributes.map((found, at) => found.get(isFirefox(nodes[at]) ? "id" : "class") ?? "");
}

/** An `alert` stops its page. Chromium then shows nothing else in the frame, which tells it from a mere bubble. */
export async function isPageBlocked(frame: Accessible): Promise<boolean> {
  return await showsDialog(frame) && (isFirefox(frame) || (await frame.children()).length === 1);
}

export async function showsDialog(frame: Accessible): Promise<boolean> {
  const page = isFirefox(frame) ? await visiblePage(frame) : undefined;
  const [found] = await dialogsIn({ frame, page });
  if (!found || !isFirefox(found)) return !!found;
  // A page that arrives meanwhile counts as surroundings, and a modal of its own would pass for the browser's.
  if ((await visiblePage(frame))?.key !== page?.key) return false;
  // Between two pages, the frame that Firefox keeps them in is found as well.
  return /dialog/i.test((await found.attributes()).get("class") ?? "");
}
