import { type AxElement, AxSession, elementsIn } from "../../../ffi/darwin/accessibility.ts";
import { kAXMenuItemModifierShift } from "../../../ffi/darwin/constants.ts";
import { HotdeskError } from "../../base/errors.ts";
import { dropped, toTheEnd } from "../../base/operation.ts";
import { oneLine } from "../../base/text.ts";
import { poll } from "../../base/waiting.ts";
import type { OpenOptions } from "../content.ts";
import type { Window } from "../screen.ts";
import { closeWindow } from "./actions.ts";
import { activateApp } from "./activation.ts";
import { windowNumber } from "./ax_windows.ts";
import { type Browser, browserNamed, BROWSERS, findRunning, type RunningBrowser } from "./browsers.ts";
import { readFocus } from "./focus.ts";
import { requireAccess } from "./grants.ts";
import { type ListedWindow, type Mac, runProgram } from "./mac.ts";
import { type PairedWindow, pairWindow } from "./navigate.ts";
import { PROMPT_MS, scriptBrowser } from "./scripting.ts";
import { knownPairs, sameFrame } from "./tabs.ts";
import { withTree } from "./tree.ts";
import type { WindowList } from "./window_list.ts";

const LAUNCH_MS = 20_000;
/** How long a browser that has just started gets to restore its own windows, so that none is taken for the new one. */
const RESTORE_MS = 2000;
/** The caller may take some seconds to tell the new window from one of the person's. */
const APPEAR_MS = 8000;
const CLOSE_MS = 1500;
/** A tiling window manager moves a new window at once, and its frame then never matches. */
const MATCH_MS = 1000;
const PRESS_ATTEMPTS = 5;
/** A menu item that worked has shown its window by then. */
const PRESSED_MS = 2000;
const SHORTCUT = ["AXMenuItemCmdChar", "AXMenuItemCmdModifiers"] as const;

/** It does not wait for the page to load, since the caller holds the foreground. */
export async function openWindow(mac: Mac, list: WindowList, options: OpenOptions): Promise<Window> {
  requireAccess(mac);
  const chosen = options.app === undefined ? BROWSERS[0] : browserNamed(options.app);
  const browser = findRunning(mac, chosen) ?? await launch(mac, list, chosen);
  const { window, scriptId } = await createWindow(mac, list, browser, options);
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
  const flags = browser.dialect === "chrome" ? ["-g", "-n"] : ["-g"];
  const { success, stderr } = await runProgram(mac, mac.programs.open, [...flags, "-b", browser.bundleId], LAUNCH_MS);
  const running = success && await poll(() => findRunning(mac, browser), { timeoutMs: LAUNCH_MS, intervalMs: 100 });
  if (!running) {
    throw new HotdeskError("no_such_app", `${browser.name} did not start: ${oneLine(stderr, 200)}`, {
      hint: "Install it, or name another browser with --app",
    });
  }
  await poll(async () => (await list.of(running.pid)).length > 0, { timeoutMs: RESTORE_MS, intervalMs: 100 });
  return running;
}

/** The new window is the one that was not there before, so only one is made at a time. */
async function createWindow(
  mac: Mac,
  list: WindowList,
  browser: RunningBrowser,
  { private: isPrivate, pick }: OpenOptions,
): Promise<PairedWindow> {
  const pairs = knownPairs(mac, browser);
  using _lock = await pairs.lock(PROMPT_MS);
  const before = (await list.of(browser.pid)).map(({ window }) => window.id);
  const newOnes = async (): Promise<ListedWindow[]> =>
    (await list.of(browser.pid)).filter(({ window }) => !window.parent && !before.includes(window.id));

  // Nothing says which it is, and the person may have opened one too.
  async function pickNew(): Promise<Window> {
    const picked = await poll(async () => {
      const windows = (await newOnes()).map(({ window }) => window);
      return windows.length > 0 && (pick ? await pick(windows) : windows.length === 1 && windows[0]);
    }, { timeoutMs: APPEAR_MS, op: mac.op });
    if (!picked) throw notOpened(browser);
    return picked;
  }

  let opened: PairedWindow;
  if (isPrivate && browser.dialect === "safari") {
    // A refused permission should come before the window, not leave it behind.
    await scriptBrowser(mac, browser, { verb: "list", ids: [] });
    await pressNewPrivateWindow(mac, browser, async () => (await newOnes()).length > 0);
    const window = await pickNew();
    opened = await pairWindow(mac, list, window).catch((error) => abandon(mac, list, window, error));
  } else {
    const [made] = await scriptBrowser(mac, browser, { verb: "open", incognito: isPrivate });
    if (!made) throw notOpened(browser);
    const isMade = ({ window, frame }: ListedWindow): boolean =>
      windowNumber(window.id) === made.id || sameFrame(frame, made.frame);
    const matched = await poll(async () => (await newOnes()).find(isMade), { timeoutMs: MATCH_MS });
    opened = { browser, window: matched?.window ?? await pickNew(), scriptId: made.id };
  }

  const stillOpen = Object.entries(pairs.read() ?? {}).filter(([id]) => before.includes(id));
  pairs.write({ ...Object.fromEntries(stillOpen), [opened.window.id]: opened.scriptId });
  return opened;
}

function notOpened({ name }: Browser): HotdeskError {
  return new HotdeskError("failed", `${name} did not open exactly one window`, {
    hint: "Run `hotdesk windows` before you retry",
  });
}

/**
 * No script can open one, and the menu works only while Safari is in front. The keeper sends the focus back as soon as
 * it sees Safari there, so a press that came too late is repeated.
 */
async function pressNewPrivateWindow(
  mac: Mac,
  browser: RunningBrowser,
  hasOpened: () => Promise<boolean>,
): Promise<void> {
  const { libraries, op } = mac;
  using session = new AxSession(libraries);
  const item = await findNewPrivateWindow(session, browser);
  for (let attempt = 0; attempt < PRESS_ATTEMPTS; attempt++) {
    if (!await activateApp(libraries, browser.pid)) break;
    await session.perform(item, "AXPress");
    if ((await readFocus(libraries)).pid === browser.pid || await poll(hasOpened, { timeoutMs: PRESSED_MS, op })) {
      return;
    }
  }
  throw new HotdeskError("activation_refused", `${browser.name} did not come to the front, where its menus work`);
}

/** The item is found by its shortcut, since its title and its place vary. */
async function findNewPrivateWindow(session: AxSession, { pid, name }: RunningBrowser): Promise<AxElement> {
  const under = async (element: AxElement, name = "AXChildren"): Promise<AxElement[]> =>
    elementsIn((await session.attribute(element, name)).value);
  for (const bar of await under(session.application(pid), "AXMenuBar")) {
    for (const title of await under(bar)) {
      for (const menu of await under(title)) {
        for (const item of await under(menu)) {
          const { AXMenuItemCmdChar: key, AXMenuItemCmdModifiers: modifiers } =
            (await session.attributes(item, SHORTCUT)).value;
          if (key === "N" && modifiers === kAXMenuItemModifierShift) return item;
        }
      }
    }
  }
  throw new HotdeskError("unsupported", `${name} has no menu item for Shift-Command-N`, {
    hint: "Private browsing may be switched off, or its shortcut changed",
  });
}
