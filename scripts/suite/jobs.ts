// Runs programs side by side, and prints each one's output in one piece when it ends.

export interface Job {
  title: string;
  /** Deno's arguments. */
  args: string[];
  env?: Record<string, string>;
  /** What must have ended first. */
  after?: Job;
  /** It keeps a core busy, as a browser does. */
  isHeavy?: boolean;
}

export interface Outcome {
  job: Job;
  success: boolean;
  output: string;
}

/**
 * Starts the jobs in order, `width` at a time, with no more heavy ones among them than there are cores.
 * A job that comes after another must be listed after it.
 */
export async function runJobs(jobs: Job[], width: number): Promise<Outcome[]> {
  const waiting = [...jobs];
  const started = new Map<Job | undefined, Promise<Outcome>>();
  async function work(lane: number): Promise<void> {
    const fits = ({ isHeavy }: Job): boolean => !isHeavy || lane < navigator.hardwareConcurrency;
    for (let job; (job = waiting.find(fits));) {
      waiting.splice(waiting.indexOf(job), 1);
      started.set(job, run(job, started.get(job.after)));
      await started.get(job);
    }
  }
  await Promise.all(Array.from({ length: width }, (_, lane) => work(lane)));
  return await Promise.all(started.values());
}

async function run(job: Job, earlier?: Promise<Outcome>): Promise<Outcome> {
  await earlier;
  const startedAt = performance.now();
  // A file, because a browser that a failed test left behind would keep a pipe open.
  const log = Deno.makeTempFileSync({ prefix: "hotdesk-suite-" });
  const args = ["-c", 'exec "$@" >"$0" 2>&1', log, Deno.execPath(), ...job.args];
  const { success } = await new Deno.Command("/bin/sh", { args, env: job.env, stdin: "null" }).spawn().status;
  const output = Deno.readTextFileSync(log);
  Deno.removeSync(log);
  console.log(`== ${job.title} (${((performance.now() - startedAt) / 1000).toFixed(1)} s)\n${output.trim()}`);
  return { job, success, output };
}
