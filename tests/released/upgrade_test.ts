// After an upgrade, the old program's commands and hooks run on for a while beside the new one's, on the same desk.
import assert from "node:assert/strict";
import { ON_DESKTOP } from "../support/desktop.ts";
import { testDesk } from "../support/hotdesk.ts";
import { agent, BROWSER_TOOL, DESKTOP_TOOL, holder, holdingRun, journal, queued } from "../support/turns.ts";
import { failedWith, openScene } from "../windows/scene.ts";
import { firstReleaseOn, WITH_FIRST_RELEASE } from "./first_release.ts";

/** Each takes the foreground, and returns its owner's name and a way to end the turn. */
const HOLDERS = {
  async run(desk) {
    const run = await holdingRun(desk, "holder");
    return { owner: "holder", end: () => (run.kill(), run.done) };
  },
  async acquire(desk) {
    await desk.run(["acquire", "--owner", "holder", "--ttl", "10m"]);
    return { owner: "holder", end: () => desk.run(["release", "--owner", "holder"]) };
  },
  async hook(desk) {
    const session = agent(desk, "holder");
    await session.before(DESKTOP_TOOL);
    await session.after();
    return { owner: session.owner, end: () => session.stop() };
  },
};

/** Each asks for the foreground, and returns its owner's name, its process and a way to end the turn. */
const WAITERS = {
  run: (desk) => ({ owner: "runner", process: desk.start(["run", "--owner", "runner", "--", "true"]), end() {} }),
  acquire: (desk) => ({
    owner: "acquirer",
    process: desk.start(["acquire", "--owner", "acquirer"]),
    end: () => desk.run(["release", "--owner", "acquirer"]),
  }),
  hook(desk) {
    const session = agent(desk, "waiter");
    return { owner: session.owner, process: session.ask(DESKTOP_TOOL), end: () => session.stop() };
  },
};

const PATIENT = { ttl: "10m", turnLimit: "10m" };
const DIRECTIONS = {
  "the first release holds, and today's asks": (old, current) => [old, current],
  "today's holds, and the first release asks": (old, current) => [current, old],
};

for (const [direction, arrange] of Object.entries(DIRECTIONS)) {
  for (const [way, hold] of Object.entries(HOLDERS)) {
    Deno.test(`${direction}: a turn by ${way} keeps everyone waiting until it ends`, WITH_FIRST_RELEASE, async () => {
      await using desk = testDesk({ config: PATIENT });
      await using old = await firstReleaseOn(desk);
      const [holding, asking] = arrange(old, desk);

      const first = await hold(holding);
      const { error } = await asking.json(["acquire", "--owner", "hurried", "--wait", "0"]);
      assert.deepEqual([error?.code, error?.holder], ["busy", first.owner]);
      const waiters = [];
      for (const ask of Object.values(WAITERS)) {
        waiters.push(ask(asking));
        await queued(desk, waiters.at(-1).owner);
      }
      assert.deepEqual([await holder(holding), await holder(asking)], [first.owner, first.owner]);

      await first.end();
      for (const { process, end } of waiters) {
        const { code, stderr } = await process.done;
        assert.equal(code, 0, stderr);
        await end();
      }
      const turns = journal(desk).filter(({ event }) => ["claimed", "released", "expired"].includes(event));
      assert.deepEqual(
        turns.map(({ event, owner, token }) => `${event} ${owner} ${token}`),
        [first, ...waiters].flatMap(({ owner }, at) => [`claimed ${owner} ${at + 1}`, `released ${owner} ${at + 1}`]),
      );
    });
  }

  Deno.test(`${direction}: a browser tool's call keeps the other's waiting`, WITH_FIRST_RELEASE, async () => {
    await using desk = testDesk({ config: PATIENT });
    await using old = await firstReleaseOn(desk);
    const [first, second] = arrange(old, desk).map((one, at) => agent(one, `session${at}`));
    assert.equal((await first.before(BROWSER_TOOL)).code, 0);
    assert.equal((await second.before(BROWSER_TOOL, { wait: "0s" })).code, 2);
    const waiting = second.ask(BROWSER_TOOL);
    await queued(desk, second.owner, 2);
    await first.after();
    await first.stop();
    assert.equal((await waiting.done).code, 0);
  });

  Deno.test(`${direction}: an instance has one copy until that ends`, WITH_FIRST_RELEASE, async () => {
    await using desk = testDesk();
    await using old = await firstReleaseOn(desk);
    const [holding, asking] = arrange(old, desk);
    const app = desk.spawn(["sleep", "3600"]);
    assert.equal((await holding.json(["instance", "notes", "--pid", app.pid])).exit, 0);
    failedWith("already_running", await asking.json(["instance", "notes", "--pid", Deno.pid]));
    app.kill();
    await app.done;
    assert.equal((await asking.run(["instance", "notes", "--", "echo", "started"])).stdout, "started\n");
  });
}

const ON_DESKTOP_WITH_FIRST_RELEASE = { ignore: ON_DESKTOP.ignore || WITH_FIRST_RELEASE.ignore };

Deno.test("e2e: the first release and today's on one desktop", ON_DESKTOP_WITH_FIRST_RELEASE, async ({ step }) => {
  await using scene = await openScene({}, PATIENT);
  await using old = await firstReleaseOn(scene.desk);
  const { window } = await scene.desktop.openApp("form");
  await scene.desktop.activate(scene.person.id);
  const lease = (desk, verb, owner) => desk.json(["window", verb, "--window", window, "--owner", owner]);

  for (const [direction, arrange] of Object.entries(DIRECTIONS)) {
    const [holding, asking] = arrange(old, scene.desk);

    await step(`${direction}: a window has one lease`, async () => {
      assert.equal((await lease(holding, "lease", "holder")).exit, 0);
      assert.equal(failedWith("window_leased", await lease(asking, "lease", "other")).holder, "holder");
      await lease(holding, "release", "holder");
      assert.equal((await lease(asking, "lease", "other")).exit, 0);
      await lease(asking, "release", "other");
    });

    await step(`${direction}: with each one's keeper running, the turn is handed over`, async () => {
      const first = await HOLDERS.run(holding);
      const earlier = journal(scene.desk, "conflict").length;
      const { process } = WAITERS.run(asking);
      await process.until("it had to wait", () => journal(scene.desk, "conflict").length > earlier);
      assert.equal(await holder(asking), first.owner);
      await first.end();
      assert.equal((await process.done).code, 0);
    });
  }
});
