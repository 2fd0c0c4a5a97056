import * as z from "zod/mini";
import * as asking from "../../automation/ask.ts";
import * as pointer from "../../automation/pointer_actions.ts";
import { findWindow } from "../../automation/windows.ts";
import { about, duration } from "../../base/schema.ts";
import { defineCommand } from "../command.ts";
import { waitField } from "../turns/shared.ts";
import {
  activationFields,
  oneElement,
  oneOf,
  pointerFields,
  pointSchema,
  reasonGiven,
  refSchema,
  renderAction,
  requiredActivation,
  targetSchema,
  windowFields,
  words,
} from "./shared.ts";

const ANSWER_TIMEOUT_MS = 600_000;

export const drag = defineCommand({
  summary: "Drag one element onto another in its window, with the real cursor",
  example: 'hotdesk drag 17 23 --activate --reason "reorder the cards"',
  input: z.strictObject({
    ...pointerFields,
    toRef: about("The number of the element to drop it on", refSchema),
    toTarget: about("Or its name or text", targetSchema),
    toNear: about("A text next to it", targetSchema),
    toAt: about("Or X,Y in the window's screenshot", pointSchema),
    ...activationFields,
  }).check(
    oneElement,
    oneOf([["toRef"], ["toTarget", "toNear"], ["toAt"]], "say where to drop it, by number (toRef) or name (toTarget)"),
    reasonGiven,
  ),
  positionals: ["ref", "toRef"],
  standIns: { ref: ["target", "near", "at"] },
  reach: "foreground",
  offeredTo: ["plan", "mcp"],
  run({ toRef: ref, toTarget: target, toNear: near, toAt: at, ...input }, context) {
    return pointer.drag(context, [input, { ref, target, near, at }], requiredActivation("drag", input));
  },
  render: renderAction,
});

export const ask = defineCommand({
  summary: "Hand a window to the person, as for a CAPTCHA or a payment, and return when they are done",
  example: 'hotdesk ask "Please solve the CAPTCHA" --window w91 --until "Welcome"',
  input: z.strictObject({
    text: about("What to ask of the person", words(500)),
    ...windowFields,
    until: about("Text that the window shows once they are done", words(2000)),
    timeout: about("How long they have; 10m by default", z.optional(duration)),
    wait: waitField,
  }),
  positionals: ["text"],
  reach: "foreground",
  offeredTo: ["plan", "mcp"],
  async run({ text, until, timeout = ANSWER_TIMEOUT_MS, wait, ...choice }, context) {
    const window = await findWindow(context, choice);
    return {
      window: window.id,
      ...await asking.ask(context, window, { text, until, timeoutMs: timeout, waitMs: wait }),
    };
  },
  render: () => "the person is done",
});
