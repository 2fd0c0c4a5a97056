import { AxSession, elementsIn, isTrusted } from "../../../ffi/darwin/accessibility.ts";
import { frontPid } from "../../../ffi/darwin/front_process.ts";
import type { Libraries } from "../../../ffi/darwin/libraries.ts";
import { type Surface, surfaces } from "../../../ffi/darwin/window_server.ts";
import { isService, isSubstantial, numberOf } from "./ax_windows.ts";

export interface Focus {
  pid?: number;
  /** Absent when the app in front has no window. A service's panel is given as that app's. */
  surface?: Surface;
}

/** An app in the background may be stuck, and a hook is waiting. */
const ANSWER_MS = 100;

/**
 * The app in front, and its focused window. Where no app says that it is in front, the topmost ordinary window is
 * taken.
 */
export async function readFocus(libraries: Libraries): Promise<Focus> {
  using session = isTrusted(libraries) ? new AxSession(libraries) : undefined;
  const pid = frontPid(libraries) ?? (session && await askWhoIsInFront(session));
  const [window] = session && pid
    ? elementsIn((await session.attribute(session.application(pid), "AXFocusedWindow")).value)
    : [];
  const number = window && (await numberOf(session!, window)).value;

  const onScreen = surfaces(libraries, "onScreen");
  const own = onScreen.filter((surface) => !pid || surface.pid === pid);
  const surface = onScreen.find((surface) => surface.number === number) ?? own.find(isOrdinary);
  if (!surface || !pid || surface.pid === pid || !isService(libraries, surface.pid)) {
    return { pid: pid ?? surface?.pid, surface };
  }
  return { pid, surface: { ...surface, pid, app: own[0]?.app ?? surface.app } };
}

const isOrdinary = (surface: Surface): boolean => surface.layer === 0 && isSubstantial(surface);

/**
 * Asks each app that has a window whether it is in front. The system's own answer, AXFocusedApplication, is not enough:
 * while a Chromium app is in front, it is empty or names the app that was there before.
 */
async function askWhoIsInFront(session: AxSession): Promise<number | undefined> {
  const named = elementsIn((await session.attribute(session.systemWide, "AXFocusedApplication")).value);
  for (
    const pid of new Set(
      [...named, ...surfaces(session.libraries, "onScreen").filter(isOrdinary)].map(({ pid }) => pid),
    )
  ) {
    const app = session.application(pid);
    session.setTimeout(app, ANSWER_MS);
    if ((await session.attribute(app, "AXFrontmost")).value) return pid;
  }
  return named[0]?.pid;
}
