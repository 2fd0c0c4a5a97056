// Rules that take longer to show than a test should wait, in fake time.
import assert from "node:assert/strict";
import { DEFAULT_CONFIG, DESKTOP_POLICY } from "../../src/config/config.ts";
import { freeLock, newFocus } from "../../src/rules/lock.ts";
import { closeCalls, expire, request } from "../../src/rules/turns.ts";

const { ttl, turnLimit } = DEFAULT_CONFIG;

function desk() {
  const lock = freeLock("foreground", 0);
  const world = { now: 0, timing: DEFAULT_CONFIG, focus: newFocus(), liveness: () => "alive", events: [], wake: [] };
  return {
    events: (name) => world.events.filter(({ event }) => event === name),
    /** Makes one whole call at this time, if it is admitted. */
    call(owner, at) {
      world.now = at;
      expire(lock, world);
      const call = { id: owner, kind: "hook", processes: [], limit: 180_000 };
      const asking = { id: owner, owner, reason: "", policy: DESKTOP_POLICY, ttl, lineage: [{}], within: [], call };
      const answer = request(lock, world, { ...asking, kept: true });
      closeCalls(lock, world, () => true);
      return answer.is;
    },
  };
}

Deno.test("a holder that stays active keeps its turn past the ttl, until turnLimit", () => {
  const { call } = desk();
  for (let at = 0; at <= turnLimit; at += ttl - 1) {
    assert.deepEqual([call("a", at), call("b", at)], ["admitted", "waiting"]);
  }
  assert.deepEqual([call("a", turnLimit + 1), call("b", turnLimit + 1)], ["waiting", "admitted"]);
});

Deno.test("a waiter is reported as stalled after 30 s, once", () => {
  const { call, events } = desk();
  for (const at of [0, 29_999, 30_000, 45_000]) ["a", "b"].forEach((owner) => call(owner, at));
  assert.deepEqual(events("stalled"), [
    { event: "stalled", resource: "foreground", owner: "b", holder: "a", waitedMs: 30_000 },
  ]);
});
