// scripts/test [--quick] [FILE or FOLDER...]
import { parseArgs, stripVTControlCharacters } from "node:util";
import { ROOT, withScratch } from "../build/tools.ts";
import { type Job, type Outcome, runJobs } from "./jobs.ts";

/** Most tests wait for something most of the time, but a browser needs a core's worth now and then. */
const JOBS_PER_CORE = { quick: 4, full: 1.5 };
/** These keep a core busy for long. They go first, so that the run does not end with one of them alone. */
const HEAVY = /\/(web|person|contract|chaos|demo|simulation)\/|\/(browser|batch|native|loading|chromium|firefox)_test/;
/** Twenty browser windows at once need the whole machine. */
const ALONE = /crowd_test|trial_test/;
const MAX_ERROR_LENGTH = 1500;

function testFiles(path: string): string[] {
  if (!Deno.statSync(path).isDirectory) return [path];
  return Array.from(Deno.readDirSync(path))
    .filter(({ name, isDirectory }) => isDirectory || name.endsWith("_test.ts"))
    .flatMap(({ name }) => testFiles(`${path}/${name}`))
    .sort((a, b) => +HEAVY.test(b) - +HEAVY.test(a) || a.localeCompare(b));
}

const deno = (...args: string[]): Job => ({ title: `deno ${args.join(" ")}`, args });

/** Each file has a process of its own, since the tests of one share signals, timers and native libraries. */
function test(file: string, settings: Partial<Job>): Job {
  return { title: file, args: ["test", "--allow-all", "--no-check", file], isHeavy: HEAVY.test(file), ...settings };
}

/** Tests start the program thousands of times, so even a quick run uses the bundle: it starts in a third of the time. */
function wholeSuite(scratch: string, quick: boolean, env: Record<string, string>): Job[] {
  const program = `${scratch}/${quick ? "main.js" : "hotdesk"}`;
  const build = quick
    ? deno("run", "--allow-all", "scripts/suite/bundle.ts", scratch)
    : deno("task", "--quiet", "build", "--output", program);
  return [
    ...[build, deno("check", "--quiet", "main.ts", "src", "ffi", "scripts"), deno("fmt", "--check"), deno("lint")],
    ...testFiles("tests").map((file) => test(file, { env: { ...env, HOTDESK_UNDER_TEST: program }, after: build })),
  ];
}

/** A check that is not a test counts only when it fails. So does a file that crashed, or has nothing to run. */
function count({ job, success, output }: Outcome): { passed: number; failed: number } {
  if (job.args[0] !== "test") return { passed: 0, failed: +!success };
  const summary = stripVTControlCharacters(output).split("\n").findLast((line) => /^(ok|FAILED) \| /.test(line));
  const [passed, failed, ignored] = ["passed", "failed", "ignored"]
    .map((word) => Number(new RegExp(`(\\d+) ${word}`).exec(summary ?? "")?.[1] ?? 0));
  return { passed, failed: failed || +(!success || passed + ignored === 0) };
}

const { values: { quick = false }, positionals } = parseArgs({
  options: { quick: { type: "boolean" } },
  allowPositionals: true,
});
// A signal that is ignored here, as under nohup, would be ignored in the programs that tests send it to.
for (const signal of ["SIGINT", "SIGHUP"] as const) Deno.addSignalListener(signal, () => Deno.exit(1));
// Whatever a test starts with this environment stays off the real desktop. A private one switches this back.
const env: Record<string, string> = { HOTDESK_NO_DESKTOP: "1", ...quick && { HOTDESK_TEST_QUICK: "1" } };
if (positionals.length === 0) Deno.chdir(ROOT);
const outcomes = await withScratch(async (scratch) => {
  const named = positionals.flatMap(testFiles).map((file) => test(file, { env }));
  const width = Math.ceil(navigator.hardwareConcurrency * JOBS_PER_CORE[quick ? "quick" : "full"]);
  const jobs = positionals.length > 0 ? named : wholeSuite(scratch, quick, env);
  const [together, alone] = [false, true].map((is) => jobs.filter(({ title }) => ALONE.test(title) === is));
  return [...await runJobs(together, width), ...await runJobs(alone, 1)];
});

const total = (kind: "passed" | "failed"): number => outcomes.reduce((sum, outcome) => sum + count(outcome)[kind], 0);
// A long log is read from its end, so the errors are said again there.
const failures = outcomes.filter((outcome) => count(outcome).failed).map(({ job, output }) => {
  const errors = / ERRORS \n\n([^]*)\n FAILURES /.exec(stripVTControlCharacters(output))?.[1] ?? "";
  return `${errors.slice(0, MAX_ERROR_LENGTH)}\nFAILED: ${job.title}\n`;
});
console.log(`\n${failures.join("")}${total("passed")} passed, ${total("failed")} failed`);
Deno.exit(+(total("failed") > 0));
