import { formatDuration } from "../base/duration.ts";
import { HotdeskError } from "../base/errors.ts";
import { poll } from "../base/waiting.ts";
import type { Window } from "../desktop/screen.ts";
import type { TurnContext } from "../turns/context.ts";
import { refuseIfLocked } from "../turns/guard.ts";

export interface Page {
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

/** Offsets count code points, so that no piece ends in half a character. */
export async function readPage(
  context: TurnContext,
  window: Window,
  { offset, limit }: { offset: number; limit: number },
): Promise<Page> {
  const characters = [...await (await context.desk.content(context)).text(window)];
  const end = offset + limit;
  const truncated = end < characters.length;
  const text = characters.slice(offset, end).join("");
  return { text, truncated, next: truncated ? end : undefined, length: characters.length };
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

  async function isSo(): Promise<boolean> {
    await context.fence();
    await refuseIfLocked(context);
    try {
      const shown = squeeze(await content.text(window)).includes(wanted);
      unreadable = undefined;
      // A screen that locked during the read leaves the page looking empty.
      if (gone && !shown) await refuseIfLocked(context);
      return shown !== gone;
    } catch (thrown) {
      const error = HotdeskError.from(thrown);
      if (gone && error.code === "no_such_window") return true;
      // A page that is loading, or an app that is busy, is just what is being waited out.
      if (error.code !== "window_unreachable" && error.code !== "app_unresponsive") throw error;
      unreadable = error;
      return false;
    }
  }

  if (await poll(isSo, { timeoutMs, intervalMs: LOOK_MS, op: context })) return;
  // The text is not quoted, since it may be something that was typed.
  const what = gone ? "was still in" : "did not appear in";
  throw unreadable ?? new HotdeskError("timeout", `the text ${what} ${window.id} after ${formatDuration(timeoutMs)}`, {
    hint: `See what it shows with \`hotdesk read-page --window ${window.id}\`, or wait longer with --timeout`,
  });
}

function squeeze(text: string): string {
  return text.normalize().replace(/\s+/g, " ").trim();
}
