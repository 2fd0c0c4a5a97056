import * as z from "zod/mini";
import { EXIT, type Failure, HotdeskError } from "../../base/errors.ts";
import { about } from "../../base/schema.ts";
import type { Check } from "../../desktop/content.ts";
import { describeSystem, runChecks } from "../../doctor/checks.ts";
import { renderChecks, withoutHome } from "../../doctor/report.ts";
import { runSelfTest } from "../../doctor/self_test.ts";
import { defineCommand } from "../command.ts";

/** When it is not healthy, it is a failure object too. */
interface Diagnosis extends Partial<Failure> {
  /** False when any check failed. Warnings do not count. */
  healthy: boolean;
  checks: Check[];
}

export const doctor = defineCommand({
  summary: "Check permissions, the desktop, the config and each client's hooks, with a fix for each problem",
  example: "hotdesk doctor",
  input: z.strictObject({
    selfTest: about(
      "Also work a form in a browser window, and print a report for a bug tracker",
      z._default(z.boolean(), false),
    ),
  }),
  reach: "manages",
  toleratesBadConfig: true,

  async run({ selfTest }, context): Promise<Diagnosis> {
    const { desk, terminal } = context;
    let checks = await runChecks(context);
    if (selfTest) {
      if (terminal?.interactive) terminal.warn("A browser window will open. Leave the keyboard and mouse alone.");
      const all = [describeSystem(), ...checks, ...await runSelfTest(context)];
      checks = all.map((check) => withoutHome(check, desk.env.get("HOME")));
    }
    const failed = checks.filter(({ status }) => status === "fail").map(({ name }) => name);
    if (failed.length === 0) return { healthy: true, checks };
    const failure = new HotdeskError("failed", `these checks failed: ${failed.join(", ")}`, {
      hint: "Each has its fix under `checks`",
      retry: "safe",
    });
    return { ...failure.toJSON(), healthy: false, checks };
  },

  render: ({ checks }: Diagnosis): string => renderChecks(checks),
  exitCode: ({ healthy }: Diagnosis): number => healthy ? EXIT.done : EXIT.failed,
});
