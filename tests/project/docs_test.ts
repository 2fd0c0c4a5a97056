import assert from "node:assert/strict";
import { posix } from "node:path";
import { reference } from "../../scripts/docs/reference.ts";
import { ifExists } from "../../src/base/files.ts";
import { shellQuote } from "../../src/base/text.ts";
import { findCommand, parseArguments } from "../../src/cli/args.ts";
import { loadCatalog } from "../../src/cli/catalog.ts";
import { ON_DESKTOP, testDesktop } from "../support/desktop.ts";
import { PROGRAM, ROOT, testDesk } from "../support/hotdesk.ts";
import { filesIn, read } from "./files.ts";

const PAGES = ["README.md", ...filesIn("docs").filter((path) => path.endsWith(".md"))];

/** A relative link or an image, as its file and its anchor. */
const LINK = /(?:\]\(|src=")(?!\w+:)([^)"#\s]*)(?:#([^)\s]*))?[)"]/g;

const prose = (page) => read(page).replace(/^ *```[^]*?^ *```/gm, "");

/** The anchors that GitHub gives a page's headings. */
const anchorsOf = (page) =>
  Array.from(
    prose(page).matchAll(/^#+ (.*)$/gm),
    ([, title]) => title.toLowerCase().replace(/[^\p{L}\d _-]/gu, "").replaceAll(" ", "-"),
  );

/** A page's `sh` fences that run hotdesk. */
const examplesOf = (page) =>
  Array.from(read(page).matchAll(/^ *```sh\n([^]*?)^ *```/gm), ([, script]) => script)
    .filter((script) => /(^|[\s(])hotdesk\s/.test(script));

/** A desk where `hotdesk` on PATH starts this command line. */
function deskWithProgram(program, env = {}) {
  const desk = testDesk({ env });
  const script = `#!/bin/sh\nexec ${program.map(shellQuote).join(" ")} "$@"\n`;
  Deno.mkdirSync(`${desk.folder}/bin`);
  Deno.writeTextFileSync(`${desk.folder}/bin/hotdesk`, script, { mode: 0o755 });
  desk.env.PATH = `${desk.folder}/bin:${desk.env.PATH}`;
  return desk;
}

Deno.test("the reference is up to date", async () => {
  assert.ok(read("docs/reference.md") === await reference(), "docs/reference.md is out of date; run `deno task docs`");
});

Deno.test("every command's example is a valid use of that command", async (t) => {
  // The shell splits the words, and this stand-in writes them to a file.
  await using desk = deskWithProgram(["sh", "-c", 'printf "%s\\0" "$@" >"$HOME/words"', "hotdesk"]);
  for (const { name, command } of await loadCatalog()) {
    await t.step(name, async () => {
      Deno.writeTextFileSync(`${desk.folder}/words`, "");
      // An example may read a file that only its reader has.
      const { stderr } = await desk.spawn(["sh", "-c", command.example.replace(/ < ?\S+/, "")]).done;
      const words = Deno.readTextFileSync(`${desk.folder}/words`).split("\0").slice(0, -1);
      assert.notDeepEqual(words, [], stderr);
      const found = await findCommand(words);
      assert.equal(found.name, name);
      parseArguments(found);
    });
  }
});

Deno.test("every relative link leads to a file, and to a heading in it", () => {
  const broken = PAGES.flatMap((page) =>
    Array.from(prose(page).matchAll(LINK)).filter(([, file, anchor]) => {
      const target = file ? posix.join(posix.dirname(page), file) : page;
      return !ifExists(() => Deno.statSync(`${ROOT}/${target}`)) || (anchor && !anchorsOf(target).includes(anchor));
    }).map(([link]) => `${page}: ${link}`)
  );
  assert.deepEqual(broken, []);
});

Deno.test("the README links to every page of the manual", () => {
  const linked = Array.from(prose("README.md").matchAll(LINK), ([, file]) => file);
  assert.deepEqual(PAGES.filter((page) => !linked.includes(page)), ["README.md"]);
});

for (const page of PAGES.filter((page) => ifExists(() => examplesOf(page).length))) {
  Deno.test(`the examples in ${page} run`, ON_DESKTOP, async () => {
    await using desktop = await testDesktop();
    await using desk = deskWithProgram(PROGRAM, desktop.env);
    // One shell runs them in order, as a reader would. Its output goes to a file, which a browser may keep open.
    const script = `exec >"$HOME/log" 2>&1; set -ex -o pipefail\n${examplesOf(page).join("")}`;
    const { code } = await desk.spawn(["bash", "-c", script]).done;
    assert.equal(code, 0, Deno.readTextFileSync(`${desk.folder}/log`));
  });
}
