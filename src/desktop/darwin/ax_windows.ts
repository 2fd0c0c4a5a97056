import {
  type AxElement,
  type AxReply,
  type AxSession,
  type AxStatus,
  elementsIn,
} from "../../../ffi/darwin/accessibility.ts";
import type { Surface } from "../../../ffi/darwin/window_server.ts";
import { type AppWindow, type DriverContext, processOf, type WindowId } from "../screen.ts";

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

/** Apps also own invisible windows, and slivers such as a status bubble or the toolbar of a full-screen window. */
export function isSubstantial({ alpha, frame }: Surface): boolean {
  return alpha > 0 && frame.width >= 100 && frame.height >= 100;
}

/** The app's windows cannot be known, which is not to say that it has none. */
export const isDeadEnd = (status: AxStatus): boolean => status === "unanswered" || status === "unavailable";

interface WindowSearch {
  /** Ends the search early. */
  wanted?: WindowId;
  /** Finding sheets costs a message for every child of every window. */
  wantsSheets(found: AxWindow[]): boolean;
}

/** An app's windows, then their sheets. One unanswered message ends the search. */
export async function axWindows(
  session: AxSession,
  pid: number,
  { wanted, wantsSheets }: WindowSearch,
): Promise<AxReply<AxWindow[]>> {
  // Chrome and Firefox take a question about the app's role as the sign that someone is reading.
  let { status, value: app } = await session.attributes(session.application(pid), ["AXRole", "AXWindows"]);
  const found: AxWindow[] = [];
  const isOver = (): boolean => isDeadEnd(status) || found.some(({ id }) => id === wanted);
  const ask = async <T>(question: Promise<AxReply<T>>): Promise<T> => {
    const reply = await question;
    if (isDeadEnd(reply.status)) status = reply.status;
    return reply.value;
  };
  const add = async (element: AxElement, parent?: AxWindow): Promise<void> => {
    const number = await ask(session.windowNumber(element));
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
  // An app that fails to list its windows has not said that this one is closed.
  return { status: status === "failed" ? "unanswered" : status, value: value.find((window) => window.id === id) };
}
