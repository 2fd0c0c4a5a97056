// Moments in which the person and an agent cross, as they do on a crowded desktop.
import assert from "node:assert/strict";
import { startOperation } from "../../src/base/operation.ts";
import { delay } from "../../src/base/waiting.ts";
import { applyChange, observe, windowsToGuard } from "../../src/rules/focus.ts";
import { readScreen } from "../../src/turns/snapshot.ts";
import { FakeDesk } from "../fake/desk.ts";
import { ON_DESKTOP } from "../support/desktop.ts";
import { testDesk, until } from "../support/hotdesk.ts";
import { agent, DESKTOP_TOOL } from "../support/turns.ts";
import { startTyping } from "../support/typist.ts";
import { failedWith } from "../windows/scene.ts";
import { personScene } from "./scene.ts";

/** `window open`, with a shell script in the place of the browser's command. */
function openThrough({ desk, site }, script, page) {
  const folder = Deno.makeTempDirSync({ dir: desk.folder });
  Deno.writeTextFileSync(`${folder}/chromium`, `#!/bin/sh\nPATH=\${PATH#*:}\n${script}\n`, { mode: 0o755 });
  return desk.json(["window", "open", site.url(page)], { env: { PATH: `${folder}:${desk.env.PATH}` } });
}

Deno.test("window open takes no window of the person's when its own does not come", ON_DESKTOP, async ({ step }) => {
  await using scene = await personScene();
  const { site } = scene;
  const { pid } = await scene.listed(await scene.open("/second", "You have arrived"));

  await step("because the browser's command is slow", async () => {
    const launch = `xdotool key Return; DESKTOP_STARTUP_ID= chromium $(echo "$@" | sed s/?own//)`;
    // For longer than a window has to be alone to pass for the one that was asked for.
    const { window } = await openThrough(scene, `${launch}; sleep 8; exec chromium "$@"`, "/form?own");
    const { windows } = await scene.ok("windows");
    assert.equal(windows.find(({ id }) => id === window).url, site.url("/form?own"));
    assert.equal(windows.find(({ url }) => url === site.url("/form")).lease, null);
  });

  await step("because the browser died with the request, which it says without waiting for a window", async () => {
    const { message, retry } = failedWith("failed", await openThrough(scene, `kill -KILL ${pid}`, "/form"));
    assert.deepEqual([message, retry], ["the browser quit before it had opened the window", "safe"]);
  });
});

Deno.test("no key that follows another tool's call goes to the window that it left in front", ON_DESKTOP, async () => {
  await using scene = await personScene();
  const { desk, desktop, person } = scene;
  const target = await desktop.openPerson({ title: "Target" });
  await desktop.activate(person.id);
  const tool = agent(desk, "tool", { env: { HOTDESK_OWNER: undefined } });
  const isGuarded = () => windowsToGuard(scene.world()).includes(target.id);
  assert.equal((await tool.before(DESKTOP_TOOL)).code, 0);
  await desktop.activate(target.id);
  await until("the focus to be lent", () => scene.world().focus.state === "lent");
  assert.ok(!isGuarded(), "the tool's own keys are not held up");
  await tool.after();
  assert.ok(isGuarded(), "between two calls, a key can only be the person's");

  assert.equal((await tool.before(DESKTOP_TOOL)).code, 0);
  const typist = await startTyping(desktop, { physical: true, intervalMs: 2 });
  await until("their keys during the call", () => target.text.length > 50);
  await until("the guard to be ready for the call's end", isGuarded);
  const ending = tool.after();
  while (scene.world().screenLocks()[0].turn.calls.length > 0) await delay(0);
  const inCall = typist.typed.length;
  await ending;
  await until("their window to get a key", () => person.text);
  const typed = await typist.stop();
  await until("every key", () => target.text + person.text === typed);
  assert.ok(target.text.length <= inCall, `${target.text.length - inCall} keys went astray after the call`);
});

Deno.test("a switch stands though the focus was being given back at that moment", ON_DESKTOP, async () => {
  await using scene = await personScene();
  const { desktop, person, host } = scene;
  const chosen = await desktop.openPerson({ title: "Chosen" });
  await desktop.activate(person.id);
  // The test is the keeper here, so that it can be too busy to look between the two changes.
  using desk = await desktop.openDesk();
  const screen = await desk.screen(startOperation("test", new Map()));
  const world = scene.world();
  observe(world, await readScreen(host, screen));
  using changes = await screen.changes(() => {});

  await desktop.activate(chosen.id);
  await screen.activate(world.focus.saved.window);
  for (const change of await changes.take()) applyChange(world, change);
  assert.deepEqual([world.focus.saved.window.id, world.focus.state], [chosen.id, "taken"]);

  // A request for the window that is in front already is no switch.
  await desktop.activate(person.id);
  await screen.activate(world.focus.saved.window);
  const focused = (await changes.take()).filter(({ is }) => is === "focused");
  assert.deepEqual(focused.map(({ place }) => place.window.id), [chosen.id]);
});

