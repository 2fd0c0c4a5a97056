// Keys and pointer events for one process. They move neither the pointer nor the person's focus.
import * as C from "../../../ffi/darwin/constants.ts";
import { postMouse, postWheel, type Receiver } from "../../../ffi/darwin/events.ts";
import { HotdeskError, needsForeground } from "../../base/errors.ts";
import { delay } from "../../base/waiting.ts";
import type { Sent } from "../content.ts";
import {
  centreOf,
  comboName,
  contains,
  type Direction,
  type Gesture,
  type KeyCombo,
  type Point,
  type Rect,
} from "../input.ts";
import { menuRefusal, opensNativeMenu } from "./actions.ts";
import { mustBeSent } from "./action_status.ts";
import { windowNumber } from "./ax_windows.ts";
import { controls } from "./controls.ts";
import { moveFocus, mustHaveFocus } from "./field_focus.ts";
import { boundsIfKnown, boundsOf } from "./geometry.ts";
import { requireRoute } from "./habits.ts";
import { NOTCHES } from "./input.ts";
import { notePosted } from "./input_counter.ts";
import { asKeyWindow } from "./key_window.ts";
import { type Control, controlAt, locatorOf } from "./locators.ts";
import { isPage, plainOutline, searchPage } from "./outline.ts";
import { holdsItsValue, isTitleBarButton } from "./roles.ts";
import { KEY_GAP_MS, requireKeyboard, strike, strokeFor } from "./strokes.ts";
import type { Node, Tree, Visit } from "./tree.ts";

/**
 * The only shortcuts that are posted (rule 10). Others are usually a menu's, and may reach the clipboard or the
 * person's tabs. These edit text, and go only to a field: elsewhere in the Finder, Command-Z would undo the person's
 * last move of a file.
 */
const EDITING = /^(meta\+(shift\+)?(z|Left|Right|Up|Down)|meta\+(a|Backspace|Enter)|ctrl\+[a-z])$/;
/**
 * Select All, Undo and Redo are not posted to a page. The browser offers them to the page first, and runs its menu item
 * later if the page does not want them. By then the key window may be the person's again.
 */
const MENU_SHORTCUTS = /^meta\+(shift\+)?[az]$/;
const SHORTCUT = /(meta|ctrl)\+|F\d+$/;
/** In a closed pop-up, these open its menu. */
const OPENING_KEYS = /^( |Space|Enter|Up|Down)$/;
/** A native button can miss a click that is any shorter. */
const POINTER_GAP_MS = 30;
const NOTCH_PIXELS = NOTCHES.up.up;
const TO_THE_END = 1_000_000;

export async function pressKeys(tree: Tree, keys: KeyCombo[], control?: Control): Promise<Sent> {
  const { mac, window } = tree;
  requireRoute(mac, window, "keys");
  const combos = keys.map(comboName);
  const beyond = combos.find((combo) => SHORTCUT.test(combo) && !EDITING.test(combo));
  if (beyond) throw needsForeground(`${beyond} may reach beyond the window`);
  const strokes = keys.map((combo) => strokeFor(mac.libraries, combo));
  // No keys is a request for the focus alone, which is worth borrowing the key window only if the element lacks it.
  if (keys.length === 0 && control?.node.attributes.AXFocused) return {};
  const to = receiverOf(tree, await boundsOf(tree, tree.root));
  await asKeyWindow(tree, async (confirm) => {
    if (control && !await tree.attribute(control.node.element, "AXFocused")) {
      await confirm();
      mustBeSent(tree, await moveFocus(tree, control), "it cannot be given the focus in the background");
      await mustHaveFocus(tree, control);
    }
    for (const [at, stroke] of strokes.entries()) {
      const isEditing = SHORTCUT.test(combos[at]);
      const focused = (isEditing || OPENING_KEYS.test(keys[at].key)) && await tree.focused();
      if (focused && await opensNativeMenu(tree, controlAt(focused))) throw menuRefusal();
      const isFit = focused && holdsItsValue(focused) && !(controlAt(focused).page && MENU_SHORTCUTS.test(combos[at]));
      if (isEditing && !isFit) throw needsForeground(`${combos[at]} may reach beyond the window from there`);
      await confirm();
      requireKeyboard(mac.libraries);
      notePosted(mac);
      strike(mac.libraries, stroke, to);
      await delay(KEY_GAP_MS);
    }
  }, { postsKeys: true });
  return {};
}

