// Pressing keys, by events for one window or on the real keyboard.
import { HotdeskError, needsForeground } from "../base/errors.ts";
import { dropped } from "../base/operation.ts";
import type { Sent } from "../desktop/content.ts";
import { centreOf, type KeyCombo } from "../desktop/input.ts";
import type { TurnContext } from "../turns/context.ts";
import { type ActionResult, type Means, perform } from "./action_loop.ts";
import { type Evidence, shows, textEvidence } from "./evidence.ts";
import type { Activation } from "./foreground.ts";
import { onPlatform, type WrittenCombo } from "./key_combo.ts";
import { describe, numbered } from "./numbering.ts";
import { clickOn } from "./pointing.ts";
import { type ElementChoice, findUsable, type Found, namesElement, windowOf } from "./targets.ts";

/** How long an app is given to show what real input did to an element. */
export const READ_BACK_MS = 3000;
const MOD = Deno.build.os === "darwin" ? "meta" : "ctrl";

export async function key(
  context: TurnContext,
  choice: ElementChoice,
  combos: WrittenCombo[],
  activation?: Activation,
): Promise<ActionResult> {
  const window = await windowOf(context, choice);
  return await perform(context, {
    window,
    activation,
    presses: true,
    check: async (context) => namesElement(choice) ? await findUsable(context, window, choice) : undefined,
    async act(found: Found | undefined, means) {
      const keys = combos.map((combo) => onPlatform(combo, means.input?.shortcutModifier ?? MOD));
      if (!sendsEnterAsAction(means, found, keys)) {
        await mustTakeKeys(means);
        if (found) await giveFocus(means, found);
      }
      if (!found && !means.input && keys.length === 1 && keys[0].key === "Escape") await mustHaveSomethingOpen(means);
      const evidence = await keyEvidence(means);
      return { ...await pressKeysOn(means, found, keys), ...evidence };
    },
  });
}

/** Throws unless keys can be sent. Call it before a step that needs keys afterwards, such as typing before Enter. */
export async function mustTakeKeys({ content, input, window }: Means): Promise<void> {
  if (!input && !await content.takesEvents(window, "keys")) throw needsForeground(`${window.id} takes only real keys`);
}

/**
 * A lone Escape after a press on a plain button, with nothing open, is refused. That answer is one of those that
 * tests/released pins, so it stays although the key could be sent.
 */
async function mustHaveSomethingOpen({ content, context, window }: Means): Promise<void> {
  const element = await content.focused(window);
  if (element?.role !== "button" || element.states.includes("expanded") || await content.modal(window)) return;
  const button = { window, locator: element.locator };
  if (await content.isHitAt(button, centreOf(await content.bounds(button))) === false) return;
  const [{ ref }] = await numbered(context, { window, elements: [element], complete: false });
  throw new HotdeskError("needs_foreground", `the focus is on ${describe(element)}, and nothing seems to be open`, {
    hint: `To press it there all the same, add --ref ${ref}`,
  });
}

export async function pressKeys({ content, input, window }: Means, keys: KeyCombo[]): Promise<Sent> {
  return input ? input.press(...keys).then(() => ({})) : await content.send(window, { do: "keys", keys });
}

/** The same, for the element that has the focus. A native field takes no key in the background, but offers what Enter does. */
export function pressKeysOn(means: Means, found: Found | undefined, keys: KeyCombo[]): Promise<Sent> {
  const { content, input, window } = means;
  if (sendsEnterAsAction(means, found, keys)) return content.send(window, { do: "enter", locator: found!.locator });
  // Such a driver fills a field by setting its value, which does not focus it. So it is told where the keys go.
  if (!input && content.prefersActions) return content.send(window, { do: "keys", keys, locator: found?.locator });
  return pressKeys(means, keys);
}

function sendsEnterAsAction({ input }: Means, found: Found | undefined, [first, ...more]: KeyCombo[]): boolean {
  return !input && !!found?.element.takesEnter && first.key === "Enter" && first.modifiers.length + more.length === 0;
}

/** For keys whose effect is not looked for. */
export async function tapKeys(means: Means, keys: KeyCombo[]): Promise<void> {
  await (await pressKeys(means, keys)).finish?.();
}

/** Gives the element the page's focus. Where the driver cannot, the element is clicked, unless that would press it. */
export async function giveFocus(means: Means, found: Found): Promise<void> {
  const { content, window } = means;
  const { element, locator } = found;
  if (await content.takesEvents(window, "keys") && element.role !== "text") {
    return void await content.send(window, { do: "keys", keys: [], locator });
  }
  if (element.states.includes("focused")) return;
  if (["button", "link", "checkbox", "radio", "switch", "menuitem"].includes(element.role)) {
    throw new HotdeskError("unsupported", `${describe(element)} cannot be given the focus without pressing it`, {
      hint: "Use `hotdesk click`, or reach it with Tab",
    });
  }
  await focusByClick(means, found, element.role !== "text");
}

export async function focusByClick(means: Means, found: Found, mustShow: boolean = true): Promise<void> {
  await clickOn(means, found);
  const isMarked = shows(means.content, found, ({ states }) => states.includes("focused"));
  const isFocused = async (): Promise<boolean> =>
    await isMarked() || (await means.content.focused(found.window))?.locator.key === found.locator.key;
  if (!mustShow || await means.watch.until(isFocused, READ_BACK_MS, means.context)) return;
  throw new HotdeskError("activation_refused", `${describe(found.element)} did not take the focus`, {
    hint: "Nothing was typed. Something may be covering it",
  });
}

/**
 * Looks for a change of the window's text, or of what has the focus. A window that cannot be read gives no evidence
 * rather than an error, since keys may be the only way to work it.
 */
export async function keyEvidence({ content, context, window }: Means): Promise<Evidence> {
  const focus = async (): Promise<string> => JSON.stringify(await content.focused(window) ?? null);
  const [text, before] = await Promise.all([textEvidence(content, window), focus()])
    .catch(dropped(context, "reading the window")) ?? [];
  // Two changes of focus do not count, since the keys did not cause them. A window that showed no focus starts to show
  // one when the driver tells it that it has the focus. And with `prefersActions`, a window shows none whenever another
  // window of its app has it.
  const unmoved = [before, ...content.prefersActions ? ["null"] : []];
  const hasMoved = async (): Promise<boolean> => before !== "null" && !unmoved.includes(await focus());
  return text ? { isOpenEnded: true, isSeen: async () => await hasMoved() || await text.isSeen!() } : {};
}
