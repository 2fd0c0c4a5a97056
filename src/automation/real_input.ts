import { HotdeskError } from "../base/errors.ts";
import { oneLine } from "../base/text.ts";
import { delay, poll } from "../base/waiting.ts";
import type { Content, Target } from "../desktop/content.ts";
import { centreOf, type Input, type KeyCombo, type Modifier, type Point } from "../desktop/input.ts";
import type { Window } from "../desktop/screen.ts";
import type { DeskContext } from "../turns/context.ts";
import { screenOf } from "./windows.ts";

const FRAME_MS = 16;
const GLIDE_PIXELS_PER_FRAME = 40;
const MAX_GLIDE_FRAMES = 25;
/** Apps tell a drag from a click by the moves between press and release, so even a fast one makes a few. */
const MIN_DRAG_FRAMES = 8;
/** Screens with a scale factor round positions. */
const POINTER_SLACK = 2;
const POINTER_LAG_MS = 5000;
const SCROLL_MS = 2000;

/** Real input to one window. Every piece of it is preceded by the operation's fence. */
export class RealInput {
  private constructor(
    private readonly context: DeskContext,
    private readonly content: Content,
    private readonly input: Input,
    private readonly window: Window,
    private readonly fast: boolean,
    private pointer: Point,
  ) {}

  static async start(given: DeskContext, window: Window, fast: boolean): Promise<RealInput> {
    /** It also throws if the person has taken the pointer, or the window has left the front. */
    async function fence(): Promise<void> {
      const [pointer, front] = await Promise.all([input.pointer(), screen.front()]);
      await given.fence();
      if (!isNear(pointer, self.pointer)) throw interrupted("the pointer was moved");
      if (front?.id !== window.id) throw interrupted(`${window.id} left the front`);
    }
    const context = { ...given, fence };
    const [screen, content] = await Promise.all([screenOf(context), context.desk.content(context)]);
    const input = await screen.input();
    const self = new RealInput(context, content, input, window, fast, await input.pointer());
    return self;
  }

  get shortcutModifier(): Modifier {
    return this.input.shortcutModifier;
  }

  async press(combo: KeyCombo): Promise<void> {
    await this.input.pressKeys(combo);
  }

  shortcut(key: string): Promise<void> {
    return this.press({ modifiers: [this.input.shortcutModifier], key });
  }

  type(text: string): Promise<void> {
    return this.input.typeText(text);
  }

  async pointAt(target: Target): Promise<void> {
    const { lagMs = SCROLL_MS } = await this.content.send(target.window, { do: "scroll", locator: target.locator });
    await poll(() => this.content.isInView(target), { timeoutMs: lagMs, op: this.context });
    await this.#glide(await this.#restingPlace(target), 1);
  }

  click(): Promise<void> {
    return this.#withButtonDown([this.pointer], async () => {});
  }

  async dragTo(target: Target): Promise<void> {
    const end = await this.#restingPlace(target);
    await this.#withButtonDown([this.pointer, end], async () => {
      await this.#glide(end, MIN_DRAG_FRAMES);
      // A drop target has to see the pointer over it before the release.
      await delay(MIN_DRAG_FRAMES * FRAME_MS);
      await this.#moveTo({ x: end.x + 1, y: end.y });
      await delay(MIN_DRAG_FRAMES * FRAME_MS);
      await this.context.fence();
    });
  }

  /** `points` are where the button goes down and comes up. */
  async #withButtonDown(points: Point[], act: () => Promise<void>): Promise<void> {
    for (const point of points) await this.#refuseIfCovered(point);
    await this.context.fence();
    try {
      await this.input.setButton(true);
      await act();
    } finally {
      await this.input.setButton(false);
    }
  }

  async #refuseIfCovered(point: Point): Promise<void> {
    const app = await this.input.coveringApp(this.window, point);
    if (app === undefined) return;
    throw new HotdeskError("element_covered", `a window of ${oneLine(app, 80) || "another app"} covers the element`, {
      hint: "Nothing was clicked. Retry when it has gone, or ask the person to move it",
    });
  }

  /** The element's centre, once any smooth scrolling has stopped. */
  async #restingPlace(target: Target): Promise<Point> {
    let last: Point | undefined;
    const centre = await poll(async () => {
      const bounds = await this.content.bounds(target);
      const [previous, now] = [last, centreOf(bounds)];
      last = now;
      return bounds.width > 0 && bounds.height > 0 && previous && isNear(previous, now) && now;
    }, { timeoutMs: SCROLL_MS, intervalMs: 60, op: this.context });
    if (centre) return centre;
    throw new HotdeskError("unsupported", "the element has no steady place on the screen to point at", {
      retry: "safe",
    });
  }

  async #glide(to: Point, minFrames: number): Promise<void> {
    const from = this.pointer;
    const byDistance = Math.ceil(Math.hypot(to.x - from.x, to.y - from.y) / GLIDE_PIXELS_PER_FRAME);
    const frames = Math.max(minFrames, this.fast ? 1 : Math.min(byDistance, MAX_GLIDE_FRAMES));
    for (let frame = 1; frame <= frames; frame++) {
      const eased = (1 - Math.cos(Math.PI * frame / frames)) / 2;
      await this.#moveTo({
        x: Math.round(from.x + (to.x - from.x) * eased),
        y: Math.round(from.y + (to.y - from.y) * eased),
      });
      await delay(FRAME_MS);
    }
  }

  async #moveTo(point: Point): Promise<void> {
    const { input } = this;
    await this.context.fence();
    const from = this.pointer;
    await input.movePointer(point, from);
    this.pointer = point;
    // A busy window server shows the move late. If it ends up anywhere else, the next fence stops the action.
    await poll(async () => {
      const now = await input.pointer();
      return isNear(now, point) || !isNear(now, from);
    }, { timeoutMs: POINTER_LAG_MS, intervalMs: 2 });
  }
}

function isNear(a: Point, b: Point): boolean {
  return Math.abs(a.x - b.x) <= POINTER_SLACK && Math.abs(a.y - b.y) <= POINTER_SLACK;
}

export function interrupted(why: string): HotdeskError {
  return new HotdeskError("interrupted", `stopped because ${why}`, {
    hint: "Look again before you retry: part of the action may have happened",
  });
}
