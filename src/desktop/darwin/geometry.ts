// Where things are on the screen.
import type { AxElement } from "../../../ffi/darwin/accessibility.ts";
import { displayScale } from "../../../ffi/darwin/window_server.ts";
import { HotdeskError } from "../../base/errors.ts";
import { centreOf, type Point, type Rect } from "../input.ts";
import type { Window } from "../screen.ts";
import { surfaceOf } from "./ax_windows.ts";
import type { Control } from "./locators.ts";
import type { Mac } from "./mac.ts";
import { isChromium } from "./outline.ts";
import { ancestryOf, type Tree, whyMissing } from "./tree.ts";
import { frameOf } from "./values.ts";

export async function isInView(tree: Tree, { node }: Control): Promise<boolean> {
  const [inner, outer] = [await boundsOf(tree, node.element), await boundsOf(tree, tree.root)];
  return inner.x < outer.x + outer.width && outer.x < inner.x + inner.width &&
    inner.y < outer.y + outer.height && outer.y < inner.y + inner.height;
}

export async function boundsIfKnown(tree: Tree, element: AxElement): Promise<Rect | undefined> {
  return frameOf(await tree.ask(() => tree.session.attributes(element, ["AXPosition", "AXSize"])));
}

export async function boundsOf(tree: Tree, element: AxElement): Promise<Rect> {
  const frame = await boundsIfKnown(tree, element);
  if (!frame) throw new HotdeskError("unsupported", `${tree.window.app} does not say where the element is`);
  return frame;
}

/** Whether a click at this point would reach the control. Undefined when the app's hit test cannot tell. */
export async function isHitAt(tree: Tree, { node, page }: Control, { x, y }: Point): Promise<boolean | undefined> {
  // Chromium answers with a guess from the elements' boxes, and asks the page only afterwards.
  if (page && isChromium(page)) return undefined;
  const element = await tree.session.elementAt(x, y, tree.session.application(tree.window.pid));
  // The app answers for its topmost window there, which may be another.
  const hit = element && await tree.climb(element);
  if (!hit) return undefined;
  if (ancestryOf(hit).some(({ element }) => element === node.element)) return true;
  // The hit is not the control or a part of it. If it is a view around the control, that proves nothing: many views
  // answer for everything in them.
  const isAround = ancestryOf(await tree.climb(node.element)).some(({ element }) => element === hit.element);
  return isAround ? undefined : false;
}

/** A window that spans displays is drawn for the one that holds most of it. */
export function areaOf(mac: Mac, window: Window): Rect & { scale: number } {
  const surface = surfaceOf(mac.libraries, window);
  if (!surface) throw whyMissing(mac, window);
  return { ...surface.frame, scale: displayScale(mac.libraries, centreOf(surface.frame)) };
}
