// Opening a window, and making sure that the one that gets leased is that one.
import { dropped, toTheEnd, within } from "../base/operation.ts";
import { BROWSER_POLICY, FOREGROUND, type Policy } from "../config/config.ts";
import type { OpenOptions } from "../desktop/content.ts";
import { sameWindow, type Window } from "../desktop/screen.ts";
import { claimOpened } from "../rules/focus.ts";
import { peekWorld, updateWorld } from "../store/store.ts";
import { withCall } from "../turns/call.ts";
import type { DeskContext, TurnContext } from "../turns/context.ts";
import type { Desk } from "../turns/desk.ts";
import { refuseIfLocked } from "../turns/guard.ts";
import { leaseOf, withLease } from "../turns/leases.ts";
import { keeperIsReady } from "../turns/start_keeper.ts";
import { appPicker, mayBePersons } from "./app_picker.ts";
import { arrival, LOAD_MS } from "./pages.ts";
import { spareQuestions } from "./questions.ts";
import { Refs } from "./refs.ts";
import { coverTabsOf } from "./tabs.ts";
import { WindowWatch } from "./window_watch.ts";

/** A browser that has been asked for a window has made it long before this. */
const ALONE_MS = 5000;
const START_PAGE = /^(chrome|edge|brave):\/\/|^about:(home|newtab|privatebrowsing)/;

/** The browser gate's, unless the user has moved that gate off the foreground, as for a headless browser. */
export function openingPolicy({ config: { gates: { browser } } }: Desk): Policy {
  return browser?.resource === FOREGROUND ? browser : BROWSER_POLICY;
}

/** Opening takes the focus, so it takes a turn. The lease begins inside that turn, and the page loads after it. */
export async function openWindow(
  context: TurnContext,
  { waitMs, url, app = context.desk.config.browser, ...options }: OpenOptions & { waitMs?: number },
): Promise<Window> {
  const { desk, caller } = context;
  await refuseIfLocked(context);
  // Once the app has been asked, the window has to be waited for, if only to close it.
  const content = await desk.content(toTheEnd(context));
  const turn = { resource: FOREGROUND, policy: openingPolicy(desk), reason: "opening a window", waitMs };
  const window = await withCall(context, { ...turn, opensWindows: true }, async (inner, { id: launchId }) => {
    await keeperIsReady(inner);
    await inner.fence();
    const pick = picker(toTheEnd(inner), url, launchId);
    const pickInApp = appPicker(desk, launchId);
    const beforeAsking = (other: Window): Promise<void> => spareQuestions(inner, other, "opening");
    const window = await content.openWindow({ ...options, url, app, launchId, beforeAsking, pick, pickInApp });
    try {
      await withLease(inner, window, { named: true }, async () => {});
    } catch (error) {
      // The caller will never learn its id, so nobody else would close it.
      if (!leaseOf(desk, window.id)) await content.send(window, { do: "close" }).catch(dropped(context, "closing it"));
      throw error;
    }
    await updateWorld(desk, (world) => claimOpened(world, window, FOREGROUND));
    return window;
  });
  // The window is the caller's by now, whatever becomes of its page.
  new Refs(desk.home, caller.owner).learn([window]);
  await awaitFirstPage(context, window, url).catch(dropped(context, "loading the first page"));
  // A browser that restores the person's last session puts the page among their tabs.
  await coverTabsOf(context, window, "shown").catch(dropped(context, "reading the tabs"));
  return window;
}

export async function awaitFirstPage(context: DeskContext, window: Window, url: string): Promise<void> {
  const browser = await (await context.desk.content(context)).browser(window);
  if (!browser) return;
  await using watch = new WindowWatch(context, window);
  const hasArrived = arrival(browser, url);
  await watch.until(async () => await hasArrived() || await browser.showsDialog(), LOAD_MS);
}

/**
 * Tells the window that was asked for from one that the person opens, or the browser restores, at the same moment. Its
 * launch id does that; or its being the only one, when nobody else can have asked; or else its page.
 */
function picker(context: TurnContext, url: string, launchId: string): NonNullable<OpenOptions["pick"]> {
  let firstSeenAt: number | undefined;
  return async (appeared) => {
    const { focus, isWatched } = peekWorld(context.desk);
    const candidates = appeared.filter(({ id }) => !leaseOf(context.desk, id));
    if (candidates.length === 0) return undefined;
    const seen = candidates.map((one) => focus.opened.find(({ window }) => sameWindow(window, one)));
    const marked = candidates.find((_, at) => seen[at]?.window.launchId === launchId);
    const [only] = candidates.length === 1 ? candidates : [];
    const surely = only && seen[0]?.verdict.sure ? seen[0].verdict.by : undefined;
    if (marked || surely === "agent") return marked ?? only;
    // Taken now, since the list is no newer however long the pages take to read.
    const waitedMs = performance.now() - (firstSeenAt ??= performance.now());
    if (isWatched() && seen.includes(undefined) && waitedMs < ALONE_MS) return undefined;

    const content = await context.desk.content(within(context, ALONE_MS));
    const pages = await Promise.all(
      candidates.map((candidate) =>
        content.browser(candidate).then((browser) => browser?.page()).catch(dropped(context, "reading a new window"))
      ),
    );
    const isLoading = pages.some((page) => page?.state === "loading");
    const asked = candidates.filter((_, at) => pages[at]?.url === new URL(url).href);
    if (asked.length === 1 && !isLoading) return asked[0];
    if (waitedMs < ALONE_MS) return undefined;
    // The server is slow, or has sent the browser elsewhere.
    const hasComeElsewhere = focus.opened.some(({ window }) => window.launchId === launchId);
    if (only && !surely && !hasComeElsewhere && !START_PAGE.test(pages[0]?.url ?? "")) return only;
    if ((only || isLoading) && waitedMs < LOAD_MS) return undefined;
    throw mayBePersons(candidates.map(({ id }) => id), "the one that shows your page");
  };
}
