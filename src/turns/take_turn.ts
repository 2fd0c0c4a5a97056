// The one way to a turn: guard, queue, wait for quiet, save focus.
import { Alarm } from "../base/alarm.ts";
import { HotdeskError } from "../base/errors.ts";
import { dropped, toTheEnd } from "../base/operation.ts";
import { delay } from "../base/waiting.ts";
import type { Policy } from "../config/config.ts";
import { recordEvent } from "../journal/journal.ts";
import { requestBesidePerson } from "../rules/admission.ts";
import type { Request } from "../rules/lock.ts";
import { giveUp } from "../rules/queue.ts";
import { closeCalls, request } from "../rules/turns.ts";
import { type Decision, peekLock, updateLock } from "../store/store.ts";
import { onWake } from "../store/wake.ts";
import type { TurnContext } from "./context.ts";
import { guard, refuseIfPaused } from "./guard.ts";
import { currentPause } from "./pause.ts";
import { focusWouldBeLost, refusal } from "./refusals.ts";
import { takeSnapshot } from "./snapshot.ts";
import { ensureKeeper, keeperIsReady, refuseOtherDisplay } from "./start_keeper.ts";

export interface TurnOptions extends Pick<Request, "call" | "named" | "window" | "opensWindows"> {
  resource: string;
  policy: Policy;
  reason?: string;
  /** The config's `wait` when absent. */
  waitMs?: number;
  ttl?: number;
  /** Whether the turn outlives the call. */
  kept?: boolean;
  /** Runs under the kernel lock before each attempt's request; it may throw a refusal. */
  always?: Decision<void>;
}

/** Nobody announces a holder's death, so waiters look for it: the first in line often, those behind it rarely. */
const WATCH_MS = 100;
const MAX_SLEEP_MS = 2000;
/** A waiter that is held back asks again this often, since it is passed over if it is silent for 3 s. */
const MAX_HOLD_BACK_MS = 500;
const STAND_BACK_MS = 3;
/** A snapshot older than this is taken again, because the person may have begun typing since. */
const STALE_LOOK_MS = 1000;
const MUTEX_TIMEOUT_MS = 3000;

/** `needsGuard`: the call did not wait for the person to pause, so it must not begin before their keys are guarded. */
type Attempt = { token: number; needsGuard: boolean } | Wait;
type Wait = { sleepMs: number; wasStale?: boolean; isFurtherBack?: boolean };

/** Waits for the turn and returns its token, or throws the refusal, which is journalled. */
export async function takeTurn(context: TurnContext, options: TurnOptions): Promise<number> {
  const { desk, caller, signal } = context;
  const { resource, waitMs = desk.config.wait } = options;
  const asking = toRequest(context, options);
  const deadline = Math.min(desk.host.now() + waitMs, context.answerBy ?? Infinity);
  const alarm = new Alarm();
  let listener: Disposable | undefined;
  try {
    for (let mayGo = true, wasStale = false;;) {
      signal.throwIfAborted();
      const last = desk.host.now() >= deadline;
      const result: Attempt = (!mayGo && !last && unchanged(context, resource, asking)) ||
        await attempt(context, options, asking, { last, wasStale });
      if ("token" in result) {
        context.log(`has turn ${result.token} on ${JSON.stringify(resource)}`);
        if (result.needsGuard) await keeperIsReady(toTheEnd(context));
        return result.token;
      }
      wasStale = !!result.wasStale;
      // A wake-up sent before the listener existed is lost, so the first round looks again at once.
      const sleepMs: number = !listener
        ? 0
        : last
        ? result.sleepMs
        : Math.min(result.sleepMs, deadline - desk.host.now());
      listener ??= onWake(desk.host, alarm.ring);
      mayGo = await alarm.sleep(sleepMs, signal) || wasStale;
      if (mayGo && result.isFurtherBack) {
        // It is usually woken only to move up, just as the new holder's command is starting and needs the processor.
        await delay(STAND_BACK_MS);
        mayGo = !!currentPause(desk);
      }
    }
  } catch (thrown) {
    const { code } = HotdeskError.from(thrown);
    if (listener && code !== "busy") {
      await updateLock(desk, resource, (lock, world) => giveUp(lock, world, asking.id), { timeoutMs: MUTEX_TIMEOUT_MS })
        .catch(dropped(context, "leaving the queue"));
    }
    await recordEvent(desk, { event: "refused", resource, owner: caller.owner, reason: asking.reason, code });
    throw thrown;
  } finally {
    listener?.[Symbol.dispose]();
  }
}

