import type { Rect } from "../../input.ts";
import { type Display, OP } from "./display.ts";
import { areaOf } from "./windows.ts";

const VIEWABLE = 2;
/** The server gives each client its own high bits of an id. */
const clientOf = (xid: number): number => xid >>> 21;

/** Of the menus and popovers that this window's app has on the screen, where the one is that comes closest in size. */
export async function popUpLike(
  display: Display,
  xid: number,
  width: number,
  height: number,
): Promise<Rect | undefined> {
  const tree = await display.ask(OP.queryTree, 0, display.root);
  const own = [...tree ? new Uint32Array(tree.buffer, 32) : []].filter((one) => clientOf(one) === clientOf(xid));
  const areas = await Promise.all(own.map(async (one) => {
    const attributes = await display.ask(OP.getWindowAttributes, 0, one);
    const bypassesManager = attributes?.getUint8(26) === VIEWABLE && attributes.getUint8(27) === 1;
    return bypassesManager ? [await areaOf(display, one)] : [];
  }));
  const misfit = (area: Rect): number => Math.abs(area.width - width) + Math.abs(area.height - height);
  return areas.flat().sort((a, b) => misfit(a) - misfit(b))[0];
}
