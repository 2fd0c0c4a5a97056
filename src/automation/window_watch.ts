import { Alarm } from "../base/alarm.ts";
import { dropped, type Operation } from "../base/operation.ts";
import { delay } from "../base/waiting.ts";
import type { Changes, Window, WindowId } from "../desktop/screen.ts";
import type { DeskContext } from "../turns/context.ts";
import { closeMenu } from "../turns/stray_menus.ts";
import { popUpsOf } from "./pop_ups.ts";
import { screenOf } from "./windows.ts";

/** The time between looks. A busy page reports changes without end, and some changes are never reported. */
const [MIN_GAP_MS, MAX_GAP_MS] = [15, 200];
/** Most effects show within a frame or two. Looking again and again for that long costs less than subscribing. */
const EAGER = { forMs: 60, gapMs: 1 };

/** A subscription to what happens in and around one window while an action is under way. */
export class WindowWatch implements AsyncDisposable {
  /** Every window that has appeared, whoever opened it. */
  readonly opened: WindowId[] = [];
  /** Whether the app has shown a menu, a tooltip or the picture of a drag. */
  hasShownMenu = false;
  readonly #alarm = new Alarm();
  readonly #subscriptions: Disposable[] = [];
  #pidsBefore = new Set<number>();
  #subscribing?: Promise<void>;
  #closedMenu = Promise.resolve(false);

  constructor(private readonly context: DeskContext, private readonly window: Window) {}

  async #subscribeToApp(): Promise<void> {
    const { context, window } = this;
    const content = await context.desk.content(context);
    const changes = await content.changes(window, this.#alarm.ring).catch(dropped(context, "subscribing to the app"));
    if (changes) this.#subscriptions.push(changes);
    // A change between the last look and the subscription was not reported, so look once more.
    this.#alarm.ring();
  }

  /** Looks out for windows and menus from now on. Only a press opens any. */
  async watchScreen({ closesMenus }: { closesMenus: boolean }): Promise<void> {
    const { context, window } = this;
    const screen = await screenOf(context);
    let mayBePersons = false;
    const take = async (hasClosedMenu: boolean): Promise<boolean> => {
      const changes = await subscribing;
      for (const change of await changes.take().catch(dropped(context, "watching the screen")) ?? []) {
        if (change.is === "opened") this.opened.push(change.window.id);
        if (change.is !== "input") this.#alarm.ring();
        else mayBePersons ||= change.isCommand && change.source !== "own";
        if (change.is !== "menu" || change.pid !== window.pid) continue;
        this.hasShownMenu = true;
        // Rule 10: a menu takes the person's keyboard, so it is closed. It is left open if it may be theirs: they are
        // in this app, and have clicked or used a shortcut since the action began.
        if (closesMenus && (!mayBePersons || (await screen.front())?.pid !== window.pid)) {
          hasClosedMenu ||= await closeMenu(screen, change.id, [window]);
        }
      }
      return hasClosedMenu;
    };
    const subscribing: Promise<Changes> = screen.changes(() => this.#closedMenu = this.#closedMenu.then(take));
    this.#subscriptions.push(await subscribing);
    this.#pidsBefore = new Set(context.desk.host.pids());
  }

  /** The first truthy result of `look`, which is called now and after each change; undefined once the time is up. */
  async until<T>(
    look: () => Promise<T | false> | false,
    ms: number,
    op: Operation = this.context,
  ): Promise<T | undefined> {
    const began = performance.now();
    const deadline = began + Math.min(ms, op.remainingMs());
    while (true) {
      const isLast = performance.now() >= deadline;
      const result = await look();
      if (result || isLast) return result || undefined;
      if (performance.now() - began < EAGER.forMs) {
        await delay(EAGER.gapMs, op.signal);
        continue;
      }
      await (this.#subscribing ??= this.#subscribeToApp());
      await Promise.all([
        this.#alarm.sleep(Math.min(MAX_GAP_MS, deadline - performance.now()), op.signal),
        delay(MIN_GAP_MS, op.signal),
      ]);
    }
  }

  /** Whether what holds now goes on holding for this long. */
  async lasts(holds: () => Promise<boolean>, ms: number): Promise<boolean> {
    return !await this.until(async () => !await holds(), ms);
  }

  hasPopUp(): boolean {
    return popUpsOf(this.context.desk, this.window, this.opened).length > 0;
  }

  /** Whether the window's app has started a program. */
  hasLaunched(): boolean {
    const { host } = this.context.desk;
    return host.pids().some((pid) =>
      !this.#pidsBefore.has(pid) && host.process(pid)?.parent === this.window.process.pid
    );
  }

  /** Whether the app opened a menu that took the person's keyboard, and so was closed again. */
  closedMenu(): Promise<boolean> {
    return this.#closedMenu;
  }

  async [Symbol.asyncDispose](): Promise<void> {
    for (const subscription of this.#subscriptions) subscription[Symbol.dispose]();
    await this.#closedMenu;
  }
}
