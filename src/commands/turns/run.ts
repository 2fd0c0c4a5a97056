import * as z from "zod/mini";
import { HotdeskError } from "../../base/errors.ts";
import { baseName } from "../../base/files.ts";
import { about } from "../../base/schema.ts";
import { withCall } from "../../turns/call.ts";
import { holdCommand } from "../../turns/held_command.ts";
import { defineCommand } from "../command.ts";
import { policyFor, reasonField, resourceField, waitField } from "./shared.ts";

export const run = defineCommand({
  summary: "Wait for a turn, run a command in it, and give focus back",
  example: 'hotdesk run --reason "dismiss the update dialog" -- xdotool key Escape',
  input: z.strictObject({
    resource: resourceField,
    wait: waitField,
    reason: reasonField,
    command: about("The command; its exit code is passed on", z.array(z.string()).check(z.minLength(1))),
  }),
  rest: "command",
  reach: "foreground",
  ownsStdout: () => true,
  async run({ resource, wait, command, reason = baseName(command[0]) }, context) {
    // `instance` and `operator serve` never queue for their locks. While a `run` held one, every launch would start
    // without becoming the holder, and several copies could run.
    if (/^(instance|operator):/.test(resource)) {
      throw new HotdeskError("usage", "--resource: names that start with instance: or operator: are reserved", {
        hint: "Pick another name. To keep an app to one copy, use `hotdesk instance NAME -- COMMAND`",
      });
    }
    using held = holdCommand(context.desk.host, command, { HOTDESK_RESOURCE: resource });
    const turn = { resource, reason, policy: policyFor(resource), waitMs: wait, command: held.id };
    return await withCall(context, turn, (_, { token }) => held.run(context.signal, token));
  },
  render: () => "",
  exitCode: ({ exitCode }) => exitCode,
});
