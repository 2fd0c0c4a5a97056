import * as z from "zod/mini";
import type { ActionResult } from "../../automation/action_loop.ts";
import type { Activation } from "../../automation/foreground.ts";
import { describe, type NumberedElement } from "../../automation/numbering.ts";
import type { PageState } from "../../automation/pages.ts";
import type { Freshness } from "../../automation/reading.ts";
import { HotdeskError } from "../../base/errors.ts";
import { about, name } from "../../base/schema.ts";
import { oneLine, quote } from "../../base/text.ts";
import { waitField } from "../turns/shared.ts";

const MAX_URL_LENGTH = 8000;
const VALUE_SHOWN = { listed: 40, differing: 300 };
const SCHEMES = ["http:", "https:", "file:"];

/** Text that says something, up to `max` characters. */
export function words(max: number): z.ZodMiniString<string> {
  return z.string().check(z.regex(/\S/, "must not be empty"), z.maxLength(max));
}

const windowName = z.string().check(
  z.regex(/^(w\d{1,20}|[1-9]\d{0,5})$/, "expected an id such as w91, or an index from 1"),
);
const WINDOW_HELP = "Its id, or its index in --app";

const optionalWindow = about(WINDOW_HELP, z.optional(windowName));

export const windowFields = {
  window: about(WINDOW_HELP, windowName),
  app: about("The app, for a window index", z.optional(name)),
};

export const refSchema = z.optional(
  z.int("expected a number from `discover`; give a name with --target").check(z.minimum(1)),
);
export const targetSchema = z.optional(words(500));

export const pointSchema = z.optional(z.pipe(
  z.string().check(
    z.refine((text) => /^\d{1,5}, ?\d{1,5}$/.test(text), "expected X,Y in whole pixels, such as 120,48"),
  ),
  z.transform((text) => ({ x: parseInt(text), y: parseInt(text.split(",")[1]) })),
));

export const elementFields = {
  ref: about("The element's number", refSchema),
  target: about("Or its name or text; needs --window", targetSchema),
  near: about("A text next to it", targetSchema),
  window: optionalWindow,
  app: windowFields.app,
};

export const pointerFields = { ...elementFields, at: about("Or X,Y in the window's screenshot", pointSchema) };

export const activationFields = {
  activate: about("Use the real cursor and keyboard", z.optional(z.boolean())),
  reason: about("Why it needs --activate", z.optional(words(500))),
  fast: about("Make the cursor jump", z.optional(z.boolean())),
  wait: about("How long to wait for the turn", waitField),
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

/** Of these groups of fields, one is given. With `orNone`, at most one is. */
export function oneOf(groups: string[][], message: string, { orNone = false } = {}): Rule {
  return z.refine((input) => {
    const given = groups.filter((keys) => keys.some((key) => input[key] !== undefined && input[key] !== false));
    return given.length === 1 || (orNone && given.length === 0);
  }, message);
}

const WAYS = [["ref"], ["target", "near"], ["at"]];
const ONE_WAY = "give either an element's number (ref) or its name (target)";
export const oneElement = oneOf(WAYS, ONE_WAY);
export const optionalElement = oneOf(WAYS, ONE_WAY, { orNone: true });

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
  throw new HotdeskError("needs_foreground", `${command} always uses the real cursor`, {
    hint: 'Add --activate --reason "why", or use click, type, select or key, which work in the background',
  });
}

const PAGE_NOTES: Record<PageState, string> = {
  loading: "; the next page is still loading",
  loaded: "",
  failed: "; the next page failed to load",
  dialog: "; the page shows a dialog, whose buttons `discover` lists first",
};

export function renderAction(result: ActionResult): string {
  const { via, effect, page, opened = [], element, appeared = [], tab, download } = result;
  const popUps = opened.map(({ id, title, leased }) =>
    `opened ${id} ${quote(title)}${leased ? "" : " (not leased: the person or another agent may have opened it)"}`
  );
  // The element is shown only where the caller cannot know its state: after a toggle, or an unverified change of value.
  const isNews = element && (effect === "unverified" ? HOLD_VALUES : TOGGLES).includes(element.role);
  return [
    `${effect} (${via})${page ? PAGE_NOTES[page] : ""}`,
    ...isNews ? [`now ${elementLine(element, VALUE_SHOWN.differing)}`] : [],
    ...popUps,
    ...tab ? [`tab ${quote(tab.title)} ${oneLine(tab.url ?? "", 200)}`] : [],
    ...download ? [`downloaded ${quote(download)}`] : [],
    ...appeared.length > 0 ? ["appeared:", ...appeared.map((one) => elementLine(one))] : [],
  ].join("\n");
}

const TOGGLES = ["checkbox", "radio", "switch"];
const HOLD_VALUES = [...TOGGLES, "textbox", "combobox", "spinbutton", "slider", "cell"];

/** `17 textbox "Email" ="a@example.com" required`. The quotes keep a page's words apart from ours. */
export function elementLine(element: NumberedElement, valueShown: number = VALUE_SHOWN.listed): string {
  const { ref, value, states, near } = element;
  const shown = value ? [`=${JSON.stringify(oneLine(value, valueShown))}`] : [];
  return [ref, describe(element), ...shown, ...near ? [`near ${quote(near)}`] : [], ...states].join(" ");
}

export function stalenessNote({ loading, frozen }: Freshness): string[] {
  if (frozen) return ["… this may be out of date: the app does not update a window that is out of sight"];
  return loading ? ["… the page is still loading, so there may be more"] : [];
}
