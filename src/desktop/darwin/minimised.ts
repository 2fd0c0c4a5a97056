import { AxSession, isTrusted } from "../../../ffi/darwin/accessibility.ts";
import { isOnAnotherSpace, type Surface, surfaces } from "../../../ffi/darwin/window_server.ts";
import { allEnded } from "../../base/waiting.ts";
import type { WindowId } from "../screen.ts";
import { type AxWindow, axWindows, isSubstantial, windowId } from "./ax_windows.ts";
import type { Mac } from "./mac.ts";

/** A hook waits for this, so an app that is stuck gets little time. */
const ANSWER_MS = 100;

/**
 * To the window server, a minimised window looks like one of a hidden app. So each app that has a window off the
 * screen, and not on another Space, is asked.
 */
export async function minimisedWindows({ libraries }: Mac): Promise<WindowId[]> {
  if (!isTrusted(libraries)) return [];
  const shown = surfaces(libraries, "onScreen").map(({ number }) => number);
  const hidden = surfaces(libraries, "all").filter((surface) =>
    surface.layer === 0 && isSubstantial(surface) && !shown.includes(surface.number) &&
    !isOnAnotherSpace(libraries, surface.number)
  );
  using session = new AxSession(libraries);
  const windows = await axWindowsOf(session, hidden);
  const states = await allEnded(windows.map(({ element }) => session.attribute(element, "AXMinimized")));
  return windows.filter((_, at) => states[at].value).map(({ id }) => id);
}

export async function minimise({ libraries }: Mac, ids: WindowId[]): Promise<void> {
  if (ids.length === 0 || !isTrusted(libraries)) return;
  const shown = surfaces(libraries, "onScreen").filter(({ number }) => ids.includes(windowId(number)));
  using session = new AxSession(libraries);
  for (const { element } of await axWindowsOf(session, shown)) await session.set(element, "AXMinimized", true);
}

async function axWindowsOf(session: AxSession, wanted: Surface[]): Promise<AxWindow[]> {
  const replies = await allEnded([...new Set(wanted.map(({ pid }) => pid))].map((pid) => {
    session.setTimeout(session.application(pid), ANSWER_MS);
    return axWindows(session, pid, { wantsSheets: () => false });
  }));
  return replies.flatMap(({ value }) => value).filter(({ id }) => wanted.some(({ number }) => windowId(number) === id));
}
