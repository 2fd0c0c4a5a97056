// Runs a plan's tasks side by side.
import type { WindowId } from "../desktop/screen.ts";
import type { TurnContext } from "../turns/context.ts";
import type { Plan } from "./plan.ts";
import { Serial } from "./serial.ts";
import { notRun, type TaskResult, TaskRun } from "./task.ts";
import { WindowPool } from "./window_pool.ts";

export interface Progress {
  total: number;
  done: number;
  failed: number;
  running: { name: string; doing: string }[];
}

export interface BatchOptions {
  /** The most tasks that run at once. */
  jobs: number;
  onProgress?(progress: Progress): void;
}

export interface BatchResult {
  /** In the plan's order. */
  tasks: TaskResult[];
  ms: number;
  leftOpen: WindowId[];
}

/** Throws only if no window could be opened. Once cancelled, it starts nothing more, cleans up and returns. */
export async function runBatch(context: TurnContext, plan: Plan, options: BatchOptions): Promise<BatchResult> {
  const { desk: { host }, signal } = context;
  const started = host.now();
  const crew = { context, pool: new WindowPool(context, plan), callersTurn: new Serial() };
  const results = plan.tasks.map(notRun);
  const running = new Map<string, string>();

  function report(): void {
    const count = (wanted: string): number => results.filter(({ status }) => status === wanted).length;
    options.onProgress?.({
      total: results.length,
      done: count("done"),
      failed: count("failed"),
      running: Array.from(running, ([name, doing]) => ({ name, doing })),
    });
  }

  const waiting = [...plan.tasks.entries()];
  async function work(): Promise<void> {
    while (waiting.length > 0 && !signal.aborted) {
      const [index, task] = waiting.shift()!;
      results[index] = await new TaskRun(task, crew, (doing) => {
        running.set(task.name, doing);
        report();
      }).run();
      running.delete(task.name);
      report();
    }
  }

  try {
    report();
    const wanted = Math.min(options.jobs, plan.tasks.filter(({ url }) => url).length);
    const opened = wanted && await crew.pool.open(wanted);
    await Promise.all(Array.from({ length: opened < wanted ? opened : options.jobs }, work));
  } finally {
    await crew.pool.close();
  }
  return { tasks: results, ms: Math.round(host.now() - started), leftOpen: crew.pool.leftOpen };
}
