// Whether an app has stopped updating a window's tree because nobody can see the window.
import { surfaces } from "../../../ffi/darwin/window_server.ts";
import type { Rect } from "../input.ts";
import { windowId } from "./ax_windows.ts";
import { drawsWhenCovered, isChromiumApp } from "./engines.ts";
import { habitOf } from "./habits.ts";
import type { Tree } from "./tree.ts";

/**
 * A window that shows at all is never frozen. For one that is wholly out of sight, it depends on the app. Chromium
 * updates its tree only as it draws, and so stops, unless it was started to draw when covered or the self-test saw it
 * go on. SwiftUI drops the tree of a window on another Space. Any other app is believed to go on, unless the self-test
 * saw it stop.
 */
export async function isFrozen(tree: Tree): Promise<boolean> {
  const { mac, window, root } = tree;
  const shown = surfaces(mac.libraries, "onScreen");
  const at = shown.findIndex(({ number }) => windowId(number) === window.id);
  const opaque = shown.slice(0, at).filter(({ layer, alpha }) => layer === 0 && alpha === 1);
  if (at >= 0 && opaque.reduce((rest, { frame }) => uncoveredParts(rest, frame), [shown[at].frame]).length > 0) {
    return false;
  }

  const isChromium = isChromiumApp(mac, window.pid);
  if (isChromium && at < 0 && await tree.attribute(root, "AXMinimized")) return true;
  if (isChromium) return !drawsWhenCovered(mac, window.pid) && !habitOf(mac, window, "covered");
  return (tree.isOnAnotherSpace && !tree.browser) || habitOf(mac, window, "covered") === false;
}

/** What is left of the pieces: their parts above and below the cover, and to its left and right. */
function uncoveredParts(pieces: Rect[], cover: Rect): Rect[] {
  return pieces.flatMap(({ x, y, width, height }) => {
    const [right, bottom] = [x + width, y + height];
    const [top, end] = [cover.y, cover.y + cover.height].map((edge) => Math.min(Math.max(edge, y), bottom));
    const [from, to] = [cover.x, cover.x + cover.width].map((edge) => Math.min(Math.max(edge, x), right));
    if (top === end || from === to) return [{ x, y, width, height }];
    return [
      { x, y, width, height: top - y },
      { x, y: end, width, height: bottom - end },
      { x, y: top, width: from - x, height: end - top },
      { x: to, y: top, width: right - to, height: end - top },
    ].filter(({ width, height }) => width > 0 && height > 0);
  });
}
