import { kernelText } from "../../../ffi/darwin/kernel.ts";
import type { Trials } from "../content.ts";
import { lastPlacedIn, recordHabits, trialFlagOf } from "./habits.ts";
import { isKeyWindow } from "./key_window.ts";
import type { Mac } from "./mac.ts";
import { withTree } from "./tree.ts";

export function trialsOn(mac: Mac): Trials {
  const { libraries } = mac;
  return {
    system: () => ({
      version: `${kernelText(libraries, "kern.osproductversion")} (${kernelText(libraries, "kern.osversion")})`,
      privateCalls: libraries.optionalSymbols(),
    }),
    begin: (window) => trialFlagOf(mac, window).write(true),
    isKeyWindow: (window) => withTree(mac, window, isKeyWindow),
    record: (window, habits) => Promise.try(() => recordHabits(mac, window, habits)),
    place: (window, { x, y, width, height }) =>
      withTree(mac, window, async ({ session, root }) => {
        lastPlacedIn(mac, window.pid).write(window.id);
        // macOS shrinks a window to what fits from where it is, and may refuse a place where its present size does not
        // fit. So it is moved both before and after it is sized.
        await session.setPair(root, "AXPosition", x, y);
        await session.setPair(root, "AXSize", width, height);
        await session.setPair(root, "AXPosition", x, y);
      }),
  };
}
