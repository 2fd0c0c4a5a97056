// The one loop for every action: check, subscribe, send, settle, report.
import { HotdeskError } from "../base/errors.ts";
import { dropped } from "../base/operation.ts";
import { delay } from "../base/waiting.ts";
import { DESKTOP_POLICY } from "../config/config.ts";
import type { BrowserWindow, Content, Sent, Tabs } from "../desktop/content.ts";
import type { Window } from "../desktop/screen.ts";
import { liveness } from "../host/processes.ts";
import { leaseResource, noteDialog } from "../rules/leases.ts";
import { updateLock } from "../store/store.ts";
import type { TurnContext } from "../turns/context.ts";
import { withLease } from "../turns/leases.ts";
import { keeperIsReady } from "../turns/start_keeper.ts";
import { type Changed, ChangeReport } from "./changes.ts";
import type { Evidence } from "./evidence.ts";
import { type Activation, awaitHandOver, inForeground } from "./foreground.ts";
import { inWindow } from "./leasing.ts";
import { type PageState, watchPage } from "./pages.ts";
import { adoptPopUps, type PopUp } from "./pop_ups.ts";
import { spareQuestions } from "./questions.ts";
import type { RealInput } from "./real_input.ts";
import { coverOpenedTabs, ifUnreadable, ownTabs } from "./tabs.ts";
import type { Found } from "./targets.ts";
import { WindowWatch } from "./window_watch.ts";

export interface ActionResult extends Changed {
  via: "background" | "foreground";
  effect: "confirmed" | "unverified";
  opened?: PopUp[];
  page?: PageState;
}

/** What an action works with. `input` is there when it has the foreground. */
export interface Means {
  context: TurnContext;
  window: Window;
  content: Content;
  /** Absent for a window that is no browser's, or cannot be read as one. */
  browser?: BrowserWindow;
  input?: RealInput;
  watch: WindowWatch;
}

export interface Step<Subject> {
  window: Window;
  activation?: Activation;
  /** What the action throws away: the visible page, as `navigate` does, or the whole window. */
  destroys?: "page" | "window";
  /** The app may answer the action, as it may a click or Enter, by opening a window, a tab or another page. */
  presses?: boolean;
  /** It may show elements that were not there. By default, a press may. */
  reveals?: boolean;
  /**
   * Finds what is to be acted on, and throws if it is not fit. If it returns a `Found`, the result shows that element.
   */
  check(context: TurnContext): Promise<Subject>;
  act(subject: Subject, means: Means): Promise<Sent & Evidence>;
}

/** How long an effect is waited for, unless the driver knows that the app is slower. */
const PATIENCE_MS = 1500;
/** The same, when the app has started a program, which may be about to show a window. */
const LAUNCH_MS = 8000;
/** How long after an action has shown its first effect a window or a list may still follow. */
const LINGER_MS = 300;

/**
 * Runs one action under the window's lease, and says what came of it. It checks the subject and the tabs, takes the
 * foreground if the step has an `activation`, starts to watch the window, acts, and waits for the effect. Then it waits
 * for any page load, leases the pop-ups and tabs that the action opened, and lists what has changed.
 */
