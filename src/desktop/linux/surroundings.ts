// Searching what a browser draws around its page: the tab strip, the toolbar, bubbles and dialogs.
import type { Accessible, Search } from "./atspi/accessible.ts";
import { isFirefox } from "./atspi/toolkits.ts";
import { ANY_ROLE } from "./atspi/vocabulary.ts";
import { visiblePage } from "./shown_page.ts";

/** A window's tree, divided into the page and what surrounds it. */
export interface Layout {
  frame: Accessible;
  /** The visible tab's document. Absent in a dialog, and in a native window. */
  page?: Accessible;
}

/** By a frame's key and a part's name, the key of the node that this process last found. */
const lastParts = new Map<string, string>();

/**
 * The visible branches of the frame that do not lead to the page. A search of them never enters the page, however long.
 */
export async function surroundings({ frame, page }: Layout): Promise<Accessible[]> {
  const trunk: Accessible[] = [];
  for (let node = page; node && node.path !== frame.path; node = await node.parent()) trunk.push(node);
  const showing: Search = { roles: ANY_ROLE, states: ["showing"], isShallow: true };
  const levels = await Promise.all([frame, ...trunk.slice(1).reverse()].map((node) => node.find(showing)));
  return levels.flat().filter((branch) => !trunk.some(({ path }) => path === branch.path));
}

/** Finds the tab strip or the Reload button with `search`, and reuses that node for as long as it is showing. */
export async function browserPart(
  frame: Accessible,
  part: "tabs" | "reload",
  search: (branches: Accessible[]) => Promise<Accessible | undefined>,
): Promise<Accessible | undefined> {
  const known = frame.byKey(lastParts.get(`${frame.key} ${part}`) ?? "");
  if (await known?.is("showing")) return known;
  const found = await search(await surroundings({ frame, page: await visiblePage(frame) }));
  if (found) lastParts.set(`${frame.key} ${part}`, found.key);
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

/** What the browser's own code calls each control, whatever the user's language: Firefox's id, or Chromium's class. */
export async function classesOf(nodes: Accessible[]): Promise<string[]> {
  const attributes = await Promise.all(nodes.map((node) => node.attributes()));
  return attributes.map((found, at) => found.get(isFirefox(nodes[at]) ? "id" : "class") ?? "");
}
