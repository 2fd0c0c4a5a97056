import * as z from "zod/mini";
import { EXIT, HotdeskError } from "../../base/errors.ts";
import { LAUNCH_VARIABLE } from "../../base/helper_process.ts";
import { dropped } from "../../base/operation.ts";
import { about, name } from "../../base/schema.ts";
import { oneLine } from "../../base/text.ts";
import { releaseForLife } from "../../turns/for_life.ts";
import { holdCommand } from "../../turns/held_command.ts";
import { claimInstance, instanceResource } from "../../turns/instance.ts";
import { leftBehind } from "../../turns/left_behind.ts";
import { defineCommand } from "../command.ts";
import { livingProcess, pidSchema } from "./shared.ts";

export const instance = defineCommand({
  summary: "Keep an app to one live copy; a second launch brings the first to the front",
  example: "hotdesk instance notes -- xterm -e vi notes.md",
  input: z.strictObject({
    name: about("What counts as the same app, whatever path it starts from", name),
    bundleId: about("The bundle id (on Linux, the window class) that the first copy must have", z.optional(name)),
    pid: about("The running copy that is asking; exit 75 tells it to quit", z.optional(pidSchema)),
    command: about("The command that starts a copy", z.optional(z.array(z.string()).check(z.minLength(1)))),
  }),
  positionals: ["name"],
  rest: "command",
  reach: "manages",
  ownsStdout: ({ command }) => !!command,
  async run({ name, bundleId, pid, command }, context) {
    if (!pid === !command) throw new HotdeskError("usage", "instance needs either --pid PID or -- COMMAND");
    const launch = crypto.randomUUID();
    using held = command && holdCommand(context.desk.host, command, { [LAUNCH_VARIABLE]: launch });
    const process = held?.id ?? livingProcess(context.desk.host, pid!);
    const first = await claimInstance(context, { name, bundleId, process });

    if (first) {
      const details = { status: "already_running", name, ...first };
      const message = oneLine(
        `already_running: ${name} is running as pid ${first.pid}${first.activated ? ", and is now in front" : ""}`,
      );
      if (!held) throw new HotdeskError("already_running", message, { details, hint: "Quit this copy" });
      context.terminal?.print(context.terminal.json ? JSON.stringify({ ok: true, ...details }) : message);
      return { ...details, exitCode: EXIT.done };
    }
    if (!held) return { status: "registered", name, pid: process.pid, exitCode: undefined };
    const ending = await held.run(context.signal);
    await releaseForLife(context.desk, instanceResource(name), process).catch(dropped(context, "releasing"));
    // Warn of a command that detached. One that was killed may leave children behind through no fault of its own.
    const stray = !ending.diedOf && await leftBehind(context.desk.host, process, launch);
    if (stray) {
      context.terminal?.warn(oneLine(
        `hotdesk: the command of instance ${name} ended but left pid ${stray.id.pid} (${stray.name}) running, so the ` +
          "next launch will start another copy. The command must not detach: drop the & or use the app's foreground flag",
      ));
    }
    return { status: "exited", name, pid: process.pid, ...ending };
  },
  render: ({ name, pid }) => oneLine(`pid ${pid} is the one copy of ${name}`),
  exitCode: ({ exitCode }) => exitCode ?? EXIT.done,
});
