// A page's `confirm` or `prompt`, which Chromium cancels as soon as another of its windows is used.
import { HotdeskError } from "../base/errors.ts";
import { poll } from "../base/waiting.ts";
import type { Window, WindowId } from "../desktop/screen.ts";
import { agentsWindows, ANSWER_MS } from "../rules/leases.ts";
import { peekWorld } from "../store/store.ts";
import type { TurnContext } from "../turns/context.ts";
import type { Desk } from "../turns/desk.ts";
import { leaseOf } from "../turns/leases.ts";

/**
 * Call it before using `window`, or before opening one beside it. It waits for any question that this would cancel.
 * Another agent's is then given up on, since that agent may never answer, but the person's is not.
 */
export async function spareQuestions(context: TurnContext, window: Window, use: "acting" | "opening"): Promise<void> {
  const { desk, caller } = context;
  const content = await desk.content(context);
  const isCallers = (id?: WindowId): boolean =>
    !!id && (use === "acting" && id === window.id || leaseOf(desk, id)?.owner === caller.owner);
  let asking: (WindowId | undefined)[] = [];
  await poll(async () => {
    asking = (await content.questions?.(window) ?? []).filter((id) => !isCallers(id));
    return asking.length === 0;
  }, { timeoutMs: ANSWER_MS, intervalMs: 100, op: context });
  if (asking.every((id) => id && isAgents(desk, id))) return;
  throw new HotdeskError(
    "window_in_use",
    `a page is asking the person a question, which ${window.app} would cancel if another of its windows were used`,
    { hint: "Retry when they have answered it" },
  );
}

/** An agent leases it, or has left it behind and the person has not moved in. */
function isAgents(desk: Desk, id: WindowId): boolean {
  const world = peekWorld(desk);
  const isPersons = id === world.focus.saved?.window?.id && !leaseOf(desk, id);
  return !isPersons && agentsWindows(world).some((window) => window.id === id);
}
