import assert from "node:assert/strict";
import { macTest, PNG, targetIn, windowOf } from "./stand_in/mac.ts";
import { button, text } from "./stand_in/scene.ts";

const ALL = { limit: 100 };
const titles = async (desktop) => (await desktop.windows()).map(({ title }) => title);

macTest("windows are listed front to back, with ids that survive reordering", async ({ scene, desktop }) => {
  scene.mayRecordScreen = false;
  const app = scene.addApp("Editor");
  const [first, second] = ["first", "second"].map((title) => scene.addWindow(app, title));
  assert.deepEqual(await desktop.windows(), [scene.person, second, first].map(windowOf));
  scene.switchTo(first);
  assert.deepEqual(await desktop.windows(), [first, scene.person, second].map(windowOf));
});

macTest(
  "minimised windows and alerts are listed; overlays, bubbles and closed windows are not",
  async ({ scene, desktop }) => {
    const app = scene.addApp("Editor");
    scene.addWindow(app, "minimised", [], { AXMinimized: true });
    scene.addWindow(app, "alert", [], { layer: 8, hasNoPlace: true });
    scene.addWindow(app, "overlay", [], { layer: 25 });
    scene.addWindow(app, "bubble", [], { isStray: true }).remove();
    for (scene.macOS of [15, 26]) scene.close(scene.addWindow(app, "closed", [], { isKept: true }));
    assert.deepEqual(await titles(desktop), ["shell", "alert", "minimised"]);
    await assert.rejects(desktop.text(windowOf(scene.stack.find(({ isKept }) => isKept))), { code: "no_such_window" });
  },
);

macTest("a window on another Space is listed, and is unreachable rather than closed", async ({ scene, desktop }) => {
  const window = scene.addWindow(scene.addApp("Editor"), "notes", [button("Save")]);
  const target = await targetIn(desktop, window, "Save");
  window.space = 2;
  assert.deepEqual(await desktop.windows(), [scene.person, window].map(windowOf));
  await assert.rejects(desktop.elements(target.window, ALL), { code: "window_unreachable", retry: "safe" });
  await assert.rejects(desktop.inspect(target), { code: "window_unreachable" });
  scene.space = 2;
  assert.equal((await desktop.inspect(target)).name, "Save");
});

macTest("without the private calls, windows are still listed, and reading says why not", async (mac) => {
  const { scene, screen, desktop } = mac;
  scene.addWindow(scene.addApp("Editor"), "notes", [], { space: 2 });
  assert.equal((await screen.front()).id, windowOf(scene.person).id);
  assert.deepEqual(await titles(desktop), ["shell", "notes"]);
  await assert.rejects(desktop.text(windowOf(scene.person)), { code: "unsupported" });
}, { flags: ["-DWITHOUT_PRIVATE_CALLS"] });

macTest("a sheet is a window of its own, with its parent named", async ({ scene, desktop }) => {
  const window = scene.addWindow(scene.addApp("Editor"), "notes", [button("Print")]);
  const sheet = scene.addSheet(window, [
    text("Save changes?"),
    button("Cancel", { onPress: () => scene.close(sheet) }),
  ]);
  const listed = (await desktop.windows()).find(({ parent }) => parent);
  assert.deepEqual(listed, { ...windowOf(sheet), parent: windowOf(window).id });
  const names = async (of) => (await desktop.elements(of, ALL)).elements.map(({ name }) => name);
  assert.deepEqual([await names(windowOf(window)), await names(listed)], [["Print"], ["Cancel"]]);

  await assert.rejects(desktop.closeWindow(listed), { code: "unsupported" });
  sheet.AXCancelButton = sheet.find("Cancel");
  assert.equal(await desktop.closeWindow(listed), "confirmed");
});

macTest("a dialog that the system protects is listed, and needs the person", async ({ scene, desktop }) => {
  for (const name of ["SecurityAgent", "UserNotificationCenter"]) {
    const dialog = scene.addWindow(scene.addApp(name), name, [button("Allow")], { layer: 1000 });
    assert.ok((await titles(desktop)).includes(name));
    await assert.rejects(desktop.elements(windowOf(dialog), ALL), { code: "needs_person" });
    assert.ok(scene.messages.every(({ target }) => target.app !== dialog.app));
  }
});

macTest("a missing permission or a locked screen is an error, never an empty list", async ({ scene, desktop }) => {
  const reads = [() => desktop.windows(), () => desktop.elements(windowOf(scene.person), ALL)];
  scene.isLocked = true;
  for (const read of reads) await assert.rejects(read, { code: "screen_locked" });
  Object.assign(scene, { isLocked: false, isTrusted: false });
  const denied = { code: "permission_denied", hint: /Privacy & Security > Accessibility, turn on Terminal/ };
  for (const read of reads) await assert.rejects(read, denied);

  Object.assign(scene, { isTrusted: true, onMessage: () => scene.isTrusted = false });
  await assert.rejects(reads[1], denied);
});

