// A batch's windows: opened in one turn, lent to one task after another, and closed at the end.
import { close, navigate } from "../automation/window_actions.ts";
import { inWindow } from "../automation/leasing.ts";
import { openingPolicy, openWindow } from "../automation/opening.ts";
import { findWindow, openWindows } from "../automation/windows.ts";
import { EXIT, HotdeskError } from "../base/errors.ts";
import { dropped, toTheEnd } from "../base/operation.ts";
import { delay } from "../base/waiting.ts";
import { FOREGROUND } from "../config/config.ts";
import type { Window, WindowId } from "../desktop/screen.ts";
import { type Lock, sameOwner } from "../rules/lock.ts";
import { refresh } from "../rules/turns.ts";
import { peekLock, sweepLocks, updateLock } from "../store/store.ts";
import { withCall } from "../turns/call.ts";
import type { TurnContext } from "../turns/context.ts";
import { releaseAll } from "../turns/end_turn.ts";
import { leaseOf, releaseLease } from "../turns/leases.ts";
import { isLease } from "../rules/leases.ts";
import { newId } from "../turns/take_turn.ts";
import type { Plan, Task } from "./plan.ts";

/** A window, and the owner that a task acts as in it. */
export interface Workplace {
  window: Window;
  context: TurnContext;
}

interface Slot extends Workplace {
  /** How the last task left it; absent while it is new. After an action or a failure, a page may still be loading. */
  left?: "at_rest" | "in_motion";
}

const BLANK = "about:blank";
/** Leaving a page cancels its requests, and no browser tells when those of a task's last action are over. */
const LAST_ACTION_MS = 2000;

export class WindowPool {
  /** Windows that would not close, that the person had moved into, or whose lease was lost. */
  readonly leftOpen: WindowId[] = [];
  readonly #free: Slot[] = [];
  readonly #id = newId().slice(0, 4);
  #owners = 0;
  #renewal?: ReturnType<typeof setInterval>;

  constructor(private readonly context: TurnContext, private readonly plan: Plan) {}