export function perform<Subject>(caller: TurnContext, step: Step<Subject>): Promise<ActionResult> {
  const { window, activation, destroys, presses, reveals = presses } = step;
  const destructive = !!destroys;
  const use = { destructive, opensWindows: presses && !activation, policy: activation && DESKTOP_POLICY };
  return inWindow(caller, window, use, async (context) => {
    if (!activation && destroys !== "window") {
      await awaitHandOver(context, window);
      await spareQuestions(context, window, "acting");
    }
    const browser = await (await context.desk.content(context)).browser(window).catch(ifUnreadable(context, destroys));
    // The tabs are checked even if the step's own check has failed, and their error then replaces its error. When the
    // person's tab is shown, "the person has a tab here" helps more than "no such element".
    let tabs: Tabs | undefined;
    const check = (context: TurnContext): Promise<Subject> =>
      step.check(context).finally(async () => tabs = await ownTabs(context, window, browser, destroys));
    const [subject] = await Promise.all([check(context), keeperIsReady(context)]);
    await using watch = new WindowWatch(context, window);
    let report: ChangeReport | undefined;
    let awaitPage: (() => Promise<PageState | undefined>) | undefined;

    async function send(subject: Subject, context: TurnContext, input?: RealInput): Promise<boolean> {
      const content = await context.desk.content(context);
      const [page] = await Promise.all([
        browser?.page().catch(dropped(context, "reading the page")),
        presses && watch.watchScreen({ closesMenus: !input }),
      ]);
      [awaitPage, report] = await Promise.all([
        presses && browser ? watchPage(browser, page, watch).catch(dropped(context, "reading the page")) : undefined,
        destroys === "window"
          ? undefined
          : ChangeReport.start(content, window, { browser, page, tabs, reveals, found: foundIn(subject) })
            .catch(dropped(context, "reading the window")),
      ]);
      const sent = await step.act(subject, { context, window, content, browser, input, watch });
      const hasEffect = async (): Promise<boolean> => await sent.isSeen!() || !!await report?.download();
      const evidence = presses && sent.isSeen ? { ...sent, isSeen: hasEffect } : sent;
      // A failure from here on is not passed on: the action has been sent, and the caller must hear so.
      const isSeen = await settle(context, watch, evidence).catch(dropped(context, "looking for the effect"));
      await sent.finish?.();
      // A crash takes the element and the window away, as a click that worked may. An app may be asked to quit, though.
      return !!isSeen && (destructive || !browser || liveness(context.desk.host, window.process) !== "dead");
    }

    // With the foreground, the check runs twice. The first run avoids interrupting the person for an action that would
    // fail. The second is needed because the page may have changed during the wait for the turn.
    async function sendInFront(turn: TurnContext, input: RealInput): Promise<boolean> {
      const subject = await check(turn);
      // The press begins only now. A window that opened during the wait was someone else's.
      return await withLease(turn, window, { opensWindows: presses }, (inner) => send(subject, inner, input));
    }
    const isSeen = await (activation ? inForeground(context, window, activation, sendInFront) : send(subject, context));
    if (await watch.closedMenu()) throw tookKeyboard();
    // A page loads without the foreground, so that turn has been given back before this wait.
    const page = await awaitPage?.();
    if (page === "dialog") {
      await updateLock(context.desk, leaseResource(window.id), noteDialog).catch(dropped(context, "noting the dialog"));
    }
    const opened = await adoptPopUps(context, window, watch.opened).catch(dropped(context, "adopting pop-ups")) ?? [];
    const tabsNow = tabs && await browser!.tabs().catch(dropped(context, "reading the tabs"));
    if (presses && tabsNow) await coverOpenedTabs(context, window, tabs!, tabsNow).catch(dropped(context, "new tabs"));
    const changed = await report?.finish(context, page, tabsNow).catch(dropped(context, "reading what changed"));

    // A load that has ended settles the verdict: a new page confirms the action, and an error page does not. `close`
    // and `navigate` go by their own evidence alone.
    const byPage = destructive || (page !== "loaded" && page !== "failed") ? undefined : page === "loaded";
    const isConfirmed = byPage ?? (isSeen || (!destructive && (opened.some(({ leased }) => leased) || !!changed?.tab)));
    return {
      via: activation ? "foreground" : "background",
      effect: isConfirmed ? "confirmed" : "unverified",
      ...opened.length > 0 && { opened },
      ...page && { page },
      ...changed,
    };
  });
}

/**
 * Waits for the action's effect, and says whether it was seen. An open-ended action, such as a click, also stops
 * waiting at a pop-up, counts its window's closing as the effect, and waits longer if the app has started a program.
 */
export async function settle(context: TurnContext, watch: WindowWatch, sent: Sent & Evidence): Promise<boolean> {
  const { isSeen, isOpenEnded, lingers, lagMs = PATIENCE_MS, echoMs = 0 } = sent;
  if (!isSeen || echoMs === Infinity) return false;
  async function look(): Promise<"seen" | "over" | false> {
    try {
      // A page that rejects a value puts its own back within a few frames.
      if (await isSeen!() && (echoMs === 0 || await watch.lasts(isSeen!, echoMs))) return "seen";
    } catch (error) {
      const { code } = HotdeskError.from(error);
      if (code === "no_such_window") return isOpenEnded ? "seen" : "over";
      if (!isOpenEnded || code === "cancelled") throw error;
    }
    return !!isOpenEnded && (watch.hasPopUp() || await watch.closedMenu()) && "over";
  }
  let outcome = await watch.until(look, lagMs, context);
  if (!outcome && isOpenEnded && watch.hasLaunched()) outcome = await watch.until(look, LAUNCH_MS - lagMs, context);
  async function linger(): Promise<void> {
    if (await lingers?.() ?? isOpenEnded) await delay(Math.min(LINGER_MS, context.remainingMs()), context.signal);
  }
  if (outcome) await linger().catch(dropped(context, "lingering"));
  return outcome === "seen";
}

function foundIn(subject: unknown): Found | undefined {
  return (subject as Found | undefined)?.element && subject as Found;
}

function tookKeyboard(): HotdeskError {
  return new HotdeskError(
    "needs_foreground",
    "it opened a menu, which took the person's keyboard or pointer, so that was closed",
    {
      hint: "Repeat it with --activate --reason TEXT",
      retry: "unsafe",
    },
  );
}
