import assert from "node:assert/strict";
import { personScene } from "../person/scene.ts";
import { until } from "../support/hotdesk.ts";

/** `personScene` with one leased browser window. A page tells what it got with `say(value)`. */
export async function webScene(step, pages = {}, config = {}) {
  const served = { ...pages, "/start": "<p>Start" };
  const scene = await personScene(served, config);
  const window = await scene.open("/start", "Start");
  const inWindow = (...args) => [...args, "--window", window];
  let shown;

  return Object.assign(scene, {
    window,
    pages: served,
    run: (...args) => scene.ok(...inWindow(...args)),
    fails: (code, ...args) => scene.refused(code, ...inWindow(...args)),

    /** Runs an action whose effect must be confirmed. */
    async does(...args) {
      const result = await scene.run(...args);
      assert.equal(result.effect, "confirmed", `${args.join(" ")}: ${JSON.stringify(result)}`);
      return result;
    },

    /** Serves this HTML at a new address, and goes there. */
    async show(html, ...flags) {
      shown = `/page${Object.keys(served).length}`;
      served[shown] = `<script>const say = (value) => (report("said", value), echo.append(value + ". "))</script>
        <p id="echo" style="height: 1em; overflow: hidden">Ready. </p>${html}`;
      await scene.does("navigate", scene.site.url(shown), ...flags);
      await scene.run("wait", "Ready");
      await scene.personIsBack();
    },

    /** Waits until the page has said as much, and checks that it is just this. */
    async said(...expected) {
      const all = () =>
        scene.site.received(shown).filter(({ control }) => control === "said").map(({ value }) => value);
      await until("the page to say so", () => all().length >= expected.length).catch(() => {});
      assert.deepEqual(all(), expected);
    },

    /** A step during which the person types, and keeps both their keys and their focus. */
    unnoticed: (name, work) => step(name, () => scene.undisturbed(work)),

    /** A step that may borrow the focus for a moment, as a drop does. The person loses no key. */
    lossless: (name, work) => step(name, async () => assert.equal(await scene.keysLostDuring(work), 0)),
  });
}

export const labels = (elements = []) =>
  elements.filter(({ chrome }) => !chrome).map(({ role, name }) => `${role} ${name}`);
