import assert from "node:assert/strict";
import { PASSWORD } from "../contract/subject.ts";
import { ON_DESKTOP } from "../support/desktop.ts";
import { ACTIVATE } from "../windows/scene.ts";
import { nativeScene } from "./scene.ts";

/** `command` starts tests/apps/widgets_gtk4.py with this version. */
export function gtk4Suite(version, command) {
  Deno.test(`menus, tabs and lists in GTK ${version}`, ON_DESKTOP, async ({ step }) => {
    await using scene = await nativeScene(step, command);
    const { run, does, fails, got, listed, text, unnoticed } = scene;

    await unnoticed(
      "controls have the names that they show, and an entry that hides its text is a password",
      async () => {
        assert.deepEqual(await listed(), [
          ...["button More", "password PIN", "spinbutton Copies", "tab First", "tab Second", "button On First"],
          ...["option Inbox", "option Archive"],
        ]);
        assert.ok(!JSON.stringify([await run("discover"), await text()]).includes(PASSWORD));
      },
    );

    await unnoticed("a page that was shown before is left out once it is hidden", async () => {
      await does("click", "--target", "Second");
      assert.deepEqual(await listed("--filter", "button On"), ["button On Second"]);
    });

    await unnoticed("a spin button takes a number, and a row is selected", async () => {
      await does("type", "--target", "Copies", "7");
      await got("Copies", 7);
      await does("click", "--target", "Archive");
      await got("selected", "Archive");
    });

    await unnoticed("the window's commands are run as menu items, but not the clipboard's", async () => {
      const { menus } = await run("menu");
      assert.deepEqual(menus.map(({ name, items }) => [name, ...items.map(({ name }) => name)]), [["More"], [
        "page",
        "export",
        "save",
      ]]);
      await run("menu", "page > save");
      await got("command", "save");
      await fails("needs_foreground", "menu", "More > Export");
    });

    await step("real clicks land on a control, and on an item of a popover", async () => {
      await scene.desktop.xdotool("windowmove", "--sync", scene.window.slice(1), 500, 300);
      await run("click", "--target", "On Second", ...ACTIVATE, "--fast");
      await got("pressed", "On Second");
      await run("menu", "More > Export", ...ACTIVATE, "--fast");
      await got("command", "export");
    });
  });
}
