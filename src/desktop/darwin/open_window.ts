import { AxSession } from "../../../ffi/darwin/accessibility.ts";
import { HotdeskError } from "../../base/errors.ts";
import { dropped, toTheEnd } from "../../base/operation.ts";
import { oneLine } from "../../base/text.ts";
import { poll } from "../../base/waiting.ts";
import type { OpenOptions } from "../content.ts";
import type { Window } from "../screen.ts";
import { closeWindow } from "./actions.ts";
import { windowNumber } from "./ax_windows.ts";
import {
  type Browser,
  browserNamed,
  BROWSERS,
  findBrowser,
  findRunning,
  hasOtherCopies,
  type RunningBrowser,
} from "./browsers.ts";
import { DRAW_WHEN_COVERED } from "./engines.ts";
import { requireAccess } from "./grants.ts";
import { type ListedWindow, type Mac, runProgram } from "./mac.ts";
import { commandN, fileItems, pressInFront, privateWindowItem } from "./new_window_item.ts";
import { type PairedWindow, pairWindow } from "./navigate.ts";
import { openApp } from "./open_app.ts";
import { PROMPT_MS, scriptBrowser, type ScriptedWindow } from "./scripting.ts";
import { isMain, knownPairs } from "./tabs.ts";
import { withTree } from "./tree.ts";
import { sameFrame } from "./values.ts";
import type { WindowList } from "./window_list.ts";

const LAUNCH_MS = 20_000;
/** How long a browser that has just started gets to restore its own windows, so that none is taken for the new one. */
const RESTORE_MS = 2000;
/** The caller may take some seconds to tell the new window from one of the person's. */
const APPEAR_MS = 8000;
const CLOSE_MS = 1500;
/** A tiling window manager moves a new window at once, and its frame then never matches. */
const MATCH_MS = 1000;
/** Without the first, a covered page stops updating its tree. Without the second, it has none until it is asked. */
const CHROME_FLAGS = [DRAW_WHEN_COVERED, "--force-renderer-accessibility"];

/** It does not wait for the page to load, since the caller holds the foreground. */
export async function openWindow(mac: Mac, list: WindowList, options: OpenOptions): Promise<Window> {
  requireAccess(mac);
  const { app = BROWSERS[0].name, needsBrowser } = options;
  const chosen = needsBrowser ? browserNamed(app) : findBrowser(app);
  if (!chosen) return await openApp(mac, list, app, options);
  const browser = findRunning(mac, chosen) ?? await launch(mac, list, chosen);
  // No script can open a private window of Safari's, nor choose the copy in which it makes one.
  const byMenu = (options.private && browser.dialect === "safari") || hasOtherCopies(mac, browser);
  const { window, scriptId } = await createWindow(mac, list, browser, { ...options, byMenu });
  // Safari's comes with its page, since a Start Page would put the focus in the address bar.
  if (browser.dialect === "safari" && !byMenu) return window;
  await scriptBrowser(mac, browser, { verb: "navigate", id: scriptId, url: options.url })
    .catch((error) => abandon(mac, list, window, error));
  return window;
}

/** The caller is about to get an error rather than the window, so nobody else would close it. */
async function abandon(mac: Mac, list: WindowList, window: Window, error: unknown): Promise<never> {
  const isGone = async (): Promise<boolean> =>
    (await list.of(window.pid)).every((open) => open.window.id !== window.id);
  const closing = withTree({ ...mac, op: toTheEnd(mac.op) }, window, closeWindow).then(() =>
    poll(isGone, { timeoutMs: CLOSE_MS })
  );
  if (await closing.catch(dropped(mac.op, "closing the new window"))) throw error;
  const { code, message, hint } = HotdeskError.from(error);
  const details = { window: window.id };
  throw new HotdeskError(code, `${message}, and its new window ${window.id} may still be open`, { hint, details });
}

