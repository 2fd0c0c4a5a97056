// The one process that stays while any turn or lease does. It hands each change on the screen to the rules, and does
// what they decide. In between, it sleeps.
import { Alarm } from "../base/alarm.ts";
import { HotdeskError } from "../base/errors.ts";
import { dropped } from "../base/operation.ts";
import type { Config } from "../config/config.ts";
import { type Change, type Changes, type KeyHold, sameWindow, type Screen, type WindowKey } from "../desktop/screen.ts";
import type { ProcessId } from "../host/host.ts";
import { applyChange, beginRestore, observe, restoreDueAt, windowsToGuard } from "../rules/focus.ts";
import { appointKeeper, beginWatching, dismissKeeper, type Duties, isKeeper, nextReviewAt } from "../rules/keeper.ts";
import { endIfReplaced, endWithWindow, lastUsedByAgents, leaseResource, personsWindowIn } from "../rules/leases.ts";
import type { World } from "../rules/lock.ts";
import { listResources, peekLock, peekWorld, sweepLocks, updateLock, updateWorld } from "../store/store.ts";
import { onWake } from "../store/wake.ts";
import type { DeskContext } from "./context.ts";
import { restore } from "./restore.ts";
import { latestInputAt, readScreen } from "./snapshot.ts";
import { dutiesOf } from "./start_keeper.ts";
import { StrayMenus } from "./stray_menus.ts";

const RETRY_MS = 250;

/** Returns when it is no longer needed. `readConfig` gives the config as it is now. */
export async function keep(context: DeskContext, readConfig: () => Promise<Config>): Promise<void> {
  const { desk } = context;
  const alarm = new Alarm();
  const screen = await desk.screen(context);
  using changes = await screen?.changes(alarm.ring);
  using hold = await screen?.holdKeys?.(alarm.ring);
  const keeper = new Keeper(context, screen, changes, hold);
  using _woken = onWake(desk.host, () => (keeper.reviewAt = 0, alarm.ring()));
  await keeper.begin();

  while (!context.signal.aborted) {
    try {
      if (!await keeper.takeOneRound(readConfig)) return;
    } catch (error) {
      if (HotdeskError.from(error).code === "no_gui_session") throw error;
      dropped(context, "a round")(error);
      hold?.release();
      keeper.reviewAt = desk.host.now() + RETRY_MS;
    }
    await alarm.sleep(keeper.reviewAt - desk.host.now(), context.signal);
  }
}

class Keeper {
  /** When to read all the locks again. A key that the person types needs no such reading. */
  reviewAt = 0;
  readonly #self: ProcessId;
  /** By pid, the agents' latest use of a browser after which the person's window was marked as used. */
  readonly #marked = new Map<number, number>();
  readonly #menus = new StrayMenus();
  #leased: WindowKey[] = [];

  constructor(
    private context: DeskContext,
    private readonly screen?: Screen,
    private readonly changes?: Changes,
    private readonly hold?: KeyHold,
  ) {
    const { host } = context.desk;
    this.#self = host.process(host.pid)!.id;
  }

