import assert from "node:assert/strict";
import { appCommand, ON_DESKTOP } from "../support/desktop.ts";
import { ACTIVATE, latest } from "../windows/scene.ts";
import { commandsIn, nativeScene } from "./scene.ts";

Deno.test("menus, tools and tables in Qt 5", ON_DESKTOP, async ({ step }) => {
  await using scene = await nativeScene(step, appCommand("widgets_qt"));
  const { run, does, fails, got, text, unnoticed } = scene;

  await step("an item that runs a modal dialog answers with it, and the person loses no key", async () => {
    const lost = await scene.keysLostDuring(async () => {
      const dialog = commandsIn(scene, (await does("menu", "File > Rename")).opened[0].id);
      await dialog.does("type", "--near", "New name", "draft");
      await dialog.does("click", "--target", "OK");
    });
    await got("Rename", "draft");
    assert.equal(lost, 0);
  });

  await unnoticed("a spin box takes a number, and a text area more text", async () => {
    await does("type", "--target", "Copies", "7");
    await got("Copies", 7);
    await does("type", "--target", "Notes", " 🙂 ok", "--append");
    await got("Notes", "Zoë 🙂 ok");
  });

  await unnoticed("a field is left afterwards, which is when its app takes the text", async () => {
    await does("type", "--target", "Title", "Minutes");
    await got("Title", "Minutes");
  });

  await unnoticed("a table is read, and a row selected alone", async () => {
    assert.match(await text(), /item 1\t0\nitem 2\t2\n/);
    assert.doesNotMatch(await text(), /item 400/);
    assert.equal(await text("--range", "A400:B400"), "item 400\t798");
    for (const [row, price] of [["item 2", "2"], ["item 1", "0"]]) {
      await does("click", "--target", row);
      await got("selected", [row, price]);
    }
    await fails("needs_foreground", "click", "--double", "--target", "item 2");
  });

  await step("a real double click opens a row once it is in view, and hits no other before", async () => {
    const open = ["click", "--double", "--target", "item 500", ...ACTIVATE, "--fast"];
    assert.match((await fails("unsupported", ...open)).hint, /scroll --direction/);
    await run("scroll", "--target", "Prices", "--direction", "bottom", ...ACTIVATE, "--fast");
    await run(...open);
    await got("opened", "item 500");
    assert.equal(scene.received().filter(({ control }) => control === "opened").length, 1);
  });

  await step("a tool button that stays down is not made to look pressed, and a real click runs it", async () => {
    await fails("needs_foreground", "click", "--target", "Bold");
    assert.equal(latest(scene.received(), "Bold"), undefined);
    await does("click", "--target", "Bold", ...ACTIVATE, "--fast");
    await got("Bold", true);
  });

  await unnoticed("a tab is chosen", async () => {
    assert.deepEqual((await does("click", "--target", "Second")).element.states, ["selected"]);
    await got("tab", "Second");
  });
});
