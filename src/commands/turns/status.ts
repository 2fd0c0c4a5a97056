import * as z from "zod/mini";
import { about } from "../../base/schema.ts";
import { oneLine } from "../../base/text.ts";
import { delay } from "../../base/waiting.ts";
import type { Limit } from "../../desktop/screen.ts";
import { isGone } from "../../rules/queue.ts";
import { peekLock, sweepLocks } from "../../store/store.ts";
import type { Desk } from "../../turns/desk.ts";
import { limitLines, limitsOf } from "../../turns/limits.ts";
import { currentPause } from "../../turns/pause.ts";
import { describeTurn } from "../../turns/refusals.ts";
import { defineCommand } from "../command.ts";

interface LockStatus {
  resource: string;
  /** Null while its first waiter waits for the person. */
  owner: string | null;
  token: number;
  reason: string;
  ageMs: number;
  calls: number;
  waiters: { owner: string; reason: string; waitedMs: number }[];
}

interface Status {
  paused: boolean;
  locks: LockStatus[];
  /** Only under Wayland. */
  limits?: Limit[];
}

const REFRESH_MS = 200;

export const status = defineCommand({
  summary: "Show who holds what, why and for how long, and who waits",
  example: "hotdesk status",
  input: z.strictObject({ watch: about("Keep it up to date until interrupted", z.optional(z.boolean())) }),
  reach: "reads",
  offeredTo: ["mcp"],
  terminalOnly: ["watch"],
  toleratesBadConfig: true,
  ownsStdout: ({ watch }) => !!watch,
  async run({ watch }, context): Promise<Status> {
    const { desk, terminal, signal } = context;
    // Elsewhere the display is left alone, so that this works while it hangs.
    const limits = desk.env.get("WAYLAND_DISPLAY") ? await limitsOf(context) : [];
    for (let shown = "";; await delay(REFRESH_MS, signal).catch(() => {})) {
      const current = { ...await readStatus(desk), ...limits.length > 0 && { limits } };
      if (!watch || !terminal || signal.aborted) return current;
      // A pipe gets each change once; the mere passing of time is no change.
      const facts = JSON.stringify(current, (key, value) => key.endsWith("Ms") ? undefined : value);
      if (terminal.interactive) terminal.redraw(renderStatus(current));
      else if (facts !== shown) {
        terminal.print(terminal.json ? JSON.stringify({ ok: true, ...current }) : `${renderStatus(current)}\n`);
      }
      shown = facts;
    }
  },
  render: renderStatus,
});

async function readStatus(desk: Desk): Promise<Status> {
  const locks = (await sweepLocks(desk)).map(({ resource }): LockStatus => {
    const { lock: { turn, token, queue }, world } = peekLock(desk, resource);
    return {
      resource,
      owner: turn?.owner ?? null,
      token,
      reason: turn?.reason ?? "",
      ageMs: turn ? world.now - turn.since : 0,
      calls: turn?.calls.length ?? 0,
      waiters: queue.filter((waiter) => !isGone(world, waiter))
        .map(({ owner, reason, since }) => ({ owner, reason, waitedMs: world.now - since })),
    };
  });
  return { paused: !!currentPause(desk), locks: locks.filter(({ owner, waiters }) => owner || waiters.length > 0) };
}

function renderStatus({ paused, locks, limits }: Status): string {
  const lines = locks.flatMap(({ resource, owner, reason, ageMs, waiters }) => [
    `${oneLine(resource, 80)}: ${owner ? describeTurn({ owner, reason }, ageMs) : "waiting for the person to pause"}`,
    ...waiters.map((waiter, at) => `  ${at + 1}. ${describeTurn(waiter, waiter.waitedMs)}`),
  ]);
  const held = [...paused ? ["paused"] : [], ...lines].join("\n") || "nothing is held";
  return [held, ...limitLines(limits)].join("\n");
}