  get #duties(): Duties {
    return dutiesOf(this.context, !!this.screen);
  }

  /** It catches up with what happened before it subscribed. Others wait for this, so the keys are guarded first. */
  async begin(): Promise<void> {
    const { desk } = this.context;
    const snapshot = this.screen && await readScreen(desk.host, this.screen);
    await updateWorld(desk, (world) => {
      appointKeeper(world, this.#self, this.#duties);
      if (!snapshot || !isKeeper(world, this.#self)) return;
      observe(world, snapshot);
      this.hold?.guard(windowsToGuard(world), world.focus.windows);
      beginWatching(world, this.#self, snapshot.listeningSince);
    });
  }

  /** False when it is the keeper no more. */
  async takeOneRound(readConfig: () => Promise<Config>): Promise<boolean> {
    const isHolding = await this.hold?.isHolding();
    const changes = await this.changes?.take() ?? [];
    if (!isKeeper(peekWorld(this.context.desk), this.#self)) return false;
    const isNews = await this.#apply(changes);
    if (this.screen) await this.#menus.handle(this.context, this.screen, changes);
    if (!isNews && !isHolding && this.context.desk.host.now() < this.reviewAt) return true;

    // The window may take the focus again at once, so the held keys wait for a round in which nothing was restored.
    if (await this.#restoreIfDue()) return (this.reviewAt = 0, true);
    const world = peekWorld(this.context.desk);
    this.hold?.guard(windowsToGuard(world), world.focus.windows);
    if (isHolding) this.hold!.release();

    this.reviewAt = Infinity;
    this.context = { ...this.context, desk: { ...this.context.desk, config: await readConfig() } };
    await this.#leaveLinksToPerson();
    const nextAt = await this.#review();
    await this.#endPretences();
    // A wake-up may have come meanwhile.
    this.reviewAt = Math.min(this.reviewAt, nextAt ?? 0);
    return nextAt !== undefined;
  }

  /** Whether the changes changed anything. Most keys do not, and cost no kernel lock. */
  async #apply(changes: Change[]): Promise<boolean> {
    const { desk, log } = this.context;
    const changeBy = (world: World): boolean => {
      const before = JSON.stringify(world.focus);
      for (const change of changes) applyChange(world, change);
      return JSON.stringify(world.focus) !== before;
    };
    if (changes.length === 0 || !changeBy(peekWorld(desk))) return false;
    // First, or the new window would be judged by the old one's lease.
    await this.#endLeases(changes, "opened", endIfReplaced);
    await updateWorld(desk, (world) => {
      changeBy(world);
      const seen = changes.filter(({ is }) => is !== "input");
      if (seen.length > 0) log(`saw ${JSON.stringify(seen)}; the focus is ${world.focus.state}`);
    });
    await this.#endLeases(changes, "closed", endWithWindow);
    return true;
  }

  async #endLeases(changes: Change[], kind: "opened" | "closed", end: typeof endWithWindow): Promise<void> {
    const { desk } = this.context;
    for (const change of changes) {
      if (change.is !== kind || !peekLock(desk, leaseResource(change.window.id)).lock.turn) continue;
      await updateLock(desk, leaseResource(change.window.id), (lock, world) => end(lock, world, change.window));
    }
  }

  async #restoreIfDue(): Promise<boolean> {
    const { context, screen } = this;
    const { desk } = context;
    const world = peekWorld(desk);
    if (!screen || world.now < (restoreDueAt(world) ?? Infinity)) return false;
    const inputAt = await latestInputAt(desk.host, screen);
    const plan = await updateWorld(desk, (world) => beginRestore(world, inputAt));
    if (plan) await restore(context, screen, plan);
    // A browser counts the window that had the focus as the one used last.
    this.#marked.clear();
    return !!plan;
  }

  /** A browser would not bring forward a window that it believes to be there, as for a link that the person opens. */
  async #endPretences(): Promise<void> {
    const before = this.#leased;
    this.#leased = peekWorld(this.context.desk).leases().flatMap(({ turn }) => turn?.window ?? []);
    const released = before.filter((window) => !this.#leased.some((other) => sameWindow(window, other)));
    for (const window of released.length > 0 ? await this.screen?.windows() ?? [] : []) {
      if (released.some((other) => sameWindow(window, other))) await this.screen!.stopPretending?.(window);
    }
  }

  async #leaveLinksToPerson(): Promise<void> {
    if (!this.screen?.markLastUsed) return;
    const world = peekWorld(this.context.desk);
    for (const [pid, usedAt] of lastUsedByAgents(world)) {
      if (this.#marked.get(pid) === usedAt) continue;
      const window = personsWindowIn(world, pid, await this.screen.windows());
      if (window) await this.screen.markLastUsed(window);
      this.#marked.set(pid, usedAt);
    }
  }

  /** Saves what has expired, and returns when to look again; undefined once it has been dismissed. */
  async #review(): Promise<number | undefined> {
    const { desk } = this.context;
    const locks = await sweepLocks(desk);
    return nextReviewAt(peekWorld(desk), locks, this.#duties) ?? await updateWorld(desk, (world) => {
      // Under the kernel lock, since a turn that begins now would not start another keeper.
      const nextAt = nextReviewAt(world, listResources(desk).map((name) => peekLock(desk, name).lock), this.#duties);
      if (nextAt === undefined) dismissKeeper(world, this.#self);
      return nextAt;
    });
  }
}
