// click, hover, drag and scroll.
import { HotdeskError, needsForeground } from "../base/errors.ts";
import { dropped } from "../base/operation.ts";
import { poll } from "../base/waiting.ts";
import type { Sent } from "../desktop/content.ts";
import { contains, type Direction, type Gesture } from "../desktop/input.ts";
import type { Window } from "../desktop/screen.ts";
import type { TurnContext } from "../turns/context.ts";
import { type ActionResult, type Means, perform } from "./action_loop.ts";
import { type Evidence, hoverEvidence, pressEvidence, textEvidence } from "./evidence.ts";
import type { Activation } from "./foreground.ts";
import { type Aim, approach, isElement, placeOf, restingPlace, scrollBy } from "./pointing.ts";
import { type ElementChoice, findElement, findUsable, type Found, namesElement, windowOf } from "./targets.ts";
import { screenOf } from "./windows.ts";

const PAUSE_WAIT_MS = 2000;

async function findAim(context: TurnContext, window: Window, choice: ElementChoice, find = findUsable): Promise<Aim> {
  if (!choice.at) return await find(context, window, choice);
  const area = await (await context.desk.content(context)).area(window);
  const point = { x: area.x + Math.round(choice.at.x / area.scale), y: area.y + Math.round(choice.at.y / area.scale) };
  if (contains(area, point)) return point;
  const size = `${area.width * area.scale} by ${area.height * area.scale}`;
  throw new HotdeskError("usage", `that point is outside ${window.id}, whose screenshot is ${size} pixels`);
}

/**
 * A window that cannot be read gives no evidence rather than an error, since a point may be the only way to work it.
 */
async function evidenceFor(
  { browser, content, context, window }: Means,
  aim: Aim,
  gesture: Gesture,
): Promise<Evidence> {
  if (isElement(aim) && gesture === "click") return await pressEvidence(content, aim, browser);
  return await hoverEvidence(content, window).catch(dropped(context, "reading the window")) ?? {};
}

export async function gesture(
  context: TurnContext,
  choice: ElementChoice,
  kind: Gesture,
  activation?: Activation,
): Promise<ActionResult> {
  const window = await windowOf(context, choice);
  return await perform(context, {
    window,
    activation,
    presses: true,
    // A disabled button's tooltip often says why.
    check: (context) => findAim(context, window, choice, kind === "hover" ? findElement : findUsable),
    async act(aim, means) {
      const complete = await approach(means, aim, kind);
      const evidence = await evidenceFor(means, aim, kind);
      if (kind === "right" && !means.input) await awaitPauseInTyping(means);
      return { ...await complete(), ...evidence };
    },
  });
}

/**
 * Waits before a right click until the person is in another app, or has paused. On a page with no menu of its own, the
 * click opens the browser's. That is closed at once, but until then it takes the keys of a person who is in another
 * window of the same browser.
 */
async function awaitPauseInTyping({ context, window }: Means): Promise<void> {
  const [screen, { humanQuiet }] = [await screenOf(context), context.desk.config];
  const isSafe = async (): Promise<boolean> =>
    (await screen.front())?.pid !== window.pid || (await screen.idleMs() ?? 0) >= humanQuiet;
  if (await poll(isSafe, { timeoutMs: humanQuiet + PAUSE_WAIT_MS, intervalMs: 100, op: context })) return;
  throw needsForeground("the person is typing in the same browser, whose menu would take their keys");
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
    presses: true,
    check: async (context) => [await findAim(context, window, from), await findAim(context, window, to, findElement)],
    async act([source, destination]: Aim[], means) {
      await means.input!.pointAt(await placeOf(means, source));
      const evidence = await evidenceFor(means, source, "click");
      await means.input!.dragTo(await restingPlace(means, destination), () => means.watch.hasShownMenu);
      return evidence;
    },
  });
}

/** Without a direction, it brings the element into view. */
export async function scroll(
  context: TurnContext,
  choice: ElementChoice,
  direction?: Direction,
  activation?: Activation,
): Promise<ActionResult> {
  const window = await windowOf(context, choice);
  return await perform(context, {
    window,
    activation,
    reveals: !!direction,
    check: async (context) => namesElement(choice) ? await findElement(context, window, choice) : undefined,
    async act(found: Found | undefined, means) {
      const { content } = means;
      if (!direction) {
        const sent = await content.send(window, { do: "scroll", locator: found!.locator });
        return { ...sent, isSeen: () => content.isInView(found!) };
      }
      const text = await textEvidence(content, window);
      const sent = await scrollBy(means, direction, found);
      return { ...sent, isOpenEnded: true, isSeen: async () => await hasMoved(means, sent) || await text.isSeen!() };
    },
  });
}

async function hasMoved({ content, window }: Means, { landmark }: Sent): Promise<boolean> {
  if (!landmark) return false;
  const target = { window, locator: landmark.locator };
  // A virtual list drops what has left the view.
  if (!await content.inspect(target)) return true;
  const { x, y } = await content.bounds(target);
  return x !== landmark.bounds.x || y !== landmark.bounds.y;
}