macTest("a screen that locks during a read does not leave an empty answer", async ({ scene, desktop }) => {
  const window = scene.addWindow(scene.addApp("Editor"), "notes", [button("Save"), button("Print")]);
  const target = await targetIn(desktop, window, "Print");
  const reads = [() => desktop.windows(), () => desktop.elements(target.window, ALL), () => desktop.inspect(target)];
  for (const at of [window.app, window]) {
    scene.onMessage = ({ call, target }) => scene.isLocked ||= call === "readMany" && target === at;
    for (const read of reads) {
      scene.isLocked = false;
      await assert.rejects(read, { code: "screen_locked" });
    }
  }
});

macTest("a listing that fails leaves no message to a slow app in flight", async ({ scene, desktop }) => {
  const { app } = scene.addWindow(scene.addApp("Slow"), "notes");
  app.isStuck = true;
  scene.onMessage = ({ target }) => scene.isLocked ||= target === scene.person;
  // The stand-in counts what such a message holds as leaked.
  await assert.rejects(desktop.windows(), { code: "screen_locked" });
});

macTest(
  "a stuck app keeps its windows in the list, is asked once, and holds up no other",
  async ({ scene, desktop }) => {
    scene.mayRecordScreen = false;
    const stuck = scene.addWindow(scene.addApp("Stuck"), "last known", [], { AXMinimized: true });
    scene.person.append(text("still here"));
    await desktop.windows();
    scene.addWindow(stuck.app, "never seen");
    Object.assign(stuck.app, { isStuck: true });
    scene.messages = [];
    // The clock stands still, so that the app is still being left alone however slowly this runs.
    const now = scene.now();
    scene.now = () => now;
    for (let i = 0; i < 3; i++) assert.deepEqual(await titles(desktop), ["shell", "", "last known"]);
    assert.equal(scene.messages.filter(({ target }) => target.app === stuck.app).length, 1);

    const order = [];
    await Promise.all([
      assert.rejects(desktop.text(windowOf(stuck)), { code: "app_unresponsive", retry: "safe" }).then(() =>
        order.push("stuck")
      ),
      desktop.text(windowOf(scene.person)).then((text) => order.push(text)),
    ]);
    assert.deepEqual(order, ["still here", "stuck"]);

    stuck.app.isStuck = false;
    scene.now = () => now + 60_000;
    assert.deepEqual(await titles(desktop), ["shell", "never seen", "last known"]);
  },
);

macTest("an app that sticks halfway through the listing is asked no more", async ({ scene, openDesktop }) => {
  const app = scene.addApp("Stuck");
  for (const title of ["a", "b", "c"]) scene.addWindow(app, title);
  for (const stickAt of ["windowNumber", "readMany"]) {
    let unanswered = 0;
    scene.onMessage = ({ call, target }) => {
      if (target.parent === app && (unanswered || call === stickAt)) app.unansweredMessages = ++unanswered;
    };
    assert.deepEqual(await titles(await openDesktop()), ["shell", "c", "b", "a"]);
    assert.equal(unanswered, 1);
  }
});

macTest(
  "an app that has just started is asked again; one that has quit is not waited for",
  async ({ scene, desktop }) => {
    const window = scene.addWindow(scene.addApp("Editor", { unansweredMessages: 1 }), "notes", [text("ready")]);
    assert.equal(await desktop.text(windowOf(window)), "ready");
    scene.quit(window.app);
    await assert.rejects(desktop.text(windowOf(window)), { code: "no_such_window" });
  },
);

macTest("closing is confirmed only when the window has gone", async ({ scene, desktop }) => {
  const window = scene.addWindow(scene.addApp("Editor"), "notes");
  window.AXCloseButton.onPress = () => scene.addSheet(window, [button("Save")]);
  assert.equal(await desktop.closeWindow(windowOf(window)), "unverified");
  window.AXCloseButton.onPress = () => scene.isLocked = true;
  assert.equal(await desktop.closeWindow(windowOf(window)), "unverified");
});

macTest("a screenshot is of that window, leaves no file, and says what it lacks", async ({ scene, desktop }) => {
  const window = scene.addWindow(scene.addApp("Editor"), "notes");
  assert.deepEqual(await desktop.screenshot(windowOf(window)), PNG);
  assert.throws(() => Deno.statSync(window.capturedTo), Deno.errors.NotFound);
  window.AXMinimized = true;
  await assert.rejects(desktop.screenshot(windowOf(window)), { code: "window_unreachable" });
  scene.mayRecordScreen = false;
  await assert.rejects(desktop.screenshot(windowOf(window)), {
    code: "permission_denied",
    message: /Screen Recording/,
  });
});
