// A person at work. They type without looking, in the window that they last chose. Only two things make them choose it
// again: that an agent's foreground turn is showing when they come back from a pause, and that their browser has gone.
import { fileURLToPath } from "node:url";
import { delay, poll } from "../../../src/base/waiting.ts";
import { findBrowser, newWindowCommand } from "../../../src/desktop/linux/browsers.ts";
import { clientMessage, requestClose, xidOf } from "../../../src/desktop/linux/x11/window_manager.ts";
import type { Dice } from "./dice.ts";
import type { Hands } from "./hands.ts";
import { PERSONS, urlOf } from "./site.ts";
import type { Listed, Stage } from "./stage.ts";

/** What they do before a burst of keys. */
export const ERRANDS = {
  switch: "switches of window",
  launch: "browser windows opened from a launcher",
  shortcut: "browser windows opened with Ctrl+N",
};
const LETTERS = "abcdefghijklmnopqrstuvwxyz";
const TASKBAR = { x: 1260, y: 880 };
const MAX_PAGES = 3;
const [FROM_PAGER, TO_WINDOW_MANAGER] = [2, 3 << 19];
const APPEARING = { timeoutMs: 30_000, intervalMs: 200 };
const SWITCHING = { timeoutMs: 2000 };

interface Own extends Listed {
  name: string;
}

export class Person {
  #editors: Own[] = [];
  #pages: Own[] = [];
  #current!: Own;
  #typed = 0;
  #opened = 0;

  constructor(private readonly stage: Stage, private readonly hands: Hands, private readonly dice: Dice) {}

  async sitDown(): Promise<void> {
    const { stage } = this;
    const script = fileURLToPath(new URL("windows.py", import.meta.url));
    stage.follow(["/usr/bin/python3", "-B", script], (line) => stage.note({ is: "received", ...JSON.parse(line) }));
    for (const name of ["taskbar", "letter", "diary"]) {
      const window = await this.#awaitWindow(name, name);
      if (!window) throw new Error(`The person's ${name} did not open. It needs GTK 3, which scripts/test installs`);
      if (name !== "taskbar") this.#editors.push(window);
    }
    await this.#switchTo(this.#editors[0]);
  }

  async work(isDone: () => boolean): Promise<void> {
    const { stage, dice } = this;
    const nextErrand = dice.deck([...Object.keys(ERRANDS), "switch", "none", "none", "none"]);
    // Agents may use the keyboard only in the long ones.
    const nextPause = dice.deck([[300, 1500], [2000, 4000], [3000, 6000], [5000, 9000], [10_000, 15_000]]);
    for (let errand = "launch"; !isDone(); errand = nextErrand()) {
      this.#pages = this.#pages.filter((page) => this.#isOpen(page));
      if (!this.#isOpen(this.#current)) await this.#switchTo(dice.pick(this.#editors));
      else if (stage.borrowed.has(stage.front)) await this.#switchTo(this.#current);
      if (errand === "switch") await this.#switchElsewhere();
      else if (errand !== "none") await this.#openPage(errand === "shortcut" && this.#pages.length > 0);
      await this.#pause(150, 300);
      for (let left = dice.between(5, 30); left > 0 && this.#isOpen(this.#current); left--) {
        await this.#type(LETTERS[this.#typed++ % LETTERS.length]);
      }
      if (this.#pages.length > MAX_PAGES && this.#pages[0] !== this.#current) await this.#shut(this.#pages.shift()!);
      const [shortest, longest] = nextPause();
      await this.#pause(shortest, longest);
    }
  }

  #pause(shortest: number, longest: number): Promise<void> {
    return delay(this.dice.between(shortest, longest), this.stage.signal);
  }

  #isOpen({ id, pid }: Own): boolean {
    return this.stage.windows.has(id) && !this.stage.entries.some((fact) => fact.is === "restart" && fact.pid === pid);
  }

