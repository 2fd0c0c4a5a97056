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
 * A window is the one if it alone is named after the document; or if hotdesk started its process, and nobody else can
 * have asked that for a window; or if it stays the only one, where one was sure to come or the person did nothing.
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
    // The keeper has to see it while the call is open, or it would leave the focus there.
    if (world.isWatched() && seen.includes(undefined) && !isSettled) return undefined;

    const named = candidates.filter((one) => namesDocument(one, document));
    if (named.length === 1) return named[0];
    const [first] = candidates;
    const isMarked = first.launchId === launchId;
    const isOnlyAsker = !mayHaveAskedSince(world, from);
    if (isMarked && isOnlyAsker && !document) return first;
    if (!isSettled) return undefined;

    const isAgents = seen[0]?.verdict.by === "agent" && seen[0].verdict.sure;
    const isAlone = candidates.length === 1;
    if (isMarked ? isAlone || isOnlyAsker : isAlone && (isAgents || (isSureToOpen && !document))) return first;
    throw mayBePersons(candidates.map(({ id }) => id), "the one that you asked for");
  };
}

export function mayBePersons(ids: string[], wanted: string): HotdeskError {
  return new HotdeskError("failed", `${ids.join(", ")} may be the person's, so none was leased`, {
    hint: `Run \`hotdesk windows\`, and lease ${wanted} with \`hotdesk window lease\``,
  });
}
