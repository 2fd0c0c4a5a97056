import assert from "node:assert/strict";
import { imports, read, SOURCES } from "./files.ts";

/** From the top down. A folder imports only from itself and from the rows below its own. */
const LAYERS = [
  ["main.ts"],
  ["cli"],
  ["hooks", "mcp"],
  ["commands"],
  ["demo", "doctor"],
  ["sandbox", "setup", "swarm"],
  ["automation"],
  ["turns"],
  ["store", "presence", "gates"],
  ["rules"],
  ["desktop"],
  ["host"],
  ["ffi", "journal", "clients"],
  ["config"],
  ["base"],
];

const IMPORTS = await imports();
const folderOf = (path) => path.replace(/^src\//, "").split("/")[0];
const depthOf = (path) => LAYERS.findIndex((row) => row.includes(folderOf(path)));
const listed = (edges) => edges.map(({ from, to }) => `${from} imports ${to}`);

Deno.test("every source file has a layer, and is part of the program", () => {
  assert.deepEqual(SOURCES.filter((path) => depthOf(path) < 0), []);
  assert.deepEqual(SOURCES.filter((path) => !IMPORTS.some(({ to }) => to === path)), ["main.ts"]);
});

Deno.test("imports only point down", () => {
  const across = IMPORTS.filter(({ from, to }) => SOURCES.includes(to) && folderOf(from) !== folderOf(to));
  assert.deepEqual(listed(across.filter(({ from, to }) => depthOf(to) <= depthOf(from))), []);
});

Deno.test("no file imports itself by way of others", () => {
  const reaches = (start) => {
    const reached = new Set(IMPORTS.filter(({ from }) => from === start).map(({ to }) => to));
    for (const path of reached) IMPORTS.filter(({ from }) => from === path).forEach(({ to }) => reached.add(to));
    return reached;
  };
  assert.deepEqual(SOURCES.filter((path) => reaches(path).has(path)), []);
});

Deno.test("the rules use no clock, file, process or timer of their own", () => {
  const impure = /\b(Deno\.|Date\.|performance\.|set(Timeout|Interval)|await\b)/;
  assert.deepEqual(SOURCES.filter((path) => folderOf(path) === "rules" && impure.test(read(path))), []);
});

Deno.test("the program imports nothing from tests or scripts", () => {
  assert.deepEqual(listed(IMPORTS.filter(({ to }) => /^(tests|scripts)\//.test(to))), []);
});

Deno.test("every dynamic import names its module, so that these checks and the bundler can follow it", () => {
  assert.deepEqual(SOURCES.filter((path) => /\bimport\(\s*[^"\s]/.test(read(path))), []);
});

Deno.test("only ffi/ opens native libraries or touches pointers", () => {
  const native = SOURCES.filter((path) => /\bDeno\.(dlopen|Unsafe\w+|Pointer\w+)/.test(read(path)));
  assert.deepEqual([...new Set(native.map(folderOf))], ["ffi"]);
});

Deno.test("only the drivers use ffi/", () => {
  const users = IMPORTS.filter(({ from, to }) => to.startsWith("ffi/") && !from.startsWith("ffi/"));
  assert.deepEqual(listed(users.filter(({ from }) => !/^src\/(desktop|host)\/(darwin|linux)\b/.test(from))), []);
});

Deno.test("zod is imported as zod/mini, which is a thirtieth of the size", () => {
  assert.deepEqual(listed(IMPORTS.filter(({ to }) => /^npm:\/?zod@/.test(to) && !to.endsWith("/mini"))), []);
});