  async #type(key: string, isAddress?: boolean): Promise<void> {
    this.stage.note({ is: "typed", key, window: this.#current.name, isAddress });
    await Promise.all([this.hands.press({ key, modifiers: [] }), this.#pause(70, 180)]);
  }

  async #clickTaskbar(): Promise<void> {
    await this.#pause(150, 400);
    this.stage.note({ is: "typed", key: "click", window: "taskbar" });
    await this.hands.click(TASKBAR);
  }

  /** A click, and the request that a taskbar makes for it. */
  async #switchTo(window: Own): Promise<void> {
    const { stage, hands: { display } } = this;
    this.#current = window;
    while (this.#isOpen(window)) {
      const request = clientMessage(xidOf(window), await display.atom("_NET_ACTIVE_WINDOW"), [FROM_PAGER]);
      await this.#clickTaskbar();
      display.sendEvent(display.root, TO_WINDOW_MANAGER, request);
      await display.sync();
      if (await poll(() => stage.front === window.id || !this.#isOpen(window), { ...SWITCHING, op: stage })) return;
      stage.note({ is: "did", what: "switches that had to be repeated" });
    }
  }

  async #switchElsewhere(): Promise<void> {
    await this.#switchTo(this.dice.pick([...this.#editors, ...this.#pages].filter((one) => one !== this.#current)));
    this.stage.note({ is: "did", what: ERRANDS.switch });
  }

  async #awaitWindow(name: string, title: string): Promise<Own | undefined> {
    const { stage } = this;
    const restarts = (): number => stage.entries.filter(({ is }) => is === "restart").length;
    const before = restarts();
    const found = await poll(
      async () => (await stage.list()).find((one) => one.title.split(" - ")[0] === title) ?? restarts() > before,
      { ...APPEARING, op: stage },
    );
    if (typeof found !== "object") return undefined;
    stage.note({ is: "owns", window: name, id: found.id });
    return { ...found, name };
  }

  async #openPage(byShortcut: boolean): Promise<void> {
    const { stage } = this;
    // Of one length, or the address bar would complete one to another.
    const name = PERSONS + [26 ** 2, 26, 1].map((unit) => LETTERS[Math.floor(this.#opened / unit) % 26]).join("");
    this.#opened++;
    await (byShortcut ? this.#pressShortcut() : this.#launch(urlOf(name)));
    const page = await this.#awaitWindow(name, byShortcut ? "New Tab" : name);
    if (!page) return await this.#switchTo(this.#editors[0]);
    if (byShortcut) {
      await this.#takeUp(page);
      const address = [...urlOf(name).replace("http://", ""), "Enter"];
      for (const key of address) if (this.#isOpen(page)) await this.#type(key, true);
    }
    const isDrawn = (): boolean =>
      stage.entries.some((got) => got.is === "received" && got.window === name && got.control === "drawn");
    await poll(() => isDrawn() || !this.#isOpen(page), { ...APPEARING, op: stage });
    if (!isDrawn()) {
      await this.#switchTo(this.#editors[0]);
      return await this.#shut(page);
    }
    await this.#takeUp(page);
    stage.note({ is: "did", what: byShortcut ? ERRANDS.shortcut : ERRANDS.launch });
    this.#pages.push(page);
  }

  async #pressShortcut(): Promise<void> {
    await this.#switchTo(this.dice.pick(this.#pages));
    await this.#pause(200, 500);
    await this.hands.press({ key: "n", modifiers: ["ctrl"] });
  }

  async #launch(url: string): Promise<void> {
    const { env } = this.stage;
    await this.#clickTaskbar();
    const browser = findBrowser(new Map(Object.entries(env)));
    this.stage.start(newWindowCommand(browser, { url, private: false }, env.HOTDESK_SANDBOX));
  }

  /** They look at a window that they have waited for. If hotdesk could not tell whose it was, it has been sent back. */
  async #takeUp(page: Own): Promise<void> {
    const { stage } = this;
    this.#current = page;
    await this.#pause(300, 600);
    if (stage.front === page.id || !this.#isOpen(page)) return;
    stage.note({ is: "did", what: "new windows that had to be fetched from behind" });
    await this.#switchTo(page);
  }

  async #shut(page: Own): Promise<void> {
    if (!this.#isOpen(page)) return;
    await this.#clickTaskbar();
    this.stage.note({ is: "shuts", window: page.name });
    await requestClose(this.hands.display, xidOf(page));
  }
}
