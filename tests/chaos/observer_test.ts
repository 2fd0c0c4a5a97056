// Each of the trial's counts can be other than 0, and what is left out of them is no more than is said.
import assert from "node:assert/strict";
import { judge } from "../../scripts/chaos/trial/observer.ts";
import { neverHappened } from "../../scripts/chaos/trial/report.ts";
import { read } from "../project/files.ts";

const typed = (at, key, window = "mine") => ({ is: "typed", at, key, window });
const got = (at, window, control, value = "", more = {}) => ({ is: "received", at, window, control, value, ...more });
const journal = (at, event, resource = "foreground") => ({ is: "journal", at, event, resource, owner: "a" });
const acted = (from, at, more) => ({ is: "acted", from, at, agent: "a", window: "form", outcome: "done", ...more });
const restart = (at) => ({ is: "restart", at, pid: 7, signal: "SIGKILL" });

/** The person has a page, `mine`, in the browser whose pid is 7. */
const START = [
  { is: "shown", at: 0, id: "w1", pid: 7 },
  { is: "owns", at: 10, id: "w1", window: "mine" },
  got(10, "mine", "load"),
];
/** Another tool's call, which is open from 10 s to 11 s, and types 42. */
const CALL = [
  journal(10_000, "claimed"),
  acted(5000, 11_000, { foreground: "tool", expects: { control: "key", value: "42" } }),
  journal(13_000, "released"),
];
/** The person opens a window, and a second later types an address whose page does not come. */
const spoiltAddress = (at) => [
  { is: "shown", at, id: "w2", pid: 7 },
  { is: "owns", at, id: "w2", window: "new" },
  { ...typed(at + 1000, "a", "new"), isAddress: true },
];
const JOIN = { expects: { control: "Join", value: "" }, outcome: "confirmed" };

