import { HotdeskError } from "../base/errors.ts";
import { dropped, toTheEnd } from "../base/operation.ts";
import { oneLine } from "../base/text.ts";
import type { ProcessId } from "../host/host.ts";
import { closeCalls, extendCall, isOpen } from "../rules/turns.ts";
import { peekLock, updateLock } from "../store/store.ts";
import type { OpenCall, TurnContext } from "./context.ts";
import { windDown } from "./end_turn.ts";
import { refuseIfPaused } from "./guard.ts";
import { focusReturned } from "./restore.ts";
import { newId, takeTurn, type TurnOptions } from "./take_turn.ts";

const CLOSE_RETRY_MS = 250;

export interface CallOptions extends Omit<TurnOptions, "call"> {
  /** Makes this a `run`, which lasts as long as this command does. */
  command?: ProcessId;
}

/**
 * Runs `act` as one call in a turn, then gives focus back. Calls that are made with the context that `act` is given
 * join this one.
 */
export async function withCall<Context extends TurnContext, T>(
  context: Context,
  { command, ...options }: CallOptions,
  act: (context: Context, call: OpenCall) => Promise<T>,
): Promise<T> {
  const { desk, caller, calls: outer = [] } = context;
  const { resource } = options;
  await context.fence();
  const id = newId();
  const limit = desk.config.ttl;
  const kind = command ? "run" : "action";
  const token = await takeTurn(context, {
    ...options,
    call: { id, kind, limit, processes: [command ?? caller.lineage[0]] },
  });

  async function fence(): Promise<void> {
    await context.fence();
    context.signal.throwIfAborted();
    refuseIfPaused(desk);
    if (isOpen(peekLock(desk, resource).lock, id, token)) return;
    throw new HotdeskError("turn_lost", `turn ${token} on ${oneLine(resource, 80)} has expired or been revoked`, {
      hint: "Look again before you retry: part of the action may have happened",
    });
  }

  // Shows that this process has not stalled, and stands in for a command that other pid namespaces cannot see.
  const heartbeat = setInterval(() => {
    updateLock(desk, resource, (lock, world) => extendCall(lock, world, id, limit)).catch(
      dropped(context, "a heartbeat"),
    );
  }, limit / 3);

  const call = { id, resource, token };
  try {
    return await act({ ...context, fence, calls: [...outer, call] }, call);
  } finally {
    clearInterval(heartbeat);
    await close(toTheEnd(context), call, desk.host.now() + limit);
  }
}

/** Never throws, since what the call did must still be reported. A failure is retried until the call lapses anyway. */
async function close(context: TurnContext, call: OpenCall, lapsesAt: number): Promise<void> {
  try {
    await windDown(context, call.resource, (lock, world) => closeCalls(lock, world, ({ id }) => id === call.id));
    if (peekLock(context.desk, call.resource).lock.activity?.movesFocus) await focusReturned(context);
  } catch (error) {
    dropped(context, "closing a call")(error);
    if (context.desk.host.now() < lapsesAt) setTimeout(close, CLOSE_RETRY_MS, context, call, lapsesAt);
  }
}
