import * as z from "zod/mini";
import { HotdeskError } from "../../base/errors.ts";
import { about } from "../../base/schema.ts";
import { oneLine } from "../../base/text.ts";
import { restoreFocus, saveFocus } from "../../turns/bookmark.ts";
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
    return { action, window: window?.id ?? null, app: window?.app, pid: window?.pid };
  },
  render({ action, window, app, pid }) {
    const done = { show: "", save: "saved ", restore: "restored " }[action];
    return window ? oneLine(`${done}${window} ${app} (pid ${pid})`) : `no window to ${action}`;
  },
});
