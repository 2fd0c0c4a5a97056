// A window's own controls and the web pages among them. Pages are found by role, since their place varies.
import type { AxElement } from "../../../ffi/darwin/accessibility.ts";
import { HotdeskError } from "../../base/errors.ts";
import { poll } from "../../base/waiting.ts";
import { AppMemo } from "./app_memo.ts";
import { isChromiumApp } from "./engines.ts";
import { isFrozen } from "./frozen.ts";
import { hasParts, holdsItsValue } from "./roles.ts";
import { MAX_NODES, type Node, type Tree, type Visit } from "./tree.ts";
import { textIn } from "./values.ts";

/** Chrome waits two seconds before it starts to build its trees. */
const WAKE_MS = 5000;
/** Safari's web processes begin to answer only after the first question about a page. */
const SAFARI_WAKE_MS = 1000;
/** Searching a long page, or joining its text, takes the app longer than reading a node. */
const WHOLE_PAGE_MS = 5000;

export const isPage = (node: Node): boolean => node.role === "AXWebArea";
export const isChromium = (page: Node): boolean => page.attributes.ChromeAXNodeId !== undefined;
export const urlOf = (page: Node): string => textIn(page.attributes.AXURL);

/** The window as it is now, down to its pages but not into them. */
export async function plainOutline(tree: Tree): Promise<Visit[]> {
  const visits: Visit[] = [];
  for await (const visit of tree.walk(tree.root, (node) => !isPage(node) && !holdsItsValue(node))) visits.push(visit);
  if (!tree.session.hasTokens) await tellApart(tree, visits);
  return visits;
}

/**
 * Without tokens an identity is a hash, which two elements may share. Only a list of all that is in the window shows
 * which do, so that they can be numbered apart.
 */
async function tellApart(tree: Tree, visits: Visit[]): Promise<void> {
  const all = visits.map(({ element }) => element);
  for (const page of visits.filter(isPage)) all.push(...await everythingIn(tree, page));
  tree.session.tellApart(all);
}

/** Every element of the page: from one message where it has a search, and otherwise by a walk. */
export async function everythingIn(tree: Tree, page: Visit): Promise<AxElement[]> {
  const all = await searchPage(tree, page, ["AXAnyTypeSearchKey"]);
  return all.length > 0 ? all : await Array.fromAsync(tree.walk(page, hasParts), ({ element }) => element);
}

/**
 * `plainOutline`, once the window's pages are there. Chromium and Safari build a page's tree only when something asks
 * for it, so if no page shows, this wakes the app and waits for one.
 */
export async function outline(tree: Tree): Promise<Visit[]> {
  let visits = await plainOutline(tree);
  const isReady = (): boolean => visits.some((visit) => isPage(visit) && urlOf(visit) !== "");
  if (isReady() || tree.window.parent) return visits;
  const isWebKit = tree.browser?.dialect === "safari";
  if (!isWebKit && !isChromiumApp(tree.mac, tree.window.pid)) return visits;

  const timeoutMs = isWebKit ? await safariWakeMs(tree) : await wake(tree);
  if (isWebKit && timeoutMs <= 0) return visits;
  await poll(async () => {
    tree.forget();
    visits = await plainOutline(tree);
    return isReady();
  }, { timeoutMs, intervalMs: 100, op: tree.mac.op });
  // Only a window that names a web address must have a page: dialogs have none.
  if (isReady() || isWebKit || !textIn(visits[0]?.attributes.AXDocument).startsWith("http")) return visits;
  const { app, id } = tree.window;
  if (await isFrozen(tree)) {
    throw new HotdeskError("window_unreachable", `${app} does not show the page in ${id} while that is out of sight`, {
      hint: "Ask the person to uncover a strip of it, or to quit the browser so that `hotdesk window open` starts it",
    });
  }
  throw new HotdeskError("window_unreachable", `${app} has not shown the page in ${id} yet`, {
    hint: "Retry in a moment",
  });
}

/** A browser's pages without its own controls; the whole of any other window. */
export async function contentOf(tree: Tree): Promise<Visit[]> {
  const visits = await outline(tree);
  return tree.browser && visits.some(isPage) ? visits.filter(isPage) : visits;
}

/** The pages of a browser or an Electron app. Looking for one in any other window would read all of it. */
export async function pagesOf(tree: Tree): Promise<Visit[]> {
  return tree.browser || isChromiumApp(tree.mac, tree.window.pid) ? (await outline(tree)).filter(isPage) : [];
}

/** The page's elements that match any of the keys, frames included, from one message. Empty if it has no search. */
export function searchPage(tree: Tree, page: Node, keys: string[]): Promise<AxElement[]> {
  tree.session.setTimeout(page.element, WHOLE_PAGE_MS);
  return tree.session.search(page.element, keys, MAX_NODES + 1);
}

/**
 * How much longer Safari's pages may take to show. A blank tab never shows one, and must not cost every command a wait,
 * so the wait counts from the first time that a page was missed in this run of Safari.
 */
async function safariWakeMs({ mac, window }: Tree): Promise<number> {
  const askedAt = new AppMemo<number>(mac, window.pid, "woken");
  let first = askedAt.read();
  if (first === undefined) {
    using _lock = await askedAt.lock(WAKE_MS);
    askedAt.write(first = askedAt.read() ?? mac.host.now());
  }
  return first + SAFARI_WAKE_MS - mac.host.now();
}

/**
 * Asks the app to build its trees, and returns how long that may still take. Each request restarts Chrome's
 * two-second wait, so all agents share one. It is repeated only if a window manager has switched it off since.
 */
async function wake({ mac, window, session }: Tree): Promise<number> {
  const askedAt = new AppMemo<number>(mac, window.pid, "woken");
  const app = session.application(window.pid);
  const last = askedAt.read();
  if (last !== undefined) {
    const left = last + WAKE_MS - mac.host.now();
    if (left > 0) return left;
    const { value } = await session.attributes(app, ["AXManualAccessibility", "AXEnhancedUserInterface"]);
    if (Object.values(value).some(Boolean)) return 0;
  }
  {
    using _lock = await askedAt.lock(WAKE_MS);
    if (askedAt.read() !== last) return WAKE_MS;
    askedAt.write(mac.host.now());
  }
  // AXEnhancedUserInterface is the fallback. It works on Chrome and old Electron, whatever status it returns, but it
  // makes their windows animate when they are moved.
  if (await session.set(app, "AXManualAccessibility", true) !== "done") {
    await session.set(app, "AXEnhancedUserInterface", true);
  }
  return WAKE_MS;
}
