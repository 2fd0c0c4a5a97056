// The self-test's own windows: opening them, putting them in order, and leaving none behind.
import { pathToFileURL } from "node:url";
import { dropped, toTheEnd } from "../../base/operation.ts";
import type { Content, Trials } from "../../desktop/content.ts";
import { centreOf, contains, type Rect } from "../../desktop/input.ts";
import { sameWindow, type Screen } from "../../desktop/screen.ts";
import type { DeskContext } from "../../turns/context.ts";
import type { CommandRunner } from "../command_runner.ts";
import { serveTestPage, type TestPage } from "../test_page.ts";
import { closeWindow } from "./closing.ts";
import { type App, FILLER, SAFARI, TestWindow, TEXTEDIT } from "./test_window.ts";
import { given, need } from "./verdict.ts";

export type Cover = "uncovered" | "covered";

/** The `sibling` is a second window of the target's app. The `witness` is another app's, and stands for the person's. */
type Part = "target" | "sibling" | "witness";

/** They fit a screen of 1024 by 768. The cover's margin is wider than a window's rounded corners. */
const FRAMES: Record<Part | "cover", Rect> = {
  target: { x: 120, y: 90, width: 620, height: 540 },
  sibling: { x: 790, y: 60, width: 230, height: 300 },
  witness: { x: 790, y: 370, width: 230, height: 300 },
  cover: { x: 80, y: 50, width: 700, height: 620 },
};

/**
 * What a stage works with. Commands that `unstoppable` runs ignore Ctrl-C, so that no window is left half opened or
 * closed.
 */
export interface StageTools {
  context: DeskContext;
  content: Content;
  screen: Screen;
  trials: Trials;
  hotdesk: CommandRunner;
  unstoppable: CommandRunner;
}

/** The windows for one app's trials, for `await using`. Each is opened when it is first wanted. */
export class Stage {
  readonly folder: string = Deno.realPathSync(Deno.makeTempDirSync({ prefix: "hotdesk-" }));
  readonly #parts = new Map<Part, Promise<TestWindow>>();
  readonly #pages: TestPage[] = [];
  /** All that were opened, and have not been seen to close. */
  readonly #open = new Set<string>();
  readonly #frames = new Map<TestWindow, Rect>();
  #documents = 0;

  /** Windows that would not close are added to `leftOpen`. */
  constructor(private readonly tools: StageTools, private readonly app: App, private readonly leftOpen: string[]) {}

  /** One that could not be opened is not asked for again. */
  get(part: Part): Promise<TestWindow> {
    const app = part !== "witness" ? this.app : this.app === TEXTEDIT ? SAFARI : TEXTEDIT;
    if (!this.#parts.has(part)) this.#parts.set(part, given(`opening ${app}`, this.#openTestWindow(app)));
    return this.#parts.get(part)!;
  }

  /** Runs `window open`, and returns the id of a window that will be closed with the stage. */
  async open(url: string, ...flags: string[]): Promise<string> {
    this.tools.context.signal.throwIfAborted();
    const { window } = await this.tools.unstoppable<{ window: string }>("window", "open", url, ...flags);
    this.#open.add(window);
    return window;
  }

  async #openTestWindow(app: App): Promise<TestWindow> {
    const { context: { signal }, content, screen, hotdesk } = this.tools;
    const page = app === TEXTEDIT ? undefined : serveTestPage(signal);
    const file = `${this.folder}/hotdesk self-test ${++this.#documents}.txt`;
    if (page) this.#pages.push(page);
    else Deno.writeTextFileSync(file, FILLER);
    const id = await this.open(page?.url ?? pathToFileURL(file).href, "--app", app);
    const window = (await screen.windows()).find((window) => window.id === id);
    need(window, "its window is not listed");
    const opened = new TestWindow(window, page, hotdesk, content, signal);
    if (page) await opened.expect("loaded /");
    return opened;
  }

  /** A trial that failed may have left a menu, a sheet or another page, so the next one gets a new window. */
  async replaceTarget(): Promise<void> {
    const { window, page } = await this.get("target");
    this.#parts.delete("target");
    page?.dismissExtras();
    await this.close(window.id);
  }

  /** Opens what is missing, and tries to put the witness over the target or beside it. */
  async place(cover?: Cover): Promise<void> {
    const { context, trials } = this.tools;
    for (const [part, one] of await this.#backToFront()) {
      const frame = FRAMES[part === "witness" && cover === "covered" ? "cover" : part];
      if (this.#frames.get(one) !== frame) await trials.place(one.window, frame).catch(dropped(context, "placing"));
      this.#frames.set(one, frame);
    }
  }

  /** Tries to put the witness in front, and the sibling next, so that its app would give a stray event to that. */
  async order(): Promise<void> {
    const { screen } = this.tools;
    const wanted = Array.from((await this.#backToFront()).values(), ({ window }) => window);
    const now = (await screen.windows()).filter(({ isAccessory }) => !isAccessory);
    const isInOrder = wanted.toReversed().every((window, at) => sameWindow(window, now[at]));
    if (isInOrder && sameWindow(await screen.front(), now[0])) return;
    for (const window of wanted) await screen.activate(window);
  }

  /** Most trials can do without a sibling or a witness that would not open. */
  async #backToFront(): Promise<Map<Part, TestWindow>> {
    const opened = new Map<Part, TestWindow>();
    for (const part of ["target", "sibling", "witness"] as const) {
      await this.get(part).then((one) => opened.set(part, one), dropped(this.tools.context, `opening the ${part}`));
    }
    return opened;
  }

  /**
   * Ends the trial as not tried unless the target really is covered, or uncovered. A window may not go where it is put.
   */
  async needCover(cover: Cover): Promise<void> {
    const { content, context, screen } = this.tools;
    const [{ window }, order] = [await this.get("target"), await screen.windows()];
    const above = order.slice(0, Math.max(0, order.findIndex((other) => sameWindow(other, window))));
    const area = await content.area(window);
    if (cover === "uncovered") {
      const areas = await Promise.all(
        above.map((other) => content.area(other).catch(dropped(context, "measuring a window"))),
      );
      return need(!areas.some((other) => other && contains(other, centreOf(area))), "another window covers it");
    }
    // Only the witness is known to be opaque.
    const witness = (await this.get("witness")).window;
    const over = await content.area(witness);
    const isCovered = above.some((other) => sameWindow(other, witness)) && contains(over, area) &&
      contains(over, { x: area.x + area.width - 1, y: area.y + area.height - 1 });
    need(isCovered, "its window could not be kept covered");
  }

  async close(id: string): Promise<void> {
    const { context, unstoppable: hotdesk } = this.tools;
    if (await closeWindow(toTheEnd(context), hotdesk, id).catch(dropped(context, "closing a window"))) {
      this.#open.delete(id);
    }
  }

  async [Symbol.asyncDispose](): Promise<void> {
    for (const page of this.#pages) page.dismissExtras();
    for (const id of [...this.#open].reverse()) await this.close(id);
    this.leftOpen.push(...this.#open);
    for (const page of this.#pages) await page[Symbol.asyncDispose]();
    Deno.removeSync(this.folder, { recursive: true });
  }
}
