// Each action, by its background route and by real input.
import { HotdeskError } from "../base/errors.ts";
import { dropped } from "../base/operation.ts";
import type { Role, Sent } from "../desktop/content.ts";
import { sameWindow, type Window } from "../desktop/screen.ts";
import type { TurnContext } from "../turns/context.ts";
import { releaseLease } from "../turns/leases.ts";
import { type ActionResult, perform } from "./action_loop.ts";
import { describe, type ElementChoice, findElement, type Found, windowOf } from "./elements.ts";
import { chosenEvidence, pressEvidence, shows, textEvidence, typedEvidence } from "./evidence.ts";
import type { Activation } from "./foreground.ts";
import { onPlatform, type WrittenCombo } from "./key_combo.ts";
import { arrival, LOAD_MS } from "./pages.ts";
import { openWindows } from "./windows.ts";

const TYPABLE: Role[] = ["textbox", "password", "combobox", "spinbutton", "slider"];
const SELECTABLE: Role[] = ["combobox", "listbox"];
/** How long an app is given to show what real input did to an element. */
const READ_BACK_MS = 3000;

async function usable(context: TurnContext, window: Window, choice: ElementChoice, roles?: Role[]): Promise<Found> {
  const found = await findElement(context, window, choice, roles);
  const { element } = found;
  if (roles && !roles.includes(element.role)) {
    throw new HotdeskError("unsupported", `this works on a ${roles.join(", ")}, not on ${describe(element)}`);
  }
  const readOnly = roles === TYPABLE && element.states.includes("readonly");
  if (!readOnly && !element.states.includes("disabled")) return found;
  throw new HotdeskError("element_disabled", `${describe(element)} is ${readOnly ? "read-only" : "disabled"}`, {
    hint: "The app may enable it once something else is filled in",
  });
}

export async function click(
  context: TurnContext,
  choice: ElementChoice,
  activation?: Activation,
): Promise<ActionResult> {
  const window = await windowOf(context, choice);
  return await perform(context, {
    window,
    activation,
    presses: true,
    check: (context) => usable(context, window, choice),
    async act(found, { content, input }) {
      // Hovering can change a page too, so the evidence starts after it.
      await input?.pointAt(found);
      const evidence = await pressEvidence(content, found);
      await (input ? input.click() : content.send(window, { do: "press", locator: found.locator }));
      return evidence;
    },
  });
}

export async function type(
  context: TurnContext,
  choice: ElementChoice,
  text: string,
  activation?: Activation,
): Promise<ActionResult> {
  const window = await windowOf(context, choice);
  return await perform(context, {
    window,
    activation,
    check: (context) => usable(context, window, choice, TYPABLE),
    async act(found, { context, content, input, watch }) {
      const evidence = typedEvidence(content, found, text);
      if (!input) return { ...await content.send(window, { do: "type", locator: found.locator, text }), ...evidence };
      await input.pointAt(found);
      await input.click();
      if (
        !await watch.until(shows(content, found, ({ states }) => states.includes("focused")), READ_BACK_MS, context)
      ) {
        throw new HotdeskError("activation_refused", `${describe(found.element)} did not take the focus`, {
          hint: "Nothing was typed. Something may be covering it",
        });
      }
      await input.shortcut("a");
      await (text ? input.type(text) : input.press({ modifiers: [], key: "Backspace" }));
      // The old password may have been just as long, and nothing shows that it has gone.
      return found.element.role === "password" ? {} : { ...evidence, lagMs: READ_BACK_MS };
    },
  });
}

export async function select(
  context: TurnContext,
  choice: ElementChoice,
  option: string,
  activation?: Activation,
): Promise<ActionResult> {
  const window = await windowOf(context, choice);
  return await perform(context, {
    window,
    activation,
    presses: true,
    check: (context) => usable(context, window, choice, SELECTABLE),
    async act(found, { context, content, input, watch }) {
      const chosen = (sent: Sent): Sent => ({ ...sent, ...chosenEvidence(content, found, sent.option!) });
      const send = (): Promise<Sent> => content.send(window, { do: "select", locator: found.locator, option });
      if (!input) return chosen(await send());
      // Keys come last: unlike the driver, they cannot tell that there is no such option, and take one like it.
      const byDriver = (): Promise<Sent | undefined> =>
        send().catch((error) => error.code === "needs_foreground" ? undefined : Promise.reject(error));
      const whileClosed = await byDriver();
      if (whileClosed) return chosen(whileClosed);
      await input.pointAt(found);
      await input.click();
      await watch.until(shows(content, found, ({ states }) => states.includes("expanded")), READ_BACK_MS, context);
      const whileOpen = await byDriver().catch(async (error) => {
        await input.press({ modifiers: [], key: "Escape" });
        throw error;
      });
      if (whileOpen) return chosen(whileOpen);
      await input.type(option);
      await input.press({ modifiers: [], key: "Enter" });
      return chosen({ option: { label: option }, lagMs: READ_BACK_MS });
    },
  });
}

export async function scroll(
  context: TurnContext,
  choice: ElementChoice,
  activation?: Activation,
): Promise<ActionResult> {
  const window = await windowOf(context, choice);
  return await perform(context, {
    window,
    activation,
    check: (context) => findElement(context, window, choice),
    act: async (found, { content }) => ({
      ...await content.send(window, { do: "scroll", locator: found.locator }),
      isSeen: () => content.isInView(found),
    }),
  });
}

export async function drag(
  context: TurnContext,
  [from, to]: ElementChoice[],
  activation: Activation,
): Promise<ActionResult> {
  const window = await windowOf(context, from);
  return await perform(context, {
    window,
    activation,
    check: async (context) => [await usable(context, window, from), await findElement(context, window, to)],
    presses: true,
    async act([source, destination], { content, input }) {
      await input!.pointAt(source);
      const evidence = await pressEvidence(content, source);
      await input!.dragTo(destination);
      return evidence;
    },
  });
}

export function key(
  context: TurnContext,
  window: Window,
  combo: WrittenCombo,
  activation: Activation,
): Promise<ActionResult> {
  return perform(context, {
    window,
    activation,
    presses: true,
    check: async () => {},
    async act(_, { context, content, input }) {
      // Keys are the last resort for windows that cannot be read.
      const evidence = await textEvidence(content, window).catch(dropped(context, "reading the window"));
      await input!.press(onPlatform(combo, input!.shortcutModifier));
      return evidence ?? {};
    },
  });
}

export function navigate(
  context: TurnContext,
  window: Window,
  url: string,
  activation?: Activation,
): Promise<ActionResult> {
  return perform(context, {
    window,
    activation,
    destroys: "page",
    check: async () => {},
    async act(_, { content }) {
      const sent = await content.send(window, { do: "navigate", url });
      const browser = await content.browser(window);
      return { lagMs: LOAD_MS, ...sent, isSeen: browser && arrival(browser, url, sent.leaving) };
    },
  });
}

export async function close(context: TurnContext, window: Window): Promise<ActionResult> {
  const result = await perform(context, {
    window,
    destroys: "window",
    presses: true,
    check: async () => {},
    act: async (_, { context, content }) => ({
      ...await content.send(window, { do: "close" }),
      isSeen: async () => !(await openWindows(context)).some((open) => sameWindow(open, window)),
    }),
  });
  // One that stays, to ask about unsaved work, is still the caller's to deal with.
  if (result.effect === "confirmed") await releaseLease(context, window.id);
  return result;
}
