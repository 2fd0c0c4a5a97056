import assert from "node:assert/strict";
import { appCommand, ON_DESKTOP } from "../support/desktop.ts";
import { until } from "../support/hotdesk.ts";
import { ACTIVATE, latest } from "../windows/scene.ts";
import { commandsIn, nativeScene } from "./scene.ts";

Deno.test("menus, fields and lists in GTK 3", ON_DESKTOP, async ({ step }) => {
  await using scene = await nativeScene(step, appCommand("widgets_gtk3"));
  const { run, does, fails, got, listed, text, unnoticed } = scene;
  const picked = () => scene.received().filter(({ control }) => control === "menu").map(({ value }) => value);

  await unnoticed("closed menus come after the content, and are no part of the text", async () => {
    const all = await listed();
    assert.equal(all[0], "spinbutton Copies");
    assert.deepEqual(all.slice(-7).map((one) => one.replace("menuitem ", "")), [
      ...["Save All", "Save As…", "Print", "notes.txt", "Quit", "Copy", "Apply"],
    ]);
    assert.doesNotMatch(await text(), /Quit|On Second/);
    await fails("timeout", "wait", "Quit", "--timeout", "100ms");
  });

  await unnoticed("a long list is read by its rows in view, or by a range", async () => {
    assert.match(await text(), /Name\tSize\nold report.txt\t0 kB\nfile 2\t2 kB\n[^]*\[That is \d of 50000 rows/);
    assert.deepEqual((await listed("--filter", "file")).slice(0, 2), ["table Files", "option file 2"]);
    assert.equal(await text("--range", "B40001:A40000"), "file 40000\t79998 kB\nfile 40001\t80000 kB");
    assert.equal(await text("--range", "A50000:Z50002"), "file 50000\t99998 kB");
    assert.equal(await text("--target", "Chores", "--range", "B1"), "Water the plants");
    assert.match(JSON.stringify(await run("discover", "--dump")), /"table"/);
    await run("click", "--target", "Count");
    assert.ok(await until("the count", () => latest(scene.received(), "rows asked for")) < 100);
  });

  await unnoticed("a range that is none, is too large or has no table is refused", async () => {
    for (const range of ["A0", "1A", "A1:", "A1:B2:C3"]) {
      assert.match((await fails("usage", "read-page", "--range", range)).message, /A1:C9/);
    }
    assert.match((await fails("usage", "read-page", "--range", "A1:B9999")).message, /10000 cells/);
    await fails("unsupported", "read-page", "--target", "Location", "--range", "A1");
  });

  await unnoticed("menu lists the menus, or one of them, and takes no lease for that", async () => {
    await run("window", "release");
    assert.equal(
      (await scene.desk.run(["menu", "--window", scene.window])).stdout,
      "File: Save All | Save As… | Print (disabled) | Recent > | Quit\nEdit: Copy | Apply\n" +
        "View: (empty until it opens; give an item's path, with --activate)\n",
    );
    assert.deepEqual((await run("menu", "File > Recent")).menus, [
      { name: "Recent", states: [], items: [{ name: "notes.txt", states: [] }] },
    ]);
    assert.equal((await scene.ok("windows")).windows.find(({ id }) => id === scene.window).lease, null);
  });

  await unnoticed("menu runs an item by its path, however that is written, and so does --target", async () => {
    for (const path of ["File > Save As", "file>save as...", "File > Recent > notes.txt"]) await run("menu", path);
    await run("click", "--target", "Quit");
    await got("menu", "Quit");
    assert.deepEqual(picked(), ["Save As…", "Save As…", "notes.txt", "Quit"]);
  });

  await unnoticed("a menu's item and a range are steps of a plan", async () => {
    const steps = [{ do: "menu", path: "File > Save All" }, { do: "read-page", range: "A7:B7" }];
    Deno.writeTextFileSync(
      `${scene.desk.folder}/plan.json`,
      JSON.stringify({ tasks: [{ name: "save", window: scene.window, steps }] }),
    );
    await run("window", "release");
    assert.match(JSON.stringify(await scene.ok("batch", "plan.json")), /file 7\\t12 kB/);
    await got("menu", "Save All");
  });

  await unnoticed("a button goes before a closed menu's item of the same name", async () => {
    await run("click", "--target", "Apply");
    await got("Apply", "pressed");
  });

  await unnoticed("menu runs nothing for part of a name, a disabled item, the clipboard or an empty menu", async () => {
    const before = picked();
    assert.deepEqual((await fails("no_such_element", "menu", "File > Save")).candidates.slice(0, 2), [
      "Save All",
      "Save As…",
    ]);
    await fails("no_such_element", "menu", "File > Quit > Now");
    await fails("usage", "menu", "File >");
    await fails("element_disabled", "menu", "File > Print");
    for (const path of ["Edit > Copy", "View > Zoom"]) await fails("needs_foreground", "menu", path);
    assert.deepEqual(picked(), before);
  });

  await step("with --activate it opens the menus, and leaves none open after a mistake", async () => {
    for (
      const [path, name] of [["View > Zoom", "Zoom"], ["Edit > Copy", "Copy"], [
        "File > Recent > notes.txt",
        "notes.txt",
      ]]
    ) {
      await run("menu", path, ...ACTIVATE, "--fast");
      await got("menu", name);
    }
    await fails("no_such_element", "menu", "File > Recent > other.txt", ...ACTIVATE, "--fast");
    await scene.personIsBack();
    await scene.undisturbed(() => run("discover"));
  });

  await unnoticed("a spin button's app gets the number, and one out of range is not confirmed", async () => {
    await does("type", "--target", "Copies", "7");
    await got("Copies", 7);
    const { effect, element } = await run("type", "--target", "Copies", "500");
    assert.deepEqual([effect, element.value], ["unverified", "99"]);
    await fails("usage", "type", "--target", "Copies", "seven");
  });

  await unnoticed("--submit, and key Enter, do what Enter does in a field", async () => {
    await run("type", "--target", "Location", "/srv/ü", "--submit");
    await got("Location", "/srv/ü");
    await does("type", "--target", "Location", "/next");
    await run("key", "Enter", "--target", "Location");
    await got("Location", "/next");
    await fails("needs_foreground", "type", "--target", "Notes", "never typed", "--submit");
    assert.equal(latest(scene.received(), "Notes"), undefined);
  });

  await unnoticed("--append keeps the formatting of what is there", async () => {
    await does("type", "--target", "Notes", " and 日本語\nmore", "--append");
    await got("Notes", ["Bold and 日本語\nmore", true]);
  });

  await unnoticed("a tab shows its page", async () => {
    assert.deepEqual((await does("click", "--target", "Second")).appeared.map(({ name }) => name), ["On Second"]);
  });

  await unnoticed("a row is selected alone, and opened, in view or not", async () => {
    for (
      const [target, row] of [["file 2", "file 2"], ["4 kB", "file 3"], ["file 300", "file 300"], [
        "B45000",
        "file 45000",
      ]]
    ) {
      await does("click", "--target", target);
      await got("selected", [row]);
    }
    await run("click", "--double", "--target", "file 2");
    await got("opened", "file 2");
    await fails("needs_foreground", "click", "--target", "Water the plants");
    await fails("unsupported", "type", "--target", "A1", "renamed");
  });

  await unnoticed("a whole name out of view goes before a part of one in view, and a twin there is seen", async () => {
    await does("click", "--target", "report.txt");
    await got("selected", ["report.txt"]);
    assert.equal((await fails("ambiguous_target", "click", "--target", "file 4")).candidates.length, 2);
  });

  await unnoticed("--near takes the field beside its label in a grid", async () => {
    for (const name of ["User", "PIN"]) {
      await does("type", "--near", name, `my ${name}`);
      await got(name, `my ${name}`);
    }
  });

  await unnoticed("a tool bar's Paste is left to --activate", async () => {
    assert.match((await fails("needs_foreground", "click", "--target", "Paste")).message, /clipboard/);
    assert.equal(latest(scene.received(), "Paste"), undefined);
  });

  await step("a real click ticks a row, and scrolls to one", async () => {
    await does("click", "--target", "Water the plants", ...ACTIVATE, "--fast");
    await got("ticked", "Water the plants");
    await run("click", "--double", "--target", "A30000", ...ACTIVATE, "--fast");
    await got("opened", "file 30000");
  });
});

Deno.test("a modal dialog that a press opened in GTK 3", ON_DESKTOP, async ({ step }) => {
  await using scene = await nativeScene(step, appCommand("asks"));
  const dialog = commandsIn(scene, (await scene.does("click", "--target", "Ask")).opened[0].id);

  await step("blocks its window", async () => {
    assert.match((await scene.fails("element_covered", "click", "--target", "Ask")).hint, new RegExp(dialog.window));
  });

  await step("takes keys without freezing its app", async () => {
    await dialog.run("key", "alt+y", ...ACTIVATE);
    await scene.got("Really?", true);
  });
});
