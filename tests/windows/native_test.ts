import assert from "node:assert/strict";
import { ON_DESKTOP } from "../support/desktop.ts";
import { until } from "../support/hotdesk.ts";
import { holder } from "../support/turns.ts";
import { ACTIVATE, failedWith, latest, openScene } from "./scene.ts";

const LONG_TEXT = "abcdefghij".repeat(2000);

async function openInputLog(scene) {
  const { process, window, received } = await scene.desktop.openApp("input_log");
  await scene.desktop.activate(window);
  await scene.desktop.activate(scene.person.id);
  const count = (value) => received().filter((event) => event.value === value).length;
  return { process, window, received, count, refs: await scene.refs(window) };
}

Deno.test("real input, dialogs and the person, in a native app", ON_DESKTOP, async ({ step }) => {
  await using scene = await openScene();
  const { desk, desktop, person, ok, refused } = scene;
  const app = await openInputLog(scene);
  const { refs } = app;
  const inWindow = ["--window", app.window];
  const resultOf = async (process) => JSON.parse((await process.done).stdout);

  /** Starts an action, and does `meanwhile` with the action held still once the app has had this input from it. */
  async function midway(args, input, meanwhile, tries = 5) {
    const [before, releases] = [app.count(input), app.count("up")];
    const action = desk.start([...args, ...ACTIVATE, "--json"]);
    await until(`the first ${input}`, () => app.count(input) > before);
    action.kill("SIGSTOP");
    // A drag is short, and on a busy machine may be over before it is caught. The app answers after earlier input.
    if (input === "down" && tries > 1 && (await ok("read-page", ...inWindow), app.count("up") > releases)) {
      action.kill("SIGCONT");
      await action.done;
      return await midway(args, input, meanwhile, tries - 1);
    }
    await meanwhile(action);
    action.kill("SIGCONT");
    return await resultOf(action);
  }

  /** Returns once the app has handled all earlier input. */
  async function drained() {
    const before = app.count("pressed");
    await ok("click", refs.Top, ...ACTIVATE, "--fast");
    await until("the click", () => app.count("pressed") > before);
  }

  await step("an unattended job that asks for real input is left with no lease", async () => {
    failedWith("unattended", await desk.json(["click", refs.Top, ...ACTIVATE], { env: { HOTDESK_ATTENDED: "0" } }));
    assert.equal((await scene.listed(app.window)).lease, null);
  });

  await step("the window that the person is working in is refused, and can still be read", async () => {
    await scene.undisturbed(async () => {
      await until("the person to type", () => person.keys.length > 0);
      const { elements } = await ok("discover", "--window", person.id);
      await refused("window_in_use", "type", elements[0].ref, "intruder");
      await refused("window_in_use", "window", "lease", "--window", person.id);
    });
  });

  await step("key goes to an app's only window, and the runbook says why", async () => {
    assert.equal((await ok("key", "shift+a", "--app", "input_log", ...ACTIVATE)).via, "foreground");
    await scene.personIsBack();
    assert.equal((await ok("discover", ...inWindow, "--filter", "Field")).elements[0].value, "A");
    assert.match(
      (await desk.run(["runbook"])).stdout,
      /\| 1 \| input_log.* \| a test needs real input \| key \| agent \|/i,
    );
  });

  await step("a dialog is a window, which inherits the lease and leaves the person in front", async () => {
    const { opened: [dialog] } = await ok("click", refs.Confirm);
    assert.equal(await desktop.front(), person.id);
    assert.equal((await scene.listed(dialog.id)).parent, app.window);
    await ok("window", "release", "--window", dialog.id);
    await refused("window_leased", "click", "--target", "No", "--window", dialog.id, "--owner", "other");
    assert.equal((await ok("click", "--target", "Yes", "--window", dialog.id)).effect, "confirmed");
    await until("the answer", () => latest(app.received(), "Sure?") === true);
  });

  await step("a signal in the middle of a drag leaves the button up", async () => {
    for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) {
      failedWith("cancelled", await midway(["drag", refs.Top, refs.Bottom], "down", (action) => action.kill(signal)));
      await until("the release", () => app.count("up") === app.count("down"));
      await scene.personIsBack();
    }
  });

  await step("a drag stops when the pointer is moved, and leaves the button up", async () => {
    const result = await midway(["drag", refs.Top, refs.Bottom], "down", () => desktop.xdotool("mousemove", 5, 5));
    assert.match(failedWith("interrupted", result).message, /pointer/);
    await until("the release", () => app.count("up") === app.count("down"));
  });

  await step(
    "a window that stays on top gets neither a click nor a drop that was meant for what it covers",
    async () => {
      const cover = await openInputLog(scene);
      const number = (id) => id.slice(1);
      await desktop.spawn(["wmctrl", "-i", "-r", number(cover.window), "-b", "add,above"]).done;
      await desktop.xdotool("windowmove", "--sync", number(app.window), 0, 0);
      await desktop.xdotool("windowmove", "--sync", number(cover.window), 0, 250);
      const before = app.count("down");
      assert.match((await refused("element_covered", "click", refs.Bottom, ...ACTIVATE)).message, /input_log/);
      await refused("element_covered", "drag", refs.Top, refs.Bottom, ...ACTIVATE);
      await drained();
      assert.deepEqual([app.count("down") - before, cover.count("down")], [1, 0]);
      cover.process.kill();
      await until("the cover to go", async () => !await scene.listed(cover.window));
    },
  );

  await step("typing stops when the window leaves the front", async () => {
    const before = app.count("key");
    const result = await midway(["type", refs.Field, LONG_TEXT], "key", () => desktop.activate(person.id));
    assert.match(failedWith("interrupted", result).message, /left the front/);
    // Keys that the app has yet to handle would pass for the next step's.
    await drained();
    assert.ok(app.count("key") - before < LONG_TEXT.length);
  });

  await step("a holder that stalls and loses its turn sends no more than the piece that it had begun", async () => {
    let before;
    const result = await midway(["type", refs.Field, LONG_TEXT], "key", async () => {
      assert.equal(await holder(desk), "agent");
      await ok("revoke");
      await ok("acquire", "--owner", "next");
      await ok("read-page", ...inWindow);
      before = app.count("key");
    });
    failedWith("turn_lost", result);
    await ok("release", "--owner", "next");
    await drained();
    assert.ok(app.count("key") - before <= 16, `${app.count("key") - before} more keys`);
  });

  await step("ask holds other agents off until the person has answered", async () => {
    const asking = desk.start(["ask", "Press Enter", ...inWindow, "--until", "Answered", "--json"]);
    await until("the window to come forward", async () => await desktop.front() === app.window);
    assert.match((await refused("busy", "acquire", "--owner", "other", "--wait", 0)).message, /Press Enter/);
    await refused("window_leased", "window", "lease", ...inWindow, "--owner", "other");
    await desktop.xdotool("mousemove", "--window", app.window.slice(1), 300, 32, "click", 1, "key", "Return");
    assert.equal((await resultOf(asking)).ok, true);
    assert.equal((await scene.listed(app.window)).lease.owner, "agent");
  });

  await step("a paused desk refuses actions, but not reading", async () => {
    await desktop.activate(person.id);
    await ok("pause");
    await refused("paused", "click", refs.Top);
    await refused("paused", "window", "open");
    await ok("discover", ...inWindow);
    await ok("resume");
  });

  await step("an app that does not answer holds up nobody else", async () => {
    app.process.kill("SIGSTOP");
    const stuck = desk.start(["click", refs.Top, "--json"]);
    await ok("discover", "--window", person.id, "--owner", "other");
    assert.equal(stuck.stdout, "", "the other call waited for the stuck one");
    failedWith("app_unresponsive", await resultOf(stuck));
    app.process.kill("SIGCONT");
  });

  await step("another program's window is reported, and the person gets the focus back", async () => {
    const { opened: [launched] } = await ok("click", refs.Launch);
    assert.deepEqual([launched.title, launched.leased], ["Launched", true]);
    assert.equal(await desktop.front(), person.id);
    await ok("click", "--target", "OK", "--window", launched.id);
  });

  await step("a window that is in front because no other is open is free", async () => {
    await ok("window", "release", ...inWindow);
    await person.close();
    await desktop.activate(app.window);
    await until("the last input to be old", async () => (await desk.json(["type", refs.Field, "alone"])).ok, 20_000);
  });
});
