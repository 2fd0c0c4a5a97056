import assert from "node:assert/strict";
import { openGtkForm } from "../contract/linux_subjects.ts";
import { PROGRAM, until } from "../support/hotdesk.ts";
import { journal } from "../support/turns.ts";
import { anyFileHolds, assertDone, keyStep, piped, signupScene, signupSteps } from "./scene.ts";
import { ON_DESKTOP } from "../support/desktop.ts";

const statuses = (items) => items.map(({ status }) => status);

Deno.test("batch runs plans in Chromium", ON_DESKTOP, async (t) => {
  await using scene = await signupScene();
  const { desk, desktop, person, task } = scene;
  const signupsOf = (name) => scene.signups.filter((signup) => signup.task === name);
  const foregroundClaims = () => journal(desk, "claimed").filter(({ resource }) => resource === "foreground");

  async function assertNothingIsLeft() {
    assert.deepEqual((await desk.json(["status"])).locks, []);
    await until("the windows to close", async () => (await scene.windowIds()).length === 1);
    await until("the person to have their window", async () => await desktop.front() === person.id);
  }

  await t.step("twenty tasks overlap in reused windows, and their foreground steps never do", async () => {
    const names = Array.from({ length: 20 }, (_, index) => `t${index}`);
    const keyed = ["t0", "t1", "t2", "t13"];
    const keys = [keyStep("F2"), keyStep("F8"), keyStep("F2")];
    const tasks = names.map((name) => task(name, signupSteps(name, keyed.includes(name) ? keys : [])));
    const answer = scene.hold(...names);
    const running = desk.json(["batch", "-", "--jobs", 4], piped(tasks));
    await until("four pages to be loading at once", () => scene.loads.length >= 4).finally(answer);
    assert.equal(scene.loads.length, 4);
    const result = await running;

    assertDone(result);
    for (const name of names) assert.deepEqual(signupsOf(name), [{ task: name, email: `${name}@example.com` }]);
    assert.equal(new Set(result.tasks.map(({ window }) => window)).size, 4);
    assert.deepEqual(result.tasks[0].steps.map(({ output }) => output.via).slice(0, 5), [
      ...["background", "foreground", "foreground", "foreground", "background"],
    ]);

    const pressed = scene.keys.toSorted((a, b) => a.at - b.at);
    const order = [...new Set(pressed.map(({ task }) => task))];
    assert.deepEqual(order.toSorted(), keyed.toSorted());
    assert.deepEqual(
      pressed.map(({ task, key }) => `${task} ${key}`),
      order.flatMap((name) => [`${name} F2`, `${name} F8`, `${name} F2`]),
    );
    assert.deepEqual(foregroundClaims().map(({ reason }) => reason), [
      "opening a batch's windows",
      ...keyed.map(() => "a shortcut"),
    ]);
    assert.deepEqual(person.keys, []);
    assert.ok(!anyFileHolds(desk.home, "@example.com"));
    await assertNothingIsLeft();
  });

  await t.step("a failure stops only its task, and every step has an outcome", async () => {
    const broken = task("broken", signupSteps("broken", [{ do: "click", target: "No such button" }]));
    const result = await desk.json(["batch", "-", "--jobs", 1], piped([broken, task("after")]));
    assert.deepEqual([result.ok, result.exit, result.error.message], [false, 1, "1 of 2 tasks failed"]);
    assert.deepEqual(statuses(result.tasks), ["failed", "done"]);
    assert.deepEqual(statuses(result.tasks[0].steps), ["done", "failed", "skipped", "skipped"]);
    assert.equal(result.tasks[0].steps[1].error.code, "no_such_element");
    assert.deepEqual([signupsOf("broken").length, signupsOf("after").length], [0, 1]);
  });

  await t.step("a task whose page does not load runs no step", async () => {
    const missing = { name: "missing", url: `file://${desk.folder}/missing.html`, steps: [{ do: "read-page" }] };
    const { code, stdout } = await desk.run(["batch", "-"], piped([missing]));
    assert.equal(code, 1);
    assert.match(stdout, /^missing: failed in .*did not load.*\n {2}1\. read-page: skipped\n0 done, 1 failed/);
  });

  await t.step("the next task in a window gets a fresh page, and no pop-up of the last one's", async () => {
    const first = task("same", [{ do: "type", target: "Email", text: "left over" }, { do: "click", target: "Terms" }, {
      do: "read-page",
    }]);
    const second = { name: "second", url: `${first.url}#again`, steps: [{ do: "discover", filter: "Email" }] };
    const { tasks } = await desk.json(["batch", "-", "--jobs", 1], piped([first, second]));
    assert.equal(tasks[0].steps[1].output.opened.length, 1);
    assert.equal(tasks[1].window, tasks[0].window);
    assert.deepEqual(tasks[1].steps[0].output.elements.map(({ value }) => value || ""), [""]);
    await assertNothingIsLeft();
  });

  await t.step("a window that a task has closed is replaced", async () => {
    const closes = task("closes", [keyStep("ctrl+w")]);
    const result = await desk.json(["batch", "-", "--jobs", 1], piped([closes, task("replaced")]));
    assertDone(result);
    const [{ ms, steps }] = result.tasks;
    assert.ok(ms - steps[0].ms >= 1990, "a last action's requests get their time");
    assert.equal(signupsOf("replaced").length, 1);
    await assertNothingIsLeft();
  });

  await t.step("with reuse off, each task has a new window", async () => {
    const tasks = [task("new1", [{ do: "read-page" }]), task("new2", [{ do: "read-page" }])];
    const claims = journal(desk, "claimed").length;
    const { code, stdout } = await desk.run(["batch", "-", "--jobs", 1], piped(tasks, { reuse: false }));
    assert.equal(code, 0, stdout);
    assert.match(stdout, /^new1: done in .*\n {2}1\. read-page:[^]*Email[^]*\nnew2: done[^]*\n2 done in /);
    assert.equal(journal(desk, "claimed").slice(claims).filter(({ resource }) => resource !== "foreground").length, 2);
    await assertNothingIsLeft();
  });

  await t.step("a marked task has the foreground, and its window in front, throughout", async () => {
    const marked = { ...task("marked", [{ do: "wait", text: "Thanks", timeout: "2m" }]), has: ["payment-check"] };
    const running = desk.json(["batch", "-"], piped([marked]));
    await until("its turn", () => foregroundClaims().at(-1).reason === "it has a payment check");
    const window = (await scene.windowIds()).find((id) => id !== person.id);
    await until("its window to be in front", async () => await desktop.front() === window);
    await until("the person to get through the check", async () => {
      await desktop.xdotool("key", "ctrl+l");
      await desktop.type(`${scene.site.url("/thanks?task=marked")}\n`);
      return await until("the page", () => signupsOf("marked").length > 0, 10_000).catch(() => false);
    });
    const result = await running;
    assert.deepEqual(statuses(result.tasks), ["done"]);
    for (const id of result.leftOpen) await desktop.spawn(["wmctrl", "-ic", id.slice(1)]).done;
    await desktop.activate(person.id);
    await assertNothingIsLeft();
  });

  await t.step("an unattended caller's foreground task is refused before its first step", async () => {
    const tasks = [task("keyed", signupSteps("keyed", [keyStep("F2")])), task("quiet")];
    const result = await desk.json(["batch", "-"], piped(tasks, { env: { HOTDESK_ATTENDED: "0" } }));
    assert.deepEqual([result.exit, result.decision, result.error.code], [77, "block", "unattended"]);
    assert.deepEqual(statuses(result.tasks), ["failed", "done"]);
    assert.ok(!scene.loads.includes("keyed"));
  });

  await t.step("tasks wait for each other past the turn limit, also within the caller's own turn or run", async () => {
    desk.configure({ humanQuiet: "100ms", turnLimit: 0, ttl: "10m" });
    const plan = (prefix) => piped([1, 2].map((n) => task(prefix + n, [keyStep("F2"), keyStep("F8")])));
    assertDone(await desk.json(["batch", "-"], plan("limit")));
    await desk.json(["acquire", "--owner", "boss"]);
    assertDone(await desk.json(["batch", "-", "--owner", "boss"], plan("held")));
    assert.equal((await desk.json(["release", "--owner", "boss"])).released.length, 1);
    assert.equal((await desk.run(["run", "--", ...PROGRAM, "batch", "-"], plan("run"))).code, 0);
    assert.equal(scene.keys.filter(({ task }) => /^(limit|held|run)/.test(task)).length, 12);
    desk.configure({ humanQuiet: "100ms" });
    await assertNothingIsLeft();
  });

  await t.step("a task may name a window that is open, which stays open", async () => {
    const form = await openGtkForm(desktop);
    await desktop.activate(person.id);
    const steps = [{ do: "type", target: "Name", text: "native@example.com" }];
    const result = await desk.json(["batch", "-"], piped([{ name: "native", window: form.window, steps }]));
    assertDone(result);
    await until("the app to have the text", () => form.received().some(({ value }) => value === "native@example.com"));
    assert.ok((await scene.windowIds()).includes(form.window));
    form.process.kill();
    await assertNothingIsLeft();
  });

  await t.step("Ctrl-C closes and releases everything, and says how far each task got", async () => {
    const never = { do: "wait", text: "Never shown", timeout: "10m" };
    const asks = { do: "ask", text: "Please help", until: "Never shown" };
    const tasks = [task("waits", [never]), task("asks", [asks]), task("unstarted")];
    const batch = desk.start(["batch", "-", "--jobs", 2, "--json"], piped(tasks));
    await until("the question", () => foregroundClaims().at(-1).reason === "asks");
    batch.kill("SIGINT");
    const { code, stdout } = await batch.done;
    const { error } = JSON.parse(stdout);
    assert.deepEqual([code, error.code, error.leftOpen], [130, "cancelled", []]);
    assert.deepEqual(statuses(error.tasks), ["failed", "failed", "skipped"]);
    await assertNothingIsLeft();
  });

  await t.step("a terminal shows progress", async () => {
    Deno.writeTextFileSync(`${desk.folder}/plan.json`, piped([task("shown")]).stdin);
    const { code, stdout } = await desk.spawn(["script", "-qec", `${PROGRAM.join(" ")} batch plan.json`, "/dev/null"])
      .done;
    assert.equal(code, 0, stdout);
    assert.match(stdout, /0 of 1 done\s+shown: click \(step 2 of 3\)[^]*shown: done/);
  });

  await t.step("kill -9 leaves no lease", async () => {
    const batch = desk.start(["batch", "-"], piped([task("killed", [{ do: "wait", text: "Never", timeout: "10m" }])]));
    await until("its page to load", () => scene.loads.includes("killed"));
    batch.kill("SIGKILL");
    await batch.done;
    assert.deepEqual((await desk.json(["status"])).locks, []);
  });
});
