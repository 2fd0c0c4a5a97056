import assert from "node:assert/strict";
import { ON_DESKTOP } from "../support/desktop.ts";
import { ACTIVATE } from "../windows/scene.ts";
import { webScene } from "./scene.ts";

const PROGRAM = "def f(x):\n    if x:\n\treturn [x]\n    pass";
/** It counts keys, since a code editor would answer them with indents and brackets. */
const editor = (field) =>
  `${field}<button onclick="say(box.value ?? box.innerText); say(keys)">Save</button>
  <script>let keys = ""; box.onkeydown = ({ key }) => { if (/^(Enter|Tab|\\S)$/.test(key)) keys += key }</script>`;

Deno.test("type delivers exactly the text", ON_DESKTOP, async ({ step }) => {
  await using scene = await webScene(step);
  const { desk, window, show, does, run, fails, said, unnoticed, lossless } = scene;

  await lossless("lines and tabs reach a cell with no key that could run or indent it", async () => {
    await show(editor(`<textarea id="box" aria-label="Cell" rows="8">old\ntext</textarea>`));
    await does("type", "--target", "Cell", PROGRAM);
    await does("type", "--target", "Cell", "\n# end", "--append");
    await run("click", "--target", "Save");
    await said(`${PROGRAM}\n# end`, "");
  });

  await lossless("and a rich editor", async () => {
    await show(
      editor(`<div id="box" contenteditable aria-label="Letter" style="white-space: pre-wrap"><b>Old</b></div>`),
    );
    await does("type", "--target", "Letter", "1. Dear 😀\n2. (sir)");
    await run("click", "--target", "Save");
    await said("1. Dear 😀\n2. (sir)", "");
  });

  await lossless("a code editor that takes no drop gets keys, and none of its own indents stay", async () => {
    await show(`<textarea class="cm-content" aria-label="Source" rows="6" ondrop="return false" onchange="say(value)"
      onkeydown="if (event.key === 'Enter') return !document.execCommand('insertText', false, '\\n    ')"></textarea>`);
    await does("type", "--target", "Source", "if (x) {\n  y()\n\n}");
    await said("if (x) {\n  y()\n\n}");
  });

  await lossless("a field that takes no drop, and sends at a line break, gets no second line", async () => {
    await show(`<textarea aria-label="Chat" ondrop="return false"
      onkeydown="if (event.key === 'Enter') return say(value), value = '', false"></textarea>`);
    assert.equal((await fails("failed", "type", "--target", "Chat", "one\ntwo\nthree")).retry, "unsafe");
    await said("one");
  });

  await lossless("a long text arrives whole", async () => {
    const text = Array.from({ length: 5000 }, (_, at) => `line ${at}`).join("\n");
    await show(`<textarea aria-label="Log" onchange="say(value.length + ' ' + value.slice(-9))"></textarea>`);
    const { effect, element } = await desk.json(["type", "--target", "Log", "--window", window, "--stdin"], {
      stdin: text,
    });
    assert.deepEqual([effect, element.name, element.value], ["confirmed", "Log", undefined]);
    await said(`${text.length} line 4999`);
  });

  await unnoticed("a field that passes its keys on gets no shortcut", async () => {
    await show(`<input aria-label="Shell" onkeydown="say(event.ctrlKey ? '^' + event.key : event.key); return false">`);
    await run("type", "--target", "Shell", "ls x", "--submit");
    await said(..."ls x", "Enter");
  });

  await unnoticed("it stops when the page moves the focus to a button", async () => {
    await show(`<input aria-label="PIN" maxlength="4" oninput="value.length === 4 && buy.focus()">
      <button id="buy" onclick="say('bought')">Buy</button>`);
    assert.match((await fails("failed", "type", "--target", "PIN", "1234 5678")).message, /button "Buy" after 4/);
    await fails("failed", "type", "--target", "PIN", "1234", "--submit");
    assert.equal((await run("read-page", "--target", "PIN")).text, "1234");
    await said();
  });

  await unnoticed("a code that is split over six boxes fills them all", async () => {
    await show(`<form oninput="const next = event.target.nextElementSibling;
      next ? next.focus() : say([...elements].map(({ value }) => value).join())">
      ${[1, 2, 3, 4, 5, 6].map((at) => `<input aria-label="Digit ${at}" maxlength="1">`).join("")}</form>`);
    await does("type", "--target", "Digit 1", "402913");
    await said("4,0,2,9,1,3");
  });

  await unnoticed("a field that changes the text shows what it holds, and other text is not sent off", async () => {
    await show(`<form onsubmit="say('sent'); return false">
      <input aria-label="Code" oninput="value = value.replace(/\\d/g, '')"></form>`);
    const { effect, element } = await run("type", "--target", "Code", "a1b2");
    assert.deepEqual([effect, element.value], ["unverified", "ab"]);
    await fails("failed", "type", "--target", "Code", "c3d4", "--submit");
    await said();
  });

  await unnoticed("text that a failed erase left selected is not replaced by what is appended", async () => {
    await show(`<input aria-label="Code" value="old" onkeydown="return event.key.length === 1" oninput="say(value)">`);
    await scene.desk.json(["type", "--target", "Code", "", "--window", scene.window]);
    await fails("unsupported", "type", "--target", "Code", "er", "--append");
    await said();
  });

  await step("a slider takes a number, in the background and with real input", async () => {
    await show(`<input type="range" aria-label="Volume" onchange="say(value)">`);
    await scene.undisturbed(() => does("type", "--target", "Volume", 30));
    await does("type", "--target", "Volume", 80, ...ACTIVATE);
    await said("30", "80");
  });
});
