// A press closes the menus that it sees, and says so. But it returns at its first effect, and a button may change its
// label first and show a date picker afterwards. The keeper closes those.
import { dropped } from "../base/operation.ts";
import { type Change, sameWindow, type Screen, type WindowId, type WindowKey } from "../desktop/screen.ts";
import { isStrayMenu, type Menu, pressesBehind } from "../rules/menus.ts";
import { peekWorld } from "../store/store.ts";
import type { DeskContext } from "./context.ts";

export class StrayMenus {
  /** Those that are left to a press which is still under way. */
  #waiting: Menu[] = [];

  /** Call it in every round, with changes or without. */
  async handle(context: DeskContext, screen: Screen, changes: Change[]): Promise<void> {
    const shown = changes.filter((change) => change.is === "menu");
    const menus = [...this.#waiting.splice(0), ...shown];
    if (menus.length === 0) return;
    const world = peekWorld(context.desk);
    // A tooltip or a list of suggestions takes no input, and only has to go behind the person's window.
    for (const { id, pid } of shown) if (isStrayMenu(world, pid)) await screen.lowerMenu?.(id);
    for (const menu of menus) {
      const presses = pressesBehind(world, menu);
      if (presses.some(({ activity }) => activity!.until === undefined)) this.#waiting.push(menu);
      else if (presses.length > 0) {
        // Not awaited: it waits to see whether the menu takes the input, and the person's keys may be held meanwhile.
        closeMenu(screen, menu.id, presses.map(({ turn }) => turn!.window!)).catch(dropped(context, "closing a menu"));
      }
    }
  }
}

/** Closes a menu that one of these windows opened, if it has taken the keyboard or the pointer. Says whether it had. */
export async function closeMenu(screen: Screen, id: WindowId, openers: WindowKey[]): Promise<boolean> {
  if (!await screen.dismissMenu?.(id)) return false;
  // Chromium's date and colour pickers ignore Escape, and close when their window loses the focus.
  for (const window of await screen.windows()) {
    if (openers.some((opener) => sameWindow(opener, window))) await screen.stopPretending?.(window);
  }
  return true;
}
