import type { Action, Sent } from "../desktop/content.ts";
import type { Means } from "./action_loop.ts";
import { mustTakeKeys } from "./keys.ts";
import { covered, reach } from "./pointing.ts";
import { withShortTurn } from "./short_turn.ts";
import type { Found } from "./targets.ts";

type Drop = (data: Extract<Action, { do: "drop" }>["data"]) => Promise<Sent>;

/**
 * Gives `work` a way to drop text or files on the element. A drop takes the focus for a moment, so it needs a short
 * turn. `work` may erase the field first, so it starts only once the element is uncovered and the turn has come: a
 * refusal of either leaves the field as it was.
 */
export async function withDrop<T>(
  means: Means,
  found: Found,
  waitMs: number | undefined,
  work: (drop: Drop) => Promise<T>,
): Promise<T> {
  const { window, input } = means;
  const { locator } = found;
  if (!await reach(means, found)) throw covered(found);
  if (input) return await work((data) => means.content.send(window, { do: "drop", locator, data }));
  await mustTakeKeys(means);
  return await withShortTurn(
    means,
    { reason: "a drop", waitMs },
    (send) => work((data) => send({ do: "drop", locator, data })),
  );
}
