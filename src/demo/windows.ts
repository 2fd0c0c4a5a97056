// Opening the demo's windows, and leaving the desktop as it was.
import { dropped, toTheEnd } from "../base/operation.ts";
import { poll } from "../base/waiting.ts";
import type { OpenOptions } from "../desktop/content.ts";
import { sameWindow, type Screen, type Window } from "../desktop/screen.ts";
import { signalProcess } from "../host/processes.ts";
import type { DeskContext } from "../turns/context.ts";

const CLOSING = { timeoutMs: 5000, intervalMs: 50 };

export interface DemoWindows extends AsyncDisposable {
  open(options: Pick<OpenOptions, "app" | "url">): Promise<Window>;
}

/** Disposing of it closes each window, ends any app that was started for one, and gives the focus back. */
export async function demoWindows(context: DeskContext, screen: Screen): Promise<DemoWindows> {
  const { host } = context.desk;
  // A window that has been asked for must be closed again, even after Ctrl-C.
  const content = await context.desk.content(toTheEnd(context));
  const [earlierPids, front] = [host.pids(), await screen.front()];
  const opened: Window[] = [];

  return {
    async open(options): Promise<Window> {
      context.signal.throwIfAborted();
      const window = await content.openWindow({ ...options, private: false });
      opened.push(window);
      return window;
    },

    async [Symbol.asyncDispose](): Promise<void> {
      for (const window of opened) await content.send(window, { do: "close" }).catch(dropped(context, "closing"));
      const isOurs = (one: Window): boolean => opened.some((window) => sameWindow(window, one));
      await poll(async () => !(await screen.windows()).some(isOurs), CLOSING);
      // On a Mac an app keeps running with no windows, so end each one that the demo started. Spare one that has
      // another window by now, since that may hold the person's work.
      const left = (await screen.windows()).filter((one) => !isOurs(one));
      const started = opened.filter(({ pid }) =>
        !earlierPids.includes(pid) && !left.some((one) => one.pid === pid && !one.parent && !one.isAccessory)
      );
      for (const { process } of started) signalProcess(host, process, "SIGTERM");
      if (front) await screen.activate(front);
    },
  };
}
