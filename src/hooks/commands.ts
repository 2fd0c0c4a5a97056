import * as z from "zod/mini";
import { EXIT, HotdeskError } from "../base/errors.ts";
import { about, duration } from "../base/schema.ts";
import { HOOKED_CLIENTS } from "../clients/mod.ts";
import { defineCommand } from "../commands/command.ts";
import { DESKTOP_POLICY, FOREGROUND } from "../config/config.ts";
import { loadConfig } from "../config/load.ts";
import { guardAndRecord } from "../turns/guard.ts";
import { runHook } from "./main.ts";

export const hookCommand = defineCommand({
  summary: "Answer one hook event from an agent client, read on stdin",
  example: "hotdesk hook --client claude --wait 5m",
  input: z.strictObject({
    client: about(
      "The client that sends the event; worked out when absent",
      z.optional(z.enum(HOOKED_CLIENTS.map(({ name }) => name))),
    ),
    wait: about("Wait no longer than this, whatever the config says", z.optional(duration)),
    gated: about("The client sends only gated tools here, so any failure denies", z.optional(z.boolean())),
  }),
  reach: "manages",
  toleratesBadConfig: true,
  ownsStdout: () => true,
  run: async (options) => ({ exitCode: await runHook(options) }),
  render: () => "",
  exitCode: ({ exitCode }) => exitCode,
});

export const guardCommand = defineCommand({
  summary: "Say, as JSON, whether this caller may use the cursor and keyboard now",
  example: "hotdesk guard",
  input: z.strictObject({
    hook: about("Pass or deny the event on stdin as a hook does, but take no lock", z.optional(z.boolean())),
  }),
  reach: "manages",
  toleratesBadConfig: true,
  ownsStdout: () => true,
  async run({ hook }, context) {
    if (hook) return { exitCode: await runHook({ guardOnly: true }) };
    const decision = await loadConfig(context.desk.home).then(() => guardAndRecord(context, FOREGROUND, DESKTOP_POLICY))
      .then(
        () => ({
          decision: "allow",
          code: "attended",
          reason: `a person is there: ${context.caller.attendance.because}`,
        }),
        (error) => ({
          decision: "block",
          code: HotdeskError.from(error).code,
          reason: HotdeskError.from(error).reason,
        }),
      );
    context.terminal?.print(JSON.stringify(decision));
    return { exitCode: decision.decision === "allow" ? EXIT.done : EXIT.blocked };
  },
  render: () => "",
  exitCode: ({ exitCode }) => exitCode,
});
