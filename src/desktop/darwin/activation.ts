import { AxSession, isTrusted } from "../../../ffi/darwin/accessibility.ts";
import { requestActivation } from "../../../ffi/darwin/app_kit.ts";
import { makeKeyWindow, showTopWindow, showWindow } from "../../../ffi/darwin/front_process.ts";
import type { Libraries } from "../../../ffi/darwin/libraries.ts";
import * as windowServer from "../../../ffi/darwin/window_server.ts";
import { poll } from "../../base/waiting.ts";
import type { WindowId } from "../screen.ts";
import { type AxWindow, findAxWindow, surfaceOf, windowId, windowNumber } from "./ax_windows.ts";
import { readFocus } from "./focus.ts";
import { watchPerson } from "./input_counter.ts";

/** How long a request gets to bring the app forward before the next is made. */
const REQUEST_MS = 250;
/** How long it then gets to show the right window. A change of Space slides for about half a second. */
const ARRIVAL_MS = 1000;

/**
 * Brings exactly this window to the front, and says whether it got there. That takes two steps, since macOS activates
 * apps rather than windows: make it its app's main window, then bring the app forward. Either can be undone a moment
 * later, so both are repeated until the window is seen in front. It gives up as soon as the person clicks or uses a
 * modifier, since they may be switching windows themselves.
 */
export async function activateWindow(libraries: Libraries, window: { id: WindowId; pid: number }): Promise<boolean> {
  const { id, pid } = window;
  if (!surfaceOf(libraries, window)) return false;
  using session = isTrusted(libraries) ? new AxSession(libraries) : undefined;
  const raised = session && await raise(session, window);
  // The window server still lists a closed window that its app has kept. If that is all that is left of this one,
  // bringing the app forward would show some other window.
  if (session && !raised && !surfaceOf(libraries, window, "onScreen")) {
    if (windowServer.isOnAnotherSpace(libraries, windowNumber(id)) === false) return false;
  }

  const number = windowNumber(raised?.id ?? id);
  const showExactly = (): boolean =>
    showWindow(libraries, pid, number) && (makeKeyWindow(libraries, pid, number), true);
  const request = (): Promise<boolean> => bringForward(libraries, session, pid, showExactly);
  const person = watchPerson(libraries);
  if (!await request()) return false;
  return await poll(async () => {
    const { pid: frontPid, surface } = await readFocus(libraries);
    const front = surface?.pid === pid && { id: windowId(surface.number), pid };
    if (front && (front.id === id || (session && await isSheetOf(session, front, id)))) return "arrived";
    if (person.mayHaveSwitched()) return "overruled";
    // Another app can take the front again before the window is seen to have it.
    if (frontPid !== pid) await request();
    // The app may have focused another window as it came, and one on another Space can be raised only now.
    else if (session) await raise(session, window);
  }, { timeoutMs: ARRIVAL_MS }) === "arrived";
}

export async function activateApp(libraries: Libraries, pid: number): Promise<boolean> {
  using session = isTrusted(libraries) ? new AxSession(libraries) : undefined;
  return await bringForward(libraries, session, pid);
}

/** Makes the window, or a sheet's window, the one that its app will show in front. */
async function raise(session: AxSession, target: { id: WindowId; pid: number }): Promise<AxWindow | undefined> {
  const { value: found } = await findAxWindow(session, target);
  if (!found) return undefined;
  const window = outermost(found);
  const { element } = window;
  if ((await session.attribute(element, "AXMinimized")).value) await session.set(element, "AXMinimized", false);
  await session.set(element, "AXMain", true);
  await session.perform(element, "AXRaise");
  return window;
}

/** A window that has a sheet is in front when its sheet is. */
async function isSheetOf(session: AxSession, sheet: { id: WindowId; pid: number }, id: WindowId): Promise<boolean> {
  const { value: found } = await findAxWindow(session, sheet);
  return found !== undefined && outermost(found).id === id;
}

function outermost(window: AxWindow): AxWindow {
  return window.parent ? outermost(window.parent) : window;
}

/**
 * macOS may ignore any request to activate an app, so four are tried in turn, until the app is seen in front. Those
 * that show one window come first. The last two lift all of the app's windows over the person's, and the very last has
 * to load AppKit, which is slow.
 */
async function bringForward(
  libraries: Libraries,
  session: AxSession | undefined,
  pid: number,
  showExactly: () => boolean = () => false,
): Promise<boolean> {
  const requests: [ask: () => unknown, timeoutMs: number][] = [
    [showExactly, ARRIVAL_MS],
    [() => showTopWindow(libraries, pid), REQUEST_MS],
    [() => session?.set(session.application(pid), "AXFrontmost", true), REQUEST_MS],
    [async () => (requestActivation(libraries, pid, await front()), true), ARRIVAL_MS],
  ];
  const front = async (): Promise<number | undefined> => (await readFocus(libraries)).pid;
  const [person, frontBefore] = [watchPerson(libraries), await front()];
  for (const [ask, timeoutMs] of requests) {
    if (!await ask()) continue;
    if (await poll(async () => await front() === pid, { timeoutMs })) return true;
    if (person.hasClicked() || (person.mayHaveSwitched() && await front() !== frontBefore)) break;
  }
  return false;
}