const CASES = {
  "a key that arrives": [{}, typed(100, "a"), got(120, "mine", "key", "a")],
  "a key that arrives nowhere": [{ lostKeys: 1 }, typed(100, "a")],
  "a key in another window": [{ lostKeys: 1 }, typed(100, "a"), got(120, "form", "key", "a")],
  "a key whose later twin arrives": [{ lostKeys: 1 }, typed(100, "a"), typed(4000, "a"), got(4010, "mine", "key", "a")],
  "an address whose page comes": [{}, { ...typed(100, "a"), isAddress: true }],
  "an address whose page does not": [{ lostKeys: 1 }, { ...typed(100, "a", "new"), isAddress: true }],

  "a key in an open call": [{ keysInCalls: 1 }, ...CALL, typed(10_500, "a")],
  "an address in a window that came in an open call": [{ keysInCalls: 1 }, ...CALL, ...spoiltAddress(10_500)],
  "an address in one that came after it": [{ lostKeys: 1 }, ...CALL, ...spoiltAddress(11_100)],
  "a key while the call waited": [{ lostKeys: 1 }, ...CALL, typed(6000, "a")],
  "a key after the call, in its turn": [{ lostKeys: 1 }, ...CALL, typed(11_100, "a")],
  "a key in a call that did not wait for a pause": [
    { lostKeys: 1 },
    ...[...CALL, typed(8500, "a"), got(8510, "mine", "key", "a"), typed(10_500, "b")],
  ],
  "a key while a window opens": [{ lostKeys: 1 }, journal(100, "claimed"), acted(0, 900), typed(500, "a")],

  "a key just before the browser is killed": [{ keysInRestarts: 1 }, typed(4500, "a"), restart(5000)],
  "a key well before": [{ lostKeys: 1 }, typed(3500, "a"), restart(5000)],
  "a key that had gone astray by then": [
    { lostKeys: 1 },
    typed(4500, "a"),
    got(4510, "form", "key", "a"),
    restart(5000),
  ],
  "a key for a native window just then": [{ lostKeys: 1 }, typed(4900, "a", "letter"), restart(5000)],

  "their window closes": [{ touchedWindows: 1 }, { is: "gone", at: 100, id: "w1" }],
  "they close it": [{}, { is: "shuts", at: 50, window: "mine" }, { is: "gone", at: 100, id: "w1" }],
  "it is navigated": [{ touchedWindows: 1 }, got(100, "mine", "unload")],
  "it is leased, even before they have seen it": [{ touchedWindows: 1 }, journal(5, "claimed", "window:w1")],
  "its id is leased in the next browser": [
    {},
    ...[restart(50), { is: "gone", at: 100, id: "w1" }, journal(900, "claimed", "window:w1")],
  ],

  "a click that lands": [{}, acted(100, 200, JOIN), got(150, "form", "Join")],
  "a click in another window": [{ strayActions: 1, falseConfirms: 1 }, acted(100, 200, JOIN), got(150, "mine", "Join")],
  "text in another window": [{ strayActions: 1 }, got(150, "mine", "Code", "12", { added: "12" })],
  "a real click on the taskbar": [{ strayActions: 1 }, got(150, "taskbar", "key", "click")],
  "a tool's key in their window": [{ strayActions: 1 }, ...CALL, got(10_600, "mine", "key", "4")],
  "the same after their click": [
    { toolKeys: 1 },
    ...[...CALL, typed(10_400, "click", "taskbar"), got(10_410, "taskbar", "key", "click")],
    got(10_600, "mine", "key", "4"),
  ],
  "the same after a click before the call opened": [
    { strayActions: 1 },
    ...[...CALL, typed(6000, "click", "taskbar"), got(6010, "taskbar", "key", "click")],
    got(10_600, "mine", "key", "4"),
  ],

  "a confirmed click that nothing got": [{ falseConfirms: 1 }, acted(100, 200, JOIN)],
  "an unverified one": [{}, acted(100, 200, { ...JOIN, outcome: "unverified" })],
  "confirmed text of which a part came": [
    { falseConfirms: 1 },
    acted(100, 200, { expects: { control: "Code", value: "123" }, outcome: "confirmed" }),
    got(150, "form", "Code", "12", { added: "12" }),
  ],
  "a confirmed close of a window that stays": [
    { falseConfirms: 1 },
    acted(100, 200, { id: "w2", outcome: "confirmed" }),
  ],

  "an agent that goes on": [{ unfinished: 1 }, { is: "hired", at: 0, agent: "a" }],
  "one that is killed": [{}, { is: "hired", at: 0, agent: "a" }, { is: "killed", at: 9, agent: "a" }],
  "a browser that exits by itself": [{ browserExits: 1 }, { is: "exit", at: 100, pid: 7, code: 0 }],
  "one that was killed": [{}, restart(50), { is: "exit", at: 100, pid: 7, code: 137 }],
  "a copy that handed its window over": [{}, { is: "exit", at: 100, pid: 8, code: 0 }],
};

for (const [name, [expected, ...log]] of Object.entries(CASES)) {
  Deno.test(`the trial's observer judges: ${name}`, () => {
    const { harm, apart } = judge([...START, ...log]);
    const counts = Object.entries({ ...harm, ...apart }).map(([count, found]) => [count, found.length]);
    assert.deepEqual(Object.fromEntries(counts.filter(([, length]) => length > 0)), expected);
  });
}

Deno.test("a key that was held back is matched by when it was pressed, and its wait is reported", () => {
  const late = got(4100, "letter", "key", "a", { pressedAt: 101 });
  const { harm, longestWaitMs } = judge([typed(100, "a", "letter"), typed(4000, "a", "letter"), late]);
  assert.deepEqual([harm.lostKeys.length, longestWaitMs.native], [1, 4000]);
});

Deno.test("a kind of event that never happened is named", () => {
  assert.ok(neverHappened([]).includes("browser restarts"));
  assert.ok(!neverHappened([restart(0)]).includes("browser restarts"));
  assert.ok(neverHappened([acted(0, 1, { kind: "open", outcome: "busy" })]).includes("open"));
});

Deno.test("neither observer imports anything", () => {
  for (const path of ["scripts/chaos/observer.ts", "scripts/chaos/trial/observer.ts"]) {
    assert.doesNotMatch(read(path), /\b(import|require)\b|\bfrom\s*["']/, path);
  }
});
