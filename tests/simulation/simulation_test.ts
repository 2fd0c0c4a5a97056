// SIMULATION_RUNS=5000 plays more scenarios, and SIMULATION_SEED other ones. A failure prints its shrunk scenario
// and what happened in it.
import assert from "node:assert/strict";
import * as fc from "fast-check";
import { play, scenarios } from "./scenario.ts";

const numRuns = Number(Deno.env.get("SIMULATION_RUNS") ?? 100);
const seed = Number(Deno.env.get("SIMULATION_SEED") ?? 1);

/** A run that never got into one of these states says nothing about it. */
const STATES = [
  ...["hook", "run", "action", "acquire", "release", "agent", "keeper"].flatMap((role) => [
    `${role} crashes`,
    `${role} stalls`,
  ]),
  ...["conflict", "continued", "passed_over", "look_again", "busy", "cancelled", "paused", "interrupted", "turn_lost"],
  ...["released: done", "released: yielded", "expired: ttl", "expired: died", "revoked: revoked"],
  "a call joins the run that it is inside",
  "a leased window comes forward by itself",
  "a leased window's id is reused",
  "a pop-up is leased",
  "a slow agent finishes",
  "a window takes the focus from a typing person",
  "a window's id is reused",
  "an after-event is lost",
  "an owner that missed its turn keeps its seniority",
  "focus is given back",
  "sleep during a turn",
  "stepClock during a turn",
  "the person opens a window during an agent's work in that browser",
  "the person switches windows during a browser call",
];

/** Chance seldom makes an agent outlast its limit while another waits. */
const LONG_TURN = [
  { do: "hook", owner: "ann", holdMs: 100, thenMs: 100 },
  { do: "run", owner: "bob", holdMs: 100, thenMs: 0 },
  ...Array(6).fill({ do: "hook", owner: "ann", holdMs: 100, thenMs: 2000 }),
];

Deno.test("hotdesk keeps every property under crashes, stalls, lost events and a busy person", async () => {
  const reached = new Set();
  const isSound = fc.asyncProperty(scenarios, (scenario) => play(scenario, { reached: (state) => reached.add(state) }));
  await fc.assert(isSound, { numRuns, seed, examples: [[LONG_TURN]] });
  assert.deepEqual(STATES.filter((state) => !reached.has(state)), []);
});
