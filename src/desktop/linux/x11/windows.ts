import { HotdeskError } from "../../../base/errors.ts";
import type { Point, Rect } from "../../input.ts";
import type { Window } from "../../screen.ts";
import type { XSession } from "../session.ts";
import { type Display, OP, pair } from "./display.ts";
import { clientOf, describeWindow, identify, isMinimised, stackedWindows, windowId, xidOf } from "./window_manager.ts";

const WM_NAME = 39;
const VIEWABLE = 2;

/** Front to back, without the desktop's own background and panels. */
export async function listWindows({ display, host }: XSession): Promise<Window[]> {
  const [stack, ...furniture] = await Promise.all([
    stackedWindows(display),
    display.atom("_NET_WM_WINDOW_TYPE_DESKTOP"),
    display.atom("_NET_WM_WINDOW_TYPE_DOCK"),
  ]);
  const windows = await Promise.all(stack.map(async (xid): Promise<Window[]> => {
    const [described, title, [type]] = await Promise.all([
      describeWindow(display, host, xid),
      titleOf(display, xid),
      display.numbers(xid, "_NET_WM_WINDOW_TYPE"),
    ]);
    if (!described || furniture.includes(type)) return [];
    const { parent, ...window } = described;
    return [{ ...window, title, ...stack.map(windowId).includes(parent!) && { parent } }];
  }));
  return windows.flat();
}

export async function titleOf(display: Display, xid: number): Promise<string> {
  return await display.text(xid, "_NET_WM_NAME") || await display.text(xid, WM_NAME);
}

/** Where the window's contents are on the screen. */
export async function areaOf(display: Display, xid: number): Promise<Rect> {
  const [size, origin] = await Promise.all([
    display.ask(OP.getGeometry, 0, xid),
    display.ask(OP.translateCoordinates, 0, xid, display.root, 0),
  ]);
  if (!size || !origin) throw closed(xid);
  const [x, y] = [origin.getInt16(12, true), origin.getInt16(14, true)];
  return { x, y, width: size.getUint16(16, true), height: size.getUint16(18, true) };
}

export async function coveringApp(
  display: Display,
  window: Pick<Window, "id" | "pid">,
  point: Point,
): Promise<string | undefined> {
  const xids = await windowsAt(display, display.root, point);
  if (xids.length === 0 || xids.includes(xidOf(window))) return undefined;
  const owners = await Promise.all(xids.map((xid) => identify(display, xid)));
  // The app's own menus and tooltips have no window manager's frame around them.
  if (window.pid && owners[0]?.pid === window.pid) return undefined;
  return owners.find((owner) => owner?.app)?.app ?? "";
}

/** The windows inside `parent` that a click would reach, outermost first. The server skips click-through ones. */
async function windowsAt(display: Display, parent: number, point: Point): Promise<number[]> {
  const reply = await display.ask(OP.translateCoordinates, 0, display.root, parent, pair(point.x, point.y));
  const child = reply?.getUint32(8, true);
  return child ? [child, ...await windowsAt(display, child, point)] : [];
}

/**
 * False for a window that is minimised, or unmapped as on another workspace. Mutter 43 unmaps neither kind, and there
 * Chromium goes on working on another workspace, but not while minimised.
 */
export async function isViewable(display: Display, xid: number): Promise<boolean> {
  const [attributes, minimised] = await Promise.all([
    display.ask(OP.getWindowAttributes, 0, xid),
    isMinimised(display, xid),
  ]);
  if (!attributes) throw closed(xid);
  return attributes.getUint8(26) === VIEWABLE && !minimised;
}

export async function childrenOf(display: Display, xid: number): Promise<number[]> {
  const tree = await display.ask(OP.queryTree, 0, xid);
  return tree ? [...new Uint32Array(tree.buffer, 32)] : [];
}

/** Of the menus and popovers that this window's app has on the screen, where the one is that comes closest in size. */
export async function popUpLike(
  display: Display,
  xid: number,
  width: number,
  height: number,
): Promise<Rect | undefined> {
  const areas = await Promise.all((await menusShownBy(display, xid)).map((one) => areaOf(display, one)));
  const misfit = (area: Rect): number => Math.abs(area.width - width) + Math.abs(area.height - height);
  return areas.sort((a, b) => misfit(a) - misfit(b))[0];
}

/** What this window's app has on the screen without the window manager: menus, popovers and tooltips. */
export async function menusShownBy(display: Display, xid: number): Promise<number[]> {
  const own = (await childrenOf(display, display.root)).filter((one) => clientOf(one) === clientOf(xid));
  const attributes = await Promise.all(own.map((one) => display.ask(OP.getWindowAttributes, 0, one)));
  return own.filter((_, at) => attributes[at]?.getUint8(26) === VIEWABLE && attributes[at].getUint8(27) === 1);
}

export function closed(xid: number): HotdeskError {
  return new HotdeskError("no_such_window", `window ${windowId(xid)} has closed`, { hint: "Run `hotdesk windows`" });
}
