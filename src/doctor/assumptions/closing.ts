// Closing one of the self-test's windows, whatever a trial has left on it.
import { HotdeskError } from "../../base/errors.ts";
import { dropped } from "../../base/operation.ts";
import { poll } from "../../base/waiting.ts";
import type { Window } from "../../desktop/screen.ts";
import type { DeskContext } from "../../turns/context.ts";
import type { CommandRunner } from "../command_runner.ts";
import { ACTIVATE } from "./test_window.ts";

const CLOSING = { timeoutMs: 3000, intervalMs: 40 };

/** False when it is still open. */
export async function closeWindow(context: DeskContext, hotdesk: CommandRunner, id: string): Promise<boolean> {
  const [screen, content] = [await context.desk.screen(context), await context.desk.content(context)];

  /** The window, its sheet, that one's sheet and so on, innermost first. */
  async function family(): Promise<Window[]> {
    const windows = await screen!.windows();
    const from = (window?: Window): Window[] =>
      window ? [...from(windows.find(({ parent }) => parent === window.id)), window] : [];
    return from(windows.find((window) => window.id === id));
  }

  /** Tries each way until the innermost window is no longer this one. */
  async function dismiss(window: Window, ...ways: (() => Promise<unknown>)[]): Promise<boolean> {
    const hasGone = async (): Promise<boolean> => (await family())[0]?.id !== window.id;
    for (const way of ways) {
      if (await way().then(() => poll(hasGone, CLOSING), dropped(context, "a way to close it"))) return true;
    }
    return await hasGone();
  }
  const run = (window: Window, ...args: string[]) => (): Promise<unknown> => hotdesk(...args, "--window", window.id);
  // If `window close` is refused, as after a pause or a lost lease, the driver closes the window directly. But not if
  // the person is working in it, or it has a second tab, which may be theirs.
  const close = (window: Window) => (): Promise<unknown> =>
    run(window, "window", "close")().catch(async (error) => {
      if (HotdeskError.from(error).code === "window_in_use") throw error;
      const tabs = await (await content.browser(window))?.tabs();
      if (tabs && tabs.all.length > 1) throw error;
      return await content.send(window, { do: "close" });
    });

  for (const window of await family()) {
    const escape = window.parent ? [run(window, "key", "Escape", ...ACTIVATE)] : [];
    if (!await dismiss(window, close(window), ...escape)) return false;
  }
  // TextEdit can be set to ask before it saves. Enter does so in any language, and the file is a temporary one.
  const [asking] = await family();
  if (asking?.parent) {
    await dismiss(asking, run(asking, "click", "--target", "Save"), run(asking, "key", "Enter", ...ACTIVATE));
  }
  return !!await poll(async () => (await family()).length === 0, CLOSING);
}
