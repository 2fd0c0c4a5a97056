// `upload`: by a drop, or with real input through the app's file chooser.
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { HotdeskError, needsForeground } from "../base/errors.ts";
import { ifExists } from "../base/files.ts";
import { dropped } from "../base/operation.ts";
import { oneLine } from "../base/text.ts";
import { plainKey } from "../desktop/input.ts";
import { sameWindow, type Window } from "../desktop/screen.ts";
import type { TurnContext } from "../turns/context.ts";
import { type ActionResult, type Means, perform } from "./action_loop.ts";
import { withDrop } from "./dropping.ts";
import { pressEvidence } from "./evidence.ts";
import type { Activation } from "./foreground.ts";
import { describe } from "./numbering.ts";
import { clickOn } from "./pointing.ts";
import { type ElementChoice, findUsable, type Found, windowOf } from "./targets.ts";
import { openWindows, screenOf } from "./windows.ts";

const [CHOOSER_MS, CLOSING_MS, NEW_TAB_MS, UPLOAD_MS] = [10_000, 2000, 500, 8000];

export async function upload(
  context: TurnContext,
  choice: ElementChoice & { wait?: number },
  names: string[],
  activation?: Activation,
): Promise<ActionResult> {
  const files = names.map(existingFile);
  const window = await windowOf(context, choice);
  return await perform(context, {
    window,
    activation,
    presses: true,
    check: (context) => findUsable(context, window, choice),
    async act(found: Found, means) {
      const evidence = await pressEvidence(means.content, found);
      const hasShown = async (): Promise<boolean> =>
        !!await evidence.isSeen!().catch(dropped(context, "looking for its effect"));
      await drop(means, found, { files, waitMs: choice.wait, hasShown }).catch((error) => {
        if (!means.input || error.code !== "needs_foreground") throw error;
        if (files.length === 1) return pickInChooser(means, found, files[0]);
        throw new HotdeskError("unsupported", "this takes files only from its chooser, which is given one at a time");
      });
      return evidence;
    },
  });
}

interface Dropped {
  files: string[];
  waitMs?: number;
  hasShown(): Promise<boolean>;
}

/**
 * Drops the files on the element. A browser accepts every such drop, so its answer proves nothing: if the page has no
 * use for a file, the browser shows it in a new tab. Those tabs are closed again, and the caller gets
 * `needs_foreground`.
 */
async function drop(means: Means, found: Found, { files, waitMs, hasShown }: Dropped): Promise<void> {
  const { browser, context, watch } = means;
  const before = await browser?.tabs();
  await withDrop(means, found, waitMs, (drop) => drop({ files }));
  if (!browser || !before) return;
  const urls = files.map((file) => pathToFileURL(file).href);
  const isInNewTab = async (): Promise<boolean> => !before.all.includes((await browser.tabs()).shown!);
  const showsFile = async (): Promise<boolean> =>
    await isInNewTab() && urls.includes((await browser.page())?.url ?? "");
  await watch.until(async () => await isInNewTab() || await hasShown(), UPLOAD_MS, context);
  if (!await watch.until(isInNewTab, NEW_TAB_MS, context)) return;
  while (await isInNewTab() && await watch.until(showsFile, CLOSING_MS, context)) {
    const { shown } = await browser.tabs();
    await browser.closeShownTab?.();
    if (!await watch.until(async () => (await browser.tabs()).shown !== shown, CLOSING_MS, context)) break;
  }
  throw needsForeground(`${describe(found.element)} takes no dropped file, and its file chooser needs real keys`);
}

function existingFile(name: string): string {
  const path = resolve(name);
  if (ifExists(() => Deno.statSync(path))?.isFile) return path;
  throw new HotdeskError("usage", `${oneLine(path, 200)} is not a file`);
}

/** Clicks the element, and types the file's path into the chooser that opens, all with real input. */
async function pickInChooser(means: Means, found: Found, file: string): Promise<void> {
  const { context, watch, window } = means;
  const [input, screen, before] = [means.input!, await screenOf(context), await openWindows(context)];
  const dialogOf = (parent: Window, ms: number): Promise<Window | undefined> =>
    watch.until(
      async () => {
        const [open, front] = await Promise.all([openWindows(context), screen.front()]);
        const fresh = open.find((one) => one.parent === parent.id && !before.some((old) => sameWindow(old, one)));
        return !!fresh && sameWindow(fresh, front) && fresh;
      },
      ms,
      context,
    );
  const closes = (dialog: Window): Promise<boolean | undefined> =>
    watch.until(async () => !(await openWindows(context)).some((one) => sameWindow(one, dialog)), CLOSING_MS, context);

  await clickOn(means, found);
  const chooser = await dialogOf(window, CHOOSER_MS);
  if (!chooser) {
    throw new HotdeskError("unsupported", `${describe(found.element)} was clicked, and opened no file chooser`, {
      retry: "unsafe",
    });
  }

  input.turnTo(chooser);
  await input.shortcut("enterPath");
  const pathDialog = input.hasPathDialog ? await dialogOf(chooser, CLOSING_MS) : undefined;
  input.turnTo(pathDialog ?? chooser);
  await input.type(file);
  await input.shortcut("takePath");
  // On macOS the path goes into a dialog of its own, which only selects the file. Enter in the chooser then takes it.
  if (pathDialog) await closes(pathDialog);
  input.turnTo(chooser);
  if (pathDialog || !await closes(chooser)) await input.press(plainKey("Enter"));
  await closes(chooser);
  input.turnTo(window);
}
