import assert from "node:assert/strict";
import { Wire } from "../../src/swarm/wire.ts";
import { testDesk, until } from "../support/hotdesk.ts";
import { agent } from "../support/turns.ts";
import { anyFileHolds, assertDone, keyStep, piped, signupScene, signupSteps } from "./scene.ts";
import { ON_DESKTOP } from "../support/desktop.ts";

const ANY_TASK = { name: "a", url: "about:blank", steps: [{ do: "read-page" }] };

async function startOperator(desk) {
  const operator = desk.start(["operator", "serve", "--json"]);
  operator.saw = (event, owner) =>
    until(`the operator to report ${event} ${owner}`, () => operator.stdout.includes(`"${event}","owner":"${owner}"`));
  await until("the operator to serve", () => operator.stdout.includes("serving"));
  return operator;
}

async function outcome(process) {
  const { code, stdout } = await process.done;
  return { ...JSON.parse(stdout), exit: code };
}

Deno.test("while an operator serves, nobody else acts; when it dies, they may again", async () => {
  await using desk = testDesk({ config: { humanQuiet: 0, onCall: "allow" } });
  assert.equal((await desk.json(["submit", "-"], piped([ANY_TASK]))).error.code, "no_operator");
  const operator = await startOperator(desk);
  assert.deepEqual(await desk.json(["operator", "show"]), {
    ...{ ok: true, exit: 0 },
    ...{ serving: true, pid: operator.pid, requests: [] },
  });

  for (const refused of [await desk.json(["acquire"]), await desk.json(["batch", "-"], piped([ANY_TASK]))]) {
    assert.deepEqual([refused.exit, refused.error.code], [77, "operator_only"]);
    assert.match(refused.error.hint, /hotdesk submit/);
  }
  const denied = await agent(desk, "a").before();
  assert.equal(denied.code, 2);
  assert.match(denied.stderr, /hotdesk submit/);
  const second = await desk.json(["operator", "serve"]);
  assert.deepEqual([second.exit, second.error.code, second.error.pid], [75, "already_running", operator.pid]);
  assert.equal((await desk.json(["operator", "show"])).serving, true);

  operator.kill("SIGKILL");
  await operator.done;
  assert.equal((await desk.json(["operator", "show"])).serving, false);
  assert.equal((await desk.json(["acquire"])).exit, 0);
});

Deno.test("an operator is reached however long its state folder's path is, and leaves no socket", async () => {
  await using desk = testDesk();
  desk.env.HOTDESK_HOME = `${desk.folder}/${"long-".repeat(30)}`;
  const socketPath = () => JSON.parse(Deno.readTextFileSync(`${desk.env.HOTDESK_HOME}/operator.json`)).socket;
  const killed = await startOperator(desk);
  const stale = socketPath();
  killed.kill("SIGKILL");
  await killed.done;

  const operator = await startOperator(desk);
  const socket = socketPath();
  await desk.json(["pause"]);
  const result = await desk.json(["submit", "-", "--owner", "far"], piped([ANY_TASK]));
  await operator.saw("finished", "far");
  assert.deepEqual([result.exit, result.error.code], [77, "paused"]);
  operator.kill("SIGINT");
  assert.equal((await operator.done).code, 0);
  for (const path of [stale, socket]) {
    assert.throws(() => Deno.statSync(path.replace(/\/[^/]*$/, "")), Deno.errors.NotFound);
  }
});

Deno.test("an operator that was stopped does not run a plan whose submitter has given up", async () => {
  await using desk = testDesk();
  await desk.json(["pause"]);
  const operator = await startOperator(desk);
  const { socket } = JSON.parse(Deno.readTextFileSync(`${desk.home}/operator.json`));
  using submitter = new Wire(await Deno.connect({ transport: "unix", path: socket }));
  submitter.send({ is: "hello", owner: "gone", tasks: 1 });
  assert.deepEqual(await submitter.receive(), { is: "your_turn" });
  operator.kill("SIGSTOP");
  await submitter.send({ is: "plan", plan: { tasks: [ANY_TASK] }, jobs: 1, attendance: {}, cwd: desk.folder });
  submitter[Symbol.dispose]();
  operator.kill("SIGCONT");
  await operator.saw("dropped", "gone");
  assert.ok(!operator.stdout.includes("started"));
});

