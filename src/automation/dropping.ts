// A drop brings its window forward, so it takes a short turn, as opening a window does. The keeper gives the focus back.
import { poll } from "../base/waiting.ts";
import { FOREGROUND } from "../config/config.ts";
import type { Action, Sent } from "../desktop/content.ts";
import { withCall } from "../turns/call.ts";
import type { Means } from "./action_loop.ts";
import { mustTakeKeys } from "./keys.ts";
import { openingPolicy } from "./opening.ts";
import { covered, reach } from "./pointing.ts";
import type { Found } from "./targets.ts";
import { screenOf } from "./windows.ts";

/** How long after a drop its window may still take the focus. */
const RAISING = { timeoutMs: 1000, intervalMs: 5 };

type Drop = (data: Extract<Action, { do: "drop" }>["data"]) => Promise<Sent>;

/** `work` starts once the element is uncovered and the turn has come, so that a refusal of either has erased nothing. */
export async function withDrop<T>(
  means: Means,
  found: Found,
  waitMs: number | undefined,
  work: (drop: Drop) => Promise<T>,
): Promise<T> {
  const { context, window, input } = means;
  const { locator } = found;
  if (!await reach(means, found)) throw covered(found);
  if (input) return await work((data) => means.content.send(window, { do: "drop", locator, data }));
  await mustTakeKeys(means);
  const turn = { resource: FOREGROUND, policy: openingPolicy(context.desk), reason: "a drop", opensWindows: true };
  return await withCall(context, { ...turn, waitMs }, (inner) =>
    work(async (data) => {
      using changes = await (await screenOf(inner)).changes(() => {});
      const sent = await (await inner.desk.content(inner)).send(window, { do: "drop", locator, data });
      // What follows must come after the focus has been and gone, since the page sees both.
      await poll(async () => (await changes.take()).some(({ is }) => is === "focused"), { ...RAISING, op: inner });
      return sent;
    }));
}
