// Keys and pointer events for one window. They leave it believing that it has the focus, so that what they opened stays.
import { HotdeskError, needsForeground } from "../../base/errors.ts";
import type { Action, Locator, Sent } from "../content.ts";
import { comboName, contains, type Gesture, type Point } from "../input.ts";
import type { Window } from "../screen.ts";
import { familyOf } from "./browsers.ts";
import { isSelect } from "./controls.ts";
import { mustLocate } from "./elements.ts";
import { focusedIn, layoutOf } from "./layout.ts";
import type { Session } from "./session.ts";
import { focusField } from "./typing.ts";
import { BUTTONS } from "./x11/raw_input.ts";
import { keepSelection } from "./x11/selection.ts";
import { pretendFocus, sendKeys, sendPointer } from "./x11/synthetic.ts";
import { xidOf } from "./x11/window_manager.ts";
import { isViewable } from "./x11/windows.ts";

/** Rule 10: Chromium's shortcuts that reach beyond the page, each with its modifiers in alphabetical order. */
const BEYOND_THE_PAGE: [combos: RegExp, what: string][] = [
  [/^(ctrl\+(shift\+)?[cvx]|shift\+Delete)$/, "uses the person's clipboard"],
  [
    /^(ctrl\+(shift\+)?([ntwq]|F4|Tab|PageUp|PageDown)|(alt|ctrl)\+\d|alt\+F4)$/,
    "opens, closes or switches tabs or windows",
  ],
  [
    /^(alt\+(Left|Right|Home|[def])|(ctrl\+)?(shift\+)?F5|ctrl\+(shift\+)?r|ctrl\+l|F6|(shift\+)?F1[01])$/,
    "works the browser itself",
  ],
  [
    /^(ctrl\+[dhjop]|ctrl\+shift\+([bdijmo]|Delete)|shift\+Escape|F(1|7|12))$/,
    "opens one of the browser's own pages or dialogs",
  ],
  [/^ctrl\+(shift\+)?[-+=_]$/, "zooms the site in the person's windows too"],
];

const OPEN_A_LIST = /^( |Space|Enter|F4|alt\+(Up|Down))$/;

/** Firefox has one focus for all its windows, and GTK and Qt ignore events that come from another program. */
export async function takesEvents({ display }: Session, window: Window): Promise<boolean> {
  return familyOf(window.app) === "chromium" && !window.parent && await isViewable(display, xidOf(window));
}

async function mustTakeEvents(session: Session, window: Window): Promise<void> {
  if (!await takesEvents(session, window)) throw needsForeground(`${window.id} takes only real input`);
}

export function opensList(): HotdeskError {
  return new HotdeskError("needs_foreground", "an open drop-down list would take the person's keyboard", {
    hint: "Use `hotdesk select`, or repeat it with --activate --reason TEXT",
  });
}

/** The toolbar's menus and a `<select>`'s list would take the person's pointer, and its other buttons are not the lease's. */
async function mustBeInPage(session: Session, window: Window, at: Point): Promise<void> {
  const { page } = await layoutOf(session, window);
  if (!page || !contains(await page.extents(), at)) throw needsForeground("that point is outside the page");
  for (const node of (await (await page.nodeAt(at))?.lineage())?.slice(0, 3) ?? []) {
    if (await isSelect(node)) throw opensList();
  }
}

async function mustOpenNoList(session: Session, window: Window, locator?: Locator): Promise<void> {
  const { page } = await layoutOf(session, window);
  const node = locator ? (await mustLocate(session, { window, locator })).node : page && await focusedIn(page);
  if (node && await isSelect(node)) throw opensList();
}

export async function point(session: Session, window: Window, gesture: Gesture, at: Point): Promise<Sent> {
  const xid = xidOf(window);
  await mustTakeEvents(session, window);
  if (gesture === "hover") return sendPointer(session, xid, at).then(() => ({}));
  const [finish] = await Promise.all([keepSelection(session, xid), mustBeInPage(session, window, at)]);
  await session.op.fence();
  // Without the pretence, a click would bring the window forward.
  await pretendFocus(session.display, xid);
  await sendPointer(session, xid, at, BUTTONS[gesture], gesture === "double" ? 2 : 1);
  return { finish };
}

export async function pressKeys(
  session: Session,
  window: Window,
  action: Extract<Action, { do: "keys" }>,
): Promise<Sent> {
  const { keys, locator, isInField } = action;
  const xid = xidOf(window);
  await mustTakeEvents(session, window);
  const combos = keys.map(comboName);
  for (const combo of combos) {
    const [, what] = BEYOND_THE_PAGE.find(([pattern]) => pattern.test(combo)) ?? [];
    if (what) throw needsForeground(`${combo} ${what}`);
  }
  if (!isInField && combos.some((combo) => OPEN_A_LIST.test(combo))) await mustOpenNoList(session, window, locator);
  const isText = keys.every(({ modifiers, key }) => modifiers.length === 0 && [...key].length === 1);
  const finish = isText ? undefined : await keepSelection(session, xid);
  await session.op.fence();
  if (locator) await focusField(session, xid, (await mustLocate(session, { window, locator })).node);
  else await pretendFocus(session.display, xid);
  await sendKeys(session, xid, keys);
  return { finish };
}
