import { formatDuration } from "../../base/duration.ts";
import { HotdeskError } from "../../base/errors.ts";
import { ifExists, removeFile } from "../../base/files.ts";
import { startHelper } from "../../base/helper_process.ts";
import { dropped } from "../../base/operation.ts";
import { poll } from "../../base/waiting.ts";
import type { OpenOptions, Sent } from "../content.ts";
import { sameWindow, type Window } from "../screen.ts";
import { type Family, familyOf, findBrowser, newWindowCommand, notAccessible } from "./browsers.ts";
import { frameOf } from "./frames.ts";
import { driverFolder, exclusively, LAG_MS, type Session } from "./session.ts";
import { describeWindow, LAUNCH_PREFIX, requestClose, xidOf } from "./x11/window_manager.ts";
import { closed, listWindows } from "./x11/windows.ts";

const STARTING = { timeoutMs: 60_000, intervalMs: 25 };
const QUITTING = { timeoutMs: 20_000, intervalMs: 25 };

/** The variables that decide which desktop, profile and desk a browser belongs to. */
const FROM_THE_DESK = [
  ...["DISPLAY", "XAUTHORITY", "DBUS_SESSION_BUS_ADDRESS", "AT_SPI_BUS_ADDRESS", "XDG_RUNTIME_DIR", "HOME", "PATH"],
  ...["LANG", "CHROME_CONFIG_HOME", "GSETTINGS_BACKEND", "DCONF_PROFILE", "GIO_EXTRA_MODULES", "HOTDESK_SANDBOX"],
];

export async function openWindow(session: Session, options: OpenOptions): Promise<Window> {
  const browser = findBrowser(session.env, options.app);
  await session.registry.bus(); // An app looks for the bus only as it starts.
  const command = newWindowCommand(browser, options, session.env.get("HOTDESK_SANDBOX"));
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

/** Runs the command, and returns the window that it opened. */
async function launch(session: Session, family: Family, command: string[], options: OpenOptions): Promise<Window> {
  const { pick, launchId } = options;
  const windows = async (): Promise<Window[]> =>
    (await listWindows(session)).filter(({ app, parent }) => familyOf(app) === family && !parent);

  using _lock = await exclusively(session, "launch");
  const before = await windows();
  // A running browser takes the request over, and would open a window that cannot be read.
  const running = await Promise.all(before.map(({ pid }) => session.registry.app(pid)));
  if (before.length > 0 && !running.some(Boolean)) throw notAccessible(before[0]);

  const failed = `${driverFolder(session)}/launch.failed`;
  removeFile(failed);
  // A browser that starts may restore the person's last session, and Chromium then marks the first of those windows.
  const isStarting = before.length === 0;
  await startDetached(session, command, failed, launchId && !isStarting ? LAUNCH_PREFIX + launchId : undefined);
  // Meanwhile another agent's page may open a pop-up.
  const newOnes = async (): Promise<Window[]> =>
    (await windows()).filter((window) => !window.isPopUp && !before.some((old) => sameWindow(old, window)));
  const opened = await poll(async () => {
    const [first] = await newOnes();
    // By the time that it answers, it has restored the rest.
    if (first && isStarting) await frameOf(session, first).catch(dropped(session.op, "reading the first window"));
    const picked = first && (pick ? await pick(await newOnes()) : first);
    if (picked) return picked;
    const code = ifExists(() => Deno.readTextFileSync(failed))?.trim();
    if (code) throw notStarted(command[0], `exited with code ${code}`);
  }, { ...STARTING, op: session.op });
  if (!opened) throw notStarted(command[0], `opened no window in ${formatDuration(STARTING.timeoutMs)}`);
  return opened;
}

/** The browser gets none of this process's pipes, signals or turn. If it fails, its exit code is written to `failed`. */
async function startDetached(
  { env, host }: Session,
  command: string[],
  failed: string,
  startupId?: string,
): Promise<void> {
  const sandbox = env.get("HOTDESK_SANDBOX");
  const variables = Object.entries({
    ...Object.fromEntries(FROM_THE_DESK.map((name) => [name, env.get(name)])),
    ...{ ACCESSIBILITY_ENABLED: "1", GNOME_ACCESSIBILITY: "1", GDK_BACKEND: "x11", MOZ_ENABLE_WAYLAND: "0" },
    ...{ HOTDESK_TOKEN: undefined, NO_AT_BRIDGE: undefined, DESKTOP_STARTUP_ID: startupId },
    ...sandbox && { TMPDIR: sandbox },
  });
  // The rest is inherited, not copied: Deno 1.41 crashes on listing an environment that is not all UTF-8.
  const unset = variables.flatMap(([name, value]) => value ? [] : name).join(" ");
  const script = `unset ${unset}; "$@" || echo $? >"$0"`;
  await startHelper(host, ["setsid", "--fork", "/bin/sh", "-c", script, failed, ...command], {
    cwd: "/",
    env: Object.fromEntries(variables.filter((entry): entry is [string, string] => !!entry[1])),
  }).status;
}

function notStarted(program: string, what: string): HotdeskError {
  return new HotdeskError("no_such_app", `${program} ${what}`, { hint: "Run it in a terminal to see why" });
}
