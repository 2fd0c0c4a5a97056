import { Alarm } from "../../../base/alarm.ts";
import { delay } from "../../../base/waiting.ts";
import { DEADLINE_MS, unresponsive } from "../atspi/bus.ts";
import { type Display, OP } from "./display.ts";
import { CLIENT_MESSAGE, clientMessage, SUBSTRUCTURE_NOTIFY } from "./window_manager.ts";

/** How long an app that cannot be pinged is given instead. */
const GRACE_MS = 200;
/** How often to look whether the window has closed, as then no echo comes. */
const CLOSING_MS = 20;
/** Qt 5 sends its echo under this mask, and GTK and the browsers under the other. */
const STRUCTURE_NOTIFY = 1 << 17;

/**
 * Returns once the window's app has handled every event sent to it so far, or the window has closed. Twenty agents'
 * keys may be ahead of the ping, so an app is unresponsive only when it has echoed nobody's for `patienceMs`.
 */
export async function caughtUp(display: Display, xid: number, patienceMs: number = DEADLINE_MS): Promise<void> {
  const [supported, [app = xid], protocols, ping] = await Promise.all([
    display.numbers(xid, "WM_PROTOCOLS"),
    display.numbers(xid, "_NET_WM_PID"),
    display.atom("WM_PROTOCOLS"),
    display.atom("_NET_WM_PING"),
  ]);
  if (!supported.includes(ping)) return delay(GRACE_MS);

  // The app echoes the whole message to the root window, where other processes' echoes also arrive.
  const [mark] = crypto.getRandomValues(new Uint32Array(1));
  let [echoed, heardAt] = [false, performance.now()];
  const alarm = new Alarm();
  using _awake = display.deliverEvents(alarm.ring);
  using _listening = display.listen(display.root, SUBSTRUCTURE_NOTIFY | STRUCTURE_NOTIFY, (event) => {
    if ((event.getUint8(0) & 0x7f) !== CLIENT_MESSAGE || event.getUint32(12, true) !== ping) return;
    echoed ||= event.getUint32(16, true) === mark;
    if (echoed) alarm.ring();
    if (event.getUint32(24, true) === app) heardAt = performance.now();
  });
  display.sendEvent(xid, 0, clientMessage(xid, protocols, [ping, mark, xid, app]));
  while (!echoed && await display.ask(OP.getGeometry, 0, xid)) {
    if (performance.now() - heardAt > patienceMs) throw unresponsive();
    await alarm.sleep(CLOSING_MS);
  }
}
