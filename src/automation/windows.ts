// Finding windows: by id, by index in the owner's last listing, or by app.
import { HotdeskError } from "../base/errors.ts";
import { quote } from "../base/text.ts";
import type { WindowDetails } from "../desktop/content.ts";
import type { Screen, Window } from "../desktop/screen.ts";
import type { DeskContext, TurnContext } from "../turns/context.ts";
import { refuseIfLocked } from "../turns/guard.ts";
import { type Lease, leaseOf } from "../turns/leases.ts";
import { limitsOf } from "../turns/limits.ts";
import { Refs } from "./refs.ts";

/** `window` is an id, or with `app` an index. `app` alone means that app's only window. */
export interface WindowChoice {
  window?: string;
  app?: string;
}

export interface ListedWindow extends Omit<Window, "process" | "isPopUp">, WindowDetails {
  /** From 1, front to back, among its app's windows. */
  index: number;
  lease: Pick<Lease, "owner" | "named"> | null;
}

const LIST_HINT = "Run `hotdesk windows` to see what is open";

/** Throws `no_gui_session` with no desktop, in the words of the driver, which knows what is missing. */
export async function screenOf(context: DeskContext): Promise<Screen> {
  await context.desk.content(context).catch(async (error) => {
    const limit = error.code === "no_gui_session" && (await limitsOf(context)).find(({ name }) => name === "windows");
    throw limit ? new HotdeskError(error.code, `${limit.detail}: ${error.message}`, { hint: error.hint }) : error;
  });
  const screen = await context.desk.screen(context);
  if (screen) return screen;
  throw new HotdeskError("no_gui_session", "this process had no desktop when it started", { hint: "Start it again" });
}

/** It throws while the screen is locked: then every window would look closed. */
export async function openWindows(context: DeskContext): Promise<Window[]> {
  await refuseIfLocked(context);
  return await (await screenOf(context)).windows();
}

export async function listWindows(context: TurnContext, app?: string): Promise<ListedWindow[]> {
  const { desk, caller } = context;
  const listedAt = Date.now();
  const open = await openWindows(context);
  const windows = app === undefined ? open : ofApp(open, app);
  const details = await (await desk.content(context)).details(windows);
  const refs = new Refs(desk.home, caller.owner);
  refs.saveListing(windows);
  refs.learn(windows);
  refs.prune(open, listedAt);
  return windows.map(({ process: _process, isPopUp: _isPopUp, ...window }, position) => {
    const lease = leaseOf(desk, window.id);
    return {
      ...window,
      index: windows.slice(0, position + 1).filter(({ app }) => app === window.app).length,
      ...details[position],
      lease: lease ? { owner: lease.owner, named: lease.named } : null,
    };
  });
}

export async function findWindow(context: TurnContext, choice: WindowChoice): Promise<Window> {
  const refs = new Refs(context.desk.home, context.caller.owner);
  const isByApp = choice.window === undefined && choice.app !== undefined;
  const id = isByApp ? undefined : chosenId(context, choice);
  const open = await openWindows(context);
  const window = isByApp ? onlyWindow(open, choice.app!) : open.find((window) => window.id === id);
  if (!window) throw new HotdeskError("no_such_window", `there is no window ${id}`, { hint: LIST_HINT });
  if (!isByApp && refs.knewAnother(window)) {
    throw new HotdeskError("no_such_window", `the ${id} that you knew has closed, and another window has its id now`, {
      hint: "Open a new one with `hotdesk window open`, or run `hotdesk windows` to see what is open",
    });
  }
  refs.learn([window]);
  if (choice.app === undefined || ofApp([window], choice.app).length > 0) return window;
  throw new HotdeskError("no_such_window", `${id} belongs to ${quote(window.app)}, not ${quote(choice.app)}`, {
    hint: LIST_HINT,
  });
}

/** The id that a choice names, whether or not that window is still open. */
export function chosenId({ desk, caller }: TurnContext, { window, app }: WindowChoice): string {
  if (window === undefined) throw new HotdeskError("usage", "--window is required", { hint: LIST_HINT });
  if (window.startsWith("w")) return window;
  if (app === undefined) {
    throw new HotdeskError("usage", `--window ${window} is an index, so it needs --app`, {
      hint: "Or give the window's id, such as w91",
    });
  }
  const listed = ofApp(new Refs(desk.home, caller.owner).listing(), app);
  const apps = [...new Set(listed.map(({ app }) => app))];
  if (apps.length > 1) {
    throw new HotdeskError("ambiguous_target", `${quote(app)} matches ${apps.map(quote).join(", ")}`, {
      hint: "Give the app's whole name",
      details: { candidates: apps },
    });
  }
  const found = listed[Number(window) - 1];
  if (found) return found.id;
  throw new HotdeskError("no_such_window", `your last listing has no window ${window} of ${quote(app)}`, {
    hint: LIST_HINT,
  });
}

/**
 * The one window that `--app` means. A window with a dialog open counts as that dialog, and an accessory counts only
 * where its app has nothing else.
 */
function onlyWindow(open: Window[], app: string): Window {
  const all = ofApp(open, app).filter(({ id }) => !open.some(({ parent }) => parent === id));
  const windows = all.filter(({ isAccessory }) => !isAccessory || all.every((other) => other.isAccessory));
  if (windows.length === 1) return windows[0];
  if (windows.length === 0) throw new HotdeskError("no_such_app", `${quote(app)} has no window`, { hint: LIST_HINT });
  const ids = windows.map(({ id }) => id).join(", ");
  throw new HotdeskError("ambiguous_target", `${quote(app)} has ${windows.length} windows: ${ids}`, {
    hint: "Name one with --window",
    details: { candidates: windows.map(({ id, app }) => ({ id, app })) },
  });
}

/** By the app's whole name, or else a part of it, so that `chrome` finds Google Chrome. */
function ofApp<T extends { app: string }>(windows: T[], name: string): T[] {
  const wanted = name.toLowerCase();
  const exact = windows.filter(({ app }) => app.toLowerCase() === wanted);
  return exact.length > 0 ? exact : windows.filter(({ app }) => app.toLowerCase().includes(wanted));
}
