// Saving and restoring focus by hand, for scripts. Turns do both by themselves.
import { HotdeskError } from "../base/errors.ts";
import { lockFile } from "../base/file_lock.ts";
import { makePrivateFolder, readState, writeState } from "../base/files.ts";
import { FOREGROUND, type Policy } from "../config/config.ts";
import { type AppWindow, processOf, type Screen } from "../desktop/screen.ts";
import { observe } from "../rules/focus.ts";
import { peekWorld } from "../store/store.ts";
import { withCall } from "./call.ts";
import type { TurnContext } from "./context.ts";
import { takePersonTo } from "./restore.ts";
import { takeSnapshot } from "./snapshot.ts";

interface Bookmark {
  owner: string;
  boot: string;
  window?: AppWindow;
}

const MAX_BOOKMARKS = 50;
/** It moves focus, but to the person's own window, so there is nothing to wait for or to undo. */
const RESTORE_POLICY: Policy = { input: false, unattended: "refuse", restore: "never" };

const readBookmarks = (home: string): Bookmark[] => readState<{ saved: Bookmark[] }>(`${home}/focus.json`)?.saved ?? [];

/** Remembers the person's window: the front one, unless an agent put it there. */
export async function saveFocus(context: TurnContext): Promise<AppWindow | undefined> {
  const { desk, caller: { owner } } = context;
  const snapshot = await takeSnapshot(context);
  const world = peekWorld(desk);
  if (snapshot) observe(world, snapshot);
  const window = world.focus.saved?.window;

  makePrivateFolder(desk.home);
  using _mutex = await lockFile(`${desk.home}/focus.mutex`, 10_000);
  const others = readBookmarks(desk.home).filter((bookmark) => bookmark.owner !== owner);
  writeState(`${desk.home}/focus.json`, {
    saved: [{ owner, boot: desk.host.boot, window }, ...others].slice(0, MAX_BOOKMARKS),
  });
  return window;
}

/** Brings back the caller's saved window, or else the latest that anyone saved. Never inside another owner's turn. */
export async function restoreFocus(context: TurnContext, screen: Screen): Promise<AppWindow | undefined> {
  const { desk, caller } = context;
  const bookmarks = readBookmarks(desk.home).filter(({ boot }) => boot === desk.host.boot);
  const saved = (bookmarks.find(({ owner }) => owner === caller.owner) ?? bookmarks[0])?.window;
  if (!saved) return undefined;
  // A bookmark of format 1 may have only the pid.
  const window = { ...saved, process: saved.process ?? processOf(desk.host, saved.pid) };
  const turn = { resource: FOREGROUND, policy: RESTORE_POLICY, reason: "restoring focus", waitMs: 0 };
  if (await withCall(context, turn, () => takePersonTo(context, () => screen.activate(window)))) return window;
  throw new HotdeskError("activation_refused", `the saved window ${window.id} is closed, or did not come to the front`);
}
