// What apps show of their windows, and what a press does there.
import type { Element, Locator } from "../../desktop/content.ts";
import type { Dump } from "../../desktop/dump.ts";
import { centreOf } from "../../desktop/input.ts";
import { screenshotSize } from "../screenshot_size.ts";
import { PAGE_CONTROLS, PAGE_NOTICE } from "../test_page.ts";
import { ALL_APPS, type Assumption, BOTH_COVERS, BROWSERS, named, type Trial } from "./assumption.ts";
import { CHROME, FILLER, SAFARI } from "./test_window.ts";
import { ensure, given, isRefused, need } from "./verdict.ts";
import { ensureUnnoticed } from "./witness.ts";

export const TREE_TRIALS: Record<string, Assumption> = {
  "page-tree": {
    apps: BROWSERS,
    covers: BOTH_COVERS,
    async trial({ target, keepDump }: Trial): Promise<void> {
      keepDump((await target.run<{ scene: Dump }>("discover", "--dump")).scene);
      const { elements } = await target.run<{ elements: Element[] }>("discover");
      for (const [name, role] of Object.entries(PAGE_CONTROLS)) {
        ensure(elements.find(named(name))?.role === role, `"${name}" is not listed as a ${role}`);
      }
      ensure((await target.run<{ text: string }>("read-page")).text.includes(PAGE_NOTICE), "its text was not read");
    },
  },

  "tokens": {
    apps: ALL_APPS,
    async trial({ target, trials }: Trial): Promise<void> {
      need(trials.system().privateCalls._AXUIElementRemoteTokenCreate !== false, "this system has no remote tokens");
      if (target.page) {
        await target.run("click", await target.refOf(named("Book it")));
        return void await target.expect("clicked book");
      }
      const { text } = await target.run<{ text: string }>("read-page", ...await target.textArea());
      ensure(text.includes(FILLER.trim()), "the number led to another element");
    },
  },

  "clickable": {
    apps: BROWSERS,
    async trial(trial: Trial): Promise<void> {
      await press(trial, (await trial.target.element((one) => named("Lamp")(one) && one.role === "clickable")).locator);
      await trial.target.expect("clicked lamp");
    },
  },

  "ancestor-press": {
    apps: BROWSERS,
    async trial(trial: Trial): Promise<void> {
      const row = (await trial.content.outline(trial.target.window)).find(({ text }) => text === "Lower locker");
      need(row, "the row's text was not found");
      await press(trial, { ...row.locator, isText: true });
      await trial.target.expect("clicked Lower locker");
    },
  },

  "has-popup": {
    apps: BROWSERS,
    async trial({ target }: Trial): Promise<void> {
      await target.run("click", "--target", "Actions");
      await target.expect("clicked actions");
      ensure(
        await isRefused(target.run("click", "--target", "Chair"), "needs_foreground"),
        "a blank select was pressed",
      );
    },
  },

  "closed-select": {
    apps: BROWSERS,
    trial: (trial) =>
      ensureUnnoticed(trial, async () => {
        const { target } = trial;
        if (!await isRefused(target.run("select", "--target", "Desk", "Window"), "needs_foreground")) {
          await target.expect("selected Window");
        }
        ensure(!(await target.element(named("Desk"))).states.includes("expanded"), "its menu was left open");
      }),
  },

  "combobox": {
    apps: BROWSERS,
    async trial({ target }: Trial): Promise<void> {
      await target.run("select", "--target", "Floor", "Attic");
      await target.expect("selected Attic");
    },
  },

  "modal": {
    apps: BROWSERS,
    async trial({ target, content }: Trial): Promise<void> {
      const blocked = await target.refOf(named("Book it"));
      await given("opening it", target.run("click", "--target", "Terms").then(() => target.expect("clicked terms")));
      ensure(await target.until(() => content.modal(target.window)), "no modal was reported");
      ensure(
        await isRefused(target.run("click", blocked), "element_covered", "stale_ref"),
        "what it blocks was pressed",
      );
      await target.run("click", "--target", "Agree");
      await target.expect("clicked agree");
    },
  },

  "hit-test": {
    apps: [SAFARI],
    covers: BOTH_COVERS,
    async trial({ target, content }: Trial): Promise<void> {
      for (const [name, isInReach] of [["Book it", true], ["Veiled", false]] as const) {
        const button = { window: target.window, locator: (await target.element(named(name))).locator };
        const isHit = await content.isHitAt(button, centreOf(await content.bounds(button)));
        ensure(isHit === isInReach, `the hit test answered ${isHit} for "${name}"`);
      }
    },
  },

  "any-type-search": {
    apps: BROWSERS,
    async trial({ target, content }: Trial): Promise<void> {
      await given("loading a long page", target.visit("/long"));
      const timed = async (read: () => Promise<unknown>): Promise<number> => {
        const startedAt = performance.now();
        return await read().then(() => performance.now() - startedAt);
      };
      // Where the search gives nothing, the driver walks the page, so only the time tells.
      const walkMs = await timed(() => content.outline(target.window));
      const searchMs = Math.min(
        await timed(() => content.keys(target.window)),
        await timed(() => content.keys(target.window)),
      );
      ensure(searchMs < walkMs / 2, `the search took ${Math.round(searchMs)} ms, and a walk ${Math.round(walkMs)}`);
      const { locator } = await target.element(named("Lamp"));
      ensure((await content.keys(target.window)).has(locator.key), "the search missed a node that is no control");
      await given("going back", target.visit("/"));
    },
  },

  "blank-tab": {
    apps: [SAFARI],
    async trial({ target, content }: Trial): Promise<void> {
      await target.run("navigate", "about:blank");
      const page = await (await content.browser(target.window))?.page();
      ensure(page?.url === "about:blank" && page.state === "loaded", "the blank tab was not seen as one");
      await given("going back", target.visit("/"));
    },
  },

  "history-arrows": {
    apps: [CHROME],
    async trial({ target }: Trial): Promise<void> {
      await given("loading a second page", target.visit("/second"));
      ensure(await isRefused(target.run("navigate", "--forward"), "element_disabled"), "Forward seemed enabled");
      await target.run("navigate", "--back");
      await target.expect("loaded /");
    },
  },

  "script-ids": {
    apps: BROWSERS,
    // hotdesk knows the script's id of a window that it opened itself, so it takes one that the page opened.
    trial: (trial) =>
      withExtra(trial, "Pop up", async (url) => {
        type Listing = { windows: { id: string; tabs: { url?: string }[] }[] };
        const found = await trial.target.until(async () =>
          (await trial.hotdesk<Listing>("windows")).windows.find(({ tabs }) => tabs.some((tab) => tab.url === url))
        );
        ensure(found, "the pop-up's tab was not listed");
        need(found.id !== trial.target.window.id, "the browser opened the pop-up as a tab");
      }),
  },

  "tabs": {
    apps: BROWSERS,
    trial: (trial) =>
      withExtra(trial, "Another tab", async (url) => {
        const { target, content } = trial;
        const browser = await content.browser(target.window);
        need(await target.until(async () => (await browser?.page())?.url === url), "the browser opened no tab");
        const isSecondShown = async (): Promise<boolean> => {
          const { all, shown } = await browser!.tabs();
          return all.length === 2 && shown === all[1];
        };
        ensure(await target.until(isSecondShown), "two tabs were not seen, with the second one shown");
      }),
  },

  "private-window": {
    apps: [SAFARI],
    async trial({ target, stage, app }: Trial): Promise<void> {
      await given("keeping a cookie", target.visit("/").then(() => target.expect("visit again")));
      await target.forgetReceived();
      const window = await stage.open(target.page!.url, "--app", app, "--private");
      const visit = await target.expect(/^visit /).finally(() => stage.close(window));
      ensure(visit === "visit first", "the window saw an ordinary window's cookie");
    },
  },

  "screenshot": {
    apps: ALL_APPS,
    covers: BOTH_COVERS,
    async trial({ target: { window }, content, hotdesk }: Trial): Promise<void> {
      const [picture, { width, height, scale }] = [
        await screenshotSize(hotdesk, window.id),
        await content.area(window),
      ];
      ensure(
        Math.abs(picture.width - width * scale) <= scale && Math.abs(picture.height - height * scale) <= scale,
        `it is ${picture.width} by ${picture.height} pixels, for a frame of ${width} by ${height} at scale ${scale}`,
      );
    },
  },
};

/** By the driver, since `click` would take the pointer's route on a Mac where that has been seen to work. */
async function press({ content, target }: Trial, locator: Locator): Promise<void> {
  await (await content.send(target.window, { do: "press", locator })).finish?.();
}

/** Has the page open a pop-up or a tab, for the length of `look`. */
async function withExtra(
  { target, hotdesk }: Trial,
  button: string,
  look: (url: string) => Promise<void>,
): Promise<void> {
  const url = `${target.page!.url}extra`;
  await given("opening it", target.run("click", "--target", button).then(() => target.expect("loaded /extra")));
  await look(url);
  target.page!.dismissExtras();
  need(await target.until(async () => !JSON.stringify(await hotdesk("windows")).includes(url)), "it did not close");
}