  /** Opens up to `count` windows, and returns how many did open. It throws only if none did. */
  async open(count: number): Promise<number> {
    const { desk } = this.context;
    this.#renewal = setInterval(
      () => this.#renewLeases().catch(dropped(this.context, "renewing leases")),
      desk.config.leaseTtl / 3,
    );
    const turn = { resource: FOREGROUND, policy: openingPolicy(desk), reason: "opening a batch's windows" };
    await withCall(this.#subOwner(0), turn, async ({ calls, fence }) => {
      while (this.#free.length < count) {
        const context = this.#subOwner(++this.#owners);
        this.#free.push({ context, window: await this.#openWindow({ ...context, calls, fence }) });
      }
    }).catch((error) => {
      if (this.#free.length === 0) throw error;
    });
    return this.#free.length;
  }

  /** Runs `work` in the task's window, with its URL loaded. */
  async lend(task: Task, work: (workplace: Workplace) => Promise<void>): Promise<void> {
    if (task.url === undefined) return await this.#borrow(task.window!, work);
    const slot = this.#free.shift()!;
    try {
      if (!await this.#load(slot, task.url).finally(() => slot.left = "in_motion")) {
        throw new HotdeskError("failed", "the task's URL did not load, so no step ran", { retry: "safe" });
      }
      await work(slot);
      if (task.steps.at(-1)!.command.reach === "reads") slot.left = "at_rest";
      else await delay(LAST_ACTION_MS, this.context.signal).catch(() => {});
    } finally {
      this.#free.push(slot);
    }
  }

  /** Never throws, and works after a cancellation too. */
  async close(): Promise<void> {
    clearInterval(this.#renewal);
    await Promise.all(this.#free.map(async (slot) => {
      const context = toTheEnd(slot.context);
      await this.#closeWindows({ ...slot, context }).catch(() => this.leftOpen.push(slot.window.id));
      await release(context);
    }));
  }

  /**
   * Each window has an owner of its own, so that tasks queue for the foreground as any other agents do.
   * What they hold ends with this process. A turn that the caller already holds is theirs to use.
   */
  #subOwner(number: number): TurnContext {
    const { desk, caller } = this.context;
    const { turn } = peekLock(desk, FOREGROUND).lock;
    const alias = turn && sameOwner(turn, caller) ? turn.owner : undefined;
    const owner = `${caller.owner}/batch-${this.#id}${number ? `.${number}` : ""}`;
    return { ...this.context, caller: { ...caller, owner, alias, agent: caller.lineage[0] } };
  }

  #openWindow(context: TurnContext): Promise<Window> {
    return openWindow(context, { url: BLANK, app: this.plan.app, private: this.plan.private, needsBrowser: true });
  }

  /** Only actions refresh a lease, and a window may sit idle for as long as another task waits for the person. */
  async #renewLeases(): Promise<void> {
    const { desk, caller } = this.context;
    const isOurs = ({ resource, turn }: Lock): boolean =>
      isLease(resource) && !!turn?.owner.startsWith(`${caller.owner}/batch-${this.#id}.`);
    for (const { resource } of (await sweepLocks(desk)).filter(isOurs)) {
      await updateLock(desk, resource, (lock, world) => isOurs(lock) && refresh(lock, world));
    }
  }

  /** A window that the plan names stays open, and stays the caller's if it was. */
  async #borrow(id: WindowId, work: (workplace: Workplace) => Promise<void>): Promise<void> {
    const isCallers = leaseOf(this.context.desk, id)?.owner === this.context.caller.owner;
    const context = isCallers ? this.context : this.#subOwner(++this.#owners);
    try {
      const window = await findWindow(context, { window: id });
      await inWindow(context, window, { named: true }, async () => {});
      await work({ window, context });
    } finally {
      if (!isCallers) await release(context);
    }
  }

  /** Whether the URL loaded, with nothing of the last task's left around it. */
  async #load(slot: Slot, url: string): Promise<boolean> {
    if (!slot.left) return await load(slot, url);
    const outcome = this.plan.reuse ? await reload(slot, url) : "stuck";
    const used = { ...slot };
    // The new window comes before the old one goes, since a browser may quit with its last window.
    if (outcome === "stuck") slot.window = await this.#openWindow(slot.context);
    await this.#closeWindows(used, slot.window);
    return outcome === "stuck" ? await load(slot, url) : outcome === "loaded";
  }

  /** All that the owner leases, pop-ups included. */
  async #closeWindows({ context, window: own }: Workplace, except?: Window): Promise<void> {
    const { desk, caller } = context;
    for (const window of await openWindows(context)) {
      if (window.id === except?.id) continue;
      if (leaseOf(desk, window.id)?.owner !== caller.owner) {
        // Someone else may be using it by now.
        if (window.id === own.id) this.leftOpen.push(window.id);
        continue;
      }
      const closed = await close(context, window).then(
        ({ effect }) => effect === "confirmed",
        (error) => HotdeskError.from(error).code === "no_such_window",
      );
      if (closed) continue;
      context.signal.throwIfAborted();
      await releaseLease(context, window.id);
      this.leftOpen.push(window.id);
    }
  }
}

async function load({ context, window }: Workplace, url: string): Promise<boolean> {
  return (await navigate(context, window, { url })).effect === "confirmed";
}

/** Loads the URL in a used window. It is stuck if it has closed, or will not leave the last task's page. */
async function reload(slot: Slot, url: string): Promise<"loaded" | "failed" | "stuck"> {
  const { context, window, left } = slot;
  const content = await context.desk.content(context);
  const shownPage = async (): Promise<string | undefined> => (await content.details([window]))[0].url?.split("#")[0];
  try {
    const before = await shownPage();
    // A browser keeps the page, or refills its form, when asked for the one that it shows.
    const viaBlank = left === "in_motion" || before === undefined || before === url.split("#")[0];
    if (viaBlank && !await load(slot, BLANK)) return "stuck";
    if (await load(slot, url)) return "loaded";
    return !viaBlank && await shownPage() === before ? "stuck" : "failed";
  } catch (error) {
    // A new window would be refused just the same.
    if (context.signal.aborted || HotdeskError.from(error).exitCode === EXIT.blocked) throw error;
    return "stuck";
  }
}

/** If this fails, the leases still end with this process or their time. */
async function release(context: TurnContext): Promise<void> {
  await releaseAll(context, ({ owner }) => owner === context.caller.owner).catch(dropped(context, "releasing"));
}
