import * as z from "zod/mini";
import { oneLine } from "../../base/text.ts";
import { classifyTask, type TaskVerdict } from "../../swarm/classify.ts";
import { parsePlan } from "../../swarm/plan.ts";
import { type Command, defineCommand } from "../command.ts";
import { planField, type Steps, writtenPlan } from "./plan_input.ts";

export function classify(steps: Steps): Command<unknown> {
  return defineCommand({
    summary: "Check a plan, and say which of its tasks and steps need the foreground, touching nothing",
    example: "hotdesk classify plan.json",
    input: z.strictObject({ plan: planField }),
    positionals: ["plan"],
    reach: "reads",
    offeredTo: ["mcp"],
    async run({ plan }, context) {
      const tasks = parsePlan(await writtenPlan(plan, context), steps).tasks.map(classifyTask);
      const foreground = tasks.filter(({ needs }) => needs === "foreground").length;
      return { background: tasks.length - foreground, foreground, tasks };
    },
    render: ({ background, foreground, tasks }) =>
      [...tasks.flatMap(verdictLines), `${background} background, ${foreground} foreground`].join("\n"),
  });
}

function verdictLines({ name, needs, why, steps }: TaskVerdict): string[] {
  return [
    `${oneLine(name, 60)}: ${needs}; ${why}`,
    ...steps.map((step, index) => `  ${index + 1}. ${step.do}: ${step.needs}; ${oneLine(step.why)}`),
  ];
}
