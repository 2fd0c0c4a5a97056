import * as z from "zod/mini";
import { parseKeys } from "../../automation/key_combo.ts";
import * as keys from "../../automation/keys.ts";
import { HotdeskError } from "../../base/errors.ts";
import { about, name } from "../../base/schema.ts";
import { defineCommand } from "../command.ts";
import { activation, activationFields, elementFields, optionalElement, reasonGiven, renderAction } from "./shared.ts";

const MAX_REPEAT = 1000;

const comboSchema = z.pipe(
  z.string().check(z.maxLength(500)),
  z.transform((written, payload) => {
    try {
      return parseKeys(written);
    } catch (error) {
      payload.issues.push({ code: "custom", input: written, message: HotdeskError.from(error).reason });
      return z.NEVER;
    }
  }),
);

export const key = defineCommand({
  summary: "Press keys or shortcuts, in an element or wherever the page's focus is",
  example: 'hotdesk key "Down Down Enter" --window w91',
  input: z.strictObject({
    combo: about("One or more, such as Escape or `mod+a Delete`; mod is Command on macOS, else Control", comboSchema),
    repeat: about("How many times", z.optional(z.int().check(z.minimum(1), z.maximum(MAX_REPEAT)))),
    ...elementFields,
    app: about("The app, if it has one window, or for a window index", z.optional(name)),
    ...activationFields,
  }).check(optionalElement, reasonGiven),
  positionals: ["combo"],
  reach: "background",
  offeredTo: ["plan", "mcp"],
  run: (input, context) =>
    keys.key(context, input, Array(input.repeat ?? 1).fill(input.combo).flat(), activation("key", input)),
  render: renderAction,
});
