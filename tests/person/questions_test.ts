// Chromium cancels a page's `confirm` or `prompt` as soon as another of its windows is used.
import assert from "node:assert/strict";
import { ON_DESKTOP } from "../support/desktop.ts";
import { until } from "../support/hotdesk.ts";
import { ACTIVATE, failedWith, latest } from "../windows/scene.ts";
import { personScene } from "./scene.ts";

const PAGES = {
  "/asks": `<title>Asks</title><body onkeydown="report('name', prompt('Name?'))">Press a key`,
  "/erase": `<title>Erase</title><button onclick="report('answer', confirm('Sure?'))">Erase</button>`,
  "/greets": `<title>Greets</title><body onload="report('answer', confirm('Ready?'))">Hello`,
  "/field": `<title>Field</title><p>Field<input aria-label="Note" name="Note">`,
};

Deno.test("a page's question waits for its answer", ON_DESKTOP, async ({ step }) => {
  await using scene = await personScene(PAGES, { humanQuiet: "200ms" });
  const { desk, desktop, site, ok } = scene;
  const as = (owner, ...args) => desk.json(args, { env: { HOTDESK_OWNER: owner } });

  await step("one that a new window asks as it loads", async () => {
    const { window } = await ok("window", "open", site.url("/greets"));
    await ok("click", "--target", "OK", "--window", window);
    await until("the answer", () => latest(site.received("/greets"), "answer"));
    await ok("window", "release", "--window", window);
  });

  // The desk forgets who opened a window once it has no lease left, so this one passes for the person's.
  const mine = await scene.open("/asks", "Press a key");
  await ok("window", "release", "--window", mine);
  await until("the keeper to leave", () => !scene.keeper());
  const [erase, field] = [await scene.open("/erase", "Erase"), await scene.open("/field", "Field")];
  await ok("window", "release", "--window", field);
  const note = (text, ...flags) => as("other", "type", "--target", "Note", text, "--window", field, ...flags);
  const answers = () => site.received("/erase").filter(({ control }) => control === "answer").map(({ value }) => value);
  const raiseQuestion = async () =>
    assert.equal((await ok("click", "--target", "Erase", "--window", erase)).page, "dialog");

  await step("an agent's, although the person has a window in that browser and another agent types", async () => {
    await raiseQuestion();
    const typing = note("patient");
    await until("the other agent to begin", async () => (await scene.listed(field)).lease);
    assert.equal((await ok("click", "--target", "OK", "--window", erase)).effect, "confirmed");
    assert.equal((await typing).effect, "confirmed");
    await until("the answer", () => answers().length > 0);
    assert.deepEqual(answers(), [true]);
  });

  await step("but not for ever, if that agent does not answer", async () => {
    await raiseQuestion();
    assert.equal((await note("impatient")).effect, "confirmed");
    await until("the question to be cancelled", () => answers().at(-1) === false);
  });

  await step("the person's, whatever agents try meanwhile", async () => {
    await desktop.activate(mine);
    await desktop.type("x");
    await until("the question", async () => (await ok("read-page", "--window", mine)).text.includes("Cancel"));
    await desktop.type("Ada");
    // As if no window had been read yet, so that a listing has to tell them apart.
    const matches = `${desk.home}/linux/frames.json`;
    Deno.renameSync(matches, `${matches}.aside`);
    const urls = (await ok("windows")).windows.map(({ url }) => url);
    assert.ok(urls.includes(site.url("/field")), `a title of its own is enough: ${urls}`);
    Deno.renameSync(`${matches}.aside`, matches);

    const refusals = await Promise.all([
      note("no"),
      desk.json(["click", "--target", "Erase", "--window", erase, ...ACTIVATE]),
      as("third", "window", "open", site.url("/field")),
    ]);
    for (const refusal of refusals) assert.match(failedWith("window_in_use", refusal).message, /asking the person/);
    await desktop.type("m\n");
    await until("their answer", () => latest(site.received("/asks"), "name") !== undefined);
    assert.equal(latest(site.received("/asks"), "name"), "Adam");
    assert.equal((await note("at last")).effect, "confirmed");
  });
});
