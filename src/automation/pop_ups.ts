// The windows that an action opened, by the verdicts that the keeper has recorded.
import { poll } from "../base/waiting.ts";
import type { Window, WindowId } from "../desktop/screen.ts";
import { leaseResource } from "../rules/leases.ts";
import { peekWorld } from "../store/store.ts";
import type { TurnContext } from "../turns/context.ts";
import type { Desk } from "../turns/desk.ts";
import { leaseOf, withLease } from "../turns/leases.ts";
import { Refs } from "./refs.ts";
import { openWindows } from "./windows.ts";

export interface PopUp extends Pick<Window, "id" | "app" | "title"> {
  /** False when the person or another agent could just as well have opened it. */
  leased: boolean;
}

const VERDICT = { timeoutMs: 2000, intervalMs: 5 };

/** Those of the new windows that an action in `window` may have opened. */
export function popUpsOf(desk: Desk, window: Window, appeared: WindowId[]): { id: WindowId; sure: boolean }[] {
  return (appeared.length > 0 ? peekWorld(desk).focus.opened : []).flatMap(({ window: { id }, verdict }) =>
    appeared.includes(id) && verdict.by === "agent" && verdict.resources.includes(leaseResource(window.id))
      ? { id, sure: verdict.sure }
      : []
  );
}

/** Passes the lease on to each pop-up that is surely the action's. */
export async function adoptPopUps(context: TurnContext, window: Window, appeared: WindowId[]): Promise<PopUp[]> {
  if (appeared.length === 0) return [];
  const { desk, caller } = context;
  const open = (await openWindows(context)).filter(({ id }) => appeared.includes(id));
  await poll(() => {
    const { focus, isWatched } = peekWorld(desk);
    return !isWatched() || open.every(({ id }) => focus.windows.includes(id));
  }, { ...VERDICT, op: context });

  const adopted: PopUp[] = [];
  for (const popUp of open) {
    const [verdict] = popUpsOf(desk, window, [popUp.id]);
    if (!verdict || leaseOf(desk, popUp.id)) continue;
    new Refs(desk.home, caller.owner).learn([popUp]);
    if (verdict.sure) await withLease(context, popUp, { named: leaseOf(desk, window.id)?.named }, async () => {});
    adopted.push({ id: popUp.id, app: popUp.app, title: popUp.title, leased: verdict.sure });
  }
  return adopted;
}
