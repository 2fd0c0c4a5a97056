// Where a native widget is on the screen, whatever its toolkit says.
import type { Locator } from "../../content.ts";
import { centreOf, type Point, type Rect } from "../../input.ts";
import type { Accessible } from "../atspi/accessible.ts";
import { isGtk4, isQt } from "../atspi/toolkits.ts";
import { ROLE } from "../atspi/vocabulary.ts";
import { xidOf } from "../x11/window_manager.ts";
import { areaOf, popUpLike } from "../x11/windows.ts";
import { type Located, mustLocate } from "./elements.ts";
import { MENU_ITEMS, type NativeWindow } from "./widgets.ts";

/** A strip this high is enough to click on. */
const MIN_SHOWN = 16;

/** The part of it that is in view. With none, it has no size. */
export async function boundsOf(app: NativeWindow, locator: Locator): Promise<Rect> {
  const located = await mustLocate(app, locator);
  const [{ x, y, width, height }, { origin, scale }] = await Promise.all([
    shownPart(located),
    coordinatesOf(app, located.node),
  ]);
  // In LibreOffice, the room to the right of a check box's label takes no click.
  const aimed = located.role === ROLE.checkBox || located.role === ROLE.radioButton ? Math.min(width, height) : width;
  return { x: origin.x + x * scale, y: origin.y + y * scale, width: aimed * scale, height: height * scale };
}

export async function isInView(app: NativeWindow, locator: Locator): Promise<boolean> {
  return (await shownPart(await mustLocate(app, locator))).height > 0;
}

/** Qt and GTK 4 call a widget showing wherever it has been scrolled to, so it is cut to each box that it is in. */
async function shownPart({ node, role, within }: Pick<Located, "node" | "role" | "within">): Promise<Rect> {
  const own = await node.extents();
  const hidden = { ...own, width: 0, height: 0 };
  if (!isGtk4(node) && !await node.is("showing")) return hidden;
  const around = MENU_ITEMS.includes(role) ? [] : within ? [within.table.node] : await boxesAround(node);
  const boxes = (await Promise.all(around.map((outer) => outer.extents()))).filter(({ height }) => height > 0);
  const shown = boxes.reduce(overlap, own);
  return shown.width > 0 && shown.height >= Math.min(own.height, MIN_SHOWN) ? shown : hidden;
}

async function boxesAround(node: Accessible): Promise<Accessible[]> {
  const outer = isQt(node) || isGtk4(node) ? (await node.lineage()).slice(1) : [];
  // Qt gives a box that scrolls no role of its own.
  if (isQt(node)) return outer;
  const roles = await Promise.all(outer.map((one) => one.role()));
  return outer.filter((_, at) => roles[at] === ROLE.scrollPane);
}

function overlap(a: Rect, b: Rect): Rect {
  const [x, y] = [Math.max(a.x, b.x), Math.max(a.y, b.y)];
  return {
    x,
    y,
    width: Math.min(a.x + a.width, b.x + b.width) - x,
    height: Math.min(a.y + a.height, b.y + b.height) - y,
  };
}

/**
 * How to turn the node's extents into screen pixels: where its toolkit has its 0, 0, and how many pixels it has to a
 * unit. Both come from comparing the window's extents, as the toolkit gives them, with its real area on the X server.
 * GTK 3 counts from the screen's corner. For Qt and GTK 4, the origin is whatever makes the two centres meet.
 */
async function coordinatesOf(
  { display, window, frame }: NativeWindow,
  node: Accessible,
): Promise<{ origin: Point; scale: number }> {
  const [area, own, [left = 0, right = 0, top = 0, bottom = 0]] = await Promise.all([
    areaOf(display, xidOf(window)),
    frame.extents(),
    display.numbers(xidOf(window), "_GTK_FRAME_EXTENTS"),
  ]);
  const inner = {
    x: area.x + left,
    y: area.y + top,
    width: area.width - left - right,
    height: area.height - top - bottom,
  };
  // Only Qt scales by fractions. GTK's frame is a little off, by its border or its title bar.
  const scale = isQt(frame) ? inner.width / own.width : Math.max(1, Math.round(inner.width / own.width));
  if (!isQt(frame) && !isGtk4(frame)) return { origin: { x: 0, y: await menuBarGap(node, inner, scale) }, scale };
  const popover = isGtk4(node) && !await node.is("showing") ? await popoverAround(node) : undefined;
  const drawn = popover && await popUpLike(display, xidOf(window), popover.width * scale, popover.height * scale);
  const [middle, ownMiddle] = drawn ? [centreOf(drawn), centreOf(popover)] : [centreOf(inner), centreOf(own)];
  return { origin: { x: middle.x - ownMiddle.x * scale, y: middle.y - ownMiddle.y * scale }, scale };
}

/** GTK 4.8 puts a popover at the corner of its button, wherever it is drawn. */
async function popoverAround(node: Accessible): Promise<Rect | undefined> {
  const lineage = await node.lineage();
  const [roles, names] = await Promise.all([
    Promise.all(lineage.map((outer) => outer.role())),
    Promise.all(lineage.map((outer) => outer.name())),
  ]);
  return await lineage.find((_, at) => roles[at] === ROLE.menu || /\wPopover$/.test(names[at]))?.extents();
}

/**
 * How far to move a widget of LibreOffice 7.4 down. It places what it draws itself as if GTK's menu bar were not above
 * it. Its root pane really ends at the bottom of the window, so the amount by which that seems to fall short is the
 * error.
 */
async function menuBarGap(node: Accessible, area: Rect, scale: number): Promise<number> {
  if ((await node.attributes()).has("toolkit")) return 0;
  const pane = await (await node.closest(ROLE.rootPane))?.extents();
  return pane ? area.y + area.height - (pane.y + pane.height) * scale : 0;
}
