import * as z from "zod/mini";
import { formatDuration } from "../../base/duration.ts";
import { oneLine } from "../../base/text.ts";
import { shortOwner } from "../../presence/caller.ts";
import * as operator from "../../swarm/operator.ts";
import { findOperator } from "../../swarm/operator_state.ts";
import { type Command, defineCommand } from "../command.ts";
import type { Steps } from "./plan_input.ts";

export function serve(commands: Steps): Command<unknown> {
  return defineCommand({
    summary: "Be the only one that acts on this desktop, and run submitted plans one at a time",
    example: "hotdesk operator serve",
    input: z.strictObject({}),
    reach: "manages",
    ownsStdout: () => true,
    async run(_, context) {
      const { terminal } = context;
      await operator.serve(context, {
        commands,
        onEvent: (event) => terminal?.print(terminal.json ? JSON.stringify(event) : describeEvent(event)),
      });
      return {};
    },
    render: () => "",
  });
}

export const show = defineCommand({
  summary: "Show whether an operator is serving, and whose plans it has",
  example: "hotdesk operator show",
  input: z.strictObject({}),
  reach: "reads",
  offeredTo: ["mcp"],
  toleratesBadConfig: true,
  run(_, { desk }) {
    const found = findOperator(desk);
    const requests = (found?.requests ?? []).map(({ since, ...request }) => (
      { ...request, ageMs: Math.round(desk.host.now() - since) }
    ));
    return Promise.resolve({ serving: !!found, pid: found?.process.pid ?? null, requests });
  },
  render: ({ serving, pid, requests }) =>
    [
      serving ? `serving as pid ${pid}` : "no operator is serving",
      ...requests.map((request) =>
        `  ${request.running ? "running" : "queued"} for ${formatDuration(request.ageMs)}: ${describePlan(request)}`
      ),
    ].join("\n"),
});

function describeEvent(event: operator.OperatorEvent): string {
  const facts = event.event === "serving"
    ? `as pid ${event.pid}`
    : describePlan(event) + (event.done === undefined ? "" : `, ${event.done} done`);
  return `${new Date().toTimeString().slice(0, 8)} ${event.event} ${facts}`;
}

function describePlan({ owner, tasks }: { owner: string; tasks: number }): string {
  return `${tasks} ${tasks === 1 ? "task" : "tasks"} from ${oneLine(shortOwner(owner), 80)}`;
}
