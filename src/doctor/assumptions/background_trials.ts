// Typing in the background, and the habits that the driver learns.
import { ALL_APPS, type Assumption, BOTH_COVERS, BROWSERS, newWord, type Trial } from "./assumption.ts";
import { type App, CHROME, FILLER, SAFARI, TEXTEDIT } from "./test_window.ts";
import { ensure, given, isRefused, need } from "./verdict.ts";
import { ensureUnnoticed, withoutInput } from "./witness.ts";

const MENU_ITEMS: Record<App, string> = {
  [SAFARI]: "View > Reload Page",
  [CHROME]: "View > Reload This Page",
  [TEXTEDIT]: "Edit > Insert > Line Break",
};

export const BACKGROUND_TRIALS: Record<string, Assumption> = {
  "selected-text": {
    apps: [TEXTEDIT],
    covers: BOTH_COVERS,
    async trial({ target }: Trial): Promise<void> {
      await target.run("type", ...await target.textArea(), " more", "--append");
      await target.expectDocument("the text at its end", (now, before) => now === `${before} more`);
    },
  },

  "value": {
    apps: ALL_APPS,
    covers: BOTH_COVERS,
    opensRoutes: true,
    async trial({ target }: Trial): Promise<void> {
      const word = newWord();
      await target.run("type", ...await target.textArea(), target.page ? word : FILLER + word);
      await target.expectText(word);
    },
  },

  "rich-editor": {
    apps: BROWSERS,
    opensRoutes: true,
    async trial({ target }: Trial): Promise<void> {
      const word = newWord();
      await target.run("type", "--target", "Notes", word, "--append");
      await target.expectText(`.${word}`);
      if (await isRefused(target.run("type", "--target", "Letter", word, "--append"), "needs_foreground")) {
        // Appending to a rich editor is rightly refused. Replacing its text must then work, or the refusal had some
        // other cause than its formatting.
        return void await given("replacing its text", target.run("type", "--target", "Letter", word));
      }
      await target.expect(/^edited /);
      ensure(!target.reports.includes("edited plain"), "the editor lost its formatting");
    },
  },

  "focus": {
    apps: [SAFARI],
    covers: BOTH_COVERS,
    habit: "focus",
    trial(trial: Trial): Promise<void> {
      const { target } = trial;
      // The driver does not focus a field that has the focus already. With two fields, at least one has to be given it.
      async function typeTwice(): Promise<void> {
        for (const [field, word] of [["Visitor", newWord()], ["Notes", `${newWord()}b`]]) {
          await target.run("type", "--target", field, word);
          await target.expectText(word);
        }
      }
      // It may rise among Safari's own windows, which takes nothing from a person in another app.
      return ensureUnnoticed(trial, () => given("typing", typeTwice()), { mayReorder: true });
    },
  },

  "keys": {
    apps: ALL_APPS,
    covers: BOTH_COVERS,
    habit: "keys",
    trial: (trial) =>
      ensureUnnoticed(trial, async () => {
        await trial.target.run("key", "7");
        await trial.target.expectKey("7");
      }),
  },

  "pointer": {
    apps: ALL_APPS,
    covers: BOTH_COVERS,
    habit: "pointer",
    trial: (trial) => trial.target.page ? pointInPage(trial) : pointInDocument(trial),
  },

  "hover": {
    apps: BROWSERS,
    covers: BOTH_COVERS,
    habit: "hover",
    trial: (trial) =>
      ensureUnnoticed(trial, async () => {
        // The pointer has to come from elsewhere.
        for (const name of ["Book it", "Sign"]) await trial.target.run("hover", "--target", name);
        await trial.target.expect("hovered sign");
      }),
  },

  "covered": {
    apps: BROWSERS,
    covers: ["covered"],
    habit: "covered",
    trial: async (trial) => ensure((await readLateChange(trial)).isCurrent, "the page's new text was never read"),
  },

  // The driver goes by what `covered` has just recorded.
  "frozen": {
    apps: BROWSERS,
    covers: ["covered"],
    async trial(trial: Trial): Promise<void> {
      const { isCurrent, frozen = false } = await readLateChange(trial);
      ensure(
        frozen !== isCurrent,
        isCurrent ? "a current tree was called frozen" : "a stale tree was not called frozen",
      );
    },
  },

  "menu": {
    apps: ALL_APPS,
    covers: BOTH_COVERS,
    habit: "menu",
    trial: (trial) =>
      ensureUnnoticed(trial, async () => {
        const { target, app } = trial;
        const isMissing = await isRefused(target.run("menu", MENU_ITEMS[app]), "no_such_element");
        need(!isMissing, `the app has no "${MENU_ITEMS[app]}", as when its menus are not in English`);
        if (target.page) await target.expect("loaded /");
        else await target.expectDocument("a line break", (now, before) => now !== before && /[\n\u2028]/.test(now));
      }),
  },
};

function pointInPage(trial: Trial): Promise<void> {
  const { target } = trial;
  return ensureUnnoticed(trial, async () => {
    await target.run("click", "--double", "--target", "Sign");
    await target.expect("double-clicked sign");
    await target.run("scroll", "--direction", "down");
    await target.expect("wheel down");
  });
}

/** A double click selects a word, which shows only when a key takes its place. */
async function pointInDocument(trial: Trial): Promise<void> {
  const { target, content } = trial;
  const { width, height, scale } = await content.area(target.window);
  const middle = [width, height].map((side) => Math.round(side * scale / 2)).join();
  await ensureUnnoticed(trial, async () => {
    await target.run("scroll", "--direction", "top");
    await target.run("click", "--double", "--at", middle);
  });
  await given("pressing a key", target.runActivated("key", "7"));
  await target.expectDocument("the double click", (now, before) => now !== before && now.length <= before.length);
}

/** The page changes well after the click, since an action may itself bring the tree up to date. */
function readLateChange({ target, screen, stage }: Trial): Promise<{ isCurrent: boolean; frozen?: boolean }> {
  return withoutInput(screen, async () => {
    const showing = target.run("click", "--target", "Later").then(() => target.expect(/^showed /));
    const ticket = (await given("changing the page", showing)).replace("showed ", "");
    let page: { text: string; frozen?: boolean } | undefined;
    const isCurrent = await target.until(async () => (page = await target.run("read-page"))!.text.includes(ticket));
    await stage.needCover("covered");
    return { isCurrent: !!isCurrent, frozen: page?.frozen };
  });
}
