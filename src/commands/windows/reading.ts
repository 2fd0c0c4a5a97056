import * as z from "zod/mini";
import * as reading from "../../automation/reading.ts";
import { findElement, namesElement, windowOf } from "../../automation/targets.ts";
import { findWindow } from "../../automation/windows.ts";
import { about, duration } from "../../base/schema.ts";
import { defineCommand } from "../command.ts";
import { elementFields, optionalElement, stalenessNote, windowFields, words } from "./shared.ts";

const DEFAULT_LIMIT = 20_000;
const DEFAULT_TIMEOUT_MS = 30_000;

export const readPage = defineCommand({
  summary: "Print the text of a window's visible tab, or of one element",
  example: "hotdesk read-page --window w91",
  input: z.strictObject({
    ...elementFields,
    limit: about(
      `The most characters to print; ${DEFAULT_LIMIT} by default`,
      z._default(z.int().check(z.minimum(1)), DEFAULT_LIMIT),
    ),
    offset: about("How many characters to skip", z._default(z.int().check(z.minimum(0)), 0)),
  }).check(optionalElement),
  positionals: ["ref"],
  reach: "reads",
  offeredTo: ["plan", "mcp"],
  async run(input, context) {
    const window = await windowOf(context, input);
    const found = namesElement(input) ? await findElement(context, window, input) : undefined;
    return await reading.readPage(context, window, input, found?.locator);
  },
  render({ text, next, length, ...page }) {
    const rest = next === undefined ? [] : [`… truncated; go on with --offset ${next} (of ${length})`];
    return [text, ...rest, ...stalenessNote(page)].join("\n");
  },
});

export const wait = defineCommand({
  summary: "Return as soon as a window shows some text",
  example: 'hotdesk wait "Thanks" --window w91',
  input: z.strictObject({
    text: about("The text to look for; case counts, spacing does not", words(2000)),
    ...windowFields,
    gone: about("Wait until the text is no longer shown", z.optional(z.boolean())),
    timeout: about("How long to wait; 30s by default", z.optional(duration)),
  }),
  positionals: ["text"],
  reach: "reads",
  offeredTo: ["plan", "mcp"],
  async run({ text, gone = false, timeout = DEFAULT_TIMEOUT_MS, ...choice }, context) {
    const window = await findWindow(context, choice);
    await reading.waitForText(context, window, { text, gone, timeoutMs: timeout });
    return { window: window.id, shown: !gone };
  },
  render: ({ shown }) => shown ? "shown" : "gone",
});
