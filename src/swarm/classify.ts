// Which steps and tasks need the foreground, and why.
import type * as z from "zod/mini";
import { badPlan, MARKS, placeOf, type Plan, type Step, type Task } from "./plan.ts";

export interface Verdict {
  needs: "background" | "foreground";
  why: string;
}

export interface TaskVerdict extends Verdict {
  name: string;
  steps: (Verdict & { do: string })[];
}

const foreground = (why: string): Verdict => ({ needs: "foreground", why });
const background = (why: string): Verdict => ({ needs: "background", why });

export function classifyStep(step: Step): Verdict {
  const { command: { reach }, input: { activate, reason } } = step;
  if (lacksActivate(step)) return foreground("it needs the real cursor or keyboard; add activate and a reason");
  if (activate && reach === "foreground") return foreground(`it needs the real cursor or keyboard (${reason})`);
  if (activate) return foreground(`it has activate (${reason})`);
  if (reach === "foreground") return foreground("it needs the person");
  return background(reach === "reads" ? "it only reads" : "it acts in the background, where its app allows that");
}

export function classifyTask(task: Task): TaskVerdict {
  const steps = task.steps.map((step) => ({ do: step.do, ...classifyStep(step) }));
  const numbers = steps.flatMap(({ needs }, index) => needs === "foreground" ? [index + 1] : []);
  const bySteps = numbers.length === 0
    ? background("no step needs the foreground")
    : foreground(numbers.length === 1 ? `step ${numbers[0]} needs it` : `steps ${numbers.join(", ")} need it`);
  const marked = markedAs(task);
  return { name: task.name, ...marked ? foreground(marked) : bySteps, steps };
}

/** Why the whole task is in the foreground; empty when it is not. */
export function markedAs({ has }: Task): string {
  return [...new Set(has)].map((mark) => MARKS[mark]).join(", and ");
}

/** Such a step can be classified, but running it would fail with its task half done. */
export function requireActivate({ tasks }: Plan): void {
  for (const task of tasks) {
    const index = task.steps.findIndex(lacksActivate);
    if (index < 0) continue;
    throw badPlan(
      `${placeOf(task, index)}, activate: ${task.steps[index].do} always uses the real cursor or keyboard`,
      'Add "activate": true and a "reason"',
    );
  }
}

function lacksActivate({ command, input }: Step): boolean {
  return command.reach === "foreground" && "activate" in (command.input as z.ZodMiniObject).shape && !input.activate;
}
