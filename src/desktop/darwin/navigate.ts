// Through the scripting dictionary, since Command-L would take the person's focus.
import { HotdeskError, needsForeground } from "../../base/errors.ts";
import type { HistoryStep, Sent } from "../content.ts";
import type { Window } from "../screen.ts";
import { pageOf } from "./browser_window.ts";
import { browserOf, hasOtherCopies, type RunningBrowser } from "./browsers.ts";
import type { Mac } from "./mac.ts";
import { plainOutline } from "./outline.ts";
import { scriptBrowser, type ScriptId } from "./scripting.ts";
import { pairWindows } from "./tabs.ts";
import { type Tree, withTree } from "./tree.ts";
import type { WindowList } from "./window_list.ts";

/** A window, and what its browser's dictionary calls it. */
export interface PairedWindow {
  browser: RunningBrowser;
  window: Window;
  scriptId: ScriptId;
}

export async function navigate(mac: Mac, list: WindowList, window: Window, url: string): Promise<Sent> {
  const { browser, scriptId } = await pairWindow(mac, list, window);
  const leaving = await pageOf(mac, window);
  await mac.op.fence();
  await scriptBrowser(mac, browser, { verb: "navigate", id: scriptId, url });
  return { leaving };
}

export async function stepHistory(mac: Mac, list: WindowList, window: Window, step: HistoryStep): Promise<Sent> {
  const running = browserOf(mac, window.pid);
  if (running?.dialect !== "chrome" || hasOtherCopies(mac, running)) {
    throw needsForeground(`${window.app} has no way to ${step === "reload" ? step : `go ${step}`} in the background`);
  }
  const { browser, scriptId } = await pairWindow(mac, list, window);
  if (step !== "reload" && await withTree(mac, window, (tree) => isGreyedOut(tree, step))) {
    throw new HotdeskError("element_disabled", `there is no page to go ${step} to`);
  }
  const leaving = await pageOf(mac, window);
  await mac.op.fence();
  await scriptBrowser(mac, browser, { verb: "history", id: scriptId, step });
  return { leaving };
}

/**
 * Whether Chrome's Back or Forward button is disabled. Its script verbs do nothing at the end of the history, and do
 * not say so. The buttons' names are translated, so they are found by their class, and told apart by their order.
 */
async function isGreyedOut(tree: Tree, step: "back" | "forward"): Promise<boolean> {
  const arrows = [];
  for (const { role, element, attributes } of await plainOutline(tree)) {
    if (role !== "AXButton" || arrows.length === 2) continue;
    const classes = await tree.attribute(element, "AXDOMClassList");
    if (Array.isArray(classes) && classes.includes("BackForwardButton")) arrows.push(attributes);
  }
  return !(arrows[step === "back" ? 0 : 1]?.AXEnabled ?? true);
}

export async function pairWindow(mac: Mac, list: WindowList, window: Window): Promise<PairedWindow> {
  const browser = browserOf(mac, window.pid);
  if (!browser) throw new HotdeskError("unsupported", `${window.app} is not a browser that can be scripted`);
  const scripted = (await pairWindows(mac, browser, await list.of(window.pid), [window.id])).get(window.id);
  if (scripted) return { browser, window, scriptId: scripted.id };
  throw new HotdeskError(
    "unsupported",
    `${window.id} has no tabs, or cannot be told from ${window.app}'s other windows`,
    { hint: "Use a window from `hotdesk window open`" },
  );
}
