import assert from "node:assert/strict";
import { until } from "../support/hotdesk.ts";
import { failedWith, openScene } from "./scene.ts";
import { ON_DESKTOP } from "../support/desktop.ts";

const AGENTS = Array.from({ length: 20 }, (_, at) => `agent-${at + 1}`);
const PLANS = ["Free", "Team", "Company"];
/** Under this load Chromium 156 now and then stops updating one window's tree, though its page goes on working. */
const MAX_STUCK_TREES = 2;

const SIGNUP = `<title>Sign up</title>
<form onsubmit="report('form', [...new FormData(this).values()].join()); outcome.textContent = 'Thanks';
    requestAnimationFrame(() => report('drawn', document.visibilityState)); return false">
  <label>Id <input name="id" autocomplete="off"></label>
  <label>Plan <select name="plan">${PLANS.map((plan) => `<option>${plan}`).join("")}</select></label>
  <label><input type="checkbox" name="terms"> I agree</label>
  <button>Join</button>
</form><p id="outcome">Please sign up</p>`;

Deno.test("twenty agents submit their own forms while the person types", ON_DESKTOP, async () => {
  await using scene = await openScene({ "/signup": SIGNUP });
  const { site } = scene;
  const page = (agent) => `/signup?${agent}`;
  const plan = (at) => PLANS[at % PLANS.length];

  const windows = await Promise.all(
    AGENTS.map(async (agent) =>
      (await scene.ok("window", "open", site.url(page(agent)), "--owner", agent, "--wait", "10m")).window
    ),
  );
  await scene.personIsBack();
  const listed = (await scene.ok("windows")).windows;
  assert.deepEqual(
    windows.map((window) => listed.find(({ id }) => id === window)).map(({ url, lease }) => [url, lease.owner]),
    AGENTS.map((agent) => [site.url(page(agent)), agent]),
  );

  const stuck = [];
  await scene.undisturbed(() =>
    Promise.all(AGENTS.map(async (agent, at) => {
      const run = (...args) => scene.ok(...args, "--owner", agent);
      const refs = await scene.refs(windows[at], "--owner", agent);
      const results = [
        await run("type", refs.Id, agent),
        await run("select", refs.Plan, plan(at)),
        await run("click", refs["I agree"]),
        await run("click", refs.Join),
      ];
      assert.ok(results.every(({ via, opened }) => via === "background" && !opened));
      const waited = await scene.desk.json(["wait", "Thanks", "--window", windows[at], "--owner", agent]);
      if (waited.ok) return;
      failedWith("timeout", waited);
      stuck.push({ agent, window: windows[at], effects: results.map(({ effect }) => effect) });
    }))
  );

  const submitted = (agent) => site.received(page(agent)).filter(({ control }) => control === "form");
  await until("every page's report", () => AGENTS.every((agent) => submitted(agent).length > 0));
  assert.deepEqual(
    AGENTS.map((agent) => submitted(agent).map(({ value }) => value)),
    AGENTS.map((agent, at) => [`${agent},${plan(at)},on`]),
  );

  assert.ok(stuck.length <= MAX_STUCK_TREES, JSON.stringify(stuck));
  for (const one of stuck) {
    const received = site.received(page(one.agent)).slice(-2);
    console.warn("A tree was stuck:", JSON.stringify({ ...one, received, cure: await cureOf(scene, one) }));
  }
});

/** The first thing that makes a stuck tree catch up, which is the best clue to its cause. */
async function cureOf({ desk, desktop }, { agent, window }) {
  const run = (...args) => desk.json([...args, "--window", window, "--owner", agent]);
  const cures = {
    hover: () => run("hover", "--target", "Join"),
    resize: () => desktop.xdotool("windowsize", window.slice(1), 900, 700),
    activate: () => desktop.activate(window),
  };
  for (const [name, cure] of Object.entries(cures)) {
    await cure();
    if ((await run("wait", "Thanks", "--timeout", "3s")).ok) return name;
  }
  return "none";
}
