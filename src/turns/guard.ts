import { formatDuration } from "../base/duration.ts";
import { HotdeskError } from "../base/errors.ts";
import { FOREGROUND, type Policy } from "../config/config.ts";
import { sameProcess } from "../host/processes.ts";
import { recordEvent } from "../journal/journal.ts";
import { peekLock } from "../store/store.ts";
import type { DeskContext, TurnContext } from "./context.ts";
import type { Desk } from "./desk.ts";
import { holderForLife } from "./for_life.ts";
import { currentPause } from "./pause.ts";
import { isLease } from "../rules/leases.ts";

/** The resource that `operator serve` holds, with its own process as the agent. */
export const OPERATOR = "operator:serve";

/** Throws the reason, if there is one, why this caller may not act now. */
export async function guard(context: TurnContext, resource: string, policy: Policy): Promise<void> {
  const { desk, caller } = context;
  if (policy.unattended === "refuse" && !caller.attendance.attended) {
    throw new HotdeskError(
      "unattended",
      `a job that nobody is watching may not use the cursor or keyboard (${caller.attendance.because})`,
      {
        hint: "Work in a background window (`hotdesk window open`, `discover`, `click`), " +
          "or on Linux on a private desktop (`hotdesk sandbox -- CMD`)" +
          (caller.attendance.remedy ? `. ${caller.attendance.remedy}` : ""),
      },
    );
  }
  refuseIfPaused(desk);
  const gated = Object.values(desk.config.gates).some((gate) => gate.resource === resource);
  const onDesktop = resource === FOREGROUND || isLease(resource) || gated;
  const operator = onDesktop ? holderForLife(peekLock(desk, OPERATOR).lock) : undefined;
  if (operator && !sameProcess(operator, caller.lineage[0])) {
    throw new HotdeskError("operator_only", "an operator is serving, and only it acts on this desktop", {
      hint: "Write the steps as a plan and run `hotdesk submit PLAN`",
    });
  }
  if (policy.input) await refuseIfLocked(context);
  const disturbs = policy.input || (policy.restore !== "never" && !caller.attendance.attended);
  if (disturbs && desk.config.onCall === "refuse" && await (await desk.screen(context))?.isOnCall()) {
    throw new HotdeskError("on_call", "the person is on a call", {
      hint: "Retry when it is over, or work in a background window that is already open",
    });
  }
}

/** `guard` for a caller that takes no turn, so its refusal has to be journalled here. */
export async function guardAndRecord(context: TurnContext, resource: string, policy: Policy): Promise<void> {
  await guard(context, resource, policy).catch(async (error) => {
    const { code } = HotdeskError.from(error);
    await recordEvent(context.desk, { event: "refused", resource, owner: context.caller.owner, code });
    throw error;
  });
}

export function refuseIfPaused(desk: Desk): void {
  const pause = currentPause(desk);
  if (!pause) return;
  throw new HotdeskError("paused", "the person has paused this desk", {
    hint: pause.until ? `Retry in ${formatDuration(pause.until - Date.now())}` : "Stop, and ask them to resume it",
  });
}

export async function refuseIfLocked(context: DeskContext): Promise<void> {
  if (await (await context.desk.screen(context))?.isLocked()) {
    throw new HotdeskError("screen_locked", "the screen is locked", { hint: "Retry when the person has unlocked it" });
  }
}
