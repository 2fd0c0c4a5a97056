// What scripts and agents rely on. More may be added; nothing that is pinned may go or change.
import assert from "node:assert/strict";
import { ERRORS } from "../../src/base/errors.ts";
import { loadCatalog } from "../../src/cli/catalog.ts";
import { fieldsOf } from "../../src/commands/fields.ts";
import { testDesk } from "../support/hotdesk.ts";
import { LINUX_ONLY, openScene } from "../windows/scene.ts";
import pinned from "./format1/interface.json" with { type: "json" };
import outputs from "./format1/outputs.json" with { type: "json" };

Deno.test("every command keeps its words, its flags and where it is offered", async () => {
  const catalog = await loadCatalog();
  for (const [name, { words, flags, offeredTo }] of Object.entries(pinned.commands)) {
    const command = catalog.find((entry) => entry.name === name)?.command;
    assert.ok(command, `${name} is gone`);
    const offered = [...fieldsOf(command).map(({ label }) => label), ...command.offeredTo ?? []];
    assert.deepEqual([...flags, ...offeredTo].filter((item) => !offered.includes(item)), [], name);
    assert.deepEqual((command.positionals ?? []).slice(0, words.length), words, name);
  }
});

Deno.test("every error keeps its code and its exit code", () => {
  const codes = Object.keys(pinned.errors);
  assert.deepEqual(Object.fromEntries(codes.map((code) => [code, ERRORS[code]?.[0]])), pinned.errors);
});

/** Fields whose values a program would compare. Of the others only the type is pinned. */
const KEYWORDS = /\.(ok|exit|code|decision|retry|via|effect|status|needs|do|role|event|paused|truncated)$/;

function assertShape(actual, expected, path) {
  const kind = (value) => value === null ? "null" : value?.constructor.name;
  assert.equal(kind(actual), kind(expected), path);
  if (expected instanceof Object) {
    for (const [key, value] of Object.entries(expected)) assertShape(actual[key], value, `${path}.${key}`);
  } else if (KEYWORDS.test(path)) assert.equal(actual, expected, path);
}

async function replay(desk, calls, facts) {
  for (const { args, output } of calls) {
    const actual = await desk.json(args.map((word) => word.replace(/\$\{(\w+)\}/, (_, name) => facts[name])));
    assertShape(actual, output, args.join(" "));
    facts.WINDOW ??= actual.window;
  }
}

Deno.test("e2e: the turn commands keep their JSON fields", async () => {
  await using desk = testDesk();
  await replay(desk, outputs.turns, { PID: Deno.pid });
});

Deno.test("e2e: the window commands keep their JSON fields", LINUX_ONLY, async () => {
  const form = `<title>Form</title><label>Email <input value="old"></label>
    <label>Plan <select><option>Free<option>Paid</select></label><button onclick="this.after('Thanks')">Join</button>`;
  await using scene = await openScene({ "/signup": form });
  await replay(scene.desk, outputs.windows, { URL: scene.site.url("/signup") });
});
