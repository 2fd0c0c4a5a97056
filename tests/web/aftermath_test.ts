// A click returns at its first effect. What comes after that must still be found, and must not harm the person.
import assert from "node:assert/strict";
import { Display } from "../../src/desktop/linux/x11/display.ts";
import { xidOf } from "../../src/desktop/linux/x11/window_manager.ts";
import { menusShownBy } from "../../src/desktop/linux/x11/windows.ts";
import { ON_DESKTOP } from "../support/desktop.ts";
import { until } from "../support/hotdesk.ts";
import { labels, webScene } from "./scene.ts";

Deno.test("what follows a click's first effect", ON_DESKTOP, async ({ step }) => {
  await using scene = await webScene(step, { "/help": "<title>Help</title><p>Help" });
  const { show, does, said, fails, unnoticed, lossless } = scene;

  await show(`<input type="date" id="day" aria-label="Day">
    <button onclick="say('pressed'); setTimeout(() => { day.showPicker(); watch() }, 200)">Pick</button>
    <script>
      const watch = (was = false) => {
        const is = day.matches(":open");
        if (is !== was) report("said", is ? "open" : "closed");
        if (is || !was) setTimeout(watch, 5, is);
      };
    </script>`);
  await unnoticed("a date picker is closed, though the click has returned", async () => {
    // On a busy machine, the click is still under way, and closes the picker itself.
    await scene.desk.json(["click", "--target", "Pick", "--window", scene.window]);
    await said("pressed", "open", "closed");
  });

  await show(`<input type="date" id="day" aria-label="Day"><button onclick="day.showPicker()">Pick</button>
    <button onclick="say(day.matches(':open'))">Ask</button>`);
  await unnoticed("one that comes at once is closed, and the click says so", async () => {
    await fails("needs_foreground", "click", "--target", "Pick");
    await does("click", "--target", "Ask");
    await said(false);
  });

  await show(
    `<button aria-expanded="false" onclick="this.ariaExpanded = true; setTimeout(() => list.hidden = false, 60)"
    >More</button><p id="list" hidden><a href="#">Rename</a>`,
  );
  await unnoticed("a menu that comes after its button says so is in the result", async () => {
    assert.deepEqual(labels((await does("click", "--target", "More")).appeared), ["link Rename"]);
  });

  await show(`<button onclick="this.textContent = 'Saving…'; setTimeout(() => location = '/help', 50)">Save</button>`);
  await unnoticed("a page that comes after its button has changed is waited for", async () => {
    assert.equal((await does("click", "--target", "Save")).page, "loaded");
  });

  await show(`<input aria-label="Name"><button onclick="say('joined')">Join</button>
    <button onclick="alert('Sure?'); say('answered')">Ask</button>`);
  await lossless("the page behind an alert is not acted on", async () => {
    assert.equal((await does("click", "--target", "Ask")).page, "dialog");
    await fails("element_covered", "click", "--target", "Join");
    await fails("element_covered", "type", "--target", "Name", "x");
    await does("click", "--target", "OK");
    await said("answered");
  });

  await show(`<button onclick="say('pressed'); open('/help', '', 'popup')">Help</button>`);
  await lossless("a pop-up that comes with a change of the page is in the result", async () => {
    const { opened } = await does("click", "--target", "Help");
    assert.deepEqual(opened.map(({ leased }) => leased), [true]);
    await until("its title", async () => (await scene.ok("windows")).windows.some(({ title }) => /Help/.test(title)));
  });
});

Deno.test("a submenu of the person's stays open through an agent's click in the same browser", ON_DESKTOP, async () => {
  await using scene = await webScene(undefined, { "/mine": "<p>Mine" });
  const { desktop } = scene;
  await scene.show(`<button onclick="report('said', 'pressed')">Slow</button>`);
  const mine = await scene.open("/mine", "Mine");
  await scene.ok("window", "release", "--window", mine);
  await desktop.clickOn(mine);
  using display = Display.open(new Map(Object.entries(desktop.env)));
  const menus = async () => (await menusShownBy(display, xidOf({ id: mine }))).length;
  await desktop.xdotool("key", "alt+f");
  await until("their menu", async () => await menus() === 1);

  // The click shows no effect, so it goes on watching while they move up to the first item that has a submenu.
  const clicking = scene.desk.json(["click", "--target", "Slow", "--window", scene.window]);
  await scene.said("pressed");
  await until("their submenu", async () => await menus() > 1 || void await desktop.xdotool("key", "Up", "Right"));
  assert.equal((await clicking).ok, true);
  assert.ok(await menus() > 1);
});

Deno.test("a click is confirmed by any text that it changes, and by nothing less", ON_DESKTOP, async ({ step }) => {
  await using scene = await webScene(step);
  const changes = {
    "a text node": `line.firstChild.data = 'Other'`,
    "a field": `field.value = 'Filled'`,
    "a drop-down": `list.selectedIndex = 1`,
    "another button": `other.textContent = 'Stop'`,
    "a labelled button": `cart.textContent = 'Full'`,
    "a picture": `picture.alt = 'Lake'`,
  };
  const buttons = Object.entries(changes).map(([what, script]) =>
    `<button onclick="${script}">Change ${what}</button>`
  );
  await scene.show(`<p id="line">Some</p><input id="field" aria-label="Field"><button id="other">Start</button>
    <button id="cart" aria-label="Cart">Empty</button>
    <select id="list" aria-label="List"><option>One<option>Two</select><img id="picture" alt="Hill" width="9" height="9">
    ${buttons.join("")}<button onclick="document.body.append(document.createElement('hr'))">Draw a line</button>`);
  for (const what of Object.keys(changes)) await step(what, () => scene.does("click", "--target", `Change ${what}`));
  assert.equal((await scene.run("click", "--target", "Draw a line")).effect, "unverified");
});
