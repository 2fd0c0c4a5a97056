// A batch's progress and result, as JSON, text and an exit code.
import { formatDuration } from "../../base/duration.ts";
import { ERRORS, EXIT, type Failure, HotdeskError } from "../../base/errors.ts";
import { oneLine } from "../../base/text.ts";
import type { BatchResult, Progress } from "../../swarm/batch.ts";
import type { Status, StepResult, TaskResult } from "../../swarm/task.ts";
import type { Steps } from "./plan_input.ts";

/** With any task not done, it is a failure object too. */
export type Report = BatchResult & Partial<Failure>;

const BAR_WIDTH = 24;

export function toReport(result: BatchResult): Report {
  const undone = result.tasks.filter(({ status }) => status !== "done");
  if (undone.length === 0) return result;
  const count = `${undone.length} of ${result.tasks.length} tasks failed`;
  const { error } = undone[0];
  const allBlocked = error && ERRORS[error.code][0] === EXIT.blocked &&
    undone.every((task) => task.error?.code === error.code);
  // Whatever the cause, running the whole plan again would repeat what was done.
  const failure = allBlocked
    ? new HotdeskError(error.code, `${count}: ${error.message}`, { hint: error.hint, retry: "unsafe" })
    : new HotdeskError("failed", count, { hint: "Each has its own error under `tasks`" });
  return { ...failure.toJSON(), ...result };
}

export function exitCodeOf({ error }: Report): number {
  return error ? ERRORS[error.code][0] : EXIT.done;
}

export function renderReport({ tasks, ms, leftOpen }: BatchResult, commands: Steps): string {
  const counts = (["done", "failed", "skipped"] satisfies Status[]).flatMap((wanted) => {
    const { length } = tasks.filter(({ status }) => status === wanted);
    return length > 0 || wanted === "done" ? [`${length} ${wanted}`] : [];
  });
  return [
    ...tasks.flatMap((task) => taskLines(task, commands)),
    ...leftOpen.length > 0 ? [`left open: ${leftOpen.join(", ")}`] : [],
    `${counts.join(", ")} in ${formatDuration(ms)}`,
  ].join("\n");
}

function taskLines({ name, status, ms, error, steps }: TaskResult, commands: Steps): string[] {
  const title = `${oneLine(name, 60)}: ${status}`;
  if (ms === undefined) return [title];
  const betweenSteps = error && !steps.some((step) => step.error) ? `; ${explain(error)}` : "";
  return [
    `${title} in ${formatDuration(ms)}${betweenSteps}`,
    ...steps.map((step, index) => `  ${index + 1}. ${step.do}:${outcome(step, commands)}`),
  ];
}

/** Indented where it takes several lines, so that a page's text cannot pass for a task's line. */
function outcome({ do: name, status, output, error }: StepResult, commands: Steps): string {
  if (!output) return ` ${status}${error ? `; ${explain(error)}` : ""}`;
  const lines = commands.get(name)!.render(output).split("\n");
  return lines.length === 1 ? ` ${lines[0]}` : lines.map((line) => `\n     ${line}`).join("");
}

function explain({ code, message, hint }: Failure["error"]): string {
  return oneLine(`${code}: ${message}${hint && `. ${hint}`}`);
}

export function renderProgress({ total, done, failed, running }: Progress): string {
  const bar = "█".repeat(Math.floor(BAR_WIDTH * (done + failed) / total)).padEnd(BAR_WIDTH, "░");
  const opening = done + failed + running.length === 0 ? ", opening windows" : "";
  return [
    `${bar} ${done} of ${total} done${failed > 0 ? `, ${failed} failed` : ""}${opening}`,
    ...running.map(({ name, doing }) => `  ${oneLine(name, 40)}: ${doing}`),
  ].join("\n");
}
