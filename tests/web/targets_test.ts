import assert from "node:assert/strict";
import { ON_DESKTOP } from "../support/desktop.ts";
import { labels, webScene } from "./scene.ts";

const row = (name, cell = `<button onclick="say('removed ${name}')">Remove</button>`) => `<tr><td>${name}<td>${cell}`;

const BOXES = { "<tr>": '</div><div style="display: flex">', "<td>": "</span><span>" };

Deno.test("anything that a page shows can be a target", ON_DESKTOP, async ({ step }) => {
  await using scene = await webScene(step);
  const { show, does, run, fails, said, unnoticed } = scene;

  await unnoticed("a text is clicked, where the page's only handler is on its root", async () => {
    await show(`<main onclick="say(event.target.textContent)">
      <table><tr><th tabindex="0">Price<th>Fruit<tr><td>3<td>Fig</table><a href="#">Prices abroad</a>
      <ol><li>plan.md<li>budget.md</ol><div title="Peru">Peru</div><div draggable="true">timer</div>
      <svg height="30"><text y="20">Start node</text></svg></main>`);
    assert.ok(labels((await run("discover")).elements).includes("clickable Price"));
    const texts = ["Price", "budget.md", "Peru", "timer", "Start node"];
    for (const text of texts) await does("click", "--target", text);
    await said(...texts);
  });

  await unnoticed("twins and nameless controls are told apart by what they are near", async () => {
    await show(`<table>${row("Oak")}${row("Elm")}${row("Yew", "Protected")}</table>
      <ul>${
      ["Sweep", "Mop"].map((job) => `<li><input type="checkbox" onchange="say('${job}')"><span>${job}</span>`).join("")
    }</ul>
      <span>Region</span><div><input onchange="say(value)"></div>
      <button title="Options" onclick="say('options')">&#xe001;</button><button id="help-button"><svg></svg></button>`);
    const { elements } = await run("discover");
    assert.deepEqual(
      elements.filter(({ chrome }) => !chrome).map(({ role, name, near }) => [role, near ?? name].join(" ")),
      [
        "button Oak",
        "button Elm",
        "checkbox Sweep",
        "checkbox Mop",
        "textbox Region",
        "button Options",
        "button help-button",
      ],
    );
    const { candidates } = await fails("ambiguous_target", "click", "--target", "Remove");
    assert.deepEqual(candidates.map(({ near }) => near), ["Oak", "Elm"]);
    await fails("no_such_element", "click", "--target", "Remove", "--near", "Yew");
    await run("click", "--target", "Remove", "--near", "Elm");
    assert.ok((await does("click", "--near", "Mop")).element.states.includes("checked"));
    await does("type", "--near", "Region", "North");
    await run("click", "--target", "Options");
    await said("removed Elm", "Mop", "North", "options");
  });

  await unnoticed("a row without the button does not get its neighbour's, even where rows are only boxes", async () => {
    await show((row("Oak") + row("Yew", "Protected") + row("Elm")).replace(/<tr>|<td>/g, (tag) => BOXES[tag]));
    await fails("no_such_element", "click", "--target", "Remove", "--near", "Yew");
    await fails("no_such_element", "click", "--target", "Remove", "--near", "Oa");
    assert.deepEqual((await run("discover", "--filter", "Remove")).elements.map(({ near }) => near), ["Oak", "Elm"]);
    await run("click", "--target", "Remove", "--near", "Elm");
    await said("removed Elm");
  });

  await unnoticed("a modal is listed first, and what is behind it is refused", async () => {
    await show(`<button onclick="say('wiped')">Wipe disk</button>
      <div id="shade" style="position: fixed; inset: 0; background: #0006">
      <section role="dialog" aria-modal="true" aria-label="Notice" style="margin: 120px; background: white">
      <button onclick="shade.remove()">Got it</button></section></div>`);
    assert.equal(labels((await run("discover")).elements)[0], "button Got it");
    await fails("element_covered", "click", "--target", "Wipe disk");
    await run("click", "--target", "Got it");
    await run("click", "--target", "Wipe disk");
    await said("wiped");
  });

  await unnoticed("a text under something else is not clicked through it", async () => {
    await show(
      `<p onclick="say('under')">Fine print</p><div style="position: fixed; inset: 0" onclick="say('over')"></div>`,
    );
    await fails("element_covered", "click", "--target", "Fine print");
    await said();
  });

  await unnoticed("--at takes the pixels of a screenshot, and never leaves the page", async () => {
    await show(`<canvas style="position: fixed; inset: 0; width: 100%; height: 100%"
      onclick="say([event.screenX - screenX, event.screenY - screenY].join())"></canvas>`);
    await run("click", "--at", "200,400");
    await run("click", "--at", "230,390");
    await fails("needs_foreground", "click", "--at", "20,20");
    await fails("usage", "click", "--at", "9000,20");
    const [first, second] = (await run("read-page")).text.match(/\d+,\d+/g).map((point) => point.split(","));
    assert.deepEqual([second[0] - first[0], second[1] - first[1]], [30, -10]);
    assert.equal(first[0], "200");
  });

  await unnoticed("read-page reads one element", async () => {
    await show(`<textarea aria-label="Notes">first\nsecond</textarea><p>Elsewhere`);
    assert.equal((await run("read-page", "--target", "Notes")).text, "first\nsecond");
  });
});
