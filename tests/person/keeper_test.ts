import assert from "node:assert/strict";
import { lockFile } from "../../src/base/file_lock.ts";
import { ON_DESKTOP } from "../support/desktop.ts";
import { until } from "../support/hotdesk.ts";
import { openScene } from "../windows/scene.ts";

Deno.test("the keeper stays for a lease, and goes with the last", ON_DESKTOP, async ({ step }) => {
  await using scene = await openScene();
  const { desk, desktop, person, ok } = scene;
  const [first, second] = [await desktop.openPerson(), await desktop.openPerson()];
  await desktop.activate(person.id);
  const lease = (window) => desk.json(["window", "lease", "--window", window.id], { env: { HOTDESK_DEBUG: "1" } });
  for (const window of [first, second]) await lease(window);
  const pid = await until("the keeper", () => scene.keeper());
  const log = () => Deno.readTextFileSync(`${desk.home}/keeper.log`);

  async function raiseItself(window) {
    const losses = person.focusEvents.length;
    await desktop.askForFocus(window.id);
    await until("the focus to go and come back", () => person.focusEvents.length >= losses + 2);
    assert.equal(await desktop.front(), person.id);
  }

  await step("it sends back a leased window that takes the focus, even while the config is broken", async () => {
    await until("it to be watching", () => scene.world().isWatched());
    Deno.writeTextFileSync(`${desk.home}/config.json`, "{ torn");
    await raiseItself(first);
    await raiseItself(second);
    desk.configure({});
    assert.match(log(), new RegExp(`gave the focus back to ${person.id}: true`));
  });

  await step("it sleeps while nothing happens", async () => {
    const sleeps = () => /^voluntary_ctxt_switches:\s*(\d+)/m.exec(Deno.readTextFileSync(`/proc/${pid}/status`))[1];
    // A process that polls is never still for a second on end.
    let [count, since] = [sleeps(), performance.now()];
    await until("it to be still", () => {
      if (sleeps() !== count) [count, since] = [sleeps(), performance.now()];
      return performance.now() - since > 1000;
    });
  });

  await step("a stopped keeper cannot freeze the keyboard", async () => {
    Deno.kill(pid, "SIGSTOP");
    await raiseItself(second);
    await desktop.type("free");
    await until("the keys", () => person.text === "free");
  });

  await step("a hold ends by itself when the focus cannot be given back", async () => {
    await until("it to be done", () => scene.world().focus.state === "with_person");
    using _stuck = await lockFile(`${desk.home}/locks.mutex`, 60_000);
    await desktop.activate(second.id);
    const typedAt = performance.now();
    await desktop.type("held");
    await until("the keys to be let go", () => second.text === "held");
    assert.ok(performance.now() - typedAt > 900, "they were held");
  });

  await step("a leased window that the person clicks on stays in front, and gets their keys", async () => {
    await desktop.clickOn(first.id);
    await desktop.type("secret");
    await until("the keys", () => first.text === "secret");
    assert.equal(await desktop.front(), first.id);
    await desktop.activate(person.id);
  });

  await step("after a kill, the next command starts another", async () => {
    Deno.kill(pid, "SIGKILL");
    await until("it to die", () => !scene.host.process(pid));
    await lease(first);
    await until("the next keeper", () => scene.keeper() !== pid && scene.world().isWatched());
  });

  await step("one lease ends with its window, and the keeper with the other", async () => {
    await first.close();
    await until("the lease to end", async () => (await ok("status")).locks.length === 1);
    const last = scene.keeper();
    await ok("window", "release", "--window", second.id);
    await until("the keeper to exit", () => !scene.host.process(last));
  });
});

Deno.test("HOTDESK_DEBUG prints timings and stacks, and no typed text", ON_DESKTOP, async () => {
  await using scene = await openScene();
  const form = await scene.desktop.openApp("form");
  await scene.desktop.activate(form.window);
  await scene.desktop.activate(scene.person.id);
  const type = (name, env) => scene.desk.run(["type", "--target", name, "hunter2", "--window", form.window], { env });
  const [typed, failed] = [await type("Name", { HOTDESK_DEBUG: "1" }), await type("Submit", { HOTDESK_DEBUG: "1" })];
  assert.equal(typed.stdout, "confirmed (background)\n");
  assert.match(typed.stderr, /^\[type \d+ms\] send took [\d.]+ms$/m);
  assert.match(failed.stderr, /the command failed: .*\n +at /);
  const keeperLog = Deno.readTextFileSync(`${scene.desk.home}/keeper.log`);
  assert.doesNotMatch(typed.stderr + failed.stderr + keeperLog, /hunter2/);
  assert.equal((await type("Name")).stderr, "");
});