Deno.test("the operator runs submitted plans in Chromium", ON_DESKTOP, async (t) => {
  await using scene = await signupScene();
  const { desk, task } = scene;
  let operator = await startOperator(desk);
  async function submit(name, flags = []) {
    const process = desk.start(["submit", "-", "--json", "--owner", name, ...flags], piped([task(name)]));
    await operator.saw("queued", name);
    return process;
  }

  await t.step("one at a time, in order, and none whose submitter has left or given up", async () => {
    const answer = scene.hold("first");
    const first = await submit("first");
    const [second, leaves, third] = [await submit("second"), await submit("leaves"), await submit("third")];
    const impatient = await outcome(await submit("impatient", ["--wait", 0]));
    assert.deepEqual([impatient.exit, impatient.error.code, impatient.error.started], [75, "busy", false]);
    leaves.kill("SIGKILL");
    await Promise.all([operator.saw("dropped", "leaves"), operator.saw("dropped", "impatient")]);

    const { requests } = await desk.json(["operator", "show"]);
    assert.deepEqual(requests.map(({ owner, running }) => [owner, running]), [
      ["first", true],
      ["second", false],
      ["third", false],
    ]);
    assert.ok(!anyFileHolds(desk.home, "@example.com"));
    answer();
    for (const process of [first, second, third]) assertDone(await outcome(process));
    assert.deepEqual(scene.loads, ["first", "second", "third"]);
    assert.deepEqual(scene.signups.map(({ email }) => email), scene.loads.map((name) => `${name}@example.com`));
  });

  await t.step("a plan has its submitter's attendance and working folder", async () => {
    const keyed = [task("keyed", signupSteps("keyed", [keyStep("F2"), { do: "screenshot", file: "page.png" }]))];
    const refused = await desk.json(["submit", "-"], piped(keyed, { env: { HOTDESK_ATTENDED: "0" } }));
    assert.deepEqual([refused.exit, refused.error.code, scene.keys], [77, "unattended", []]);

    const cwd = `${desk.folder}/elsewhere`;
    Deno.mkdirSync(cwd);
    assertDone(await desk.json(["submit", "-"], { ...piped(keyed), cwd }));
    assert.deepEqual(scene.keys.map(({ key }) => key), ["F2"]);
    assert.ok(Deno.statSync(`${cwd}/page.png`).size > 0);
  });

  await t.step("Ctrl-C on a submitter stops its running plan, and the next one goes on", async () => {
    const endless = task("endless", [{ do: "wait", text: "Never shown", timeout: "10m" }]);
    const stopped = desk.start(["submit", "-", "--jobs", 1], piped([task("early"), endless, task("never")]));
    await until("its page to load", () => scene.loads.includes("endless"));
    const next = await submit("next");
    stopped.kill("SIGINT");
    const { code, stdout } = await stopped.done;
    assert.equal(code, 130);
    assert.match(stdout, /^early: done[^]*^endless: failed[^]*^never: skipped/m);
    assertDone(await outcome(next));
    await until("the windows to close", async () => (await scene.windowIds()).length === 1);
  });

  for (const signal of ["SIGTERM", "SIGKILL"]) {
    await t.step(
      `after ${signal}, each submitter learns whether its plan had started, and none runs again`,
      async () => {
        const endless = task(`running-${signal}`, [{ do: "wait", text: "Never shown", timeout: "10m" }]);
        const running = desk.start(["submit", "-", "--json"], piped([endless]));
        await until("its page to load", () => scene.loads.includes(endless.name));
        const waiting = await submit(`waiting-${signal}`);
        operator.kill(signal);
        const told = (await Promise.all([running, waiting].map(outcome))).map(({ error }) => error);
        assert.deepEqual(told.map(({ code, started, retry }) => [code, started, retry]), [
          ["operator_died", true, "unsafe"],
          ["no_operator", false, "safe"],
        ]);
        assert.deepEqual(told[0].tasks?.map(({ name }) => name), signal === "SIGTERM" ? [endless.name] : undefined);
        await operator.done;
        assert.deepEqual((await desk.json(["status"])).locks, []);

        const loaded = scene.loads.length;
        operator = await startOperator(desk);
        assertDone(await outcome(await submit(`fresh-${signal}`)));
        assert.deepEqual(scene.loads.slice(loaded), [`fresh-${signal}`]);
      },
    );
  }
});
