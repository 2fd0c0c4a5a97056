import { Buffer } from "node:buffer";
import * as z from "zod/mini";
import { findWindow } from "../../automation/windows.ts";
import { HotdeskError } from "../../base/errors.ts";
import { about } from "../../base/schema.ts";
import { oneLine } from "../../base/text.ts";
import { defineCommand } from "../command.ts";
import { windowFields, words } from "./shared.ts";

export const screenshot = defineCommand({
  summary: "Capture a window as a PNG, even while it is covered",
  example: "hotdesk screenshot --window w91 page.png",
  input: z.strictObject({
    file: about("Where to save it; without one, the JSON result holds the image as base64", z.optional(words(4096))),
    ...windowFields,
  }),
  positionals: ["file"],
  reach: "reads",
  offeredTo: ["plan", "mcp"],
  async run({ file, ...choice }, context): Promise<{ window: string; file?: string; png?: string }> {
    if (file === undefined && context.terminal?.json === false) {
      throw new HotdeskError("usage", "FILE is required", { hint: "Or add --json, to get the image as base64" });
    }
    const window = await findWindow(context, choice);
    const png = await (await context.desk.content(context)).screenshot(window);
    if (file === undefined) return { window: window.id, png: Buffer.from(png).toString("base64") };
    await Deno.writeFile(file, png, { mode: 0o600 }).catch((error) => {
      throw new HotdeskError("failed", `cannot save the screenshot: ${error.message}`, {
        hint: "Name a file in a folder that exists and that you can write",
        retry: "safe",
      });
    });
    return { window: window.id, file };
  },
  render: ({ file }) => file === undefined ? "captured" : `saved ${oneLine(file)}`,
});
