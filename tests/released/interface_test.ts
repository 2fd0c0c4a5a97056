// What scripts and agents rely on. More may be added; nothing that is pinned may go or change.
import assert from "node:assert/strict";
import { ERRORS } from "../../src/base/errors.ts";
import { loadCatalog } from "../../src/cli/catalog.ts";
import { fieldsOf } from "../../src/commands/fields.ts";
import { DEFAULT_CONFIG } from "../../src/config/config.ts";
import { EVENTS } from "../../src/journal/event.ts";
import { ON_DESKTOP } from "../support/desktop.ts";
import { testDesk } from "../support/hotdesk.ts";
import { openScene } from "../windows/scene.ts";
import added from "./format1/added/interface.json" with { type: "json" };
import pinned from "./format1/interface.json" with { type: "json" };
import outputs from "./format1/outputs.json" with { type: "json" };
import { replay } from "./shapes.ts";

const missingFrom = (actual = [], expected) => expected.filter((item) => !actual.includes(item));

Deno.test("every command keeps its words, its flags and where it is offered", async () => {
  const catalog = await loadCatalog();
  for (const [name, { words, flags, offeredTo }] of [pinned.commands, added.commands].flatMap(Object.entries)) {
    const command = catalog.find((entry) => entry.name === name)?.command;
    assert.ok(command, `${name} is gone`);
    const offered = [...fieldsOf(command).map(({ label }) => label), ...command.offeredTo ?? []];
    assert.deepEqual(missingFrom(offered, [...flags, ...offeredTo]), [], name);
    assert.deepEqual((command.positionals ?? []).slice(0, words.length), words, name);
  }
});

Deno.test("every error keeps its code and its exit code", () => {
  const errors = { ...pinned.errors, ...added.errors };
  const codes = Object.keys(errors);
  assert.deepEqual(Object.fromEntries(codes.map((code) => [code, ERRORS[code]?.[0]])), errors);
});

Deno.test("every argument keeps its choices", async () => {
  const catalog = await loadCatalog();
  for (const [name, byLabel] of Object.entries(added.choices)) {
    const fields = fieldsOf(catalog.find((entry) => entry.name === name).command);
    for (const [label, choices] of Object.entries(byLabel)) {
      assert.deepEqual(missingFrom(fields.find((field) => field.label === label)?.choices, choices), [], name);
    }
  }
});

Deno.test("every journal event keeps its name, and every default gate its servers", () => {
  assert.deepEqual(missingFrom(Object.keys(EVENTS), added.events), []);
  for (const [gate, servers] of Object.entries(added.gatedServers)) {
    assert.deepEqual(missingFrom(DEFAULT_CONFIG.gates[gate].servers, servers), [], gate);
  }
});

Deno.test("e2e: the turn commands keep their JSON fields", async () => {
  await using desk = testDesk();
  await replay(desk, outputs.turns, { PID: Deno.pid });
});

Deno.test("e2e: the window commands keep their JSON fields", ON_DESKTOP, async () => {
  const form = `<title>Form</title><label>Email <input value="old"></label>
    <label>Plan <select><option>Free<option>Paid</select></label><button onclick="this.after('Thanks')">Join</button>`;
  await using scene = await openScene({ "/signup": form });
  await replay(scene.desk, outputs.windows, { URL: scene.site.url("/signup") });
});
