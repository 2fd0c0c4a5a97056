// Reaching a window that is on another Space, which its app leaves out of its list.
import { appKitIdentity, type AxElement, type AxSession, elementsIn } from "../../../ffi/darwin/accessibility.ts";
import type { Window } from "../screen.ts";
import { AppMemo } from "./app_memo.ts";
import { numberOf, windowNumber } from "./ax_windows.ts";
import type { Mac } from "./mac.ts";

/** A search tries this many of the app's elements, and then more for as long as it may. */
const SEARCH = { atLeast: 100, ms: 250 };

const tokenOf = (mac: Mac, { pid, id }: Window): AppMemo<string> => new AppMemo(mac, pid, `token-${id}`);

/** Lets any process find the window again, wherever it goes. */
export function rememberWindow(mac: Mac, session: AxSession, window: Window, { identity }: AxElement): void {
  const token = tokenOf(mac, window);
  if (session.hasTokens && token.read() !== identity) token.write(identity);
}

export async function findOnAnotherSpace(mac: Mac, session: AxSession, window: Window): Promise<AxElement | undefined> {
  for await (const element of candidates(mac, session, window)) {
    // The role must be checked: a button gives the same window number as the window that it is in.
    const { status, value: role } = await session.attribute(element, "AXRole");
    if (status === "unanswered") return undefined;
    if (role === "AXWindow" && (await numberOf(session, element)).value === windowNumber(window.id)) return element;
  }
}

/**
 * Elements that may be the window, from the likeliest: the one that was remembered, the app's main and focused windows,
 * and then guesses. AppKit numbers an app's elements from 0, so a token can be made up for each number.
 */
async function* candidates(mac: Mac, session: AxSession, window: Window): AsyncGenerator<AxElement> {
  const token = tokenOf(mac, window).read();
  yield* elementsIn(token && session.revive(token));
  const { value } = await session.attributes(session.application(window.pid), ["AXMainWindow", "AXFocusedWindow"]);
  yield* elementsIn(Object.values(value));
  const deadline = mac.host.now() + SEARCH.ms;
  for (let number = 0; number < SEARCH.atLeast || mac.host.now() < deadline; number++) {
    const element = session.revive(appKitIdentity(window.pid, number));
    if (!element) return;
    yield element;
  }
}
