import assert from "node:assert/strict";
import { addToRunbook } from "../../src/automation/runbook.ts";
import { testDesk } from "../support/hotdesk.ts";

const use = (reason, owner = "a", app = "Safari") => ({ kind: "use", owner, app, command: "key", reason });

Deno.test("runbook puts recurring reasons first, and notes after them", async () => {
  await using desk = testDesk();
  assert.match((await desk.run(["runbook"])).stdout, /not been needed/);
  for (const entry of [use("Close a modal"), use("close a  modal", "b"), use("close a modal", "a", "Mail")]) {
    addToRunbook(desk.home, entry);
  }
  await desk.run(["runbook", "add", "The picker | needs\n# <b>[keys](x)\u001b", "--owner", "c"]);
  const lines = (await desk.run(["runbook"])).stdout.replace(/\d{4}-\d\d-\d\d/g, "DAY").trimEnd().split("\n");
  assert.deepEqual(lines.slice(6), [
    "| 2 | Safari | close a modal | key | b, a | DAY |",
    "| 1 | Mail | close a modal | key | a | DAY |",
    "",
    "## Notes",
    "",
    "- DAY, c: The picker \\| needs # \\<b>\\[keys](x)\ufffd",
  ]);
});

Deno.test("notes added at once all arrive, even after a torn line", async () => {
  await using desk = testDesk();
  addToRunbook(desk.home, use("kept"));
  Deno.writeTextFileSync(`${desk.home}/runbook.jsonl`, '{"format":2,"kind":"note"}\n{"format":1,"ki', { append: true });
  const texts = ["a", "b", "c", "d", "e"];
  await Promise.all(texts.map((text) => desk.run(["runbook", "add", text])));
  const { notes, uses } = await desk.json(["runbook"]);
  assert.deepEqual([notes.map(({ text }) => text).sort(), uses.length], [texts, 1]);
});
