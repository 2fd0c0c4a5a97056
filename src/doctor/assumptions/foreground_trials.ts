// Bringing a window forward, and real input.
import { sameWindow } from "../../desktop/screen.ts";
import { ALL_APPS, type Assumption, BROWSERS, type Trial } from "./assumption.ts";
import { SAFARI } from "./test_window.ts";
import { ensure, given, isRefused, need } from "./verdict.ts";

export const FOREGROUND_TRIALS: Record<string, Assumption> = {
  "activation": {
    apps: ALL_APPS,
    async trial({ target, screen }: Trial): Promise<void> {
      need((await screen.front())?.pid !== target.window.pid, "no other app could be put in front");
      await target.runActivated("key", "7");
      await target.expectKey("7");
    },
  },

  "one-window": {
    apps: ALL_APPS,
    async trial({ target, stage, screen }: Trial): Promise<void> {
      const [sibling, witness] = [await stage.get("sibling"), await stage.get("witness")];
      const isSiblingBehind = async (): Promise<boolean> => {
        const ids = (await screen.windows()).map(({ id }) => id);
        return ids.indexOf(witness.window.id) < ids.indexOf(sibling.window.id);
      };
      need(await isSiblingBehind(), "the windows could not be put in order");
      await given("activating it", target.runActivated("key", "7").then(() => target.expectKey("7")));
      ensure(await isSiblingBehind(), "the app's other window came forward too");
    },
  },

  "front-window": {
    apps: ALL_APPS,
    async trial({ target, stage, screen }: Trial): Promise<void> {
      for (const one of [target, await stage.get("sibling")]) {
        await one.forgetReceived();
        await one.runActivated("key", "7");
        await one.expectKey("7");
        ensure(sameWindow(await screen.front(), one.window), "the window that got the key was not read as in front");
      }
    },
  },

  "input-counts": {
    apps: [SAFARI],
    async trial({ target, screen }: Trial): Promise<void> {
      // To this process, a command's input is someone else's.
      using changes = await screen.changes(() => {});
      for (const command of [["key", "shift+Left Right"], ["click", "--target", "Book it"]]) {
        await changes.take();
        const isInterrupted = await isRefused(target.runActivated(...command), "interrupted");
        ensure(!isInterrupted, `hotdesk took its own ${command[0]} for the person's, unless they did interrupt it`);
        const isCounted = (await changes.take()).some((change) => change.is === "input" && change.source !== "own");
        ensure(isCounted, `another process's ${command[0]} was not counted`);
      }
    },
  },

  "real-keys": {
    apps: ALL_APPS,
    async trial({ target }: Trial): Promise<void> {
      await target.runActivated("type", ...await target.textArea(), "kaë机", "--append");
      await target.runActivated("key", "Left 7");
      await target.expectText("kaë7机");
    },
  },

  "parents": {
    apps: BROWSERS,
    async trial({ target, content }: Trial): Promise<void> {
      await given(
        "clicking a field",
        target.runActivated("click", "--target", "Visitor").then(() => target.expect("pressed mouse")),
      );
      const isKnown = async (): Promise<boolean> => (await content.focused(target.window))?.name === "Visitor";
      ensure(await target.until(isKnown), "the field that has the focus was not found");
    },
  },

  "wheel": {
    apps: BROWSERS,
    async trial({ target }: Trial): Promise<void> {
      await target.runActivated("scroll", "--direction", "down");
      ensure(await target.expect(/^wheel /) === "wheel down", "the page was scrolled up");
    },
  },

  "history-keys": {
    apps: [SAFARI],
    async trial({ target }: Trial): Promise<void> {
      await given("loading a second page", target.visit("/second"));
      for (const [step, path] of [["--back", "/"], ["--forward", "/second"]]) {
        await target.forgetReceived();
        await target.runActivated("navigate", step);
        await target.expect(`loaded ${path}`);
      }
      await given("going back", target.visit("/"));
    },
  },

  "open-panel": {
    apps: BROWSERS,
    async trial({ target, stage }: Trial): Promise<void> {
      Deno.writeTextFileSync(`${stage.folder}/badge.txt`, "badge");
      await target.runActivated("upload", "--target", "Badge", `${stage.folder}/badge.txt`);
      await target.expect("chose badge.txt");
    },
  },
};
