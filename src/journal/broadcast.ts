import { type HelperHost, startHelper } from "../base/helper_process.ts";
import type { DeskEvent, JournalEntry } from "./event.ts";

/** Every way that a turn ends is `released` to a follower; `cause` tells them apart. */
const BROADCAST_AS: Partial<Record<DeskEvent["event"], DeskEvent["event"]>> = {
  requested: "requested",
  claimed: "claimed",
  conflict: "conflict",
  stalled: "stalled",
  released: "released",
  expired: "released",
  revoked: "released",
};

/** Starts the `notify` command once per event, with the event on its stdin, and does not wait for it. */
export async function broadcast(host: HelperHost, command: string[], entries: JournalEntry[]): Promise<void> {
  for (const entry of entries) {
    const event = BROADCAST_AS[entry.event];
    if (!event) continue;
    try {
      const child = startHelper(host, command, { stdin: "piped" });
      child.unref();
      // An event is smaller than a pipe's buffer, so this never waits for the reader.
      await new Blob([`${JSON.stringify({ ...entry, event })}\n`]).stream().pipeTo(child.stdin);
    } catch {
      // A command that is missing or has quit misses its event.
    }
  }
}
