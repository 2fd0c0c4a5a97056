import { HotdeskError, needsForeground } from "../../../base/errors.ts";
import { rowText } from "../../cells.ts";
import type { Action, Locator, Sent } from "../../content.ts";
import { hasState, xidOf } from "../x11/window_manager.ts";
import { listWindows } from "../x11/windows.ts";
import { enter, press, select } from "./actions.ts";
import { mustLocate } from "./elements.ts";
import { scrollBy, scrollIntoView } from "./scrolling.ts";
import { textIn } from "./text.ts";
import { setText } from "./typing.ts";
import type { NativeWindow } from "./widgets.ts";

export { keysOf, listCells, listElements, locate } from "./elements.ts";
export { listMenu } from "./menus.ts";
export { boundsOf, isInView } from "./places.ts";
export { outlineOf } from "./text.ts";

export async function textOf(app: NativeWindow, locator?: Locator): Promise<string> {
  const { node = app.frame, within } = locator ? await mustLocate(app, locator) : {};
  return within ? rowText(within.cells.map(({ text }) => text)) : await textIn(node);
}

/** Undefined for an action that is the same in every window. */
export async function send(app: NativeWindow, action: Action): Promise<Sent | undefined> {
  await mustNotBeBlocked(app);
  switch (action.do) {
    case "press":
      return await press(app, action.locator);
    case "enter":
      return await enter(app, action.locator);
    case "type":
      return await setText(app, action.locator, action.text, action.append);
    case "select":
      return await select(app, action.locator, action.option);
    case "scroll":
      return await scrollIntoView(app, action.locator);
    case "page":
      return await scrollBy(app, action.direction, action.locator);
    case "drop":
      throw needsForeground("a native app takes no drop in the background");
  }
}

/**
 * Refuses to act in a window that a modal dialog blocks. The toolkit would run the action all the same, in a state that
 * the app was never written for.
 */
async function mustNotBeBlocked(app: NativeWindow): Promise<void> {
  const { display, window } = app;
  for (const dialog of (await listWindows(app)).filter(({ parent }) => parent === window.id)) {
    if (!await hasState(display, xidOf(dialog), "MODAL")) continue;
    throw new HotdeskError("element_covered", `the dialog ${dialog.id} blocks ${window.id}`, {
      hint: `Answer or close it first: run \`hotdesk discover --window ${dialog.id}\``,
    });
  }
}
