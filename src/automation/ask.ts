import { DESKTOP_POLICY } from "../config/config.ts";
import type { Window } from "../desktop/screen.ts";
import { shortOwner } from "../presence/caller.ts";
import type { TurnContext } from "../turns/context.ts";
import { inForeground } from "./foreground.ts";
import { inWindow } from "./leasing.ts";
import { waitForText } from "./reading.ts";

export interface Question {
  text: string;
  /** What the window shows once the person is done. */
  until: string;
  timeoutMs: number;
  waitMs?: number;
}

/** Hands a window to the person. The foreground turn, held meanwhile, is what keeps other agents off their screen. */
export function ask(context: TurnContext, window: Window, question: Question): Promise<{ notified: boolean }> {
  const { text, until, timeoutMs, waitMs } = question;
  // The person may well be in that window already.
  const use = { policy: DESKTOP_POLICY, shared: true };
  const activation = { command: "ask", reason: text, waitMs, invitesPerson: true };
  return inWindow(context, window, use, (leased) =>
    inForeground(leased, window, activation, async (inner) => {
      const notified = await (await inner.desk.content(inner)).notify(
        `${shortOwner(context.caller.owner)} asks: ${text}`,
      );
      await waitForText(inner, window, { text: until, timeoutMs });
      return { notified };
    }));
}