function toRequest({ desk, caller, calls = [] }: TurnContext, options: TurnOptions): Request {
  const { owner, alias, session, agent, lineage, commandLines, inside } = caller;
  const { resource, policy, call, named, window, opensWindows, reason = "", ttl = desk.config.ttl, kept = false } =
    options;
  const token = inside?.resource === resource ? inside.token : undefined;
  const within = calls.map(({ id }) => id);
  const asker = { owner, alias, session, agent, lineage, commandLines, token, within };
  return { id: newId(), ...asker, policy, call, named, window, opensWindows, reason, ttl, kept };
}

export function newId(): string {
  return Math.random().toString(36).slice(2, 18);
}

let hasRehearsed = false;

/** A cheap look, without the kernel lock or the desktop, at whether an attempt would change nothing. */
function unchanged({ desk }: TurnContext, resource: string, asking: Request): Attempt | undefined {
  const { lock, world } = peekLock(desk, resource);
  const answer = request(lock, world, asking);
  const idle = answer.is === "waiting" && world.events.length + world.wake.length === 0;
  if (!idle) return undefined;
  if (answer.place === 1 && !hasRehearsed) {
    // Code is compiled when it first runs. So the turn changes hands once on this copy, while there is time.
    hasRehearsed = true;
    closeCalls(lock, world, () => true);
    request(lock, world, asking);
  }
  return waitAt(answer.place);
}

function waitAt(place: number): Wait {
  return { sleepMs: Math.min(WATCH_MS * place, MAX_SLEEP_MS), isFurtherBack: place > 1 };
}

async function attempt(
  context: TurnContext,
  options: TurnOptions,
  asking: Request,
  { last, wasStale }: { last: boolean; wasStale: boolean },
): Promise<Attempt> {
  const { desk } = context;
  const { resource, policy } = options;
  await guard(context, resource, policy);
  const snapshot = policy.input || policy.restore !== "never" ? await takeSnapshot(context, policy.input) : undefined;
  if (snapshot?.place.isPartial && options.opensWindows && policy.restore !== "never") throw focusWouldBeLost();
  // One slow snapshot may mean that this process was stopped during it. A second in a row means a slow desktop, where
  // no snapshot would ever be fresh, so that one's age is counted from its end.
  const lookedAt = wasStale ? desk.host.now() : snapshot?.at ?? 0;

  let decided = false;
  const result = await updateLock(desk, resource, (lock, world): Attempt | HotdeskError => {
    decided = true;
    // While this waited for the kernel lock it may have been stopped, or the person may have paused or begun typing.
    context.signal.throwIfAborted();
    refuseIfPaused(desk);
    if (snapshot && !(last && wasStale) && world.now - lookedAt > STALE_LOOK_MS) return { sleepMs: 0, wasStale: true };
    if (snapshot || asking.window) refuseOtherDisplay(context, world);
    options.always?.(lock, world);
    const answer = requestBesidePerson(lock, world, asking, snapshot);
    ensureKeeper(context, lock, world, !!snapshot || !!asking.window);
    if (answer.is === "admitted") {
      const isPersonThere = (snapshot?.inputAt ?? -Infinity) > world.now - desk.config.humanQuiet;
      return { token: answer.token, needsGuard: isPersonThere && !policy.input };
    }
    // Past its deadline, as with `--wait 0`, a caller still waits while hotdesk listens for keys or gives the focus
    // back.
    if (answer.is === "waiting" && (!last || (answer.heldBack && answer.heldBack.for !== "person"))) {
      const { heldBack, place } = answer;
      return heldBack ? { sleepMs: Math.min(heldBack.ms, MAX_HOLD_BACK_MS) } : waitAt(place);
    }
    giveUp(lock, world, asking.id);
    return refusal(lock, world.now, answer);
  }, { owner: asking.owner, timeoutMs: MUTEX_TIMEOUT_MS }).catch((error) => {
    // A stopped process has the kernel lock; that is one more thing to wait for.
    if (!decided && !last && error.code === "busy") return { sleepMs: 0 };
    throw error;
  });
  if (result instanceof HotdeskError) throw result;
  return result;
}
