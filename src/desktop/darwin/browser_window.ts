// What Safari and Chrome tell about a window's page and tabs.
import { HotdeskError } from "../../base/errors.ts";
import type { BrowserWindow, Page, Tabs } from "../content.ts";
import type { Window } from "../screen.ts";
import { browserOf, type RunningBrowser } from "./browsers.ts";
import { isFrozen } from "./frozen.ts";
import type { Mac } from "./mac.ts";
import { isPage, outline, plainOutline, urlOf } from "./outline.ts";
import { roleOf, statesOf } from "./roles.ts";
import type { ScriptedWindow } from "./scripting.ts";
import { pairQuietly } from "./tabs.ts";
import { type Tree, withTree } from "./tree.ts";
import { WindowList } from "./window_list.ts";

const ERROR_PAGE = /^(chrome-error|safari-resource):/;
const WEB_PAGE = /^(https?|file):/;
const BETWEEN_PAGES: Page = { key: "", url: "", state: "loading" };

export function browserWindow(mac: Mac, list: WindowList, window: Window): BrowserWindow | undefined {
  const browser = browserOf(mac, window.pid);
  if (!browser || window.parent) return undefined;
  // The accessibility tree shows a load only once the server has answered. Chrome's scripting dictionary shows it from
  // the request on; Safari's has no such property.
  const awaitsServer = async (): Promise<boolean> =>
    browser.dialect === "chrome" && !!(await scripted(mac, list, browser, window))?.isLoading;
  return {
    page: () => pageOf(mac, window),
    tabs: () => withTree(mac, window, tabsIn),
    // A page's dialog is a sheet, and so a window of its own.
    showsDialog: () => Promise.resolve(false),
    comesForwardToLoad: browser.dialect === "chrome",
    watchRequests: () => Promise.resolve(awaitsServer),
  };
}

async function scripted(
  mac: Mac,
  list: WindowList,
  browser: RunningBrowser,
  { id, pid }: Window,
): Promise<ScriptedWindow | undefined> {
  return (await pairQuietly(mac, browser, await list.of(pid), [id]))?.get(id);
}

/**
 * The page that the window shows. While one page gives way to the next, reading the tree often fails or goes
 * unanswered, so that counts as loading. Undefined when the window cannot be reached, or is frozen.
 */
export async function pageOf(mac: Mac, window: Window): Promise<Page | undefined> {
  let isReached = false;
  try {
    return await withTree(mac, window, (tree) => (isReached = true, pageIn(tree)));
  } catch (error) {
    mac.op.signal.throwIfAborted();
    return isReached || HotdeskError.from(error).code === "app_unresponsive" ? BETWEEN_PAGES : undefined;
  }
}

async function pageIn(tree: Tree): Promise<Page | undefined> {
  // A frozen tree is not updated, so a caller that waited for a load to end would wait in vain.
  if (await isFrozen(tree)) return undefined;
  const pages = (await outline(tree)).filter(isPage);
  // A side panel is a page too, of the browser's own.
  const page = pages.find((one) => WEB_PAGE.test(urlOf(one))) ?? pages[0];
  if (!page && !await isBlankTab(tree)) return BETWEEN_PAGES;
  const url = page && urlOf(page) || "about:blank";
  // The key must change with each new page. Its identity alone may not: identities start over in a new web process. But
  // a browser starts one only for another site, so the site is part of the key.
  const key = `${page?.element.identity} ${url.split("/", 3).join("/")}`;
  return {
    key,
    url,
    state: ERROR_PAGE.test(url) ? "failed" : page?.attributes.AXLoaded ?? true ? "loaded" : "loading",
  };
}

/**
 * Safari shows no page in two cases: a blank tab, and a tab whose web process has yet to answer. Only the URL in its
 * scripting dictionary tells them apart.
 */
async function isBlankTab({ mac, browser, window, hasGaps }: Tree): Promise<boolean> {
  if (hasGaps || browser?.dialect !== "safari") return false;
  return !WEB_PAGE.test((await scripted(mac, new WindowList(mac), browser, window))?.shown.url ?? "");
}

async function tabsIn(tree: Tree): Promise<Tabs> {
  const setting = { inPage: false };
  const tabs = (await plainOutline(tree)).filter((node) => roleOf(node, setting) === "tab");
  const shown = tabs.find((tab) => statesOf(tab, "tab", setting).includes("selected"));
  return { all: tabs.map(({ element }) => element.identity), shown: shown?.element.identity };
}
