import * as z from "zod/mini";
import * as menus from "../../automation/menus.ts";
import { findWindow } from "../../automation/windows.ts";
import { about } from "../../base/schema.ts";
import { oneLine } from "../../base/text.ts";
import { defineCommand } from "../command.ts";
import { activation, activationFields, reasonGiven, renderAction, windowFields, words } from "./shared.ts";

/** A name may hold a ">" of its own, as in "<None>", so the one with spaces around it is tried first. */
const partsOf = (path: string): string[] => path.split(/\s>\s/.test(path) ? /\s>\s/ : ">").map((part) => part.trim());

export const menu = defineCommand({
  summary: "Run an item of an app's menu without opening it, or list the menus",
  example: 'hotdesk menu "File > Save As" --window w91',
  input: z.strictObject({
    path: about(
      "The names down to the item, with > between; a menu's path lists it",
      z.optional(words(500).check(z.refine((path) => !partsOf(path).includes(""), "has an empty name in it"))),
    ),
    ...windowFields,
    ...activationFields,
  }).check(reasonGiven),
  positionals: ["path"],
  reach: "background",
  offeredTo: ["plan", "mcp"],
  run: async (input, context) =>
    menus.menu(
      context,
      await findWindow(context, input),
      input.path ? partsOf(input.path) : [],
      activation("menu", input),
    ),
  render: (result) => "menus" in result ? result.menus.map(menuLine).join("\n") : renderAction(result),
});

/** `File: New | Recent > | Save (disabled)` */
function menuLine({ name, items }: menus.ListedItem): string {
  const shown = items?.map(({ name, states, items }) =>
    `${oneLine(name, 80)}${items ? " >" : ""}${states.length > 0 ? ` (${states.join(", ")})` : ""}`
  );
  if (!shown) return oneLine(name, 80);
  return `${oneLine(name, 80)}: ${shown.join(" | ") || "(empty until it opens; give an item's path, with --activate)"}`;
}
