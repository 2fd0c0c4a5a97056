import { type AxElement, type AxReply, type AxSession, elementsIn } from "../../../ffi/darwin/accessibility.ts";
import { executablePath } from "../../../ffi/darwin/kernel.ts";
import type { Libraries } from "../../../ffi/darwin/libraries.ts";
import { type Surface, surfaces } from "../../../ffi/darwin/window_server.ts";
import { type AppWindow, type DriverContext, processOf, type WindowId } from "../screen.ts";
import { frameOf, sameFrame } from "./values.ts";

/** A window or sheet that its app shows to the accessibility API, which it does only for the current Space. */
export interface AxWindow {
  id: WindowId;
  element: AxElement;
  /** A sheet's window. */
  parent?: AxWindow;
}

export const windowId = (number: number): WindowId => `w${number}`;
export const windowNumber = (id: WindowId): number => Number(id.slice(1));

export function appWindowOf({ host }: DriverContext, { number, pid, app }: Surface): AppWindow {
  return { id: windowId(number), pid, app, process: processOf(host, pid) };
}

/**
 * Whether it is large and opaque enough to be a real window. Apps also own invisible ones, and slivers such as a status
 * bubble or the toolbar of a full-screen window.
 */
export function isSubstantial({ alpha, frame }: Surface): boolean {
  return alpha > 0 && frame.width >= 100 && frame.height >= 100;
}

/** A helper that draws for other apps, such as the Open panel of a sandboxed one. Many answer no messages. */
export function isService(libraries: Libraries, pid: number): boolean {
  return /\.(xpc|appex)\//.test(executablePath(libraries, pid));
}

/** Undefined once the window server has no such window of that app's. */
export function surfaceOf(
  libraries: Libraries,
  { id, pid }: { id: WindowId; pid: number },
  which: "onScreen" | "all" = "all",
): Surface | undefined {
  const surface = surfaces(libraries, which).find(({ number }) => windowId(number) === id);
  return surface && (surface.pid === pid || isService(libraries, surface.pid)) ? surface : undefined;
}

/**
 * The window server's number for a window; 0 when it has none. Where the private call for that is missing, the window
 * is matched by its frame, and then by its title. If two still look alike the status is `unavailable`, since a guess
 * could lead into the person's window.
 */
export async function numberOf(session: AxSession, window: AxElement): Promise<AxReply<number>> {
  const exact = await session.windowNumber(window);
  if (exact.status !== "unavailable") return exact;
  const { libraries } = session;
  const { status, value } = await session.attributes(window, ["AXTitle", "AXPosition", "AXSize"]);
  const frame = frameOf(value);
  const alike = surfaces(libraries, "all").filter((surface) =>
    frame && sameFrame(surface.frame, frame) && (surface.pid === window.pid || isService(libraries, surface.pid))
  );
  const found = alike.length > 1 ? alike.filter(({ title }) => title && title === value.AXTitle) : alike;
  if (found.length === 1) return { status, value: found[0].number };
  return { status: status === "done" ? "unavailable" : status, value: 0 };
}

interface WindowSearch {
  /** Ends the search early. */
  wanted?: WindowId;
  /** Finding sheets costs a message for every child of every window. */
  wantsSheets(found: AxWindow[]): boolean;
}

/**
 * An app's windows, and then their sheets. The search stops at the first message that the app does not answer. The
 * status is `unavailable` if the number of some window could not be told.
 */
export async function axWindows(
  session: AxSession,
  pid: number,
  { wanted, wantsSheets }: WindowSearch,
): Promise<AxReply<AxWindow[]>> {
  // Chrome and Firefox take a question about the app's role as the sign that someone is reading.
  let { status, value: app } = await session.attributes(session.application(pid), ["AXRole", "AXWindows"]);
  const found: AxWindow[] = [];
  const isOver = (): boolean => status === "unanswered" || found.some(({ id }) => id === wanted);
  const ask = async <T>(question: Promise<AxReply<T>>): Promise<T> => {
    const reply = await question;
    if (reply.status === "unanswered" || reply.status === "unavailable") status = reply.status;
    return reply.value;
  };
  const add = async (element: AxElement, parent?: AxWindow): Promise<void> => {
    const number = await ask(numberOf(session, element));
    if (number) found.push({ id: windowId(number), element, parent });
  };

  for (const element of elementsIn(app.AXWindows)) if (!isOver()) await add(element);
  // The loop reaches the sheets that it adds, and a sheet can have one of its own.
  for (const parent of found) {
    if (isOver() || !wantsSheets(found)) break;
    for (const child of elementsIn(await ask(session.attribute(parent.element, "AXChildren")))) {
      if (!isOver() && await ask(session.attribute(child, "AXRole")) === "AXSheet") await add(child, parent);
    }
  }
  return { status, value: found };
}

export async function findAxWindow(
  session: AxSession,
  { id, pid }: { id: WindowId; pid: number },
): Promise<AxReply<AxWindow | undefined>> {
  const { status, value } = await axWindows(session, pid, { wanted: id, wantsSheets: () => true });
  const found = value.find((window) => window.id === id);
  // If the app failed to list its windows, this one may still be open. "unanswered" makes the caller ask again.
  return { status: found ? "done" : status === "failed" ? "unanswered" : status, value: found };
}
