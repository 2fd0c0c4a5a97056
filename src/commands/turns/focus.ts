import * as z from "zod/mini";
import { HotdeskError } from "../../base/errors.ts";
import { about } from "../../base/schema.ts";
import { oneLine } from "../../base/text.ts";
import { restoreFocus, saveFocus } from "../../turns/bookmark.ts";
import { limitLines } from "../../turns/limits.ts";
import { defineCommand } from "../command.ts";

export const focus = defineCommand({
  summary: "Show the front window, save the person's window, or bring the saved one back",
  example: "hotdesk focus show",
  input: z.strictObject({
    action: about("What to do; `show` by default", z._default(z.enum(["show", "save", "restore"]), "show")),
  }),
  positionals: ["action"],
  reach: "manages",
  async run({ action }, context) {
    const screen = await context.desk.screen(context);
    if (!screen) {
      throw new HotdeskError("no_gui_session", "this process has no desktop", {
        hint: "Run it in a desktop session: on Linux with DISPLAY set, on macOS from a terminal or a LaunchAgent",
      });
    }
    const actions = {
      show: () => screen.front(),
      save: () => saveFocus(context),
      restore: () => restoreFocus(context, screen),
    };
    const window = await actions[action]();
    const limits = window ? undefined : (await screen.limits?.())?.filter(({ name }) => name === "windows");
    return { action, window: window?.id ?? null, app: window?.app, pid: window?.pid, limits };
  },
  render({ action, window, app, pid, limits }) {
    const done = { show: "", save: "saved ", restore: "restored " }[action];
    if (window) return oneLine(`${done}${window} ${app} (pid ${pid})`);
    return [`no window to ${action}`, ...limitLines(limits)].join("\n");
  },
});
