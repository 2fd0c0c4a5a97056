// What became of a browser's page. The caller's next action must not land on the page that is being left.
import { delay } from "../base/waiting.ts";
import type { BrowserWindow, HistoryStep, Page } from "../desktop/content.ts";
import type { WindowWatch } from "./window_watch.ts";

/** What an action has done to a page: begun to load another, with what end, or made it show a dialog. */
export type PageState = Page["state"] | "dialog";

export const LOAD_MS = 30_000;
const BLANK = "about:blank";
/** A reload may keep the document, so one that shows no new one by then is taken to be over. */
const RELOAD_MS = 3000;
/**
 * A page shows what a press did to it before the browser shows that a load has begun, and the gap grows with the
 * machine's load. So the load is given as long again as the action took, within these bounds.
 */
const LOAD_BEGINS = { leastMs: 40, mostMs: 150 };

/**
 * Call it before a press. The function that it returns waits for any load that the press began, and never throws. There
 * is no such function if the page is loading already, since that load is not the press's doing.
 */
export async function watchPage(
  browser: BrowserWindow,
  before: Page | undefined,
  watch: WindowWatch,
): Promise<(() => Promise<PageState | undefined>) | undefined> {
  if (!before || (before.state === "loading" && !await browser.showsDialog())) return undefined;
  const began = performance.now();
  const awaitsServer = await browser.watchRequests();
  let state: PageState | undefined;
  async function isOver(): Promise<boolean> {
    // The page is read last. Otherwise a new page could arrive between the questions, and the answers would be "the old
    // page" and "no request is open".
    const [isAwaited, hasDialog] = await Promise.all([awaitsServer(), browser.showsDialog()]);
    const now = await browser.page();
    if (!now) state = undefined;
    else if (hasDialog) state = "dialog";
    else if (now.key !== before!.key || now.state === "loading") state = now.state;
    else state = isAwaited ? "loading" : undefined;
    return state !== "loading";
  }
  return async () => {
    await delay(Math.min(Math.max(performance.now() - began, LOAD_BEGINS.leastMs), LOAD_BEGINS.mostMs));
    return await watch.until(isOver, LOAD_MS).then(() => state, () => state);
  };
}

/** Tells when the window has gone from `left` to the URL, or to wherever that led. It throws if it cannot get there. */
export function arrival(browser: BrowserWindow, url: string, left?: Page): () => Promise<boolean> {
  const reloadedAt = performance.now() + (url === left?.url && url !== BLANK ? RELOAD_MS : 0);
  return async () => {
    const now = await browser.page();
    if (!now) throw new Error("the window is out of reach");
    if (now.state === "loading") return false;
    // Going to a fragment keeps the document.
    if (now.key === left?.key) return now.state === "loaded" && now.url === url && performance.now() >= reloadedAt;
    if (now.state === "failed") throw new Error("the browser shows its error page");
    // On the way it may show a blank page, or its start page.
    return now.url === url || (url !== BLANK && /^(https?|file):/.test(now.url));
  };
}

/** The same for a step in the history, which leads to any other page. An app's own pages share one document. */
export function departure(browser: BrowserWindow, step: HistoryStep, left?: Page): () => Promise<boolean> {
  if (step === "reload" && left?.state === "loaded") return arrival(browser, left.url, left);
  return async () => {
    const now = await browser.page();
    if (!now) throw new Error("the window is out of reach");
    if (now.state === "failed" && now.key !== left?.key) throw new Error("the browser shows its error page");
    return now.state === "loaded" && (now.key !== left?.key || now.url !== left.url);
  };
}
