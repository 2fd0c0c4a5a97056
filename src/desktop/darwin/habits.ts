// A habit is something that `doctor --self-test` has seen an app do on this Mac and this build of macOS, such as taking
// keys in the background without coming forward. A route is a way to act in the background that stays shut until its
// habit has been seen.
import { hardwareId, kernelText } from "../../../ffi/darwin/kernel.ts";
import { HotdeskError } from "../../base/errors.ts";
import { fileKey, makePrivateFolder, readState, writeState } from "../../base/files.ts";
import type { Habit } from "../content.ts";
import type { Window, WindowId } from "../screen.ts";
import { AppMemo } from "./app_memo.ts";
import { browserOf, BROWSERS } from "./browsers.ts";
import { drawsWhenCovered, isChromiumApp } from "./engines.ts";
import type { Mac } from "./mac.ts";

const ROUTES = ["keys", "pointer", "hover", "menu", "focus"] as const;
type Route = typeof ROUTES[number];

const NATIVE = "native apps";

/** Undefined until it has been seen either way. */
export function habitOf(mac: Mac, { pid }: Window, habit: Habit): boolean | undefined {
  return recorded(mac, kindOf(mac, pid), habit);
}

export function recordHabits(mac: Mac, { pid }: Window, habits: Partial<Record<Habit, boolean>>): void {
  makePrivateFolder(folderOf(mac));
  for (const [habit, holds] of Object.entries(habits)) {
    // A Chrome that was started with the flag for it draws when covered, but its next run may lack the flag.
    if (habit === "covered" && drawsWhenCovered(mac, pid)) continue;
    writeState(pathOf(mac, kindOf(mac, pid), habit), { holds });
  }
}

/** Set for a window that the self-test is trying. Every route is open there, or none could ever be tried. */
export function trialFlagOf(mac: Mac, { pid, id }: Window): AppMemo<boolean> {
  return new AppMemo(mac, pid, `trial-${id}`);
}

/** The window that the self-test last placed in this app. */
export function lastPlacedIn(mac: Mac, pid: number): AppMemo<WindowId> {
  return new AppMemo(mac, pid, "placed");
}

export function isRouteOpen(mac: Mac, window: Window, route: Route): boolean {
  return trialFlagOf(mac, window).read() ?? habitOf(mac, window, route) ?? false;
}

export function requireRoute(mac: Mac, window: Window, route: Route): void {
  if (isRouteOpen(mac, window, route)) return;
  throw new HotdeskError("needs_foreground", `on this Mac, that has not been seen to be safe in the background`, {
    hint: "Repeat it with --activate --reason TEXT. The person can have it tried, with `hotdesk doctor --self-test`",
  });
}

/** Such as `keys in Safari`. */
export function openRoutes(mac: Mac): string[] {
  return [...BROWSERS.map(({ name }) => name), NATIVE].flatMap((kind) =>
    ROUTES.filter((route) => recorded(mac, kind, route)).map((route) => `${route} in ${kind}`)
  );
}

/**
 * What a habit is recorded under. Each browser has its own. All native apps share what was seen in TextEdit. Electron
 * apps are like neither, so they are a kind apart.
 */
function kindOf(mac: Mac, pid: number): string {
  return browserOf(mac, pid)?.name ?? (isChromiumApp(mac, pid) ? "Electron" : NATIVE);
}

function recorded(mac: Mac, kind: string, habit: Habit): boolean | undefined {
  return readState<{ holds: boolean }>(pathOf(mac, kind, habit))?.holds;
}

function pathOf(mac: Mac, kind: string, habit: string): string {
  return `${folderOf(mac)}/${habit} in ${kind}.json`;
}

function folderOf({ home, libraries }: Mac): string {
  return `${home}/darwin/habits/${fileKey(`${hardwareId(libraries)} ${kernelText(libraries, "kern.osversion")}`)}`;
}
