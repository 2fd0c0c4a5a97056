import * as z from "zod/mini";
import * as reading from "../../automation/reading.ts";
import { findElement, namesElement, windowOf } from "../../automation/targets.ts";
import { findWindow } from "../../automation/windows.ts";
import { about, duration } from "../../base/schema.ts";
import { parseRange, type Range } from "../../desktop/cells.ts";
import { defineCommand } from "../command.ts";
import { elementFields, optionalElement, stalenessNote, windowFields, words } from "./shared.ts";

const DEFAULT_LIMIT = 20_000;
const DEFAULT_TIMEOUT_MS = 30_000;
const MAX_CELLS = 10_000;

const cellCount = ({ first, last }: Range): number => (last.row - first.row + 1) * (last.column - first.column + 1);
const rangeSchema = z.pipe(
  z.string().check(z.refine((text) => !!parseRange(text), "expected a cell or two corners, such as A1:C9")),
  z.transform((text) => parseRange(text)!),
).check(z.refine((range) => cellCount(range) <= MAX_CELLS, `is more than ${MAX_CELLS} cells; read it in parts`));

export const readPage = defineCommand({
  summary: "Print the text of a window's visible tab, of one element, or of a range of cells",
  example: "hotdesk read-page --window w91",
  input: z.strictObject({
    ...elementFields,
    range: about("Only these cells of a native sheet or list, such as A1:C9", z.optional(rangeSchema)),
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
