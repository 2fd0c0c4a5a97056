// scripts/test [--quick] [FILE or FOLDER...]
import { parseArgs, stripVTControlCharacters } from "node:util";
import { ROOT, withScratch } from "../build/tools.ts";
import { type Job, type Outcome, runJobs } from "./jobs.ts";

/** Most tests wait for something most of the time, but a browser needs a core's worth now and then. */
const JOBS_PER_CORE = { quick: 4, full: 1.5 };
/** These go first, so that the run does not end with one of them alone. */
const LONGEST = /browser|batch|native|person|contract|chaos|loading|crowd|simulation/;

function testFiles(path: string): string[] {
  if (!Deno.statSync(path).isDirectory) return [path];
  return Array.from(Deno.readDirSync(path))
    .filter(({ name, isDirectory }) => isDirectory || name.endsWith("_test.ts"))
    .flatMap(({ name }) => testFiles(`${path}/${name}`))
    .sort((a, b) => +LONGEST.test(b) - +LONGEST.test(a) || a.localeCompare(b));
}

const deno = (...args: string[]): Job => ({ title: `deno ${args.join(" ")}`, args });

/** Each file has a process of its own, since the tests of one share signals, timers and native libraries. */
function test(file: string, settings: Partial<Job>, ...flags: string[]): Job {
  return { title: file, args: ["test", "--allow-all", "--no-check", ...flags, file], ...settings };
}

function wholeSuite(scratch: string, quick: boolean, env: Record<string, string>): Job[] {
  const [bundled, executable] = [`${scratch}/bundle`, `${scratch}/hotdesk`];
  // The bundle starts in a third of the time that the source takes, and tests start it thousands of times.
  const bundle = deno("run", "--allow-all", "scripts/suite/bundle.ts", bundled);
  const build = deno("task", "--quiet", "build", "--output", executable);
  const files = testFiles("tests");
  const endToEnd = files.filter((file) => Deno.readTextFileSync(file).includes('"e2e: ')).map((file) => {
    const title = `${file}, against the executable`;
    return test(file, { title, env: { HOTDESK_UNDER_TEST: executable }, after: build }, "--filter", "/^e2e: /");
  });
  return [
    ...[bundle, deno("check", "--quiet", "main.ts", "src", "ffi", "scripts"), deno("fmt", "--check"), deno("lint")],
    ...quick ? [] : [build],
    ...files.map((file) => test(file, { env: { ...env, HOTDESK_UNDER_TEST: `${bundled}/main.js` }, after: bundle })),
    ...quick ? [] : endToEnd,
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
const env: Record<string, string> = quick ? { HOTDESK_TEST_QUICK: "1" } : {};
if (positionals.length === 0) Deno.chdir(ROOT);
const outcomes = await withScratch((scratch) => {
  const named = positionals.flatMap(testFiles).map((file) => test(file, { env }));
  const width = Math.ceil(navigator.hardwareConcurrency * JOBS_PER_CORE[quick ? "quick" : "full"]);
  return runJobs(positionals.length > 0 ? named : wholeSuite(scratch, quick, env), width);
});

const total = (kind: "passed" | "failed"): number => outcomes.reduce((sum, outcome) => sum + count(outcome)[kind], 0);
const failures = outcomes.filter((outcome) => count(outcome).failed).map(({ job }) => `FAILED: ${job.title}\n`);
console.log(`\n${failures.join("")}${total("passed")} passed, ${total("failed")} failed`);
Deno.exit(+(total("failed") > 0));
