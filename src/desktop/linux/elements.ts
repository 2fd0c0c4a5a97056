import { HotdeskError } from "../../base/errors.ts";
import type { Element, ElementList, ElementQuery, Locator, Target } from "../content.ts";
import type { Window } from "../screen.ts";
import type { Accessible, Search } from "./atspi/accessible.ts";
import { isFirefox } from "./atspi/toolkits.ts";
import { ROLE, type States } from "./atspi/vocabulary.ts";
import { type Control, controlRoles, fieldTraits, readControl, statesOf } from "./controls.ts";
import { dialogsIn, isPageBlocked } from "./dialogs.ts";
import { frameOf } from "./frames.ts";
import { focusedIn, layoutOf } from "./layout.ts";
import { MAX_NODES, type Session } from "./session.ts";
import { visiblePage } from "./shown_page.ts";
import { findAmong, type Layout, surroundings } from "./surroundings.ts";
import { nodeText } from "./text.ts";

const [MIN_BATCH, MAX_BATCH] = [64, 1024];
const SHORT_PAGE = 100;

/**
 * The hint of the browser's own controls. A page's element has its page's path as its hint, and a dialog's has none.
 */
const CHROME = "chrome";

/** Nodes that may be controls, and that share a hint. */
interface Batch {
  nodes: Accessible[];
  hint?: string;
  clickables?: boolean;
  /**
   * A further test of a node's states. The browser calls its hidden widgets `visible`, so they must be `showing` too.
   */
  keep?: (states: States) => boolean;
}

export async function listElements(session: Session, window: Window, query: ElementQuery): Promise<ElementList> {
  const layout = await layoutOf(session, window);
  const elements: Element[] = [];
  const handled = new Set(query.except);
  const isWanted = (one: Element): boolean => !query.except?.has(one.locator.key) && (query.matches?.(one) ?? true);
  for await (const batch of layout.page ? browserBatches(layout, layout.page, query) : dialogBatches(layout)) {
    for (let start = 0; start < batch.nodes.length;) {
      const size = Math.min(
        Math.max(query.matches ? MAX_BATCH : query.limit + 1 - elements.length, MIN_BATCH),
        MAX_BATCH,
      );
      const nodes = batch.nodes.slice(start, start += size);
      elements.push(...(await readBatch({ ...batch, nodes }, handled)).filter(isWanted));
      if (elements.length > query.limit || handled.size >= MAX_NODES + (query.except?.size ?? 0)) {
        return { elements: elements.slice(0, query.limit), truncated: true };
      }
    }
  }
  return { elements, truncated: false };
}

/** A dialog blocks its page, so its controls come first. */
async function* browserBatches(layout: Layout, page: Accessible, query: ElementQuery): AsyncGenerator<Batch> {
  const { limit, clickables, except, withoutChrome } = query;
  const roles = controlRoles();
  yield { nodes: await findAmong(await dialogsIn(layout), { roles }), keep: isShowing };
  // The app stops searching at a limit, which keeps a short listing of a long page cheap.
  const opening = 4 * limit + MIN_BATCH;
  let count = 0;
  for (const most of opening < MAX_BATCH && !except ? [opening, MAX_NODES] : [MAX_NODES]) {
    const nodes = await page.find({ roles: controlRoles(clickables), limit: most });
    yield { nodes, hint: page.path, clickables };
    if ((count = nodes.length) < most) break;
  }
  if (!withoutChrome) yield { nodes: await chromeControls(layout, page, count), hint: CHROME, keep: isShowing };
}

/**
 * The browser's own controls. Finding `surroundings` takes some thirty questions, so with a short page it is cheaper to
 * search the whole frame and take away what is in the page.
 */
async function chromeControls(layout: Layout, page: Accessible, pageSize: number): Promise<Accessible[]> {
  const search: Search = { roles: controlRoles(), states: ["showing"] };
  if (pageSize > SHORT_PAGE || isFirefox(page)) return await findAmong(await surroundings(layout), search);
  const [all, inPage] = await Promise.all([layout.frame.find(search), page.find(search)]);
  return all.filter((node) => !inPage.some(({ key }) => key === node.key));
}

const isShowing: Batch["keep"] = (states) => states.has("showing");

