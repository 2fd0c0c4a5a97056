// What links a new window to the `window open` that is under way. The keeper reads it too, so it stands on the display.
import type { Host } from "../../../host/host.ts";
import { lineage } from "../../../host/processes.ts";
import type { AppWindow } from "../../screen.ts";
import { type Display, OP, padded } from "./display.ts";
import { LAUNCH_PREFIX, launchIdOf, xidOf } from "./window_manager.ts";

/** On the root window: the launch id, and then the classes of the app's windows, a line each. */
const PROPERTY = "_HOTDESK_OPENING";
/** A toolkit unsets `DESKTOP_STARTUP_ID`, but this passes to all that the app starts. */
const VARIABLE = "HOTDESK_OPENING";
const [REPLACE, STRING] = [0, 31];

/** Until it is disposed of, `withLaunch` knows of this launch. */
export async function announceLaunch(display: Display, id: string, classes: string[]): Promise<Disposable> {
  const property = await display.atom(PROPERTY);
  const write = (text: string): void => {
    const bytes = new TextEncoder().encode(text);
    display.tell(OP.changeProperty, REPLACE, display.root, property, STRING, 8, bytes.length, ...padded(bytes));
    display.flush();
  };
  write([id, ...classes].join("\n"));
  await display.sync();
  return { [Symbol.dispose]: () => write("") };
}

/** The variables that mark an app's processes, and maybe its window, as this launch's. */
export function launchVariables(id: string): Record<string, string> {
  return { [VARIABLE]: id, DESKTOP_STARTUP_ID: LAUNCH_PREFIX + id };
}

export function isFromLaunch(host: Host, pid: number, id: string): boolean {
  return host.environment(pid).get(VARIABLE) === id;
}

/** Chromium and Electron write their titles over their variables, so the process's parents are asked too. */
export function isStartedBy(host: Host, { process }: AppWindow, id: string): boolean {
  return lineage(host, process.pid).some((one) => isFromLaunch(host, one.id.pid, id));
}

/**
 * Adds the window's `launchId` and `awaitedBy`. GTK also puts a startup id on the leader of all an app's windows. That
 * proves nothing: it is still there when the person presses Ctrl+N.
 */
export async function withLaunch<W extends AppWindow>(display: Display, host: Host, window: W): Promise<W> {
  const [own, announced] = await Promise.all([
    launchIdOf(display, xidOf(window)),
    display.text(display.root, PROPERTY),
  ]);
  const [id, ...classes] = announced.split("\n");
  const launchId = id && isStartedBy(host, window, id) ? id : own;
  const isAwaited = classes.some((one) => isOfClass(window, one));
  return { ...window, ...launchId && { launchId }, ...isAwaited && { awaitedBy: id } };
}

/** `libreoffice` also covers `libreoffice-calc`. */
function isOfClass({ app }: AppWindow, name: string): boolean {
  return app === name || app.startsWith(`${name}-`);
}
