// `select`: in the app's own lists by the driver, and in those that a page draws by opening, filtering and picking.
import { HotdeskError, needsForeground } from "../base/errors.ts";
import type { Role, Sent } from "../desktop/content.ts";
import { plainKey } from "../desktop/input.ts";
import type { TurnContext } from "../turns/context.ts";
import { type ActionResult, type Means, perform } from "./action_loop.ts";
import { DrawnList } from "./drawn_list.ts";
import { chosenEvidence, type Evidence, shows } from "./evidence.ts";
import type { Activation } from "./foreground.ts";
import { READ_BACK_MS } from "./keys.ts";
import { clickOn } from "./pointing.ts";
import { type ElementChoice, findUsable, type Found, windowOf } from "./targets.ts";

const SELECTABLE: Role[] = ["combobox", "listbox"];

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
    // The list is still fading away when the choice shows, and its options must not be reported as new elements.
    reveals: false,
    check: (context) => findUsable(context, window, choice, SELECTABLE),
    async act(found: Found, means) {
      try {
        const sent = await means.content.send(window, { do: "select", locator: found.locator, option });
        if (sent.keysInOpenList) throw needsForeground("this drop-down picks only from real keys");
        return chosen(means, found, sent);
      } catch (thrown) {
        const { code } = HotdeskError.from(thrown);
        if (code === "unsupported") return await (await DrawnList.open(means, found)).pick(option);
        if (code === "needs_foreground" && means.input) return await pickInOpenMenu(means, found, option);
        throw thrown;
      }
    },
  });
}

function chosen({ content }: Means, found: Found, sent: Sent): Sent & Evidence {
  return { ...sent, ...chosenEvidence(content, found, sent.option!) };
}

/**
 * Opens the drop-down with a real click, and asks the driver again, since many list their options only while they are
 * open. Typing the option's label is the last resort: if there is no such option, the app takes one like it.
 */
async function pickInOpenMenu(means: Means, found: Found, option: string): Promise<Sent & Evidence> {
  const { content, context, input, watch, window } = means;
  await clickOn(means, found);
  const isExpanded = shows(content, found, ({ states }) => states.includes("expanded"));
  await watch.until(async () => watch.hasShownMenu || await isExpanded(), READ_BACK_MS, context);
  try {
    const sent = await content.send(window, { do: "select", locator: found.locator, option });
    await input!.press(...sent.keysInOpenList ?? []);
    return chosen(means, found, sent);
  } catch (error) {
    if (HotdeskError.from(error).code !== "needs_foreground") {
      await input!.press(plainKey("Escape"));
      throw error;
    }
  }
  await input!.type(option);
  await input!.press(plainKey("Enter"));
  return chosen(means, found, { option: { label: option }, lagMs: READ_BACK_MS });
}