/** One of the browser's own dialogs, which has no page. */
async function* dialogBatches({ frame }: Layout): AsyncGenerator<Batch> {
  yield { nodes: await frame.find({ roles: controlRoles(), limit: MAX_NODES }), keep: isShowing };
}

/** `handled` holds the keys that are listed already, or never will be. */
async function readBatch({ nodes, hint, keep, clickables }: Batch, handled: Set<string>): Promise<Element[]> {
  const fresh = nodes.filter(({ key }) => !handled.has(key));
  const roles = await Promise.all(fresh.map((node) => node.role()));
  // A drop-down list's options are picked with `select`.
  const options = await Promise.all(
    fresh.filter((_, i) => roles[i] === ROLE.comboBox).map((comboBox) => comboBox.find({ roles: [ROLE.menuItem] })),
  );
  for (const { key } of options.flat()) handled.add(key);

  const elements = await Promise.all(fresh.map(async (node, i) => {
    if (handled.has(node.key)) return undefined;
    handled.add(node.key);
    const states = await node.states();
    const control = (keep?.(states) ?? true) && await readControl(node, roles[i], states, clickables);
    return control && { ...control, locator: { key: node.key, hint }, chrome: hint === CHROME };
  }));
  return elements.filter((element) => !!element);
}

export async function keysIn(root: Accessible, roles: number[]): Promise<Set<string>> {
  return new Set((await root.find({ roles, limit: MAX_NODES })).map(({ key }) => key));
}

/** A dialog keeps its hidden widgets in the tree, so there only a listing tells what has appeared. */
export async function keysOf(session: Session, window: Window): Promise<Set<string>> {
  const { page } = await layoutOf(session, window);
  if (page) return await keysIn(page, controlRoles(true));
  const { elements } = await listElements(session, window, { limit: MAX_NODES });
  return new Set(elements.map(({ locator }) => locator.key));
}

export async function focusedElement(session: Session, window: Window): Promise<Element | undefined> {
  const page = await visiblePage(await frameOf(session, window));
  const node = page && await focusedIn(page);
  if (!node) return undefined;
  const locator = { key: node.key, hint: page!.path };
  const located = await locate(session, { window, locator }) ??
    await locate(session, { window, locator: { ...locator, isText: true } });
  return located?.element;
}

/** An element, and the node behind it. */
export interface Located {
  node: Accessible;
  element: Element;
  states: States;
}

export async function locate(session: Session, { window, locator }: Target): Promise<Located | undefined> {
  const frame = await frameOf(session, window);
  const node = frame.byKey(locator.key);
  if (!node) return undefined;
  // The nodes of a page that was left, or of a tab that is now hidden, can still answer.
  const onPage = locator.hint && locator.hint !== CHROME;
  const [role, states, page] = await Promise.all([node.role(), node.states(), onPage ? visiblePage(frame) : undefined]);
  if (onPage && page?.path !== locator.hint) return undefined;
  const [control, field] = locator.isText
    ? [await readAsText(node, states)]
    : await Promise.all([readControl(node, role, states, !!onPage), fieldTraits(node, states)]);
  return control && { node, states, element: { ...control, field, locator, chrome: locator.hint === CHROME } };
}

async function readAsText(node: Accessible, states: States): Promise<Control | undefined> {
  if (states.has("defunct")) return undefined;
  return { role: "text", name: await nodeText(node), states: statesOf("text", states) };
}

export async function mustLocate(session: Session, target: Target): Promise<Located> {
  return await locate(session, target) ?? Promise.reject(gone());
}

/** The same for an action. A page that a dialog has stopped would keep the action, and carry it out afterwards. */
export async function mustReach(session: Session, target: Target): Promise<Located> {
  const isOnPage = !isInDialog(target.locator) && target.locator.hint !== CHROME;
  const [located, isBlocked] = await Promise.all([
    mustLocate(session, target),
    isOnPage && frameOf(session, target.window).then(isPageBlocked),
  ]);
  if (!isBlocked) return located;
  throw new HotdeskError("element_covered", "the browser shows a dialog, which blocks the page", {
    hint: "Answer it first: `hotdesk discover` lists its buttons first",
  });
}

export function gone(): HotdeskError {
  return new HotdeskError("stale_ref", "the element is gone", { hint: "Run `hotdesk discover` again" });
}

export const isInDialog = ({ hint }: Locator): boolean => hint === undefined;
