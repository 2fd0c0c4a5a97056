// What users keep has to open, whole, in every later version. Never change the files in format1/.
import assert from "node:assert/strict";
import { fileKey } from "../../src/base/files.ts";
import { loadConfig } from "../../src/config/load.ts";
import { openHost } from "../../src/host/open_host.ts";
import { writeFile } from "../setup/installed_hooks.ts";
import { ROOT, testDesk } from "../support/hotdesk.ts";

const FORMAT_1 = `${ROOT}/tests/released/format1`;
const read = (name) => Deno.readTextFileSync(`${FORMAT_1}/${name}`);
const entriesOf = (name) => read(name).trim().split("\n").map((line) => JSON.parse(line));

function deskWith(...names) {
  const desk = testDesk();
  for (const name of names) writeFile(`${desk.home}/${name}`, read(name));
  return desk;
}

Deno.test("a config means what it meant", async () => {
  const { gates, ...settings } = await loadConfig(FORMAT_1);
  assert.partialDeepStrictEqual(settings, {
    ...{ ttl: 45_000, wait: 120_000, callLimit: 240_000, turnLimit: 60_000, humanQuiet: 1500, settle: 250 },
    ...{ leaseTtl: 3_600_000, onCall: "allow", browser: "firefox" },
    notify: ["/bin/sh", "-c", "cat >> ~/desk-events.jsonl"],
  });
  assert.equal(gates.desktop, undefined);
  assert.partialDeepStrictEqual(gates.browser, { resource: "headless-browser", servers: ["playwright"] });
  assert.partialDeepStrictEqual(gates.design, {
    ...JSON.parse(read("config.json")).gates.design,
    resource: "foreground",
  });
});

Deno.test("a plan keeps its tasks and steps", async () => {
  await using desk = testDesk();
  const { tasks } = await desk.json(["classify", `${FORMAT_1}/plan.json`]);
  const outline = (tasks) => tasks.map(({ name, steps }) => [name, steps.map((step) => step.do)]);
  assert.deepEqual(outline(tasks), outline(JSON.parse(read("plan.json")).tasks));
  assert.deepEqual(tasks.map(({ needs }) => needs), ["background", "foreground", "foreground"]);
});

Deno.test("a journal is read whole, and added to", async () => {
  await using desk = deskWith("journal.jsonl");
  await desk.run(["resume"]);
  const { events } = await desk.json(["events"]);
  assert.equal(events.pop().event, "resumed");
  assert.deepEqual(events, entriesOf("journal.jsonl"));
});

Deno.test("a runbook is read whole, and added to", async () => {
  await using desk = deskWith("runbook.jsonl");
  await desk.run(["runbook", "add", "a later note"]);
  const { uses, notes } = await desk.json(["runbook"]);
  assert.equal(notes.pop().text, "a later note");
  assert.deepEqual([...uses, ...notes], entriesOf("runbook.jsonl").map(({ format: _, ...entry }) => entry));
});

Deno.test("a pause still holds", async () => {
  await using desk = deskWith("paused.json");
  assert.equal((await desk.json(["acquire"])).error.code, "paused");
});

for (const damage of ["whole", "emptied"]) {
  Deno.test(`a live holder's files, ${damage}, keep its turn through an upgrade`, async () => {
    await using desk = testDesk();
    const [host, command] = [await openHost(), desk.spawn(["sleep", "3600"])];
    const { pid, started, space } = host.process(command.pid).id;
    const facts = { BOOT: host.boot, BOOT_KEY: fileKey(host.boot), PID: pid, STARTED: started, SPACE: space };
    const fill = (text) => text.replace(/\$\{(\w+)\}/g, (_, name) => facts[name]);
    for (const [path, contents] of Object.entries(JSON.parse(read("live_holder.json")))) {
      writeFile(`${desk.home}/${fill(path)}`, damage === "whole" ? fill(contents) : "");
    }

    const { error } = await desk.json(["acquire", "--wait", "0"]);
    assert.equal(error.code, "busy");
    if (damage === "whole") assert.deepEqual([error.holder, error.purpose], ["exporter", "export the report"]);
    command.kill();
    await command.done;
    assert.equal((await desk.json(["acquire"])).token, 8);
  });
}
