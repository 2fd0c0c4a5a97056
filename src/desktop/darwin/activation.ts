import { AxSession, isTrusted } from "../../../ffi/darwin/accessibility.ts";
import { requestActivation } from "../../../ffi/darwin/app_kit.ts";
import type { Libraries } from "../../../ffi/darwin/libraries.ts";
import * as windowServer from "../../../ffi/darwin/window_server.ts";
import { poll } from "../../base/waiting.ts";
import type { WindowId } from "../screen.ts";
import { type AxWindow, findAxWindow, windowId } from "./ax_windows.ts";
import { type Focus, readFocus } from "./focus.ts";

const ACTIVATION_MS = 1000;
/** How long AXFrontmost gets to work before AppKit, which is slow to load, is asked too. */
const FRONTMOST_MS = 250;

export async function activateWindow(libraries: Libraries, window: { id: WindowId; pid: number }): Promise<boolean> {
  const isTarget = ({ number, pid }: windowServer.Surface): boolean =>
    windowId(number) === window.id && pid === window.pid;
  const surface = windowServer.surfaces(libraries, "all").find(isTarget);
  if (!surface) return false;
  using session = isTrusted(libraries) ? new AxSession(libraries) : undefined;
  const isRaised = async (): Promise<boolean> => session !== undefined && await raise(session, window);

  let raised = await isRaised();
  // An app may keep a closed window. Bringing the app forward for its sake would show some other one.
  if (session && !raised && !windowServer.surfaces(libraries, "onScreen").some(isTarget)) {
    if (windowServer.isOnAnotherSpace(libraries, surface.number) === false) return false;
  }
  return await bringForward(libraries, session, window.pid, async (focus) => {
    if (focus.surface && isTarget(focus.surface)) return true;
    // A window on another Space can be raised only once activating its app has switched to that Space.
    raised ||= await isRaised();
    return session !== undefined && focus.surface !== undefined &&
      await isSheetOf(session, { id: windowId(focus.surface.number), pid: window.pid }, window.id);
  });
}

export async function activateApp(libraries: Libraries, pid: number): Promise<boolean> {
  using session = isTrusted(libraries) ? new AxSession(libraries) : undefined;
  return await bringForward(libraries, session, pid, () => Promise.resolve(true));
}

/** Makes the window the one that its app will show in front. */
async function raise(session: AxSession, target: { id: WindowId; pid: number }): Promise<boolean> {
  const { value: window } = await findAxWindow(session, target);
  if (!window) return false;
  const { element } = outermost(window);
  if ((await session.attribute(element, "AXMinimized")).value) await session.set(element, "AXMinimized", false);
  await session.set(element, "AXMain", true);
  await session.perform(element, "AXRaise");
  return true;
}

/** A window that has a sheet is in front when its sheet is. */
async function isSheetOf(session: AxSession, sheet: { id: WindowId; pid: number }, id: WindowId): Promise<boolean> {
  const { value: found } = await findAxWindow(session, sheet);
  return found !== undefined && outermost(found).id === id;
}

function outermost(window: AxWindow): AxWindow {
  return window.parent ? outermost(window.parent) : window;
}

/** Every route is a request that may be ignored, so only what is then in front counts. */
async function bringForward(
  libraries: Libraries,
  session: AxSession | undefined,
  pid: number,
  showsWindow: (focus: Focus) => Promise<boolean>,
): Promise<boolean> {
  let focus: Focus | undefined;
  const hasArrived = async (): Promise<boolean> => {
    focus = await readFocus(libraries);
    return focus.pid === pid && await showsWindow(focus);
  };
  await session?.set(session.application(pid), "AXFrontmost", true);
  if (await poll(hasArrived, { timeoutMs: session ? FRONTMOST_MS : 0 })) return true;
  if (focus?.pid !== pid) requestActivation(libraries, pid, focus?.pid);
  return await poll(hasArrived, { timeoutMs: ACTIVATION_MS - FRONTMOST_MS }) ?? false;
}
