import assert from "node:assert/strict";
import * as fc from "fast-check";
import { parse } from "jsonc-parser";
import { parse as parseToml } from "smol-toml";
import { DEFAULT_CONFIG } from "../../src/config/config.ts";
import { describeClient } from "../../src/clients/mod.ts";
import { hookEntries, isOwnHandler } from "../../src/setup/hook_entries.ts";
import { checkSyntax } from "../../src/setup/json_text.ts";
import { mergeHooks } from "../../src/setup/merge_hooks.ts";
import { TOML_SERVER } from "../../src/setup/merge_server.ts";

const claude = describeClient("claude", new Map([["HOME", "/home/ada"]]));
const entriesFor = (path, gates = DEFAULT_CONFIG.gates) =>
  hookEntries(claude, { program: [path], config: { ...DEFAULT_CONFIG, gates } });
const OURS = entriesFor("/bin/hotdesk");
const plain = (value) => JSON.parse(JSON.stringify(value));
const read = (text) => (checkSyntax(text, { comments: true }), plain(parse(text)));

const key = fc.string().filter((name) => !["hooks", "__proto__"].includes(name));
const group = fc.record({
  matcher: fc.string(),
  hooks: fc.array(fc.record({ type: fc.constant("command"), command: fc.string() }), { maxLength: 2 }),
});
const hooks = fc.dictionary(
  fc.constantFrom("PreToolUse", "Stop", "Notification"),
  fc.array(group, { minLength: 1, maxLength: 3 }),
  { minKeys: 1 },
);
const other = fc.oneof(
  fc.string({ unit: "grapheme" }),
  fc.integer(),
  fc.array(fc.boolean()),
  fc.dictionary(key, fc.nat()),
);
const settings = fc.tuple(fc.dictionary(key, other, { maxKeys: 3 }), fc.option(hooks, { nil: undefined }))
  .map(([rest, hooks]) => plain({ hooks, ...rest }));
const file = fc.tuple(settings, fc.constantFrom(0, 2, 4, "\t"), fc.constantFrom("\n", "\r\n"), fc.boolean())
  .map(([value, indent, newline, ends]) =>
    (JSON.stringify(value, null, indent) + (ends ? "\n" : "")).replaceAll("\n", newline)
  );

/** Puts numbered comments and stray space between the tokens. */
const commented = (text, fillers) => {
  let count = 0;
  return text.replace(
    /"(?:[^"\\]|\\.)*"|[{}[\],:]/g,
    (token) => token + fillers[count++ % fillers.length].replace("N", `<${count}>`),
  );
};
const fillers = fc.array(fc.constantFrom("", "", " ", "\n", " // N, ]\n", "/* N } */"), { minLength: 1 });
const comments = (text) => text.match(/(\/\/|\/\*) <\d+>/g) ?? [];

Deno.test("merging adds our entries after the user's, and changes nothing else", async () => {
  await fc.assert(fc.property(file, fillers, (clean, fill) => {
    const text = commented(clean, fill);
    const expected = JSON.parse(clean);
    expected.hooks ??= {};
    for (const [event, groups] of Object.entries(OURS)) {
      expected.hooks[event] = [...expected.hooks[event] ?? [], ...groups];
    }
    const merged = mergeHooks(text, OURS);
    assert.deepEqual(read(merged), expected);
    assert.deepEqual(comments(merged), comments(text));
    assert.equal(mergeHooks(merged, OURS), merged);
  }));
});

Deno.test("removing gives back the user's file byte for byte", async () => {
  await fc.assert(fc.property(file, (text) => assert.equal(mergeHooks(mergeHooks(text, OURS), {}), text)));
});

Deno.test("removing keeps every comment and setting, wherever our entries were moved", async () => {
  await fc.assert(fc.property(settings, fillers, fc.boolean(), (value, fill, first) => {
    const mixed = JSON.parse(mergeHooks(JSON.stringify(value), OURS));
    if (first) mixed.hooks.Stop.unshift(mixed.hooks.Stop.pop());
    const text = commented(JSON.stringify(mixed), fill);
    const { hooks = {}, ...rest } = read(mergeHooks(text, {}));
    // A container that holds a comment stays, empty.
    const left = Object.entries(hooks).filter(([, groups]) => groups.length > 0);
    assert.deepEqual({ ...rest, ...left.length && { hooks: Object.fromEntries(left) } }, value);
  }));
});