Deno.test("an agent that is stopped with the kernel lock does not hold up the desk", ON_DESKTOP, async () => {
  await using desk = testDesk({ config: {} });
  const stopped = desk.spawn([
    "flock",
    "--no-fork",
    `${desk.home}/locks.mutex`,
    "sh",
    "-c",
    "echo locked; kill -STOP $$",
  ]);
  await stopped.until("it had the lock", () => stopped.stdout);
  assert.equal((await desk.json(["acquire", "--wait", "20s"])).ok, true);
});

Deno.test("a browser window whose title lags is not taken for another that has that title", ON_DESKTOP, async () => {
  await using scene = await personScene({ "/mine": "<title>Mine</title>Private", "/own": "<title>Own</title>Form" });
  const { desk, desktop } = scene;
  await scene.open("/mine", "Private");
  const window = await scene.open("/own", "Form");
  // As if both had just opened: neither is matched with its accessible tree yet, and their titles are not settled.
  Deno.removeSync(`${desk.home}/linux/frames.json`);
  await desktop.xdotool("set_window", "--name", "Mine - Chromium", window.slice(1));
  // Under a tiling window manager, their places still tell them apart.
  const { text, error } = await desk.json(["read-page", "--window", window]);
  assert.match(text ?? error.code, /^(Form|window_unreachable)$/);
  await desktop.xdotool("set_window", "--name", "Own - Chromium", window.slice(1));
  assert.match((await scene.ok("read-page", "--window", window)).text, /Form/);
});

for (const [waitedMs, isTheirs] of [[3000, true], [20_000, false]]) {
  const whose = isTheirs ? "theirs once they type in it" : "the tool's";
  Deno.test(`a window that comes in a desktop call, ${waitedMs} ms after the person's click, is ${whose}`, async () => {
    using desk = new FakeDesk();
    const { desktop, machine } = desk;
    const [leased, terminal] = [desktop.open(desktop.browser), desktop.open(machine.spawn("terminal"))];
    await desk.run("window lease", { window: leased.id });
    await machine.advance(1000);
    desktop.input({ isCommand: true, source: "physical" });
    await machine.advance(waitedMs);
    await desk.run("acquire", {}, "tool");
    const opened = desktop.open(machine.spawn("viewer"));
    await machine.advance(500);
    desktop.type("physical");
    await desk.run("release", {}, "tool");
    await machine.advance(10_000);
    assert.equal(desktop.front, isTheirs ? opened : terminal);
  });
}

/** The person is in a browser window of their own, and the agent has leased another. */
async function sharedBrowser() {
  const desk = new FakeDesk();
  const [page, mine] = [desk.desktop.open(desk.desktop.browser), desk.desktop.open(desk.desktop.browser)];
  await desk.run("window lease", { window: page.id });
  await desk.machine.advance(1000);
  return Object.assign(desk, { page, mine });
}

Deno.test("a window that its agent brings forward just after the person's click does not become theirs", async () => {
  using desk = await sharedBrowser();
  const { desktop, machine } = desk;
  await desk.run("acquire", {}, "agent");
  await machine.advance(100);
  desktop.input({ isCommand: true, source: "physical" });
  desktop.raise(desk.page, "pager");
  await machine.advance(100);
  await desk.run("release", {}, "agent");
  await machine.advance(10_000);
  assert.equal(desktop.front, desk.mine);
});

for (const [isCommand, afterMs] of [[true, 10], [true, 2500], [false, 2500]]) {
  const input = isCommand ? "a shortcut" : "a plain key";
  Deno.test(`a pop-up ${afterMs} ms after an agent's click goes back, after ${input} in the same browser`, async () => {
    using desk = await sharedBrowser();
    const { desktop, machine, page } = desk;
    desktop.onPress = () => {
      page.text = "pressed";
      machine.after(afterMs, () => {
        desktop.input({ isCommand, source: "physical" });
        desktop.open(desktop.browser, { isPopUp: true });
      }, null);
    };
    await desk.run("click", { target: "Go", window: page.id });
    await machine.advance(10_000);
    assert.equal(desktop.front, desk.mine);
  });
}

