// The two ways to run a plan: here, or through the operator. Both report alike.
import * as z from "zod/mini";
import { HotdeskError } from "../../base/errors.ts";
import { about, duration } from "../../base/schema.ts";
import { type BatchResult, runBatch } from "../../swarm/batch.ts";
import { requireActivate } from "../../swarm/classify.ts";
import { badPlan, parsePlan, placeOf, type Plan } from "../../swarm/plan.ts";
import * as submitting from "../../swarm/submit.ts";
import { type Command, type Context, defineCommand } from "../command.ts";
import { planField, type Steps, writtenPlan } from "./plan_input.ts";
import { exitCodeOf, renderProgress, renderReport, toReport } from "./report.ts";

const DEFAULT_JOBS = 8;
const MAX_JOBS = 32;

const jobsField = about(
  `The most tasks, and so windows, at once; ${DEFAULT_JOBS} by default`,
  z._default(z.int().check(z.minimum(1), z.maximum(MAX_JOBS)), DEFAULT_JOBS),
);

export function batch(steps: Steps): Command<unknown> {
  return defineCommand({
    summary: "Run a plan's tasks side by side, each in a window of its own",
    example: "hotdesk batch plan.json --jobs 4",
    input: z.strictObject({ plan: planField, jobs: jobsField }),
    positionals: ["plan"],
    reach: "background",
    offeredTo: ["mcp"],
    async run({ plan, jobs }, context) {
      const { terminal, ...withoutTerminal } = context;
      const { signal } = context;
      const written = await writtenPlan(plan, context);
      const result = await runBatch(withoutTerminal, runnable(written, steps, context), {
        jobs,
        onProgress: (progress) => terminal?.redraw(renderProgress(progress)),
      });
      if (!signal.aborted) return toReport(result);
      const stop = new HotdeskError("cancelled", HotdeskError.from(signal.reason).message, { details: { ...result } });
      return reportStop(stop, context, steps);
    },
    render: (report) => renderReport(report, steps),
    exitCode: exitCodeOf,
  });
}

export function submit(steps: Steps): Command<unknown> {
  return defineCommand({
    summary: "Queue a plan with the operator, and wait for its result",
    example: "hotdesk submit plan.json --wait 10m",
    input: z.strictObject({
      plan: planField,
      jobs: jobsField,
      wait: about("How long to wait for the plan to start; by default the config's `wait`", z.optional(duration)),
    }),
    positionals: ["plan"],
    reach: "background",
    offeredTo: ["mcp"],
    async run({ plan: source, jobs, wait }, context) {
      const { desk, terminal } = context;
      const plan = await writtenPlan(source, context);
      return toReport(
        await submitting.submit(context, {
          plan,
          tasks: runnable(plan, steps, context).tasks.length,
          jobs,
          waitMs: wait ?? desk.config.wait,
          onQueued: (ahead) => terminal?.redraw(`queued behind ${ahead}`),
          onProgress: (progress) => terminal?.redraw(renderProgress(progress)),
        }).catch((error) => reportStop(HotdeskError.from(error), context, steps)),
      );
    },
    render: (report) => renderReport(report, steps),
    exitCode: exitCodeOf,
  });
}

function runnable(written: unknown, steps: Steps, { terminal }: Context): Plan {
  const plan = parsePlan(written, steps);
  requireActivate(plan);
  for (const task of terminal?.json === false ? plan.tasks : []) {
    const at = task.steps.findIndex((step) => step.do === "screenshot" && !step.input.file);
    if (at >= 0) throw badPlan(`${placeOf(task, at)}, file: is required`, "Or add --json, to get the image as base64");
  }
  return plan;
}

/** Prints what a stopped plan had done, since those steps must not be repeated, and then throws the error. */
function reportStop(error: HotdeskError, { terminal }: Context, steps: Steps): never {
  if (error.details.tasks && !terminal?.json) {
    terminal?.print(renderReport(error.details as unknown as BatchResult, steps));
  }
  throw error;
}
