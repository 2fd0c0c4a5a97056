import * as z from "zod/mini";
import { discover as listElements, type Discovered } from "../../automation/discover.ts";
import { MAX_REFS } from "../../automation/refs.ts";
import { findWindow } from "../../automation/windows.ts";
import { about } from "../../base/schema.ts";
import { defineCommand } from "../command.ts";
import { elementLine, stalenessNote, windowFields, words } from "./shared.ts";

const DEFAULT_LIMIT = 200;

export const discover = defineCommand({
  summary: "Number a window's interactive elements: a dialog's first, the browser's last",
  example: "hotdesk discover --window w91 --filter email",
  input: z.strictObject({
    ...windowFields,
    filter: about("Only elements whose role, name or value contains this, in any case", z.optional(words(500))),
    limit: about(
      `The most elements to list; ${DEFAULT_LIMIT} by default`,
      z._default(z.int().check(z.minimum(1), z.maximum(MAX_REFS)), DEFAULT_LIMIT),
    ),
    dump: about("Print the window's raw tree as JSON, without field values, for a bug report", z.optional(z.boolean())),
  }),
  reach: "reads",
  offeredTo: ["plan", "mcp"],
  terminalOnly: ["dump"],
  async run({ dump, ...query }, context): Promise<Discovered | { window: string; scene: unknown }> {
    if (!dump) return await listElements(context, query);
    const window = await findWindow(context, query);
    return { window: window.id, scene: await (await context.desk.content(context)).dump(window) };
  },
  render: (output) => "scene" in output ? JSON.stringify(output.scene, undefined, 1) : renderElements(output),
});

function renderElements(output: Discovered): string {
  const { elements, truncated } = output;
  const lines = elements.length > 0 ? elements.map((element) => elementLine(element)) : ["no elements"];
  const firstOfBrowser = elements.findIndex(({ chrome }) => chrome);
  if (firstOfBrowser >= 0) lines.splice(firstOfBrowser, 0, "browser:");
  if (truncated) lines.push("… truncated; use --filter or --limit");
  return [...lines, ...stalenessNote(output)].join("\n");
}
