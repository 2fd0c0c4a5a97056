// One task: its steps in order, and the foreground turns that they share.
import { inForeground, withForeground } from "../automation/foreground.ts";
import { type Failure, HotdeskError } from "../base/errors.ts";
import { DESKTOP_POLICY, FOREGROUND } from "../config/config.ts";
import type { WindowId } from "../desktop/screen.ts";
import type { TurnContext } from "../turns/context.ts";
import { guardAndRecord } from "../turns/guard.ts";
import { classifyStep, classifyTask, markedAs } from "./classify.ts";
import type { Step, Task } from "./plan.ts";
import type { Serial } from "./serial.ts";
import type { WindowPool, Workplace } from "./window_pool.ts";

export type Status = "done" | "failed" | "skipped";

export interface StepResult {
  do: string;
  status: Status;
  ms?: number;
  /** What the command's own JSON would hold. */
  output?: object;
  error?: Failure["error"];
}

export interface TaskResult {
  name: string;
  status: Status;
  window?: WindowId;
  ms?: number;
  error?: Failure["error"];
  steps: StepResult[];
}

/** What a batch's tasks have in common. */
export interface Crew {
  context: TurnContext;
  pool: WindowPool;
  /** Orders the foreground work of tasks that act under the caller's own name. */
  callersTurn: Serial;
}

export function notRun({ name, steps }: Task): TaskResult {
  return { name, status: "skipped", steps: steps.map((step) => ({ do: step.do, status: "skipped" })) };
}

export class TaskRun {
  readonly #result: TaskResult;

  /** `report` hears what the task is doing, in a few words. */
  constructor(
    private readonly task: Task,
    private readonly crew: Crew,
    private readonly report: (doing: string) => void,
  ) {
    this.#result = notRun(task);
  }

  /** Never throws: a failure is part of the result. */
  async run(): Promise<TaskResult> {
    const { task, crew: { context, pool } } = this;
    const started = context.desk.host.now();
    try {
      // An unattended task that needs the foreground is refused now, rather than later with a form half filled in.
      if (!context.caller.attendance.attended && classifyTask(task).needs === "foreground") {
        await guardAndRecord(context, FOREGROUND, DESKTOP_POLICY);
      }
      this.report("loading");
      await pool.lend(task, (workplace) => this.#work(workplace));
      this.#result.status = "done";
    } catch (error) {
      Object.assign(this.#result, failed(error));
    }
    return { ...this.#result, ms: Math.round(context.desk.host.now() - started) };
  }

  async #work({ window, context }: Workplace): Promise<void> {
    const { task } = this;
    this.#result.window = window.id;
    if (markedAs(task)) {
      const activation = { command: "batch", reason: markedAs(task), invitesPerson: true };
      const work = (inner: TurnContext): Promise<void> => this.#runSteps(task.steps, inner);
      return await this.#queueForForeground(context, () => inForeground(context, window, activation, work));
    }
    for (const steps of stretches(task.steps)) {
      if (!isForeground(steps[0])) {
        await this.#runSteps(steps, context);
        continue;
      }
      const { reason = task.name, wait } = steps[0].input;
      const use = { reason, waitMs: wait, invitesPerson: steps.some((step) => step.do === "ask") };
      await this.#queueForForeground(
        context,
        () => withForeground(context, use, (inner) => this.#runSteps(steps, inner)),
      );
    }
  }

  /**
   * Tasks that act as one owner queue here for the foreground. The lock would take their calls for one turn's, and
   * might refuse the second as overdue where it ought to wait.
   */
  #queueForForeground({ caller }: TurnContext, work: () => Promise<void>): Promise<void> {
    const { callersTurn, context } = this.crew;
    this.report("waiting for the foreground");
    return caller.alias || caller.owner === context.caller.owner ? callersTurn.run(work) : work();
  }

  async #runSteps(steps: Step[], context: TurnContext): Promise<void> {
    const { host } = context.desk;
    for (const step of steps) {
      context.signal.throwIfAborted();
      const index = this.task.steps.indexOf(step);
      const result = this.#result.steps[index];
      const started = host.now();
      this.report(`${step.do} (step ${index + 1} of ${this.task.steps.length})`);
      try {
        result.output = await step.command.run({ ...step.input, window: this.#result.window }, context);
        result.status = "done";
      } catch (error) {
        Object.assign(result, failed(error));
        throw error;
      } finally {
        result.ms = Math.round(host.now() - started);
      }
    }
  }
}

function failed(error: unknown): Pick<StepResult, "status" | "error"> {
  return { status: "failed", error: HotdeskError.from(error).toJSON().error };
}

function isForeground(step: Step): boolean {
  return classifyStep(step).needs === "foreground";
}

/** The steps, cut wherever they pass between background and foreground. */
function stretches(steps: Step[]): Step[][] {
  const starts = [...steps.keys()].filter((at) => at === 0 || isForeground(steps[at]) !== isForeground(steps[at - 1]));
  return starts.map((start, index) => steps.slice(start, starts[index + 1]));
}
