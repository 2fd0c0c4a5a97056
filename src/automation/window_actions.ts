// The actions that lose what a window shows: going to another page, and closing it.
import { HotdeskError } from "../base/errors.ts";
import type { HistoryStep, Sent } from "../desktop/content.ts";
import { sameWindow, type Window } from "../desktop/screen.ts";
import type { TurnContext } from "../turns/context.ts";
import { releaseLease } from "../turns/leases.ts";
import { type ActionResult, type Means, perform } from "./action_loop.ts";
import type { Activation } from "./foreground.ts";
import { arrival, departure, LOAD_MS, type PageState } from "./pages.ts";
import { withShortTurn } from "./short_turn.ts";
import { openWindows } from "./windows.ts";

interface Load {
  url: string;
  /** For the turn that it may take. */
  waitMs?: number;
}

export async function navigate(
  context: TurnContext,
  window: Window,
  to: Load | { step: HistoryStep },
  activation?: Activation,
): Promise<ActionResult> {
  let page: PageState | undefined;
  const result = await perform(context, {
    window,
    activation,
    destroys: "page",
    check: async () => {},
    async act(_, means) {
      const { browser } = means;
      const sent = await ("url" in to ? load(means, to) : stepInHistory(means, to.step));
      if (!browser) return sent;
      const hasArrived = "url" in to
        ? arrival(browser, to.url, sent.leaving)
        : departure(browser, to.step, sent.leaving);
      async function isSeen(): Promise<boolean> {
        if (await hasArrived()) return true;
        if (!await browser!.showsDialog()) return false;
        page = "dialog";
        throw new Error("a dialog holds the page up");
      }
      return { lagMs: LOAD_MS, ...sent, isSeen };
    },
  });
  return { ...result, ...page && { page } };
}

async function load(means: Means, { url, waitMs }: Load): Promise<Sent> {
  const { browser, content, input, window } = means;
  const action = { do: "navigate", url } as const;
  if (input || !browser?.comesForwardToLoad) return await content.send(window, action);
  return await withShortTurn(means, { reason: "loading a page", waitMs }, (send) => send(action));
}

async function stepInHistory({ browser, content, input, window }: Means, step: HistoryStep): Promise<Sent> {
  try {
    return await content.send(window, { do: "history", step });
  } catch (error) {
    if (!input || HotdeskError.from(error).code !== "needs_foreground") throw error;
    const leaving = await browser?.page();
    await input.shortcut(step);
    return { leaving };
  }
}

export async function close(context: TurnContext, window: Window): Promise<ActionResult> {
  const result = await perform(context, {
    window,
    destroys: "window",
    presses: true,
    check: async () => {},
    act: async (_, { context, content }) => ({
      ...await content.send(window, { do: "close" }),
      isSeen: async () => !(await openWindows(context)).some((open) => sameWindow(open, window)),
    }),
  });
  // One that stays, to ask about unsaved work, is still the caller's to deal with.
  if (result.effect === "confirmed") await releaseLease(context, window.id);
  return result;
}
