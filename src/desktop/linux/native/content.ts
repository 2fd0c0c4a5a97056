import { needsForeground } from "../../../base/errors.ts";
import { rowText } from "../../cells.ts";
import type { Action, Locator, Sent } from "../../content.ts";
import { enter, press, select } from "./actions.ts";
import { mustLocate } from "./elements.ts";
import { scrollIntoView } from "./scrolling.ts";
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
export function send(app: NativeWindow, action: Action): Promise<Sent> | undefined {
  switch (action.do) {
    case "press":
      return press(app, action.locator);
    case "enter":
      return enter(app, action.locator);
    case "type":
      return setText(app, action.locator, action.text, action.append);
    case "select":
      return select(app, action.locator, action.option);
    case "scroll":
      return scrollIntoView(app, action.locator);
    case "drop":
      return Promise.reject(needsForeground("a native app takes no drop in the background"));
  }
}
