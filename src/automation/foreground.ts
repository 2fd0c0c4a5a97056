// The real cursor and keyboard, for what has no background route.
import { HotdeskError, interrupted } from "../base/errors.ts";
import { dropped } from "../base/operation.ts";
import { poll } from "../base/waiting.ts";
import { DESKTOP_POLICY, FOREGROUND } from "../config/config.ts";
import { type Changes, sameWindow, type Window } from "../desktop/screen.ts";
import { sameOwner } from "../rules/lock.ts";
import { noteInterruption } from "../rules/person.ts";
import { peekLock, updateWorld } from "../store/store.ts";
import { withCall } from "../turns/call.ts";
import type { TurnContext } from "../turns/context.ts";
import { refuseIfLocked } from "../turns/guard.ts";
import { spareQuestions } from "./questions.ts";
import { RealInput } from "./real_input.ts";
import { addToRunbook } from "./runbook.ts";
import { screenOf } from "./windows.ts";

export interface ForegroundUse {
  reason: string;
  waitMs?: number;
  /** The person is meant to use the window, so their input is no interruption. */
  invitesPerson?: boolean;
}

export interface Activation extends ForegroundUse {
  command: string;
  /** The cursor jumps rather than glides. */
  fast?: boolean;
}

/** The next agent may bring no window forward at all, so it is not waited for long. */
const HAND_OVER = { timeoutMs: 1000, intervalMs: 10 };

/**
 * Call it before a background action. A window that is still in front from its last turn loses the focus when the next
 * agent's begins. In the middle of an action, Chromium would drop the keys, or take the front back from that agent.
 */
export async function awaitHandOver(context: TurnContext, window: Window): Promise<void> {
  const screen = await screenOf(context);
  await poll(async () => {
    const { turn, queue } = peekLock(context.desk, FOREGROUND).lock;
    const isPassingOn = turn ? !sameOwner(turn, context.caller) : queue.length > 0;
    return !isPassingOn || !sameWindow(await screen.front(), window);
  }, { ...HAND_OVER, op: context });
}

/** Takes a foreground turn for `act`. Rule 7: any input that this process did not send stops it with `interrupted`. */
export async function withForeground<T>(
  context: TurnContext,
  { reason, waitMs, invitesPerson }: ForegroundUse,
  act: (context: TurnContext) => Promise<T>,
): Promise<T> {
  const screen = await screenOf(context);
  return await withCall(context, { resource: FOREGROUND, policy: DESKTOP_POLICY, reason, waitMs }, async (inner) => {
    if (invitesPerson) return await act(inner);
    const stop = new AbortController();
    let listening = Promise.resolve();
    let foreignAt: number | undefined;
    const listen = (): Promise<void> =>
      listening = listening.then(async () => {
        const changes = await (await subscribing).take();
        foreignAt = changes.findLast((change) => change.is === "input" && change.source !== "own")?.at ?? foreignAt;
        if (foreignAt !== undefined) stop.abort(interrupted("the person used the keyboard or the pointer"));
      }).catch((error) => stop.abort(error));
    const subscribing: Promise<Changes> = screen.changes(listen);
    const subscription = await subscribing;
    const refuseIfInterrupted = (): Promise<void> => listen().then(() => stop.signal.throwIfAborted());
    try {
      const result = await act({
        ...inner,
        signal: AbortSignal.any([inner.signal, stop.signal]),
        fence: () => inner.fence().then(refuseIfInterrupted),
      });
      // Their keys may have gone into the window, so this is no success, even if all was sent.
      await refuseIfInterrupted();
      return result;
    } catch (error) {
      if (stop.signal.aborted || HotdeskError.from(error).code === "interrupted") {
        await updateWorld(context.desk, (world) => noteInterruption(world, foreignAt ?? world.now)).catch(
          dropped(context, "noting the interruption"),
        );
      }
      throw error;
    } finally {
      subscription[Symbol.dispose]();
      await listening;
    }
  });
}

/** The same, with its reason written to the runbook and the window in front. */
export async function inForeground<T>(
  context: TurnContext,
  window: Window,
  activation: Activation,
  act: (context: TurnContext, input: RealInput) => Promise<T>,
): Promise<T> {
  const { desk, caller } = context;
  const { command, reason, fast = false } = activation;
  // It refuses where the person cannot be seen, and no turn should be taken for nothing.
  await (await screenOf(context)).input();
  return await withForeground(context, activation, async (inner) => {
    const screen = await screenOf(inner);
    await spareQuestions(inner, window, "acting");
    await inner.fence();
    addToRunbook(desk.home, { kind: "use", owner: caller.owner, app: window.app, command, reason });
    // Raising a window that is already in front could close its open menu.
    if (!sameWindow(await screen.front(), window) && !await screen.activate(window)) {
      throw new HotdeskError("activation_refused", `${window.id} did not come to the front`, {
        hint: "It may have closed, or have a dialog open. Run `hotdesk windows`",
      });
    }
    const fence = (): Promise<void> => refuseIfLocked(inner).then(inner.fence);
    return await act(inner, await RealInput.start({ ...inner, fence }, window, fast));
  });
}
