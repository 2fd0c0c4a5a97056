import { formatDuration } from "../../base/duration.ts";
import { HotdeskError } from "../../base/errors.ts";
import { dropped } from "../../base/operation.ts";
import { poll } from "../../base/waiting.ts";
import { liveness } from "../../host/processes.ts";
import type { OpenOptions, Sent } from "../content.ts";
import { sameWindow, type Window } from "../screen.ts";
import {
  browserOf,
  type Family,
  familyOf,
  findBrowser,
  isBrowserName,
  newWindowCommand,
  notAccessible,
} from "./browsers.ts";
import { frameOf } from "./frames.ts";
import { appNamed, installedApps } from "./installed_apps.ts";
import { openApp } from "./open_app.ts";
import { exclusively, LAG_MS, type Session } from "./session.ts";
import { notStarted, startApp, STARTING } from "./start_app.ts";
import { isStartedBy, launchVariables } from "./x11/launches.ts";
import { describeWindow, LAUNCH_PREFIX, launchIdOf, requestClose, xidOf } from "./x11/window_manager.ts";
import { closed, listWindows } from "./x11/windows.ts";

const QUITTING = { timeoutMs: 20_000, intervalMs: 25 };

export async function openWindow(session: Session, options: OpenOptions): Promise<Window> {
  const { env, op } = session;
  const { app = "chromium" } = options;
  const entry = isBrowserName(app) ? undefined : appNamed(installedApps(env, op), app);
  if (entry && !browserOf(entry)) return await openApp(session, entry, options);

  const browser = findBrowser(env, entry ? browserOf(entry) : app);
  await session.registry.bus(); // An app looks for the bus only as it starts.
  const command = newWindowCommand(browser, options, env.get("HOTDESK_SANDBOX"));
  const window = await launch(session, browser.family, command, options);
  await frameOf(session, window);
  return window;
}

export async function closeWindow(session: Session, window: Window): Promise<Sent> {
  const { display, host, op } = session;
  await op.fence();
  if (!sameWindow(await describeWindow(display, host, xidOf(window)), window)) throw closed(xidOf(window));
  await requestClose(display, xidOf(window));
  return {
    lagMs: LAG_MS,
    // Firefox quits with its last window, and meanwhile takes over a request for a new one and drops it.
    async finish(): Promise<void> {
      if (familyOf(window.app) !== "firefox" || (await listWindows(session)).some(({ pid }) => pid === window.pid)) {
        return;
      }
      await poll(() => !host.process(window.pid), QUITTING);
    },
  };
}

/** Runs a browser's command, and returns the window that it opened. */
async function launch(session: Session, family: Family, command: string[], options: OpenOptions): Promise<Window> {
  const { display, host } = session;
  const { pick, launchId } = options;
  const windows = async (): Promise<Window[]> =>
    (await listWindows(session)).filter(({ app, parent }) => familyOf(app) === family && !parent);

  const [front] = await windows();
  if (front) await options.beforeAsking?.(front);
  using _lock = await exclusively(session, "launch");
  const before = await windows();
  // A running browser takes the request over, and would open a window that cannot be read.
  const running = await Promise.all(before.map(({ pid }) => session.registry.app(pid)));
  if (before.length > 0 && !running.some(Boolean)) throw notAccessible(before[0]);

  // A browser that starts may restore the person's last session, and Chromium then marks the first of those windows.
  const isStarting = before.length === 0;
  const DESKTOP_STARTUP_ID = launchId && !isStarting ? LAUNCH_PREFIX + launchId : undefined;
  using started = await startApp(session, command, { ...launchId && launchVariables(launchId), DESKTOP_STARTUP_ID });
  /** The command either is the browser, or ends once the browser has the request. Until then a window is another's. */
  const mayBeAnswer = async (window: Window): Promise<boolean> =>
    !launchId || started.exitCode() !== undefined ||
    isStartedBy(host, window, launchId) || await launchIdOf(display, xidOf(window)) === launchId;
  async function newOnes(): Promise<Window[]> {
    // Meanwhile another agent's page may open a pop-up.
    const found = (await windows()).filter((one) => !one.isPopUp && !before.some((old) => sameWindow(old, one)));
    const answers = await Promise.all(found.map(mayBeAnswer));
    return found.filter((_, at) => answers[at]);
  }
  const opened = await poll(async () => {
    // The next window would be that of whoever starts the browser again.
    const hasQuit = !isStarting && before.every(({ process }) => liveness(host, process) === "dead");
    if (hasQuit && started.exitCode() === 0) {
      throw new HotdeskError("failed", "the browser quit before it had opened the window", { retry: "safe" });
    }
    const [first] = await newOnes();
    // By the time that it answers, it has restored the rest.
    if (first && isStarting) await frameOf(session, first).catch(dropped(session.op, "reading the first window"));
    const picked = first && (pick ? await pick(await newOnes()) : first);
    if (picked) return picked;
    const code = started.exitCode();
    if (code) throw notStarted(command[0], `exited with code ${code}`);
  }, { ...STARTING, op: session.op });
  if (!opened) throw notStarted(command[0], `opened no window in ${formatDuration(STARTING.timeoutMs)}`);
  return opened;
}
