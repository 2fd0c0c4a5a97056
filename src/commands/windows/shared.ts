import * as z from "zod/mini";
import type { ActionResult } from "../../automation/action_loop.ts";
import type { Activation } from "../../automation/foreground.ts";
import type { PageState } from "../../automation/pages.ts";
import { HotdeskError } from "../../base/errors.ts";
import { about, name } from "../../base/schema.ts";
import { quote } from "../../base/text.ts";
import { waitField } from "../turns/shared.ts";

const MAX_URL_LENGTH = 8000;
const SCHEMES = ["http:", "https:", "file:"];

/** Text that says something, up to `max` characters. */
export function words(max: number): z.ZodMiniString<string> {
  return z.string().check(z.regex(/\S/, "must not be empty"), z.maxLength(max));
}

const windowName = z.string().check(
  z.regex(/^(w\d{1,20}|[1-9]\d{0,5})$/, "expected an id such as w91, or an index from 1"),
);
const WINDOW_HELP = "A window's id, or with --app its index in your last `windows` listing";

export const optionalWindow = about(WINDOW_HELP, z.optional(windowName));

export const windowFields = {
  window: about(WINDOW_HELP, windowName),
  app: about("The app whose windows an index counts", z.optional(name)),
};

export const refSchema = z.optional(
  z.int("expected a number from `discover`; give a name with --target").check(z.minimum(1)),
);
export const targetSchema = z.optional(words(500));

export const elementFields = {
  ref: about("The element's number, from `discover`", refSchema),
  target: about("The element's name, instead of its number; needs --window", targetSchema),
  window: optionalWindow,
  app: windowFields.app,
};

export const activationFields = {
  activate: about("Take a foreground turn and use the real cursor and keyboard", z.optional(z.boolean())),
  reason: about("Why the foreground is needed; goes in the runbook", z.optional(words(500))),
  fast: about("Make the cursor jump rather than glide", z.optional(z.boolean())),
  wait: waitField,
};

export const urlSchema = z.pipe(
  z.string().check(
    z.maxLength(MAX_URL_LENGTH),
    z.refine(
      (url) => url === "about:blank" || (URL.canParse(url) && SCHEMES.includes(new URL(url).protocol)),
      "expected about:blank, or a whole URL that starts with http://, https:// or file://",
    ),
  ),
  z.transform((url) => new URL(url).href),
);

type Rule = z.core.$ZodCheck<Record<string, unknown>>;

export function eitherOf(first: string, second: string, message: string): Rule {
  return z.refine((input) => (input[first] === undefined) !== (input[second] === undefined), message);
}

export const oneElement = eitherOf("ref", "target", "give either an element's number (ref) or its name (target)");

export const reasonGiven: Rule = z.refine((input) => !input.activate || input.reason !== undefined, {
  path: ["reason"],
  message: "is required with activate",
});

interface ActivationInput {
  activate?: boolean;
  reason?: string;
  fast?: boolean;
  wait?: number;
}

export function activation(command: string, { activate, reason, fast, wait }: ActivationInput): Activation | undefined {
  return activate ? { command, reason: reason!, fast, waitMs: wait } : undefined;
}

/** For commands that have no background route. */
export function requiredActivation(command: string, input: ActivationInput): Activation {
  const asked = activation(command, input);
  if (asked) return asked;
  throw new HotdeskError("needs_foreground", `${command} always uses the real cursor or keyboard`, {
    hint: 'Add --activate --reason "why", or use click, type or select, which work in the background',
  });
}

const PAGE_NOTES: Record<PageState, string> = {
  loading: "; the next page is still loading",
  loaded: "",
  failed: "; the next page failed to load",
  dialog: "; the page shows a dialog, whose buttons `discover` lists first",
};

export function renderAction({ via, effect, page, opened = [] }: ActionResult): string {
  const popUps = opened.map(({ id, title, leased }) =>
    `opened ${id} ${quote(title)}${leased ? "" : " (not leased: the person or another agent may have opened it)"}`
  );
  return [`${effect} (${via})${page ? PAGE_NOTES[page] : ""}`, ...popUps].join("\n");
}
