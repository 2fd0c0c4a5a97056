import assert from "node:assert/strict";
import { caughtUp } from "../../src/desktop/linux/x11/ping.ts";

const [PING, APP] = [7, 4242];
const PATIENCE_MS = 50;

/** A display on which an echo comes with every reply: `ahead` of them for other windows, and then the ping's own. */
function displayWithEchoes({ ahead, from }) {
  let [hear, sent] = [];
  return {
    numbers: (_, property) => Promise.resolve([property === "_NET_WM_PID" ? APP : PING]),
    atom: () => Promise.resolve(PING),
    listen: (_window, _mask, listener) => (hear = listener, { [Symbol.dispose]() {} }),
    deliverEvents: () => ({ [Symbol.dispose]() {} }),
    sendEvent: (_window, _mask, event) => sent = event,
    ask() {
      hear(new DataView(Uint32Array.from(ahead-- > 0 ? [...sent.slice(0, 4), ~sent[4], 2, from] : sent).buffer));
      return Promise.resolve(true);
    },
  };
}

Deno.test("an app that works through other agents' keys is waited for, but another app's echoes do not count", async () => {
  const outcome = (from) =>
    caughtUp(displayWithEchoes({ ahead: 20, from }), 1, PATIENCE_MS).then(() => "caught up", ({ code }) => code);
  assert.deepEqual([await outcome(APP), await outcome(APP + 1)], ["caught up", "app_unresponsive"]);
});