async function launch(mac: Mac, list: WindowList, browser: Browser): Promise<RunningBrowser> {
  // Without -n, a copy that a test tool has started would be taken as already open. -g keeps it in the background.
  const flags = browser.dialect === "chrome" ? ["-n", "--args", ...CHROME_FLAGS] : [];
  const args = ["-g", "-b", browser.bundleId, ...flags];
  const { success, stderr } = await runProgram(mac, mac.programs.open, args, LAUNCH_MS);
  const running = success && await poll(() => findRunning(mac, browser), { timeoutMs: LAUNCH_MS, intervalMs: 100 });
  if (!running) {
    throw new HotdeskError("no_such_app", `${browser.name} did not start: ${oneLine(stderr, 200)}`, {
      hint: "Install it, or name another browser with --app",
    });
  }
  await poll(async () => (await list.of(running.pid)).some(isMain), { timeoutMs: RESTORE_MS, intervalMs: 100 });
  return running;
}

/**
 * Opens a window, and works out which one it is, both on the screen and in the browser's scripting dictionary.
 *
 * Where a script opens it, the script's answer gives its script id and its frame, and the new window on the screen is
 * matched by those. Where the menu opens it, it is the window that was not there before. Both go by what is new, so
 * only one hotdesk process opens a window in a browser at a time.
 */
async function createWindow(
  mac: Mac,
  list: WindowList,
  browser: RunningBrowser,
  { url, private: isPrivate, pick, byMenu }: OpenOptions & { byMenu: boolean },
): Promise<PairedWindow> {
  const pairs = knownPairs(mac, browser);
  using _lock = await pairs.lock(PROMPT_MS);
  const before = (await list.of(browser.pid)).map(({ window }) => window.id);
  const newOnes = async (): Promise<ListedWindow[]> =>
    (await list.of(browser.pid)).filter(isMain).filter(({ window }) => !before.includes(window.id));

  // For when no script id or frame says which window it is. The person may have opened one at the same moment.
  async function pickNew(): Promise<Window> {
    const picked = await poll(async () => {
      const windows = (await newOnes()).map(({ window }) => window);
      return windows.length > 0 && (pick ? await pick(windows) : windows.length === 1 && windows[0]);
    }, { timeoutMs: APPEAR_MS, op: mac.op });
    if (!picked) throw notOpened(browser);
    return picked;
  }

  let made: ScriptedWindow[] = [];
  if (byMenu) {
    // A refused permission should come before the window, not leave it behind.
    await scriptBrowser(mac, browser, { verb: "list", ids: [] });
    await pressNewWindow(mac, browser, isPrivate, async () => (await newOnes()).length > 0);
  } else made = await scriptBrowser(mac, browser, { verb: "open", url, incognito: isPrivate });

  let opened: PairedWindow;
  if (made.length === 1) {
    const [{ id: scriptId, frame: madeFrame }] = made;
    const isMade = ({ window, frame }: ListedWindow): boolean =>
      windowNumber(window.id) === scriptId || sameFrame(frame, madeFrame);
    const matched = await poll(async () => (await newOnes()).find(isMade), { timeoutMs: MATCH_MS });
    opened = { browser, window: matched?.window ?? await pickNew(), scriptId };
  } else if (byMenu || browser.dialect === "safari") {
    // Safari may list its window only after the script has ended.
    const window = await pickNew();
    opened = await pairWindow(mac, list, window).catch((error) => abandon(mac, list, window, error));
  } else throw notOpened(browser);

  const stillOpen = Object.entries(pairs.read() ?? {}).filter(([id]) => before.includes(id));
  pairs.write({ ...Object.fromEntries(stillOpen), [opened.window.id]: opened.scriptId });
  return opened;
}

function notOpened({ name }: Browser): HotdeskError {
  return new HotdeskError("failed", `${name} did not open exactly one window`, {
    hint: "Run `hotdesk windows` before you retry",
  });
}

async function pressNewWindow(
  mac: Mac,
  browser: RunningBrowser,
  isPrivate: boolean,
  hasOpened: () => Promise<boolean>,
): Promise<void> {
  using session = new AxSession(mac.libraries);
  const item = (isPrivate ? privateWindowItem : commandN)(await fileItems(session, browser.pid));
  if (item) return await pressInFront(mac, session, browser, item, hasOpened);
  throw new HotdeskError(
    "unsupported",
    `${browser.name} has no menu item for a ${isPrivate ? "private" : "new"} window`,
    {
      hint: "Its shortcut may have been changed, or private browsing switched off. Name another browser with --app",
    },
  );
}
