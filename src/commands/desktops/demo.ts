import * as z from "zod/mini";
import { EXIT } from "../../base/errors.ts";
import { runDemo } from "../../demo/demo.ts";
import { defineCommand } from "../command.ts";

export const demo = defineCommand({
  summary: "Watch agents collide on one desktop, then take turns",
  example: "hotdesk demo",
  input: z.strictObject({}),
  reach: "manages",
  toleratesBadConfig: true,
  run: (_input, { terminal, ...op }) =>
    runDemo(op, (line) => terminal?.json ? terminal.warn(line) : terminal?.print(line)),
  render: ({ problems }) =>
    problems.length > 0
      ? problems.map((problem) => `FAILED: ${problem}`).join("\n")
      : "With hotdesk, no agent typed into another's window, and the person won. To set up your own agents: hotdesk setup",
  exitCode: ({ problems }) => problems.length > 0 ? EXIT.failed : EXIT.done,
});
