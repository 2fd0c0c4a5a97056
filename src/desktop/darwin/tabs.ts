// Which window of a browser's scripting dictionary is which window on the screen, and what its tabs show.
import { dropped } from "../../base/operation.ts";
import { allEnded } from "../../base/waiting.ts";
import type { WindowDetails } from "../content.ts";
import type { Window, WindowId } from "../screen.ts";
import { AppMemo } from "./app_memo.ts";
import { windowNumber } from "./ax_windows.ts";
import { browserOf, type RunningBrowser } from "./browsers.ts";
import type { ListedWindow, Mac } from "./mac.ts";
import { isPage, plainOutline, urlOf } from "./outline.ts";
import { scriptBrowser, type ScriptedWindow, type ScriptId, scriptingConsent } from "./scripting.ts";
import { withTree } from "./tree.ts";
import { sameFrame } from "./values.ts";
import type { WindowList } from "./window_list.ts";

export type Pairs = Record<WindowId, ScriptId>;

/** The script ids of the windows that hotdesk opened, which need no matching. */
export function knownPairs(mac: Mac, { pid }: RunningBrowser): AppMemo<Pairs> {
  return new AppMemo(mac, pid, "windows");
}

/** Neither a sheet, nor a bubble or an indicator. */
export const isMain = ({ window }: ListedWindow): boolean => !window.parent && !window.isAccessory;

/**
 * Finds each of the `wanted` windows in the browser's scripting dictionary, which has ids of its own.
 *
 * It tries ids first, which needs no listing of every tab: the one noted when hotdesk opened the window, or in Safari
 * the window's own number. The rest are matched by their looks. A window that cannot be told from another is left out,
 * since a guess could navigate the person's window.
 */
export async function pairWindows(
  mac: Mac,
  browser: RunningBrowser,
  listed: ListedWindow[],
  wanted: WindowId[],
): Promise<Map<WindowId, ScriptedWindow>> {
  const known = knownPairs(mac, browser).read() ?? {};
  const windows = listed.filter(isMain);
  const likelyId = (id: WindowId): ScriptId | undefined =>
    known[id] ?? (browser.dialect === "safari" ? windowNumber(id) : undefined);
  const pairs = new Map<WindowId, ScriptedWindow>();
  const pairById = (scripted: ScriptedWindow[]): void => {
    for (const { window: { id }, frame } of windows) {
      // That Safari's ids are the window server's is undocumented, so the frame has to agree.
      const found = scripted.find((other) =>
        other.id === likelyId(id) && (id in known || sameFrame(other.frame, frame))
      );
      if (found) pairs.set(id, found);
    }
  };

  const needed = wanted.filter((id) => windows.some(({ window }) => window.id === id));
  const ids = needed.flatMap((id) => likelyId(id) ?? []);
  if (ids.length === needed.length) pairById(await scriptBrowser(mac, browser, { verb: "list", ids }));
  if (needed.every((id) => pairs.has(id))) return pairs;

  const scripted = await scriptBrowser(mac, browser, { verb: "list" });
  pairById(scripted);
  const taken = [...pairs.values()];
  const unpaired = windows.filter(({ window }) => !pairs.has(window.id));
  const free = scripted.filter((other) => !taken.includes(other));
  for (const window of unpaired) {
    const found = matchByLooks(window, unpaired, free);
    if (found) pairs.set(window.window.id, found);
  }
  return pairs;
}

/** By frame, then by title, then by order among lookalikes, which both lists give front to back. */
function matchByLooks(
  wanted: ListedWindow,
  windows: ListedWindow[],
  scripted: ScriptedWindow[],
): ScriptedWindow | undefined {
  const { title } = wanted.window;
  let peers = windows.filter(({ frame }) => sameFrame(frame, wanted.frame));
  let candidates = scripted.filter(({ frame }) => sameFrame(frame, wanted.frame));
  if (peers.length > 1 || candidates.length > 1) {
    peers = peers.filter(({ window }) => window.title === title);
    // Chrome adds its own name to the page's title.
    candidates = candidates.filter(({ shown }) => title === shown.title || title.startsWith(`${shown.title} - `));
  }
  return peers.length === candidates.length ? candidates[peers.indexOf(wanted)] : undefined;
}

export async function windowDetails(mac: Mac, list: WindowList, windows: Window[]): Promise<WindowDetails[]> {
  const listed = await list.all();
  const details = new Map<WindowId, WindowDetails>();
  await allEnded([...new Set(windows.map(({ pid }) => pid))].map(async (pid) => {
    const browser = browserOf(mac, pid);
    const own = listed.filter(({ window }) => window.pid === pid);
    const wanted = own.filter(({ window }) => windows.some(({ id }) => id === window.id));
    const pairs = browser && await pairQuietly(mac, browser, own, wanted.map(({ window }) => window.id));
    await allEnded(wanted.map(async ({ window, document }) => {
      const scripted = pairs?.get(window.id);
      const url = scripted ? scripted.shown.url : document ?? (browser && await pageUrl(mac, window));
      details.set(window.id, { url, tabs: scripted?.tabs ?? [] });
    }));
  }));
  return windows.map(({ id }) => details.get(id) ?? { tabs: [] });
}

/**
 * `pairWindows` for a caller that only reads. It gives undefined rather than make macOS prompt the person for
 * Automation, or fail because one browser is stuck.
 */
export async function pairQuietly(
  ...args: Parameters<typeof pairWindows>
): Promise<Map<WindowId, ScriptedWindow> | undefined> {
  const [mac, browser] = args;
  if (await scriptingConsent(mac, browser) !== "granted") return undefined;
  return await pairWindows(...args).catch(dropped(mac.op, "scripting the browser"));
}

function pageUrl(mac: Mac, window: Window): Promise<string | undefined> {
  return withTree(mac, window, async (tree) => (await plainOutline(tree)).filter(isPage).map(urlOf).find(Boolean))
    .catch(dropped(mac.op, "reading the page's address"));
}
