import * as z from "zod/mini";
import * as choosing from "../../automation/choosing.ts";
import * as pointer from "../../automation/pointer_actions.ts";
import { namesElement } from "../../automation/targets.ts";
import { about } from "../../base/schema.ts";
import { DIRECTIONS } from "../../desktop/input.ts";
import { defineCommand } from "../command.ts";
import {
  activation,
  activationFields,
  elementFields,
  oneElement,
  oneOf,
  optionalElement,
  pointerFields,
  reasonGiven,
  renderAction,
  words,
} from "./shared.ts";

const MAX_FILES = 100;

export const click = defineCommand({
  summary: "Click an element, any visible text, or a point",
  example: "hotdesk click 17",
  input: z.strictObject({
    ...pointerFields,
    right: about("A right click", z.optional(z.boolean())),
    double: about("A double click", z.optional(z.boolean())),
    ...activationFields,
  }).check(oneElement, oneOf([["right"], ["double"]], "give right or double, not both", { orNone: true }), reasonGiven),
  positionals: ["ref"],
  reach: "background",
  offeredTo: ["plan", "mcp"],
  run: (input, context) =>
    pointer.gesture(
      context,
      input,
      input.right ? "right" : input.double ? "double" : "click",
      activation("click", input),
    ),
  render: renderAction,
});

export const hover = defineCommand({
  summary: "Hover over an element or a text, to show its menu or buttons",
  example: "hotdesk hover --target Account --window w91",
  input: z.strictObject({ ...pointerFields, ...activationFields }).check(oneElement, reasonGiven),
  positionals: ["ref"],
  reach: "background",
  offeredTo: ["plan", "mcp"],
  run: (input, context) => pointer.gesture(context, input, "hover", activation("hover", input)),
  render: renderAction,
});

export const select = defineCommand({
  summary: "Pick an option in a drop-down or a list",
  example: 'hotdesk select 17 "New Zealand"',
  input: z.strictObject({ ...elementFields, option: about("The option's label", words(500)), ...activationFields })
    .check(oneElement, reasonGiven),
  positionals: ["ref", "option"],
  reach: "background",
  offeredTo: ["plan", "mcp"],
  run: (input, context) => choosing.select(context, input, input.option, activation("select", input)),
  render: renderAction,
});

export const upload = defineCommand({
  summary: "Give files to a file input or a drop zone",
  example: "hotdesk upload 17 report.pdf",
  input: z.strictObject({
    ...elementFields,
    files: about("The files' paths", z.array(words(4096)).check(z.minLength(1), z.maxLength(MAX_FILES))),
    ...activationFields,
  }).check(oneElement, reasonGiven),
  positionals: ["ref", "files"],
  standIns: { ref: ["target", "near"] },
  reach: "background",
  offeredTo: ["plan", "mcp"],
  // Loaded late, as the `node:` modules that it needs would cost every click 10 ms.
  run: async (input, context) =>
    (await import("../../automation/uploading.ts")).upload(context, input, input.files, activation("upload", input)),
  render: renderAction,
});

export const scroll = defineCommand({
  summary: "Scroll an element into view, or scroll its box or the page in a direction",
  example: "hotdesk scroll --direction down --window w91",
  input: z.strictObject({
    ...elementFields,
    direction: about("By about a screenful, or to the top or bottom", z.optional(z.enum(DIRECTIONS))),
    ...activationFields,
  }).check(
    optionalElement,
    z.refine(
      (input) => namesElement(input) || input.direction !== undefined,
      "give either an element's number (ref), its name (target) or a direction",
    ),
    reasonGiven,
  ),
  positionals: ["ref"],
  reach: "background",
  offeredTo: ["plan", "mcp"],
  run: (input, context) => pointer.scroll(context, input, input.direction, activation("scroll", input)),
  render: renderAction,
});
