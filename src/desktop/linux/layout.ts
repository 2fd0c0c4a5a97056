import { poll } from "../../base/waiting.ts";
import type { Window } from "../screen.ts";
import type { Accessible, Search } from "./atspi/accessible.ts";
import { isBrowser, isFirefox } from "./atspi/toolkits.ts";
import { ANY_ROLE, ROLE, type State } from "./atspi/vocabulary.ts";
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

export async function layoutOf(session: Session, window: Window): Promise<Layout> {
  const frame = await frameOf(session, window);
  if (!isBrowser(frame) || window.parent) return { frame };
  let page: Accessible | undefined;
  await poll(async () => {
    page = await visiblePage(frame);
    // A dialog holds up the page behind it.
    return page && (!await isPlaceholder(page, frame) || await showsDialog({ frame, page }));
  }, { ...PAGE_APPEARING, op: session.op });
  return { frame, page };
}

/** Chromium may build a page's tree only once it is asked for, and shows an empty document meanwhile. */
export async function isPlaceholder(page: Accessible, frame: Accessible): Promise<boolean> {
  if (await page.url() !== "about:blank" || isFirefox(frame)) return false;
  return !(await frame.name()).startsWith("about:blank") && (await page.children()).length === 0;
}

/** The frame names its visible tab's document, except for a moment after it changes. */
export async function visiblePage(frame: Accessible): Promise<Accessible | undefined> {
  const [named] = await frame.related("embeds");
  if (named && await named.is("showing")) return named;
  // Firefox also keeps its hidden tabs' documents in the frame. In a minimised window, none is showing.
  const states: State[] = isFirefox(frame) ? ["showing"] : [];
  return (await frame.find({ roles: [ROLE.documentWeb], states, limit: 1 }))[0] ?? named;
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

/** The keys of the landmarks that this process has found, by frame and name. */
const landmarks = new Map<string, string>();

/** A part of the browser that stays where it is, such as the tab strip. It is searched for again once it is hidden. */
export async function landmark(
  frame: Accessible,
  name: "tabs" | "reload",
  search: (branches: Accessible[]) => Promise<Accessible | undefined>,
): Promise<Accessible | undefined> {
  const known = frame.byKey(landmarks.get(`${frame.key} ${name}`) ?? "");
  if (await known?.is("showing")) return known;
  const found = await search(await surroundings({ frame, page: await visiblePage(frame) }));
  if (found) landmarks.set(`${frame.key} ${name}`, found.key);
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

export async function showsDialog(layout: Layout): Promise<boolean> {
  const [found] = await dialogsIn(layout);
  // A page that arrives meanwhile counts as surroundings, and a modal of its own would pass for the browser's.
  if (!found || (await visiblePage(layout.frame))?.key !== layout.page?.key) return false;
  // Between two pages, the frame that Firefox keeps them in is found as well.
  return !isFirefox(found) || /dialog/i.test((await found.attributes()).get("class") ?? "");
}
