// Each of the simulation's checks can fail. The real code runs on state or facts that were tampered with on their way.
import assert from "node:assert/strict";
import { PROPERTIES } from "./referee.ts";
import { play } from "./scenario.ts";

const step = (name, thenMs, fields) => ({ do: name, thenMs, ...fields });
const run = (owner, holdMs, thenMs, fields) => step("run", thenMs, { owner, holdMs, ...fields });
const hook = (owner, holdMs, thenMs) => step("hook", thenMs, { owner, holdMs });
const kill = (victim, thenMs) => step("strike", thenMs, { victim, fault: { afterSteps: 0 } });
const reporting = (report) => ({ desktop: (desktop) => desktop.report = report });

const FLAWS = {
  "time comes from the wall clock": [
    PROPERTIES.oneHolder,
    { clock: (machine) => machine.wall },
    [hook("ann", 5000, 100), step("sleep", 0), hook("bob", 100, 0)],
  ],
  "a run ends when hotdesk dies, though its command lives": [
    PROPERTIES.oneHolder,
    {
      lock: ({ turn }) => turn?.calls.forEach((call) => call.processes = call.runner ? [call.runner] : call.processes),
    },
    [run("unwatched", 9000, 100), kill(0, 0), run("bob", 100, 0)],
  ],
  "revoke does not wait for the command to die": [
    PROPERTIES.oneHolder,
    { lock: ({ turn }) => turn?.revoked && turn.calls.splice(0) },
    [run("ann", 9000, 100), run("bob", 100, 100), step("revoke", 0)],
  ],
  "an idle lock forgets its token": [
    PROPERTIES.tokensRise,
    { lock: (lock) => lock.token = lock.turn || lock.queue.length > 0 ? lock.token : 0 },
    [run("ann", 100, 2000), run("bob", 100, 0)],
  ],
  "the latest to come is served first": [
    PROPERTIES.arrivalOrder,
    { lock: (lock) => lock.ticket -= 2 },
    [run("ann", 1000, 100), run("bob", 100, 100), run("cy", 100, 0)],
  ],
  "a waiter that died is never passed over": [
    PROPERTIES.served,
    {
      lock: ({ queue }, now) =>
        queue.forEach((waiter) =>
          Object.assign(waiter, { offeredAt: now, process: { ...waiter.process, space: "9" } })
        ),
    },
    [run("ann", 1000, 100), run("bob", 100, 100, { fault: { afterSteps: 5 } }), run("cy", 100, 0)],
  ],
  "a turn has no limit": [
    PROPERTIES.turnLimit,
    { config: { turnLimit: 1e9 } },
    [hook("ann", 100, 100), run("bob", 100, 0), ...Array(6).fill(hook("ann", 100, 2000))],
  ],
  "an action does not ask its fence": [
    PROPERTIES.fencing,
    { skipsFence: true },
    [step("action", 100, { owner: "ann", holdMs: 5000 }), step("revoke", 0)],
  ],
  "nobody waits for quiet": [
    PROPERTIES.quiet,
    { config: { humanQuiet: 0 } },
    [step("type", 500), run("ann", 100, 0)],
  ],
  "the saved window does not pass along with the turn": [
    PROPERTIES.focus,
    { focus: (focus) => focus.saved = focus.front },
    [run("ann", 1000, 100), run("bob", 100, 0)],
  ],
  "focus is restored though the person has moved on": [
    PROPERTIES.focus,
    reporting((change) => change.is === "input" ? undefined : change),
    [step("hook", 500, { owner: "ann", holdMs: 8000, browser: true }), step("switch", 4000, { window: 1 })],
  ],
  "nobody listens after a call": [
    PROPERTIES.stopsQueue,
    { lock: ({ inputCalls }) => delete inputCalls?.isUntraced },
    [step("loop", 0, { afterMs: 700 })],
  ],
  "no key is held": [
    PROPERTIES.keys,
    { desktop: (desktop) => desktop.overrides.holdKeys = () => undefined },
    [step("browse", 3000, { thinkMs: 9000, openMs: 150 }), step("alert", 0), step("type", 0)],
  ],
  "the person's shortcuts are not seen": [
    PROPERTIES.personsWindow,
    reporting((change) => change.is === "input" ? undefined : change),
    [step("browse", 0, { thinkMs: 0, openMs: 900, personAfterMs: 400 })],
  ],
  "a window is only its id": [
    PROPERTIES.personsWindow,
    {
      desktop(desktop) {
        const [open, process] = [desktop.open.bind(desktop), desktop.machine.spawn("anyone").id];
        desktop.open = (app, fields) => open(app, { ...fields, process });
        desktop.report = (change) => change.is === "closed" ? undefined : change;
      },
    },
    [step("outliveApp", 0, { thinkMs: 5000 })],
  ],
  "being told to look again counts as a use of the screen, and keeps no turn": [
    PROPERTIES.finishes,
    { lock: (lock) => (delete lock.usedIn, delete lock.turn?.awaits) },
    [step("thinkSlowly", 0)],
  ],
};

for (const [flaw, [property, flaws, scenario]] of Object.entries(FLAWS)) {
  Deno.test(`the simulation finds "${property}" broken when ${flaw}`, async () => {
    await assert.rejects(play(scenario, { flaws }), { property });
    // The real code passes the same scenario, so the flaw is what failed it.
    await play(scenario);
  });
}

Deno.test("every property is shown to fail", () => {
  assert.deepEqual(new Set(Object.values(FLAWS).map(([property]) => property)), new Set(Object.values(PROPERTIES)));
});