Deno.test("one agent's pop-up gets none of the keys of another's desktop tool", async () => {
  using desk = await sharedBrowser();
  const { desktop, machine, page } = desk;
  await desk.run("acquire", {}, "tool");
  const editor = desktop.open(machine.spawn("editor"));
  await machine.advance(5000);
  let popUp;
  desktop.onPress = () => popUp = desktop.open(desktop.browser, { isPopUp: true });
  await desk.run("click", { target: "Go", window: page.id });
  assert.equal(desktop.front, editor);
  desktop.raise(popUp, "app");
  desktop.type();
  await machine.advance(500);
  assert.deepEqual([popUp.keys, editor.keys], [0, 1]);
});

Deno.test("an action that still waits in a window that has gone keeps no lease on the next with its id", async () => {
  using desk = await sharedBrowser();
  const { desktop, machine, page } = desk;
  await desk.run("acquire", {}, "tool");
  const waiting = desk.start("click", { target: "Go", window: page.id, activate: true, reason: "a test" });
  await machine.advance(1000);
  desktop.quit(desktop.browser);
  const app = machine.spawn("editor");
  assert.ok([desktop.open(app), desktop.open(app)].some(({ id }) => id === page.id));
  await machine.advance(1000);
  assert.deepEqual((await desk.run("windows", {}, "other")).windows.map(({ lease }) => lease), [null, null]);
  await desk.run("release", {}, "tool");
  await assert.rejects(machine.until(waiting), { code: "turn_lost" });
});

Deno.test("a click is not confirmed by its browser's crash", ON_DESKTOP, async () => {
  await using scene = await personScene({ "/mute": `<button onclick="report('got', 1)">Send</button>` });
  const window = await scene.open("/mute", "Send");
  const { pid } = await scene.listed(window);
  const clicking = scene.desk.json(["click", "--target", "Send", "--window", window]);
  await until("the click", () => scene.site.received("/mute").some(({ control }) => control === "got"));
  Deno.kill(pid, "SIGKILL");
  assert.notEqual((await clicking).effect, "confirmed");
});

for (const isPersonActive of [false, true]) {
  const outcome = isPersonActive ? "is not tried again if the person has just clicked" : "is tried again";
  Deno.test(`a restore that fails once ${outcome}`, async () => {
    using desk = await sharedBrowser();
    const { desktop, machine } = desk;
    desktop.raise(desk.page, "app");
    desktop.raise = () => {
      delete desktop.raise;
      if (isPersonActive) desktop.input({ isCommand: true, source: "physical" });
      return false;
    };
    await machine.advance(10_000);
    assert.equal(desktop.front, isPersonActive ? desk.page : desk.mine);
  });
}

Deno.test("a click that waits for the foreground claims no window that opens meanwhile", ON_DESKTOP, async () => {
  await using scene = await personScene({
    "/save": `<button onclick="setTimeout(() => this.after('Saved'), 300)">Save</button>`,
    "/sign-in": `<button onclick="open('/second', '', 'width=300,height=200')">Sign in</button>`,
  });
  const { desk, desktop, person } = scene;
  const [saving, signing] = [await scene.open("/save", "Save"), await scene.open("/sign-in", "Sign in")];
  await scene.ok("window", "release", "--window", signing);
  const typist = await startTyping(desktop);
  await until("their keys", () => person.text);
  const waiting = desk.json(["click", "--target", "Save", "--window", saving, "--activate", "--reason", "a test"]);
  await until("the click to wait", () => scene.world().screenLocks()[0]?.queue.length);

  const popUp = await desk.json(["click", "--target", "Sign in", "--window", signing], {
    env: { HOTDESK_OWNER: "other" },
  });
  await typist.stop();
  assert.deepEqual(popUp.opened.map(({ leased }) => leased), [true]);
  const { effect, opened } = await waiting;
  assert.deepEqual([effect, opened], ["confirmed", undefined]);
});

for (const isRaising of [true, false]) {
  const next = isRaising ? "has taken the front" : "shows no sign of taking it";
  Deno.test(`a window that is still in front is worked in the background once the next agent ${next}`, async () => {
    using desk = await sharedBrowser();
    const { desktop, machine, page } = desk;
    const presses = [];
    desktop.onPress = () => presses.push(desktop.front);
    await desk.run("acquire", {}, "next");
    desktop.raise(page, "pager");
    const clicking = desk.start("click", { target: "Go", window: page.id });
    await machine.advance(300);
    assert.deepEqual(presses, []);
    if (isRaising) desktop.raise(desk.mine, "pager");
    await machine.until(clicking);
    assert.deepEqual(presses, [isRaising ? desk.mine : page]);
  });
}
