import assert from "node:assert/strict";
import * as fc from "fast-check";
import { MAX_FILES, MAX_REFS, Refs } from "../../src/automation/refs.ts";
import { listFolder } from "../../src/base/files.ts";

function stateFolder() {
  const home = Deno.makeTempDirSync({ prefix: "hotdesk-test-" });
  const files = () => listFolder(`${home}/refs`).filter((name) => name.endsWith(".json"));
  return {
    files,
    home,
    bytes: () => files().reduce((sum, name) => sum + Deno.statSync(`${home}/refs/${name}`).size, 0),
    number: (owner, keys, { id = "w1", title = "Page", complete = true, name = "Go" } = {}) =>
      new Refs(home, owner).number({
        window: { id, title, process: { pid: 1, started: "1", space: "0" } },
        elements: keys.map((key) => ({ locator: { key: String(key) }, role: "button", name, chrome: false })),
        complete,
      }),
    [Symbol.dispose]: () => Deno.removeSync(home, { recursive: true }),
  };
}

const range = (from, length) => Array.from({ length }, (_, at) => from + at);

Deno.test("a number only ever means one owner's one element, and a repeated listing repeats it", async () => {
  const listing = fc.record({
    owner: fc.constantFrom("a", "b", "../a"),
    keys: fc.uniqueArray(fc.nat(6)),
    id: fc.constantFrom("w1", "w2"),
    title: fc.constantFrom("One", "Two"),
    name: fc.constantFrom("Play", "Pause"),
    complete: fc.boolean(),
  });
  await fc.assert(
    fc.asyncProperty(fc.array(listing, { maxLength: 12 }), async (listings) => {
      using state = stateFolder();
      const meanings = new Map();
      for (const { owner, keys, ...options } of listings) {
        const numbers = await state.number(owner, keys, options);
        assert.deepEqual(await state.number(owner, keys, options), numbers);
        for (const [at, ref] of numbers.entries()) {
          const meaning = [owner, options.id, keys[at], options.name].join();
          assert.equal(meanings.get(ref) ?? meaning, meaning);
          meanings.set(ref, meaning);
          assert.equal(new Refs(state.home, owner).find(ref).locator.key, String(keys[at]));
        }
      }
    }),
    { numRuns: 30 },
  );
});

Deno.test("concurrent listings get different numbers", async () => {
  using state = stateFolder();
  const numbers = await Promise.all(range(0, 20).map((owner) => state.number(`agent ${owner}`, range(0, 5))));
  assert.equal(new Set(numbers.flat()).size, 100);
});

Deno.test("a partial listing keeps the numbers that it leaves out, even when the title changes", async () => {
  using state = stateFolder();
  const [, deep] = await state.number("a", ["top", "deep"]);
  await state.number("a", ["top"], { complete: false, title: "(1) Page" });
  assert.equal(new Refs(state.home, "a").find(deep).window, "w1");
});

Deno.test("past pages take no room", async () => {
  using state = stateFolder();
  const visit = (page) => state.number("a", range(page * 1000, 200), { complete: false, title: `Page ${page}` });
  const [first] = await visit(10);
  const bytes = state.bytes();
  for (const page of range(11, 30)) await visit(page);
  assert.ok(state.bytes() < bytes * 1.1);
  assert.throws(() => new Refs(state.home, "a").find(first), { code: "stale_ref" });
});

Deno.test("an endless page keeps only its latest numbers", async () => {
  using state = stateFolder();
  const [oldest] = await state.number("a", ["oldest"], { complete: false });
  await state.number("a", range(0, MAX_REFS), { complete: false });
  assert.throws(() => new Refs(state.home, "a").find(oldest), { code: "stale_ref" });
});

Deno.test("closed windows and past agents leave no files, and their numbers do not come back", async () => {
  using state = stateFolder();
  const refs = new Refs(state.home, "a");
  for (const owner of range(0, MAX_FILES + 20)) await state.number(`agent ${owner}`, ["x"]);
  refs.prune([], 0);
  assert.equal(state.files().length, MAX_FILES);
  refs.prune([{ id: "w2" }], Date.now() + 1000);
  assert.deepEqual(state.files(), []);
  assert.deepEqual(await state.number("agent 0", ["x"]), [MAX_FILES + 21]);
});

Deno.test("a damaged counter does not hand out a number that is in use", async () => {
  using state = stateFolder();
  await state.number("a", ["x", "y"]);
  Deno.writeTextFileSync(`${state.home}/refs/next`, "{");
  assert.deepEqual(await state.number("b", ["x"]), [3]);
});
