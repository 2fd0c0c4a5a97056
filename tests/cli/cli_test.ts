import assert from "node:assert/strict";
import { shellQuote } from "../../src/base/text.ts";
import { loadCatalog } from "../../src/cli/catalog.ts";
import { PROGRAM, testDesk } from "../support/hotdesk.ts";

const PROGRAM_LINE = PROGRAM.map(shellQuote).join(" ");

Deno.test("--version names the runtime, and help lists every command", async () => {
  await using desk = testDesk();
  assert.match((await desk.run(["--version"])).stdout, /^hotdesk \d+\.\d+\.\d+ \(Deno \d/);
  const { stdout } = await desk.run(["--help"]);
  for (const { name } of await loadCatalog()) assert.match(stdout, new RegExp(`^  ${name}  `, "m"));
  for (const words of [["acquire", "--help"], ["help", "acquire"], ["hook", "-h"], ["window", "open", "--help"]]) {
    assert.match((await desk.run(words)).stdout, /Usage\n {2}hotdesk [^]*Example\n {2}.*hotdesk /);
  }
  assert.match((await desk.run(["window", "--help"])).stdout, /window open/);
});

Deno.test("bad usage exits 2 and names the cause", async () => {
  await using desk = testDesk();
  const expected = [
    [["statsu"], /unknown command "statsu". Did you mean `hotdesk status`\?/],
    [["window", "opne"], /Did you mean `hotdesk window open`\?/],
    [["window"], /window open, window lease/],
    [["acquire", "--wiat", "1"], /acquire has no flag --wiat. Did you mean --wait\?/],
    [["type", "17", "--hunter2"], /type has no such flag. Put `--` before text/],
    [["acquire", "--wait", "soon"], /--wait: "soon" is not a duration/],
    [["acquire", "--wait", "--ttl", "1"], /--wait needs a value/],
    [["acquire", "--pid", "me"], /--pid: expected a/],
    [["acquire", ""], /RESOURCE: must not be empty/],
    [["acquire", "x".repeat(501)], /RESOURCE: must be at most 500 characters/],
    [["acquire", "--owner", ""], /--owner: must not be empty/],
    [["status", "--watch=yes"], /--watch takes no value/],
    [["run", "ls"], /Put `--` before the command/],
    [["run"], /COMMAND: is required/],
    [["focus", "up"], /expected show or save or restore/],
    [["instance", "notes"], /either --pid PID or -- COMMAND/],
  ];
  for (const [args, message] of expected) {
    const { code, stdout, stderr } = await desk.run(args);
    assert.deepEqual([args, code, stdout], [args, 2, ""]);
    assert.match(stderr, message);
  }
  const { ok, error } = await desk.json(["statsu"]);
  assert.deepEqual([ok, error.code, error.retry], [false, "usage", "never"]);
});

Deno.test("a closed pipe is not an error", async () => {
  await using desk = testDesk({ config: {} });
  const entry = `${JSON.stringify({ format: 1, at: new Date().toISOString(), event: "paused" })}\n`;
  Deno.writeTextFileSync(`${desk.home}/journal.jsonl`, entry.repeat(20_000));
  for (const command of ["events", "events --follow"]) {
    const { stdout, stderr } = await desk.spawn([
      "sh",
      "-c",
      `{ ${PROGRAM_LINE} ${command}; echo "exit $?" >&2; } | head -n 1`,
    ]).done;
    assert.deepEqual([stdout.slice(9), stderr], ["paused\n", "exit 0\n"]);
  }
});

Deno.test(
  "colour is only for a terminal, and NO_COLOR turns it off",
  { ignore: Deno.build.os !== "linux" },
  async () => {
    await using desk = testDesk({ env: { NO_COLOR: undefined, TERM: "xterm" } });
    const onTerminal = (env) =>
      desk.spawn(["script", "-qec", `${PROGRAM_LINE} status --help`, "/dev/null"], { env }).done;
    const outputs = [await onTerminal(), await onTerminal({ NO_COLOR: "1" }), await desk.run(["status", "--help"])];
    assert.deepEqual(outputs.map(({ stdout }) => [stdout.includes("Usage"), stdout.includes("\x1b[1m")]), [
      [true, true],
      [true, false],
      [true, false],
    ]);
  },
);
