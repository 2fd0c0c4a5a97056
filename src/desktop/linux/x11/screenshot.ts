import { HotdeskError } from "../../../base/errors.ts";
import { poll } from "../../../base/waiting.ts";
import { type Display, OP, pair } from "./display.ts";
import { caughtUp } from "./ping.ts";
import { encodePng } from "./png.ts";
import { windowId } from "./window_manager.ts";
import { areaOf, childrenOf } from "./windows.ts";

const [REDIRECT_WINDOW, UNREDIRECT_WINDOW, NAME_WINDOW_PIXMAP] = [1, 3, 6];
const [EXPOSE, EXPOSURE_MASK] = [12, 1 << 15];
const Z_PIXMAP = 2;
const ALL_PLANES = 0xffffffff;
const REPAINT = { timeoutMs: 8000, intervalMs: 40 };
const SETTLE = { timeoutMs: 1000, intervalMs: 100 };

/**
 * Captures the window even where it is covered. The Composite extension gives it a buffer of its own for a moment. The
 * app is then asked to paint the parts that were hidden, and the capture waits until the pixels stop changing.
 */
export async function screenshot(display: Display, xid: number): Promise<Uint8Array> {
  const [composite, { width, height }] = await Promise.all([display.extension("Composite"), areaOf(display, xid)]);
  if (composite === undefined) throw new HotdeskError("unsupported", "the X server lacks the Composite extension");
  const pixmap = display.newId();

  async function capture(): Promise<Uint32Array> {
    const image = await display.ask(OP.getImage, Z_PIXMAP, pixmap, 0, pair(width, height), ALL_PLANES);
    if (!image) {
      throw new HotdeskError("window_unreachable", `window ${windowId(xid)} is minimised or on another workspace`, {
        hint: "Ask the person to restore it, or read it with `hotdesk read-page`",
      });
    }
    if (image.getUint8(1) < 24) throw new HotdeskError("unsupported", "screenshots need a display with 24-bit colour");
    return new Uint32Array(image.buffer, 32);
  }

  let wasCovered = false;
  // Firefox draws in a child window.
  const surfaces = [xid, ...await childrenOf(display, xid)];
  const listeners = surfaces.map((surface) =>
    display.listen(surface, EXPOSURE_MASK, (event) => {
      wasCovered ||= event.getUint8(0) === EXPOSE && event.getUint32(4, true) === surface;
    })
  );
  display.tell(composite, REDIRECT_WINDOW, xid, 0);
  display.tell(composite, NAME_WINDOW_PIXMAP, xid, pixmap);
  try {
    let pixels = await capture();
    const changed = async (): Promise<boolean> => {
      const before = pixels;
      pixels = await capture();
      return pixels.some((pixel, i) => pixel !== before[i]);
    };
    if (wasCovered) {
      // Nothing tells when an app has painted the parts that were hidden, except the pixels.
      await caughtUp(display, xid);
      await poll(changed, REPAINT);
      let quietLooks = 0;
      await poll(async () => (quietLooks = await changed() ? 0 : quietLooks + 1) === 2, SETTLE);
    }
    return await encodePng(width, height, pixels);
  } finally {
    for (const listener of listeners) listener[Symbol.dispose]();
    display.tell(OP.freePixmap, 0, pixmap);
    display.tell(composite, UNREDIRECT_WINDOW, xid, 0);
    await display.sync();
  }
}
