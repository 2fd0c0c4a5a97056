// The real Claude Code, set up by `hotdesk setup` and driven by a scripted model: `deno task test:claude`.
import assert from "node:assert/strict";
import { shellQuote } from "../../src/base/text.ts";
import { HOOKS_FILES, writeFile } from "../setup/installed_hooks.ts";
import { PROGRAM, testDesk } from "../support/hotdesk.ts";
import { CLAUDE } from "./claude_code.ts";
import { clicks, countLines, LIKE_CRON, LINUX_ONLY, runClient, setUp } from "./client.ts";
import { testClient } from "./suite.ts";
import "./shared_browser.ts";

const CLICK = [CLAUDE.tool("macos-use", "click")];

/** Puts a wrapper in the program's place in the hook entries, and returns how to ask how often it has started. */
function countStarts({ folder }) {
  const [wrapper, log, settings] = ["wrapper", "starts", HOOKS_FILES.claude].map((name) => `${folder}/${name}`);
  writeFile(wrapper, `#!/bin/sh\necho >> ${shellQuote(log)}\nexec ${shellQuote(PROGRAM[0])} "$@"\n`, { mode: 0o755 });
  writeFile(settings, Deno.readTextFileSync(settings).replaceAll(PROGRAM[0], wrapper));
  return () => countLines(log);
}

testClient(CLAUDE);

Deno.test("when the wait runs out, the model is told who holds the desk", async () => {
  await using desk = testDesk({ config: { wait: "1s" } });
  await setUp(CLAUDE, desk);
  await desk.run(["acquire", "--owner", "first", "--ttl", "10m", "--reason", "filling a form"]);
  await runClient(CLAUDE, desk, async function* () {
    assert.match((yield CLICK).text, /held by first \("filling a form".*1st in line/);
  });
  assert.equal(clicks(desk), 0);
});

Deno.test("an ordinary shell call starts hotdesk at most once", async () => {
  await using desk = testDesk();
  await setUp(CLAUDE, desk);
  const starts = countStarts(desk);
  await runClient(CLAUDE, desk, async function* () {
    for (const command of ["ls", "echo $(date)"]) {
      const before = starts();
      assert.equal((yield CLAUDE.shell(command)).failed, false);
      assert.ok(starts() - before <= 1, `${command} started hotdesk ${starts() - before} times`);
    }
    const before = starts();
    yield CLICK;
    assert.ok(starts() > before, "the wrapper does not count");
  });
});

Deno.test("an xdotool command is gated in whatever form it is written", LINUX_ONLY, async () => {
  await using desk = testDesk();
  await setUp(CLAUDE, desk);
  const forms = [
    "cd . && xdotool key a",
    "flock lock xdotool key a",
    "bash -c 'xdotool key a'",
    "/usr/bin/xdotool key a",
  ];
  const ungated = [];
  await runClient(CLAUDE, desk, async function* () {
    for (const command of forms) {
      if (!/nobody is watching/.test((yield CLAUDE.shell(command)).text)) ungated.push(command);
    }
  }, LIKE_CRON);
  assert.deepEqual(ungated, []);
});

Deno.test("once the executable is deleted, the shell tool runs and desktop tools do not", async () => {
  await using desk = testDesk();
  await setUp(CLAUDE, desk);
  const copy = `${desk.folder}/Ada's hotdesk`;
  Deno.copyFileSync(PROGRAM[0], copy);
  assert.equal((await desk.spawn([copy, ...PROGRAM.slice(1), "setup", "claude"]).done).code, 0);
  await runClient(CLAUDE, desk, async function* () {
    assert.equal((yield CLICK).text, "clicked");
    Deno.removeSync(copy);
    assert.match((yield CLICK).text, /hotdesk is missing/);
    assert.equal((yield CLAUDE.shell("echo fine")).text, "fine");
  });
  assert.equal(clicks(desk), 1);
});
