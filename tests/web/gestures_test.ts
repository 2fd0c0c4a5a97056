import assert from "node:assert/strict";
import { ON_DESKTOP } from "../support/desktop.ts";
import { until } from "../support/hotdesk.ts";
import { ACTIVATE } from "../windows/scene.ts";
import { labels, webScene } from "./scene.ts";

Deno.test("keys and the pointer work in a covered window", ON_DESKTOP, async ({ step }) => {
  await using scene = await webScene(step);
  const { desktop, show, does, run, fails, said, unnoticed } = scene;
  const { sh } = desktop;

  await unnoticed("key presses a sequence, as often as asked", async () => {
    await show(`<input aria-label="Task" onkeydown="event.key.length > 1 && say(event.key + ' ' + value)">`);
    await does("type", "--target", "Task", "one", "--submit");
    await run("key", "ArrowUp Escape", "--repeat", 2, "--target", "Task");
    await fails("needs_foreground", "key", "ctrl+v");
    await fails("needs_foreground", "key", "ctrl+w");

    await said("Enter one", "ArrowUp one", "Escape one", "ArrowUp one", "Escape one");
  });

  await unnoticed("Escape closes what a click has opened, and on a plain button its hint works", async () => {
    await show(`<button onclick="box.showModal()">Open</button><dialog id="box" onclose="say('closed')">Hello</dialog>
      <button onclick="say('pressed')" onkeydown="say(event.key)">Plain</button>`);
    await run("click", "--target", "Open");
    await run("key", "Escape");
    await run("click", "--target", "Plain");
    const { hint } = await fails("needs_foreground", "key", "Escape");
    await run("key", "Escape", .../--ref \d+/.exec(hint)[0].split(" "));
    await said("closed", "pressed", "Escape");
  });

  await unnoticed("hover, double click and right click", async () => {
    await show(`<style>.row:not(:hover) a { display: none }</style>
      <div class="row">Old invoice <a href="#" onclick="say('archived')">Archive</a></div>
      <button ondblclick="say('twice')">Title</button>
      <button oncontextmenu="event.preventDefault(); say('menu')">photo.png</button>
      <button onmouseenter="say('entered')">Profile</button>`);
    assert.deepEqual(labels((await does("hover", "--target", "Old invoice")).appeared), ["link Archive"]);
    await run("click", "--target", "Archive");
    await run("click", "--target", "Title", "--double");
    await run("click", "--target", "photo.png", "--right");
    await run("hover", "--target", "Profile");
    await said("archived", "twice", "menu", "entered");
  });

  await step("the browser's own context menu is closed before it costs the person a key", async () => {
    await show("<p>Plain words");
    const lost = await scene.keysLostDuring(() =>
      fails("needs_foreground", "click", "--target", "Plain words", "--right")
    );
    assert.equal(lost, 0);
  });

  await unnoticed("a tooltip is not drawn over the person's window", async () => {
    await show(`<p title="A tip">Explained</p>`);
    await run("hover", "--target", "Explained");
    const stack = async () => (await sh("xwininfo -root -children")).split("\n").filter((line) => /^ +0x/.test(line));
    await until("the tooltip to be at the bottom", async () => {
      const [lowest] = (await stack()).at(-1).trim().split(" ");
      return /TOOLTIP/.test(await sh(`xprop -id ${lowest} _NET_WM_WINDOW_TYPE`));
    });
  });

  await unnoticed("a menu that follows the pointer takes a click", async () => {
    await show(
      `<div role="menu" onmousemove="this.item = event.target" onmouseup="this.item && say(this.item.textContent)">
      <div role="menuitem">Print</div><div role="menuitem">Export</div></div>`,
    );
    await run("click", "--target", "Export");
    await said("Export");
  });

  await unnoticed("scroll loads more of a feed", async () => {
    await show(`<div id="feed" style="height: 150px; overflow-y: scroll"></div><script>
      const more = (name) => feed.innerHTML += "<p>Story</p>".repeat(15) + "<p>" + name + "</p>";
      more("Monday");
      feed.onscroll = () => feed.scrollHeight - feed.scrollTop < 170 && !feed.done && (feed.done = more("Sunday"));
    </script>`);
    await run("scroll", "--target", "Monday", "--direction", "bottom");
    await run("wait", "Sunday");
    await show(
      `<p style="height: 5000px">Tall</p><script>let was = false; onscroll = () => was !== scrollY > 0 && say(was = !was)</script>`,
    );
    await run("scroll", "--direction", "down");
    await said(true);
    await run("scroll", "--direction", "top");
    await said(true, false);
  });

  await unnoticed("what lives only while it has the focus is there for the next command", async () => {
    await show(`<input role="combobox" aria-label="Find" onblur="value = ''; say('left Find')">
      <button onclick="box.hidden = false; box.focus()">Edit</button>
      <input id="box" aria-label="Caption" hidden onblur="hidden = true; say('closed with ' + value)">`);
    await does("type", "--target", "Find", "fig");
    assert.equal((await run("read-page", "--target", "Find")).text, "fig");
    await said();
    assert.deepEqual(labels((await does("click", "--target", "Edit")).appeared), ["textbox Caption"]);
    await does("type", "--target", "Caption", "Dawn", "--keep-focus");
    await does("type", "--target", "Caption", " sky", "--append", "--keep-focus");
    await said("left Find");
    await run("window", "release");
    await said("left Find", "closed with Dawn sky");
    await run("window", "lease");
  });

  await unnoticed("the person's selection and clipboard outlast a double click and a Tab", async () => {
    await show(`<p>Selectable</p><input aria-label="One"><input value="selected by Tab" onfocus="say('tabbed')">`);
    for (const which of ["primary", "clipboard"]) await sh(`printf mine | xclip -selection ${which} >/dev/null 2>&1`);
    await run("click", "--target", "Selectable", "--double");
    await run("key", "Tab", "--target", "One");
    await said("tabbed");
    assert.equal(await sh("xclip -o -selection primary; xclip -o -selection clipboard"), "minemine");
  });

  await step("drag goes from one text to another", async () => {
    await show(`<p draggable="true" ondragstart="event.dataTransfer.setData('text', 'card')">Card</p>
      <p style="margin-top: 150px" ondragover="return false" ondrop="say(event.dataTransfer.getData('text')); return false">Done</p>`);
    await run("drag", "--target", "Card", "--to-target", "Done", ...ACTIVATE);
    await said("card");
    await scene.personIsBack();
  });

  await step("a minimised window takes no key, and what is read from it is marked", async () => {
    await show(`<input aria-label="Task"><button onclick="setTimeout(say, 50, 'Thanks')">Join</button>`);
    await desktop.xdotool("windowminimize", "--sync", scene.window.slice(1));
    await fails("needs_foreground", "key", "Enter");
    await until("the mark", async () => (await run("read-page")).frozen);
  });

  await step("wait sees the text of a page that is not being drawn", async () => {
    await run("click", "--target", "Join");
    await run("wait", "Thanks");
  });
});