export async function point(tree: Tree, gesture: Gesture, at: Point): Promise<Sent> {
  const { mac: { libraries }, window } = tree;
  requireRoute(tree.mac, window, gesture === "hover" ? "hover" : "pointer");
  if (gesture === "right") throw menuRefusal();
  const to = receiverOf(tree, await boundsOf(tree, tree.root));
  const post = async (type: number, clicks?: number): Promise<void> => {
    notePosted(tree.mac);
    postMouse(libraries, type, at, clicks, to);
    await delay(POINTER_GAP_MS);
  };
  if (gesture !== "hover") await mustBeClickable(tree, at);
  // The window must be the key one. Otherwise a page ignores a move, and a first click only makes it the key window.
  await asKeyWindow(tree, async (confirm) => {
    await confirm();
    await post(C.kCGEventMouseMoved);
    for (const clicks of { hover: [], click: [1], double: [1, 2] }[gesture]) {
      for (const type of [C.kCGEventLeftMouseDown, C.kCGEventLeftMouseUp]) await post(type, clicks);
    }
  });
  return {};
}

/**
 * This needs no key window, since the wheel scrolls whatever is under it. The result names a landmark, whose move shows
 * that something scrolled.
 */
export async function scroll(tree: Tree, direction: Direction, control?: Control): Promise<Sent> {
  const { mac, window, root } = tree;
  requireRoute(mac, window, "pointer");
  const [page] = tree.browser ? (await plainOutline(tree)).filter(isPage) : [];
  const frame = await boundsOf(tree, root);
  const mark = control ?? (page && await firstIn(tree, page));
  const bounds = mark && await boundsOf(tree, mark.node.element);
  const at = centreOf(control ? overlap(frame, bounds!) : frame);

  const isToTheEnd = direction === "top" || direction === "bottom";
  const notch = NOTCHES[direction === "top" ? "up" : direction === "bottom" ? "down" : direction];
  // Half the window, since the box that scrolls may be much smaller.
  const notches = Math.ceil((isToTheEnd ? TO_THE_END : (notch.up ? frame.height : frame.width) / 2) / NOTCH_PIXELS);
  await mac.op.fence();
  notePosted(mac);
  postWheel(mac.libraries, { up: notch.up * notches, left: notch.left * notches }, { at, to: receiverOf(tree, frame) });
  return { landmark: mark && { locator: locatorOf(tree, mark), bounds: bounds! } };
}

function overlap(frame: Rect, bounds: Rect): Rect {
  const [x, y] = [Math.max(frame.x, bounds.x), Math.max(frame.y, bounds.y)];
  const width = Math.min(frame.x + frame.width, bounds.x + bounds.width) - x;
  const height = Math.min(frame.y + frame.height, bounds.y + bounds.height) - y;
  if (width > 0 && height > 0) return { x, y, width, height };
  throw new HotdeskError("unsupported", "it is out of view, so the wheel would scroll some other box", {
    hint: "Bring it into view first, with `hotdesk scroll` and no --direction",
  });
}

async function firstIn(tree: Tree, page: Visit): Promise<Control | undefined> {
  const [first] = await searchPage(tree, page, ["AXStaticTextSearchKey"]);
  const visit = first && await tree.climb(first);
  return visit && { ...controlAt(visit), role: "text" };
}

function receiverOf({ window: { pid, id } }: Tree, origin: Point): Receiver {
  return { pid, window: windowNumber(id), origin };
}

/**
 * Refuses a point on a title bar button, on a browser's own controls, or on anything that opens a native menu. An app's
 * hit test answers for its topmost window at that point, which may be another, so this goes by the bounds of the
 * window's own elements.
 */
async function mustBeClickable(tree: Tree, at: Point): Promise<void> {
  async function isAt({ element }: Node): Promise<boolean> {
    const frame = await boundsIfKnown(tree, element);
    return !!frame && contains(frame, at);
  }
  const visits = await plainOutline(tree);
  let isInContent = !tree.browser || !!tree.window.parent;
  for (const visit of visits) {
    if (isPage(visit)) isInContent ||= await isAt(visit);
    if (isTitleBarButton(visit) && await isAt(visit)) throw needsForeground("that point is on the window's own button");
  }
  if (!isInContent) throw needsForeground("that point is outside the page");
  for await (const control of controls(tree, visits)) {
    if (await opensNativeMenu(tree, control) && await isAt(control.node)) throw menuRefusal();
  }
}
