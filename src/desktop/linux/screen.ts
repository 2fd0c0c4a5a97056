import { ifExists } from "../../base/files.ts";
import { type AppWindow, type Driver, type DriverContext, sameWindow, type Screen } from "../screen.ts";
import { isRecording } from "./recording.ts";
import type { XSession } from "./session.ts";
import { Display } from "./x11/display.ts";
import { screenSaver } from "./x11/screen_saver.ts";
import * as manager from "./x11/window_manager.ts";

const DAY_MS = 86_400_000;

export async function openLinuxScreen(context: DriverContext): Promise<Driver<Screen> | undefined> {
  const display = Display.open(context.env);
  const x11: Driver<Screen> | undefined = display && {
    during: (op) => screenOn({ ...context, display, op }),
    [Symbol.dispose]: () => display[Symbol.dispose](),
  };
  const isAnnounced = !!context.env.get("WAYLAND_DISPLAY");
  const isWayland = (display && await isXwayland(display, context).catch(() => undefined)) ?? isAnnounced;
  return isWayland ? (await import("./wayland/screen.ts")).openWaylandScreen(context, x11) : x11;
}

/**
 * The server is asked because the environment misleads: `xvfb-run` leaves WAYLAND_DISPLAY set, and an MCP client may
 * drop it. Xwayland has had an extension of its name only since 23.1. Undefined when the server's process is not seen.
 */
async function isXwayland(display: Display, { host }: DriverContext): Promise<boolean | undefined> {
  const [extension, pid] = await Promise.all([
    display.extension("XWAYLAND"),
    manager.clientPidOf(display, display.root),
  ]);
  const server = pid ? host.process(pid) : undefined;
  return extension !== undefined || server && server.name === "Xwayland";
}

/** What a hook has no use for is loaded when it is asked for. */
function screenOn(session: XSession): Screen {
  const { display, env, host } = session;
  const { windowId, xidOf } = manager;
  const describe = (xid: number): Promise<AppWindow | undefined> => manager.describeWindow(display, host, xid);

  async function topWindowOf(pid: number): Promise<AppWindow | undefined> {
    const windows = await Promise.all((await manager.stackedWindows(display)).map(describe));
    return windows.find((window) => window?.process.pid === pid);
  }

  return {
    async front(): Promise<AppWindow | undefined> {
      // The rest is asked for now so that it costs no trip of its own.
      const atoms = ["_NET_WM_PID", "WM_WINDOW_ROLE"].map((name) => display.atom(name));
      const [xid] = await Promise.all([manager.activeWindow(display), display.extension("X-Resource"), ...atoms]);
      return xid === undefined ? undefined : await describe(xid);
    },
    workspace: () => manager.currentWorkspace(display),
    windowIds: async () => (await manager.stackedWindows(display)).map(windowId),
    windows: async () => (await import("./x11/windows.ts")).listWindows(session),
    minimised: async () => (await manager.minimisedWindows(display)).map(windowId),
    changes: async (onChange) => (await import("./x11/changes.ts")).watchDisplay(display, host, onChange),

    activate: async (window, ifOnAll) =>
      sameWindow(await describe(xidOf(window)), window) && await manager.activate(display, xidOf(window), ifOnAll),
    async activateApp(pid): Promise<boolean> {
      const window = await topWindowOf(pid);
      return window !== undefined && await manager.activate(display, xidOf(window));
    },
    minimise: async (ids) => void await Promise.all(ids.map((id) => manager.minimise(display, xidOf({ id })))),
    showWorkspace: (workspace) => manager.showWorkspace(display, workspace),
    holdKeys: async (onHold) => (await import("./x11/key_hold.ts")).holdKeys(display, onHold),
    dismissMenu: async (id) => (await import("./x11/menus.ts")).dismissMenu(display, xidOf({ id })),
    lowerMenu: async (id) => (await import("./x11/menus.ts")).lowerMenu(display, xidOf({ id })),
    stopPretending: async (window) => (await import("./x11/synthetic.ts")).endPretence(display, window),
    markLastUsed: async (window) => (await import("./x11/synthetic.ts")).markLastUsed(display, window),

    input: async () => (await import("./x11/input.ts")).realInput(session),
    async idleMs(): Promise<number | undefined> {
      const idleMs = (await screenSaver(display))?.idleMs;
      // X counts from its own start, which in a new sandbox would pass for a person at work.
      const sandbox = env.get("HOTDESK_SANDBOX");
      const readyAt = sandbox && ifExists(() => Deno.statSync(`${sandbox}/ready`).mtime);
      return idleMs !== undefined && readyAt && Date.now() - idleMs < +readyAt ? idleMs + DAY_MS : idleMs;
    },
    isLocked: async () => (await screenSaver(display))?.locked ?? false,
    isOnCall: () => Promise.resolve(isRecording("/proc/asound")),
    bundleId: async (pid) => (await topWindowOf(pid))?.app,
  };
}
