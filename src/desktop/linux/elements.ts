import { HotdeskError } from "../../base/errors.ts";
import type { Element, ElementList, ElementQuery, Locator, Target } from "../content.ts";
import type { Rect } from "../input.ts";
import type { Window } from "../screen.ts";
import { Accessible } from "./atspi/accessible.ts";
import { ROLE, type States } from "./atspi/vocabulary.ts";
import { controlRoles, readControl } from "./controls.ts";
import { frameOf } from "./frames.ts";
import { dialogsAmong, findAmong, isBrowser, type Layout, layoutOf, surroundings, visiblePage } from "./layout.ts";
import type { Session } from "./session.ts";

/** The most nodes that one listing reads. */
const MAX_NODES = 50_000;
const [MIN_BATCH, MAX_BATCH] = [64, 1024];

/** A locator's hint is the path of its element's page, this for the browser's own controls, and absent otherwise. */
const CHROME = "chrome";

/** Nodes that may be controls, and that share a hint. */
interface Batch {
  nodes: Accessible[];
  hint?: string;
  /** Decides for nodes that are visible in themselves, but not drawn. */
  keep?: (node: Accessible, role: number, states: States) => boolean;
}

export async function listElements(session: Session, window: Window, query: ElementQuery): Promise<ElementList> {
  const layout = await layoutOf(session, window);
  const elements: Element[] = [];
  const passed = new Set<string>();
  for await (const batch of layout.page ? browserBatches(layout, layout.page, query.limit) : nativeBatches(layout)) {
    for (let start = 0; start < batch.nodes.length;) {
      const size = Math.min(
        Math.max(query.matches ? MAX_BATCH : query.limit + 1 - elements.length, MIN_BATCH),
        MAX_BATCH,
      );
      const nodes = batch.nodes.slice(start, start += size);
      elements.push(...(await readBatch({ ...batch, nodes }, passed)).filter((one) => query.matches?.(one) ?? true));
      if (elements.length > query.limit || passed.size >= MAX_NODES) {
        return { elements: elements.slice(0, query.limit), truncated: true };
      }
    }
  }
  return { elements, truncated: false };
}

/** A dialog blocks its page, so its controls come first. */
async function* browserBatches(layout: Layout, page: Accessible, limit: number): AsyncGenerator<Batch> {
  const roles = controlRoles(page);
  const branches = await surroundings(layout);
  yield { nodes: await findAmong(await dialogsAmong(branches), { roles }), keep: isShowing };
  // The app stops searching at a limit, which keeps a short listing of a long page cheap.
  const opening = 4 * limit + MIN_BATCH;
  for (const most of opening < MAX_BATCH ? [opening, MAX_NODES] : [MAX_NODES]) {
    const nodes = await page.find({ roles, limit: most });
    yield { nodes, hint: page.path };
    if (nodes.length < most) break;
  }
  yield { nodes: await findAmong(branches, { roles, states: ["showing"] }), hint: CHROME, keep: isShowing };
}

const isShowing: Batch["keep"] = (_node, _role, states) => states.has("showing");

/** A widget that is not drawn is within reach if it is only scrolled away, or in a closed menu. */
async function* nativeBatches({ frame }: Layout): AsyncGenerator<Batch> {
  const search = { roles: controlRoles(frame), limit: MAX_NODES };
  const [nodes, viewports, children] = await Promise.all([
    frame.find(search),
    frame.find({ roles: [ROLE.viewport], states: ["showing"] }),
    frame.children(),
  ]);
  const scrolled = new Set((await findAmong(viewports, search)).map(({ path }) => path));
  const inMenu: number[] = [ROLE.menuItem, ROLE.checkMenuItem, ROLE.radioMenuItem];
  // GTK 4.8 calls nothing but the window showing.
  const marksShowing = (await Promise.all(children.map((child) => child.is("showing")))).includes(true);
  const isAllDrawn = frame.peer.toolkit === "GTK" && !marksShowing;
  yield {
    nodes,
    keep: (node, role, states) =>
      isAllDrawn || states.has("showing") || scrolled.has(node.path) || inMenu.includes(role),
  };
}

/** `passed` holds the paths that are listed already, or never will be. */
async function readBatch({ nodes, hint, keep }: Batch, passed: Set<string>): Promise<Element[]> {
  const fresh = nodes.filter(({ path }) => !passed.has(path));
  const roles = await Promise.all(fresh.map((node) => node.role()));
  // A drop-down list's options are picked with `select`.
  const options = await Promise.all(
    fresh.filter((_, i) => roles[i] === ROLE.comboBox).map((comboBox) => comboBox.find({ roles: [ROLE.menuItem] })),
  );
  for (const { path } of options.flat()) passed.add(path);

  const elements = await Promise.all(fresh.map(async (node, i) => {
    if (passed.has(node.path)) return undefined;
    passed.add(node.path);
    const states = await node.states();
    const control = (keep?.(node, roles[i], states) ?? true) && await readControl(node, roles[i], states);
    return control && { ...control, locator: { key: node.peer.name + node.path, hint }, chrome: hint === CHROME };
  }));
  return elements.filter((element) => !!element);
}

/** An element, and the node behind it. */
export interface Located {
  node: Accessible;
  element: Element;
  states: States;
}

export async function locate(session: Session, { window, locator }: Target): Promise<Located | undefined> {
  const frame = await frameOf(session, window);
  const node = nodeAt(frame, locator);
  if (!node) return undefined;
  // The nodes of a page that was left, or of a tab that is now hidden, can still answer.
  const onPage = isBrowser(frame) && locator.hint && locator.hint !== CHROME;
  const [role, states, page] = await Promise.all([node.role(), node.states(), onPage ? visiblePage(frame) : undefined]);
  if (onPage && page?.path !== locator.hint) return undefined;
  const control = await readControl(node, role, states);
  return control && { node, states, element: { ...control, locator, chrome: locator.hint === CHROME } };
}

export async function mustLocate(session: Session, target: Target): Promise<Located> {
  const located = await locate(session, target);
  if (located) return located;
  throw new HotdeskError("stale_ref", "the element is gone", { hint: "Run `hotdesk discover` again" });
}

export const isInDialog = (node: Accessible, { hint }: Locator): boolean => isBrowser(node) && hint === undefined;

function nodeAt({ peer }: Accessible, { key }: Locator): Accessible | undefined {
  return key.startsWith(`${peer.name}/`) ? new Accessible(peer, key.slice(peer.name.length)) : undefined;
}

/** The middle of a link that wraps over two lines may be in neither, so its first character stands for it. */
export async function boundsOf(session: Session, target: Target): Promise<Rect> {
  const { node, element } = await mustLocate(session, target);
  const [whole, first] = await Promise.all([
    node.extents(),
    element.role === "link" ? node.characterExtents(0) : undefined,
  ]);
  return first && first.width > 0 && first.height > 0 && first.height < whole.height ? first : whole;
}
