import assert from "node:assert/strict";
import { ON_DESKTOP } from "../support/desktop.ts";
import { labels, webScene } from "./scene.ts";

const DROP_DOWN = `<div id="box" role="combobox" tabindex="0" aria-label="Priority" aria-expanded="false">Unset</div>
  <div id="list" role="listbox" hidden><div role="option">Low</div><div role="option">High</div></div><script>
  const open = (is) => (list.hidden = !is, box.ariaExpanded = is);
  box.onclick = () => open(list.hidden);
  box.onkeydown = ({ key }) => key === "Escape" && open(false);
  list.onclick = ({ target }) => (report("said", box.textContent = target.textContent), open(false));</script>`;

/** It draws only the rows that are in view, and gives them no role. */
const VIRTUAL =
  `<div id="box" role="combobox" tabindex="0" aria-label="Seat" onclick="list.hidden = false; draw()">Any</div>
  <div id="list" hidden style="height: 200px; overflow-y: scroll; position: relative" onscroll="draw()"
    onclick="report('said', box.textContent = event.target.textContent); hidden = true"><div id="rows" style="height: 2000px"></div></div>
  <script>function draw() {
    const first = Math.floor(list.scrollTop / 20);
    rows.innerHTML = Array.from({ length: 11 }, (_, at) => first + at).filter((row) => row < 100)
      .map((row) => '<div style="position: absolute; top: ' + row * 20 + 'px">Seat ' + row + "</div>").join("");
  }</script>`;

Deno.test("select works drop-downs that a page draws", ON_DESKTOP, async ({ step }) => {
  await using scene = await webScene(step);
  const { show, does, run, fails, said, unnoticed } = scene;

  await unnoticed("by select, or by two clicks", async () => {
    await show(DROP_DOWN);
    await does("select", "--target", "Priority", "High");
    assert.match((await fails("no_such_element", "select", "--target", "Priority", "Urgent")).message, /Urgent/);
    const { appeared } = await does("click", "--target", "Priority");
    assert.deepEqual(labels(appeared).slice(-2), ["option Low", "option High"]);
    await run("click", appeared.at(-2).ref);
    await said("High", "Low");
  });

  await unnoticed("a long virtual list is scrolled through", async () => {
    await show(VIRTUAL);
    await does("select", "--target", "Seat", "Seat 47");
    await said("Seat 47");
  });
});
