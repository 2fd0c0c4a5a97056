// `type`: getting exactly the text into a field, as a paste would.
import { HotdeskError } from "../base/errors.ts";
import { fold } from "../base/text.ts";
import type { Role, Sent } from "../desktop/content.ts";
import { keysFor, plainKey } from "../desktop/input.ts";
import type { TurnContext } from "../turns/context.ts";
import { type ActionResult, type Means, perform, settle } from "./action_loop.ts";
import { codeKeys } from "./editor_keys.ts";
import { type Evidence, shows, typedEvidence } from "./evidence.ts";
import type { Activation } from "./foreground.ts";
import { focusByClick, keyEvidence, mustTakeKeys, pressKeys, pressKeysOn, READ_BACK_MS } from "./keys.ts";
import { describe } from "./numbering.ts";
import { squashed } from "./outline.ts";
import { awaitAtRest, isEditor, needsPaste, paste } from "./pasting.ts";
import { setCell } from "./set_cell.ts";
import { setSlider } from "./slider.ts";
import { disabled, type ElementChoice, findUsable, type Found, windowOf } from "./targets.ts";
import { typeKeys } from "./typed_keys.ts";

export interface Typing {
  text: string;
  append?: boolean;
  submit?: boolean;
  keepFocus?: boolean;
  /** For the turn that a drop takes. */
  wait?: number;
}

const TYPABLE: Role[] = ["textbox", "password", "combobox", "spinbutton", "slider", "cell"];

export async function type(
  context: TurnContext,
  choice: ElementChoice,
  typing: Typing,
  activation?: Activation,
): Promise<ActionResult> {
  const window = await windowOf(context, choice);
  const { submit, keepFocus } = typing;
  return await perform(context, {
    window,
    activation,
    presses: submit,
    reveals: true,
    async check(context): Promise<Found> {
      const found = await findUsable(context, window, choice, TYPABLE);
      if (found.element.states.includes("readonly")) throw disabled(found.element, "read-only");
      if (found.element.field?.kind !== "line" || !typing.text.includes("\n")) return found;
      throw new HotdeskError("usage", "the text has a line break, and the field takes one line");
    },
    async act(found, means) {
      // Setting a cell commits it.
      if (found.element.role === "cell") return await setCell(means, found, typing.text, typing.append);
      if (submit && !found.element.takesEnter) await mustTakeKeys(means);
      const sent = await fill(means, found, typing);
      if (submit) return await pressEnter(means, found, typing, sent);
      // Suggestions come a little after the text.
      if (keepFocus || found.element.role === "combobox") return { ...sent, lingers: () => Promise.resolve(true) };
      return { ...sent, finish: async () => void await means.content.send(window, { do: "leave" }) };
    },
  });
}

/** Puts the text into a field by whichever route suits its kind, and returns how to tell that it is there. */
export async function fill(means: Means, found: Found, typing: Typing): Promise<Sent & Evidence> {
  const { text, append } = typing;
  const { content, input, window } = means;
  const { locator, element: { role, field, value = "", maskLength = 0 } } = found;
  if (role === "slider") return await setSlider(means, found, text);
  const kept = !append
    ? ""
    : role === "password"
    ? "•".repeat(maskLength)
    : isEditor(found)
    ? value.replace(/\n$/, "")
    : value;
  const evidence = typedEvidence(content, found, kept + text);
  const byDriver = (text: string): Promise<Sent> => content.send(window, { do: "type", locator, text, append });
  if (field?.kind === "paragraph") {
    const inDocument = async (): Promise<boolean> => {
      const shown = squashed(await content.text(window));
      return (kept + text).split("\n").every((line) => shown.includes(squashed(line)));
    };
    // A line break starts another paragraph.
    return { ...await byDriver(text), ...text.includes("\n") ? { isSeen: inDocument } : evidence };
  }
  const goesByKeys = input || (field && !content.prefersActions && await content.takesEvents(window, "keys"));
  if (!goesByKeys) return { ...await byDriver(text), ...evidence };

  /** Focuses the field, and types the start of the text over what it holds, or after that. */
  async function begin(start: string): Promise<Sent> {
    if (!input) return await byDriver(start);
    await focusByClick(means, found);
    if (field?.kind === "terminal") return {};
    await input.shortcut(append ? "textEnd" : "selectAll");
    if (start) await input.type(start);
    else if (!append) await input.press(plainKey("Backspace"));
    return { lagMs: READ_BACK_MS };
  }

  if (field?.kind === "terminal" || field?.kind === "drawn") {
    // A line break that is pasted into a terminal is Enter.
    const keys = field.kind === "drawn" ? codeKeys(text) : keysFor(text).map(({ key }) => plainKey(key));
    const [begun, pressed] = [await begin(""), await pressKeys(means, keys)];
    const now = field.kind === "drawn" ? await awaitAtRest(means, found) : undefined;
    for (const sent of [pressed, begun]) await sent.finish?.();
    // Such an editor's field shows little of its text, or none. It can be evidence only if it shows something.
    return now?.value ? evidence : {};
  }
  const sent = needsPaste(found, text)
    ? await paste(means, found, typing, begin, kept)
    : await typeKeys(means, found, text, begin);
  // Only a password's length can be read. With real keys, an old one of that length would pass for the new one.
  return input && role === "password" ? {} : { ...evidence, ...sent };
}

/**
 * Presses Enter for `--submit`, unless the field holds other text than was typed. Two differences are allowed: the
 * field has added spaces, dashes or the like, as to a phone number, or it is empty, having passed its keys on.
 */
async function pressEnter(
  means: Means,
  found: Found,
  { text, append }: Typing,
  typed: Sent & Evidence,
): Promise<Sent & Evidence> {
  const { content, context, watch } = means;
  const withoutAdded = (value: string): string =>
    fold(value).replace(/[ ()/-]/g, (one) => text.includes(one) ? one : "");
  const isAlike = shows(content, found, ({ value = "" }) => !append && !!value && withoutAdded(value) === fold(text));
  const isSeen = typed.isSeen && (async (): Promise<boolean> => await typed.isSeen!() || await isAlike());
  const holdsAny = shows(content, found, ({ value, maskLength }) => !!value || !!maskLength);
  if (isSeen && !await settle(context, watch, { ...typed, isSeen }) && await holdsAny()) {
    throw new HotdeskError(
      "failed",
      `${describe(found.element)} holds other text than was typed, so Enter was not pressed`,
      {
        hint:
          `See what it holds with \`hotdesk discover\`. If that will do, run \`hotdesk key Enter --window ${means.window.id}\``,
      },
    );
  }
  // A field that is full often passes the focus on a moment later.
  if (text.length >= (found.element.field?.maxLength ?? Infinity)) await awaitAtRest(means, found);
  const focused = found.element.field && await content.focused(means.window);
  if (focused && ["button", "link"].includes(focused.role)) {
    throw new HotdeskError("failed", `the page moved the focus to ${describe(focused)}, so Enter was not pressed`, {
      hint: "The text is typed. To press that, use `hotdesk click`",
    });
  }
  const evidence = await keyEvidence(means);
  return { ...await pressKeysOn(means, found, [plainKey("Enter")]), ...evidence };
}
