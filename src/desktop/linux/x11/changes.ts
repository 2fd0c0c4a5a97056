// What happens on the display, from the X server's own events.
import { HotdeskError } from "../../../base/errors.ts";
import type { Host } from "../../../host/host.ts";
import { type AppWindow, type Change, type Changes, type FocusCause, windowChanges } from "../../screen.ts";
import type { Display } from "./display.ts";
import { CAUSE_MS, FocusRequests } from "./focus_requests.ts";
import { withLaunch } from "./launches.ts";
import { listenForInput } from "./raw_input.ts";
import { screenSaver } from "./screen_saver.ts";
import {
  activeWindow,
  CLIENT_MESSAGE,
  currentWorkspace,
  describeWindow,
  FROM_APP,
  OWN_MARK,
  stackedWindows,
  SUBSTRUCTURE_NOTIFY,
  windowId,
  xidOf,
} from "./window_manager.ts";
import { isViewable } from "./windows.ts";

const [DESTROY_NOTIFY, MAP_NOTIFY, PROPERTY_NOTIFY] = [17, 19, 28];
const PROPERTY_CHANGE = 1 << 22;
const WATCHED = ["_NET_ACTIVE_WINDOW", "_NET_CURRENT_DESKTOP", "_NET_CLIENT_LIST"];
/** The idle time is counted by another clock than the events' times. */
const CLOCK_SLACK_MS = 30;

export async function watchDisplay(display: Display, host: Host, onChange: () => void): Promise<Changes> {
  const [activeAtom, workspaceAtom, listAtom] = await Promise.all(WATCHED.map((name) => display.atom(name)));
  const inputs: Change[] = [];
  const shownMenus: number[] = [];
  const requests = new FocusRequests();
  const destroyed = new Set<number>();
  let [changedAt, keyAt]: [number?, number?] = [];

  /** A local server stamps events with the host's clock, which keeps their order with calls if they are read late. */
  function timeOf(serverTime: number): number {
    const now = host.now();
    const age = (now - serverTime) >>> 0;
    return age < 60_000 ? now - age : now;
  }

  const listening = display.listen(display.root, SUBSTRUCTURE_NOTIFY | PROPERTY_CHANGE, (event) => {
    const [type, word] = [event.getUint8(0) & 0x7f, (at: number): number => event.getUint32(at, true)];
    if (type === CLIENT_MESSAGE && word(8) === activeAtom) {
      const cause = word(12) === FROM_APP ? "app" : word(24) === OWN_MARK ? "own" : "pager";
      requests.add({ xid: word(4), cause, at: host.now() });
    } else if (type === CLIENT_MESSAGE && word(8) === workspaceAtom) requests.add({ cause: "pager", at: host.now() });
    else if (type === DESTROY_NOTIFY) destroyed.add(word(8));
    else if (type === MAP_NOTIFY && event.getUint8(12)) shownMenus.push(word(8)), onChange();
    else if (type === PROPERTY_NOTIFY && [activeAtom, workspaceAtom, listAtom].includes(word(8))) {
      changedAt = timeOf(word(12));
      onChange();
    }
  });
  const hearing = await listenForInput(display, (input, serverTime, isKey) => {
    inputs.push({ ...input, at: timeOf(serverTime) });
    if (isKey) keyAt = timeOf(serverTime);
    onChange();
  });
  const awake = display.deliverEvents(onChange);

  async function describe(xid: number): Promise<AppWindow | undefined> {
    const window = await describeWindow(display, host, xid);
    return window && await withLaunch(display, host, window);
  }

  /** Only what is new is described, so that a focus change costs the same however many windows there are. */
  async function listWindows(known: AppWindow[]): Promise<AppWindow[]> {
    const windows = await Promise.all(
      (await stackedWindows(display)).map((xid) => known.find((window) => xidOf(window) === xid) ?? describe(xid)),
    );
    return windows.filter((window) => !!window);
  }
  let [windows, front] = await Promise.all([listWindows([]), activeWindow(display)]);

  async function unrequestedCause(at: number): Promise<FocusCause | undefined> {
    const [saver, isStillThere] = await Promise.all([
      screenSaver(display),
      front === undefined || isViewable(display, front).catch(() => false),
    ]);
    if (!isStillThere) return "fallback";
    const inputAt = host.now() - (saver?.idleMs ?? Infinity);
    return inputAt > Math.max(at - CAUSE_MS, (keyAt ?? -Infinity) + CLOCK_SLACK_MS) ? "pointer" : undefined;
  }

  async function windowNews(at: number): Promise<Change[]> {
    // In this order, so that the front window is among those listed.
    const [xid, workspace] = await Promise.all([activeWindow(display), currentWorkspace(display)]);
    const before = windows;
    // An id that was given out again between two looks is another window's.
    const kept = before.filter((window) => !destroyed.has(xidOf(window)));
    destroyed.clear();
    windows = await listWindows(kept);
    const window = windows.find((one) => xidOf(one) === xid);
    // The person's switch counts, even if a new window or a restore took the focus again before this look.
    const overtaken = requests.overtakenBy(window && xid, at)
      .filter((passed) => passed !== front) // A repeated request is no switch.
      .flatMap((passed) => windows.find((one) => xidOf(one) === passed) ?? [])
      .map((window): Change => ({ is: "focused", at, place: { window, workspace }, cause: "pager" }));
    const cause = requests.answer(window && xid, at) ?? await unrequestedCause(at);
    if (window) front = xid;
    const focused: Change = { is: "focused", at, place: { window, workspace }, cause };
    return [...windowChanges(before, windows, at), ...overtaken, focused];
  }

  return {
    async take(): Promise<Change[]> {
      await display.sync();
      if (!display.isOpen) throw new HotdeskError("no_gui_session", "the X server has gone");
      const at = changedAt;
      changedAt = undefined;
      const news = at === undefined ? [] : await windowNews(at);
      const menus = await Promise.all(
        shownMenus.splice(0).map(async (xid): Promise<Change> => {
          const [pid = 0] = await display.numbers(xid, "_NET_WM_PID");
          return { is: "menu", at: host.now(), id: windowId(xid), pid };
        }),
      );
      return [...inputs.splice(0), ...news, ...menus];
    },
    [Symbol.dispose](): void {
      for (const subscription of [hearing, listening, awake]) subscription?.[Symbol.dispose]();
    },
  };
}
