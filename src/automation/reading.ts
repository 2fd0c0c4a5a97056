import { formatDuration } from "../base/duration.ts";
import { HotdeskError } from "../base/errors.ts";
import { dropped } from "../base/operation.ts";
import { poll } from "../base/waiting.ts";
import { type Range, rowText } from "../desktop/cells.ts";
import type { Locator, Staleness } from "../desktop/content.ts";
import type { Window } from "../desktop/screen.ts";
import type { TurnContext } from "../turns/context.ts";
import { refuseIfLocked } from "../turns/guard.ts";
import { readRange } from "./cells.ts";
import { openWindows } from "./windows.ts";

/** Set when what was read may not be what the app shows by now. */
export type Freshness = { [Why in Staleness]?: true };

export function freshness(staleness: Staleness | undefined): Freshness {
  return staleness ? { [staleness]: true } : {};
}

export interface Page extends Freshness {
  text: string;
  truncated: boolean;
  /** The offset to go on from, when truncated. */
  next?: number;
  /** The characters in the whole page. */
  length: number;
}

export interface Awaited {
  text: string;
  gone?: boolean;
  timeoutMs: number;
}

const LOOK_MS = 75;
const LOOKS_PER_CATCH_UP = 12;

/** Offsets count code points, so that no piece ends in half a character. */
export async function readPage(
  context: TurnContext,
  window: Window,
  { offset, limit, range }: { offset: number; limit: number; range?: Range },
  locator?: Locator,
): Promise<Page> {
  const content = await context.desk.content(context);
  const staleness = await content.staleness(window);
  const rows = range && await readRange(content, window, range, locator);
  const characters = [...rows ? rows.map(rowText).join("\n") : await content.text(window, locator)];
  const end = offset + limit;
  const truncated = end < characters.length;
  const text = characters.slice(offset, end).join("");
  return { text, truncated, next: truncated ? end : undefined, length: characters.length, ...freshness(staleness) };
}

/** Returns once the window shows the text, or no longer does. The fence is awaited before each look. */
export async function waitForText(
  context: TurnContext,
  window: Window,
  { text, gone = false, timeoutMs }: Awaited,
): Promise<void> {
  const wanted = squeeze(text);
  const content = await context.desk.content(context);
  let unreadable: HotdeskError | undefined;
  let looks = 0;

  const isBrowser = gone && !!await content.browser(window).catch(dropped(context, "reading the browser"));

  /** Reads again, and throws if the tree is stale: text that is missing from such a tree may well be on the page. */
  async function isReallyGone(): Promise<boolean> {
    // A screen that locked during the read leaves the page looking empty.
    await refuseIfLocked(context);
    const staleness = await content.staleness(window);
    if (staleness) throw new HotdeskError("window_unreachable", `the page in ${window.id} is ${staleness}`);
    return !squeeze(await content.text(window)).includes(wanted);
  }

  /**
   * A dialog or a pop-up may close when it is done, and its text then counts as gone. But a browser that has no window
   * left is taken to have crashed.
   */
  async function hasClosedByItself(): Promise<boolean> {
    return !isBrowser || (await openWindows(context)).some(({ pid }) => pid === window.pid);
  }

  async function isAsAwaited(): Promise<boolean> {
    await context.fence();
    await refuseIfLocked(context);
    try {
      if (++looks % LOOKS_PER_CATCH_UP === 0) await content.catchUp?.(window);
      const shown = squeeze(await content.text(window)).includes(wanted);
      unreadable = undefined;
      return gone ? !shown && await isReallyGone() : shown;
    } catch (thrown) {
      const error = HotdeskError.from(thrown);
      if (gone && error.code === "no_such_window" && await hasClosedByItself()) return true;
      // A page that is loading, or an app that is busy, is just what is being waited out.
      if (error.code !== "window_unreachable" && error.code !== "app_unresponsive") throw error;
      unreadable = error;
      return false;
    }
  }

  if (await poll(isAsAwaited, { timeoutMs, intervalMs: LOOK_MS, op: context })) return;
  // The text is not quoted, since it may be something that was typed.
  const what = gone ? "was still in" : "did not appear in";
  if (unreadable) throw unreadable;
  const isFrozen = await content.staleness(window).catch(dropped(context, "reading the window")) === "frozen";
  const why = isFrozen ? ", but its app does not update a window that is out of sight" : "";
  throw new HotdeskError("timeout", `the text ${what} ${window.id} after ${formatDuration(timeoutMs)}${why}`, {
    hint: `See what it shows with \`hotdesk read-page --window ${window.id}\`, or wait longer with --timeout`,
  });
}

function squeeze(text: string): string {
  return text.normalize().replace(/\s+/g, " ").trim();
}
