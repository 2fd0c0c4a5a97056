// Tells the window that an app was asked for from one that the person opens in it at the same moment.
import { HotdeskError } from "../base/errors.ts";
import type { OpenOptions } from "../desktop/content.ts";
import { sameWindow } from "../desktop/screen.ts";
import { namesDocument } from "../desktop/titles.ts";
import { mayHaveAskedSince } from "../rules/attribute.ts";
import { peekWorld } from "../store/store.ts";
import type { Desk } from "../turns/desk.ts";
import { leaseOf } from "../turns/leases.ts";

/** By then a second window has come, if two were asked for, and each has its title. */
const SETTLE_MS = 2000;

/**
 * Returns a function that is given an app's new windows again and again. It returns the agent's, or undefined to wait
 * on, or throws when it cannot be sure. A window is the agent's in these cases:
 *
 * At once, if it alone has the document in its title. Also at once, with no document, if it comes from the process that
 * hotdesk started and the person cannot have asked for a window since.
 *
 * After `SETTLE_MS`, if it comes from that process, and either is the only new window or the person cannot have asked.
 * From a copy that was already running, it must be the only new one, and either the keeper is sure that an agent opened
 * it, or no document was given and the app always answers with a window.
 */
export function appPicker(desk: Desk, launchId: string): NonNullable<OpenOptions["pickInApp"]> {
  const from = desk.host.now();
  let firstSeenAt: number | undefined;
  return (appeared, { document, isSureToOpen }) => {
    const candidates = appeared.filter(({ id }) => !leaseOf(desk, id));
    firstSeenAt = candidates.length > 0 ? firstSeenAt ?? desk.host.now() : undefined;
    if (firstSeenAt === undefined) return undefined;
    const world = peekWorld(desk);
    const isSettled = desk.host.now() - firstSeenAt > SETTLE_MS;
    const seen = candidates.map((one) => world.focus.opened.find(({ window }) => sameWindow(window, one)));
    // Wait until the keeper has seen each window. It gives the focus back only if it sees the window while this call is
    // open.
    if (world.isWatched() && seen.includes(undefined) && !isSettled) return undefined;

    const named = candidates.filter((one) => namesDocument(one, document));
    if (named.length === 1) return named[0];
    const [first] = candidates;
    const isFromOwnProcess = first.launchId === launchId;
    const isOnlyAsker = !mayHaveAskedSince(world, from);
    if (isFromOwnProcess && isOnlyAsker && !document) return first;
    if (!isSettled) return undefined;

    const isAgents = seen[0]?.verdict.by === "agent" && seen[0].verdict.sure;
    const isAlone = candidates.length === 1;
    if (isFromOwnProcess ? isAlone || isOnlyAsker : isAlone && (isAgents || (isSureToOpen && !document))) return first;
    throw mayBePersons(candidates.map(({ id }) => id), "the one that you asked for");
  };
}

export function mayBePersons(ids: string[], wanted: string): HotdeskError {
  return new HotdeskError("failed", `${ids.join(", ")} may be the person's, so none was leased`, {
    hint: `Run \`hotdesk windows\`, and lease ${wanted} with \`hotdesk window lease\``,
  });
}
