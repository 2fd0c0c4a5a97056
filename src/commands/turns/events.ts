import * as z from "zod/mini";
import { formatDuration } from "../../base/duration.ts";
import { HotdeskError } from "../../base/errors.ts";
import { dropped } from "../../base/operation.ts";
import { about, duration } from "../../base/schema.ts";
import { oneLine } from "../../base/text.ts";
import type { JournalEntry } from "../../journal/event.ts";
import { followJournal, readJournal } from "../../journal/read.ts";
import { drawTimeline } from "../../journal/timeline.ts";
import { sweepLocks } from "../../store/store.ts";
import { shortOwner } from "../../presence/caller.ts";
import { defineCommand } from "../command.ts";

export const events = defineCommand({
  summary: "Print the journal of requests, grants, conflicts, releases, expiries and refusals",
  example: "hotdesk events --since 10m --timeline",
  input: z.strictObject({
    since: about("Only what happened within this long", z.optional(duration)),
    follow: about("Keep printing new events; with --json, one object a line", z.optional(z.boolean())),
    timeline: about("Draw who held what, and who waited, as bars", z.optional(z.boolean())),
  }),
  reach: "reads",
  toleratesBadConfig: true,
  ownsStdout: ({ follow }) => !!follow,
  async run({ since, follow, timeline }, context) {
    const { desk, terminal, signal } = context;
    if (follow && timeline) throw new HotdeskError("usage", "--follow and --timeline do not go together");
    const from = since === undefined ? -Infinity : Date.now() - since;
    const isRecent = ({ at }: JournalEntry): boolean => Date.parse(at) >= from;
    // An expiry is journalled when it is noticed. The journal is worth reading even if that fails.
    await sweepLocks(desk).catch(dropped(context, "sweeping the locks"));
    if (follow) {
      for await (const entry of followJournal(desk.home, signal)) {
        if (isRecent(entry)) terminal?.print(terminal.json ? JSON.stringify(entry) : describe(entry));
      }
    }
    const all = readJournal(desk.home);
    const options = { from, now: Date.now(), columns: terminal?.columns ?? 100, label: shortOwner };
    return { events: all.filter(isRecent), timeline: timeline ? drawTimeline(all, options) : undefined };
  },
  render: ({ events, timeline }) => timeline ?? (events.map(describe).join("\n") || "no events"),
});

function describe({ at, event, resource, owner, reason, holder, cause, code, waitedMs, heldMs }: JournalEntry): string {
  const facts = [
    resource,
    owner && shortOwner(owner),
    reason && `"${reason}"`,
    holder && `behind ${shortOwner(holder)}`,
    code ?? (cause === "done" || cause === event ? undefined : cause),
    waitedMs ? `waited ${formatDuration(waitedMs)}` : undefined,
    heldMs === undefined ? undefined : `held ${formatDuration(heldMs)}`,
  ];
  return `${new Date(at).toTimeString().slice(0, 8)} ${event.padEnd(9)} ${oneLine(facts.filter(Boolean).join(" "))}`
    .trimEnd();
}
