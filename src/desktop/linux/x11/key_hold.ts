// Holds the person's keys with a passive grab on each guarded window. The server sets such a grab off only when a key
// is about to go into that window, and then queues all keys until they are replayed. So there is no race with the
// focus change, and while the focus is anywhere else, no key waits for this process.
import { poll } from "../../../base/waiting.ts";
import type { KeyHold, WindowId } from "../../screen.ts";
import { type Display, OP, pair } from "./display.ts";
import { KEY_PRESS } from "./raw_input.ts";
import { activeWindow, SUBSTRUCTURE_NOTIFY, xidOf } from "./window_manager.ts";

const [CREATE_NOTIFY, DESTROY_NOTIFY, REPARENT_NOTIFY] = [16, 17, 21];
const [ANY_KEY, ANY_MODIFIER] = [0, 0x8000];
const [SYNC, ASYNC] = [0, 1];
const REPLAY_KEYBOARD = 5;
const MAX_HOLD_MS = 1000;
/** How long the window manager may take to announce a focus change that the server has made. */
const ANNOUNCING = { timeoutMs: 300, intervalMs: 1 };

export function holdKeys(display: Display, onHold: () => void): KeyHold {
  // A grab ends with its process, but a stopped one would keep the keyboard frozen.
  display.refuseToStayStopped();
  const grabbed = new Set<number>();
  /** Windows that are being made. Whose they are is known only when the window manager has listed them. */
  const unborn = new Set<number>();
  let guarded: number[] = [];
  let held: { xid: number; limit: ReturnType<typeof setTimeout> } | undefined;

  function updateGrabs(): void {
    const wanted = new Set([...guarded, ...unborn]);
    for (const xid of grabbed) if (!wanted.has(xid)) display.tell(OP.ungrabKey, ANY_KEY, xid, ANY_MODIFIER);
    for (const xid of wanted) {
      if (!grabbed.has(xid)) display.tell(OP.grabKey, 0, xid, pair(ANY_MODIFIER, ANY_KEY | ASYNC << 8), SYNC);
    }
    grabbed.clear();
    wanted.forEach((xid) => grabbed.add(xid));
    display.flush();
  }

  function release(): void {
    if (!held) return;
    clearTimeout(held.limit);
    held = undefined;
    display.tell(OP.allowEvents, REPLAY_KEYBOARD, 0);
    display.flush();
  }

  /** The focus did not go back in time. The window gets the held keys, and is guarded no more, or each key would stall. */
  function giveUp(xid: number): void {
    guarded = guarded.filter((other) => other !== xid);
    unborn.delete(xid);
    updateGrabs();
    release();
  }

  const listening = display.listen(display.root, SUBSTRUCTURE_NOTIFY, (event) => {
    const [type, xid, other] = [event.getUint8(0), event.getUint32(8, true), event.getUint32(12, true)];
    if (type === KEY_PRESS) {
      held = { xid: other, limit: setTimeout(giveUp, MAX_HOLD_MS, other) };
      return onHold();
    }
    // Menus and tooltips bypass the window manager, and never get the focus from it.
    if (type === CREATE_NOTIFY && !event.getUint8(22)) unborn.add(xid);
    // A dialog that is shown again is not created again. Its new parent is the window manager's frame.
    else if (type === REPARENT_NOTIFY && other !== display.root) unborn.add(xid).delete(other);
    else if (type === DESTROY_NOTIFY) unborn.delete(xid), grabbed.delete(xid);
    else return;
    updateGrabs();
  });

  /** Whether the window that the window manager calls active is the one with the server's focus, or holds that one. */
  async function isFocusAnnounced(): Promise<boolean> {
    const [focus, active] = await Promise.all([display.ask(OP.getInputFocus, 0), activeWindow(display)]);
    let xid = focus?.getUint32(8, true);
    while (xid && xid !== active) xid = (await display.ask(OP.queryTree, 0, xid))?.getUint32(12, true);
    return !!xid;
  }

  return {
    guard(windows: WindowId[], known: WindowId[]): void {
      guarded = windows.map((id) => xidOf({ id }));
      for (const id of known) unborn.delete(xidOf({ id }));
      updateGrabs();
    },
    async isHolding(): Promise<boolean> {
      if (!held) return false;
      await poll(isFocusAnnounced, ANNOUNCING);
      return true;
    },
    release,
    [Symbol.dispose](): void {
      guarded = [];
      unborn.clear();
      updateGrabs();
      release();
      listening[Symbol.dispose]();
    },
  };
}