Deno.test("merging over an older setup equals a fresh one", async () => {
  const older = [entriesFor("/old/hotdesk"), entriesFor("/old/hotdesk", {}), { Retired: OURS.Stop }];
  await fc.assert(fc.property(file, fc.constantFrom(...older), (text, old) => {
    assert.deepEqual(read(mergeHooks(mergeHooks(text, old), OURS)), read(mergeHooks(text, OURS)));
  }));
});

Deno.test("a file with CRLF and tabs gets CRLF and tabs", () => {
  const merged = mergeHooks('{\r\n\t"model": "opus"\r\n}\r\n', OURS);
  assert.doesNotMatch(merged, /[^\r]\n|^\t* /m);
});

Deno.test("an updated entry keeps its position, and so do the user's", () => {
  const theirs = { hooks: [{ type: "command", command: "say done" }] };
  const text = JSON.stringify({ hooks: { Stop: [...entriesFor("/old/hotdesk").Stop, theirs] } });
  assert.deepEqual(read(mergeHooks(text, OURS)).hooks.Stop, [...OURS.Stop, theirs]);
});

Deno.test("a handler that the user added to our group survives", () => {
  const theirs = { type: "command", command: "hotdesk status" };
  const text = JSON.stringify({ hooks: { Stop: [{ hooks: [...OURS.Stop[0].hooks, theirs] }] } });
  assert.deepEqual(read(mergeHooks(text, OURS)).hooks.Stop, [{ hooks: [theirs] }, ...OURS.Stop]);
  assert.deepEqual(read(mergeHooks(text, {})), { hooks: { Stop: [{ hooks: [theirs] }] } });
  assert.equal(isOwnHandler(theirs), false);
});

const SERVER = { command: '/it\'s "here"/hotdesk', args: ["mcp"] };

Deno.test("a TOML server table is added and removed without touching the rest", async () => {
  const line = fc.constantFrom(
    "",
    "# a note",
    "[mcp_servers.other]\ncommand = 'x'",
    "[tui]\nsince = 2026-01-02",
    "[a.b]",
  );
  const toml = fc.tuple(fc.uniqueArray(line), fc.constantFrom("\n", "\r\n"))
    .map(([lines, newline]) => lines.map((text) => `${text}\n`).join("").replaceAll("\n", newline));
  await fc.assert(fc.property(toml, (text) => {
    const added = TOML_SERVER.write(text, SERVER);
    assert.deepEqual(plain(parseToml(added).mcp_servers.hotdesk), SERVER);
    assert.equal(TOML_SERVER.write(added, SERVER), added);
    assert.equal(TOML_SERVER.write(added, undefined), text);
  }));
});

Deno.test("a TOML server table goes with its subtables, and leaves the next table's comment", () => {
  const text =
    `model = "x"\n\n[mcp_servers.hotdesk]\nargs = [\n  "mcp",\n]\n\n[mcp_servers.hotdesk.env]\nA = "1"\n\n# mine\n[mcp_servers.hotdesk2]\ncommand = "y"\n`;
  assert.equal(TOML_SERVER.write(text, undefined), `model = "x"\n\n# mine\n[mcp_servers.hotdesk2]\ncommand = "y"\n`);
});

Deno.test("TOML servers in an inline table are refused, not damaged", () => {
  assert.throws(
    () => TOML_SERVER.write(`mcp_servers = { other = { command = "x" } }\n`, SERVER),
    /\[mcp_servers.NAME\]/,
  );
});

Deno.test("a TOML server table right below a CRLF line leaves that line whole", () => {
  assert.equal(TOML_SERVER.write('a = 1\r\n[mcp_servers.hotdesk]\r\ncommand = "x"\r\n', undefined), "a = 1\r\n");
});

Deno.test("slashes in a string are not taken for a comment", () => {
  const text = '{"docs":"https://example.com"}';
  assert.equal(mergeHooks(mergeHooks(text, OURS), {}), text);
});
