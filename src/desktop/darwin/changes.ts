// Reports what happens on the screen. macOS sends notifications only to a process with a run loop, which hotdesk lacks,
// so this polls the window server's list of windows. That is cheap. Apps are asked about their windows only for a short
// while after that list has changed.
import { isTrusted } from "../../../ffi/darwin/accessibility.ts";
import { kCGPopUpMenuWindowLevel } from "../../../ffi/darwin/constants.ts";
import { isScreenLocked, type Surface, surfaces } from "../../../ffi/darwin/window_server.ts";
import { allEnded } from "../../base/waiting.ts";
import { type AppWindow, type Change, type Changes, windowChanges, withoutTitle } from "../screen.ts";
import { appWindowOf, isService, isSubstantial, windowId } from "./ax_windows.ts";
import { readFocus } from "./focus.ts";
import { countInput, hasJustGestured } from "./input_counter.ts";
import type { Mac } from "./mac.ts";
import { TOP_WINDOW_LAYER, WindowList } from "./window_list.ts";

const POLL_MS = 40;
/** How long apps are asked after a change. An app knows of its new window or focus a little after the window server. */
const CATCH_UP_MS = 1500;
/** A change of focus this soon after a gesture is put down to it: a swipe ends well before the Space has slid in. */
const GESTURE_MS = 1000;

export async function watchScreen(mac: Mac, onChange: () => void): Promise<Changes> {
  const { libraries } = mac;
  const list = new WindowList(mac);
  const input = countInput(mac);
  const events: Change[] = [];
  const onScreen = (shown: Surface[] = surfaces(libraries, "onScreen")): Surface[] =>
    shown.filter((one) => one.layer >= 0 && one.layer <= TOP_WINDOW_LAYER && isSubstantial(one));
  const menusIn = (shown: Surface[]): Surface[] => shown.filter(({ layer }) => layer === kCGPopUpMenuWindowLevel);
  const mayAskApps = (): boolean => isTrusted(libraries) && !isScreenLocked(libraries);

  const atStart = surfaces(libraries, "onScreen");
  let order = onScreen(atStart).map(({ number }) => number).join();
  let menus = menusIn(atStart);
  let busyUntil = 0;
  let front: number | undefined;
  let windows = mayAskApps()
    ? (await list.all()).map(({ window }) => withoutTitle(window))
    : surfaces(libraries, "all").map((surface) => appWindowOf(mac, surface));

  function hasNews(): boolean {
    events.push(...input.read());
    const shown = surfaces(libraries, "onScreen");
    for (const { number, pid } of menusIn(shown)) {
      if (menus.every((old) => old.number !== number)) {
        events.push({ is: "menu", at: mac.host.now(), id: windowId(number), pid });
      }
    }
    menus = menusIn(shown);
    const now = onScreen(shown).map(({ number }) => number).join();
    if (now !== order) [order, busyUntil] = [now, performance.now() + CATCH_UP_MS];
    return events.length > 0 || performance.now() < busyUntil;
  }

  /** Only its app knows whether a surface is a window, and whose sheet it is. */
  async function newWindows(shown: Surface[]): Promise<AppWindow[]> {
    const isNew = (id: string): boolean => !windows.some((window) => window.id === id);
    const fresh = shown.filter(({ number }) => isNew(windowId(number)));
    if (!mayAskApps()) return fresh.map((surface) => appWindowOf(mac, surface));
    const pids = [...new Set(fresh.map(({ pid }) => pid))];
    // Any app may claim a service's window.
    const listed = await allEnded(
      pids.some((pid) => isService(libraries, pid)) ? [list.all()] : pids.map((pid) => list.of(pid)),
    );
    return listed.flat().filter(({ window }) => isNew(window.id)).map(({ window }) => withoutTitle(window));
  }

  async function windowNews(): Promise<Change[]> {
    const at = mac.host.now();
    const { surface } = await readFocus(libraries);
    const [before, shown] = [windows, onScreen()];
    const existing = surfaces(libraries, "all").map(({ number }) => windowId(number));
    windows = [...before.filter(({ id }) => existing.includes(id)), ...await newWindows(shown)];
    const window = surface && (windows.find(({ id }) => id === windowId(surface.number)) ?? appWindowOf(mac, surface));
    const hasGone = front !== undefined && !shown.some(({ number }) => number === front);
    front = surface?.number ?? front;
    const cause = hasJustGestured(mac, GESTURE_MS) ? "pointer" : hasGone ? "fallback" : undefined;
    return [...windowChanges(before, windows, at), { is: "focused", at, place: { window }, cause }];
  }

  const timer = setInterval(() => hasNews() && onChange(), POLL_MS);
  return {
    async take(): Promise<Change[]> {
      hasNews();
      // Behind the lock screen, every window looks closed.
      const news = performance.now() < busyUntil && !isScreenLocked(libraries) ? await windowNews() : [];
      return [...events.splice(0), ...input.read(), ...news];
    },
    [Symbol.dispose](): void {
      clearInterval(timer);
      input[Symbol.dispose]();
    },
  };
}
