// Batches and the operator in this process, on the stand-in Mac, whose clock a test can move.
import assert from "node:assert/strict";
import { DEFAULT_CONFIG } from "../../src/config/config.ts";
import { peekLock } from "../../src/store/store.ts";
import { identifyCaller } from "../../src/presence/caller.ts";
import { findOperator, saveOperator } from "../../src/swarm/operator_state.ts";
import { HEARTBEAT_MS, Wire } from "../../src/swarm/wire.ts";
import { addBrowser } from "../darwin/stand_in/browsers.ts";
import { macTest, windowOf } from "../darwin/stand_in/mac.ts";
import { text } from "../darwin/stand_in/scene.ts";
import { replace } from "../fake/machine.ts";
import { until } from "../support/hotdesk.ts";
import { invoke } from "../support/invoke.ts";

const URL = "http://127.0.0.1/";
const task = (name, step = { do: "read-page" }) => ({ name, url: URL, steps: [step] });
const WAITS = { do: "wait", text: "Go on", timeout: "2h" };

/** A browser whose pages are listed as they load, and a way to run commands beside it. */
function start({ scene, openDesk }, { browser = "Safari", ...settings } = {}) {
  const [desk, pages] = [openDesk({ browser, ...settings }), []];
  addBrowser(scene, browser);
  scene.site = { [URL]: () => (pages.push(text("Hello")), { title: "Page", children: [pages.at(-1)] }) };
  const run = (name, input, signal = new AbortController().signal) =>
    invoke(name, input, { desk, caller: identifyCaller(desk.env, desk.host, { owner: "agent" }), signal });
  const isRead = (node) => scene.messages.some(({ call, target }) => call === "query" && target === node.parent);
  return { desk, pages, run, shown: (count) => until("the pages", () => pages.filter(isRead).length >= count) };
}

/** Takes over heartbeats and renewals, which then run only at `tick`. Quicker polls stay real. For `using`. */
function heldIntervals() {
  const held = new Set();
  const replaced = replace(globalThis, {
    setInterval: (run, ms) => ms < HEARTBEAT_MS ? replaced.originals.setInterval(run, ms) : (held.add(run), run),
    clearInterval: (timer) => held.delete(timer) || replaced.originals.clearInterval(timer),
  });
  return { ...replaced, tick: () => held.forEach((run) => run()) };
}

/** Counts the heartbeats that reach a submitter. For `using`. */
function heardBeats() {
  const heard = replace(Wire.prototype, {
    async receive() {
      const message = await heard.originals.receive.call(this);
      if (message?.is === "alive") heard.count++;
      return message;
    },
  });
  return Object.assign(heard, { count: 0 });
}

/** An operator that serves until its scope ends. */
async function serving({ desk, run }) {
  const [stop, cwd] = [new AbortController(), Deno.cwd()];
  const served = run("operator serve", {}, stop.signal);
  await until("the operator", () => findOperator(desk));
  return { [Symbol.asyncDispose]: () => (stop.abort(), served.finally(() => Deno.chdir(cwd))) };
}

macTest("a batch reuses a Safari window, whose blank tab has no page", async (mac) => {
  const { tasks, leftOpen } = await start(mac).run("batch", { plan: { tasks: [task("a"), task("b")] }, jobs: 1 });
  assert.deepEqual(tasks.map(({ status, window }) => [status, window]), Array(2).fill(["done", tasks[0].window]));
  assert.deepEqual([leftOpen, mac.scene.stack], [[], [mac.scene.person]]);
});

macTest("a browser gate that has moved off the foreground does not govern the opening of windows", async (mac) => {
  const browser = { ...DEFAULT_CONFIG.gates.browser, resource: "headless", unattended: "refuse", restore: "never" };
  const { desk, run } = start(mac, { browser: "Google Chrome", gates: { browser } });
  desk.env.set("HOTDESK_ATTENDED", "0");
  assert.equal((await run("batch", { plan: { tasks: [task("a")] } })).tasks[0].status, "done");
  assert.equal(mac.scene.focusedWindow(), mac.scene.person);
});

macTest("a batch keeps its idle windows past the lease's time, and names one that it has lost", async (mac) => {
  using intervals = heldIntervals();
  const { desk, pages, run, shown } = start(mac);
  const running = run("batch", { plan: { tasks: [task("idle"), task("revoked"), task("waits", WAITS)] } });
  await shown(3);
  const leases = pages.map(({ window }) => `window:${windowOf(window).id}`);
  const turns = () => leases.map((lease) => peekLock(desk, lease).lock.turn);
  await until("the actions to end", () => turns().every(({ calls }) => calls.length === 0));
  try {
    for (let skips = 0; skips < 2; skips++) {
      mac.scene.skippedMs += desk.config.leaseTtl * 0.6;
      const now = desk.host.now();
      intervals.tick();
      await until("the leases to be renewed", () => turns().every((turn) => turn?.refreshedAt >= now));
    }
    await run("revoke", { resource: leases[1] });
  } finally {
    for (const page of pages) page.AXValue = "Go on";
  }
  assert.deepEqual((await running).leftOpen, [windowOf(pages[1].window).id]);
  assert.deepEqual(new Set(mac.scene.stack), new Set([mac.scene.person, pages[1].window]));
});

macTest("a submitter waits out a long step, but not an operator that has gone silent", async (mac) => {
  using intervals = heldIntervals();
  using beats = heardBeats();
  const started = start(mac);
  const { desk, pages, run, shown } = started;
  await using _operator = await serving(started);
  const submit = () => run("submit", { plan: { tasks: [task("waits", WAITS)] } });
  const patient = submit();
  await shown(1);
  // Twice as many beats as a submitter lets go unanswered.
  for (let sent = 1; sent <= 30; sent++) {
    intervals.tick();
    await until("a heartbeat", () => beats.count === sent);
  }
  pages[0].AXValue = "Go on";
  assert.equal((await patient).tasks[0].status, "done");

  const socket = `${mac.folder}/silent.sock`;
  using listener = Deno.listen({ transport: "unix", path: socket });
  saveOperator(desk, { ...findOperator(desk), socket });
  for (const [said, code] of [[["your_turn"], "no_operator"], [["your_turn", "started"], "operator_died"]]) {
    const submitted = submit();
    using silent = new Wire(await listener.accept());
    for (const is of [...said, "alive"]) silent.send({ is });
    const heardBefore = beats.count;
    await until("its last words", () => beats.count > heardBefore);
    for (let missed = 0; missed < 15; missed++) intervals.tick();
    await assert.rejects(submitted, { code, message: /went silent/, details: { started: said.length > 1 } });
  }
});
