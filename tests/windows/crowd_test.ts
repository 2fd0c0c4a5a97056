import assert from "node:assert/strict";
import { until } from "../support/hotdesk.ts";
import { openScene } from "./scene.ts";
import { ON_DESKTOP } from "../support/desktop.ts";

const AGENTS = Array.from({ length: 20 }, (_, at) => `agent-${at + 1}`);
const PLANS = ["Free", "Team", "Company"];

const SIGNUP = `<title>Sign up</title>
<form onsubmit="report('form', [...new FormData(this).values()].join()); outcome.textContent = 'Thanks'; return false">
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

  await shareFairly(listed.find(({ id }) => id === windows[0]).pid);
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
      await run("wait", "Thanks", "--window", windows[at]);
    }))
  );

  const submitted = (agent) => site.received(page(agent)).filter(({ control }) => control === "form");
  await until("every page's report", () => AGENTS.every((agent) => submitted(agent).length > 0));
  assert.deepEqual(
    AGENTS.map((agent) => submitted(agent).map(({ value }) => value)),
    AGENTS.map((agent, at) => [`${agent},${plan(at)},on`]),
  );
});

/** Some kernels give the browser's session as much time as all the agents together, which hides a flood of questions. */
function shareFairly(browserPid) {
  return Deno.writeTextFile(`/proc/${browserPid}/autogroup`, "10").catch(() => "this kernel has no such groups");
}
