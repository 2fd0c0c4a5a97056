import assert from "node:assert/strict";
import { shellQuote } from "../../src/base/text.ts";
import { findProgram } from "../../src/base/find_program.ts";
import { writeFile } from "../setup/installed_hooks.ts";
import { ON_DESKTOP, testDesktop } from "../support/desktop.ts";
import { testDesk, until } from "../support/hotdesk.ts";

Deno.test({
  name: "doctor --self-test works a real browser, and leaves the desktop as it found it",
  ...ON_DESKTOP,
  async fn(test) {
    await using desktop = await testDesktop();
    await using desk = testDesk({ env: desktop.env });
    const person = await desktop.openPerson({ title: "A private title" });
    const windows = async () => (await desk.json(["windows"])).windows.map(({ id }) => id);
    const selfTest = async (options) => {
      const { checks, exit } = await desk.json(["doctor", "--self-test"], options);
      const steps = checks.slice(checks.findIndex(({ name }) => name === "window open"));
      return { exit, steps, problems: steps.filter(({ status }) => status !== "ok"), report: JSON.stringify(checks) };
    };

    await test.step("every step passes", async () => {
      const { exit, steps, problems, report } = await selfTest();
      assert.deepEqual(problems, []);
      assert.deepEqual([exit, steps.length], [0, 15]);
      assert.doesNotMatch(report, /A private title/);
      assert.deepEqual([await windows(), await desktop.front(), person.keys], [[person.id], person.id, []]);
    });

    await test.step("with nobody watching, only the real key is declined", async () => {
      const { exit, problems } = await selfTest({ env: { HOTDESK_ATTENDED: "0" } });
      assert.deepEqual([exit, problems.map(({ name, status }) => `${name} ${status}`)], [0, ["key warn"]]);
    });

    await test.step("Ctrl-C closes its window", async () => {
      const running = desk.start(["doctor", "--self-test"]);
      const isLeased = async () => (await desk.json(["windows"])).windows.some(({ lease }) => lease);
      await until("the window to open", isLeased);
      running.kill("SIGINT");
      assert.notEqual((await running.done).code, 0);
      assert.deepEqual(await windows(), [person.id]);
    });
  },
});

Deno.test({
  name: "the self-test fails when the page reports nothing, though the command succeeded",
  ...ON_DESKTOP,
  async fn() {
    await using desktop = await testDesktop();
    await using desk = testDesk({ env: desktop.env });
    const chromium = shellQuote(findProgram("chromium", desktop.env.PATH));
    const withoutScripts = `#!/bin/sh\nexec ${chromium} --blink-settings=scriptEnabled=false "$@"\n`;
    writeFile(`${desk.folder}/bin/chromium`, withoutScripts, { mode: 0o755 });
    const env = { PATH: `${desk.folder}/bin:${desktop.env.PATH}` };
    const { code, stdout } = await desk.run(["doctor", "--self-test"], { env });
    assert.match(stdout, /^fail +window open +the page did not report "loaded \/"/m);
    assert.match(stdout, /^ok +window close/m);
    assert.equal(code, 1);
  },
});
