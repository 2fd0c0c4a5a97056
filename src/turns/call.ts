import { HotdeskError } from "../base/errors.ts";
import { dropped, toTheEnd } from "../base/operation.ts";
import { oneLine } from "../base/text.ts";
import { delay } from "../base/waiting.ts";
import type { ProcessId } from "../host/host.ts";
import { successorOf } from "../rules/queue.ts";
import { closeCalls, extendCall, isOpen } from "../rules/turns.ts";
import { peekLock, savedLock, updateLock } from "../store/store.ts";
import { wake } from "../store/wake.ts";
import type { OpenCall, TurnContext } from "./context.ts";
import { windDown } from "./end_turn.ts";
import { refuseIfPaused } from "./guard.ts";
import { focusReturned } from "./restore.ts";
import { newId, takeTurn, type TurnOptions } from "./take_turn.ts";

const CLOSE_RETRY_MS = 250;
/** About as long as a waiter takes to wake, take the turn and start its command. */
const HAND_OVER_MS = 10;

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

  // An action lapses without this, which is how a stalled one loses its turn. So does a `run` in the eyes of a process
  // in another pid namespace, which cannot see that the command lives.
  const heartbeat = setInterval(() => {
    updateLock(desk, resource, (lock, world) => extendCall(lock, world, id, limit)).catch(
      dropped(context, "a heartbeat"),
    );
  }, limit / 3);

  const call = { id, resource, token };
  try {
    return await act({ ...context, fence, calls: [...outer, call] }, call);
  } finally {
    if (command) await makeWay(context, call).catch(dropped(context, "waking the next in line"));
    clearInterval(heartbeat);
    await close(toTheEnd(context), call, desk.host.now() + limit);
  }
}

/**
 * A `run` is over when its command is, which the next in line can see for itself. So it is woken first, and is left the
 * kernel lock and the processor for a moment. If it does not take the turn, closing the call offers it as usual.
 */
async function makeWay({ desk }: TurnContext, { resource, id }: OpenCall): Promise<void> {
  const lock = savedLock(desk, resource);
  const next = lock && successorOf(lock, id);
  if (!next) return;
  wake(desk.host, [next.process]);
  await delay(HAND_OVER_MS);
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
