// The dialogs that a browser draws inside a window, which hold up its page.
import type { Accessible, Search } from "./atspi/accessible.ts";
import { isFirefox } from "./atspi/toolkits.ts";
import { ROLE } from "./atspi/vocabulary.ts";
import { visiblePage } from "./shown_page.ts";
import { classesOf, findAmong, type Layout, surroundings } from "./surroundings.ts";

/** How many panels of a Chromium bubble come before those that tell what it is. */
const PANELS_TO_CONTENT = 8;

/**
 * What `alert`, `confirm` and `prompt` show. Both browsers draw it inside the window: Firefox beside the page, and
 * Chromium as a child of the frame. Chromium's list of downloads is a dialog too, but holds nothing up.
 */
export async function dialogsIn(layout: Layout): Promise<Accessible[]> {
  const dialog: Search = { roles: [ROLE.dialog, ROLE.internalFrame], states: ["showing"] };
  const found = isFirefox(layout.frame)
    ? await findAmong(await surroundings(layout), { ...dialog, limit: 1 })
    : await layout.frame.find({ ...dialog, isShallow: true });
  const isDownloads = await Promise.all(found.map((dialog) => hasPanel(dialog, "DownloadBubble")));
  return found.filter((_, at) => !isDownloads[at]);
}

async function hasPanel(dialog: Accessible, classPrefix: string): Promise<boolean> {
  const panels = await dialog.find({ roles: [ROLE.panel], limit: PANELS_TO_CONTENT });
  return (await classesOf(panels)).some((name) => name.startsWith(classPrefix));
}

/** Chromium's frames that show a `confirm` or a `prompt`. An `alert`, which has one button, is never cancelled. */
export async function askingFrames(app: Accessible): Promise<Accessible[]> {
  const frames = await app.children();
  const isAsking = await Promise.all(frames.map(async (frame) => {
    const [dialog] = await dialogsIn({ frame });
    return !!dialog && await hasPanel(dialog, "JavaScriptTabModalDialog") &&
      (await dialog.find({ roles: [ROLE.pushButton], states: ["showing"] })).length > 1;
  }));
  return frames.filter((_, at) => isAsking[at]);
}

/**
 * Whether an `alert` has stopped the page. In Chromium the dialog is then the frame's only child; a bubble never is.
 */
export async function isPageBlocked(frame: Accessible): Promise<boolean> {
  return await showsDialog(frame) && (isFirefox(frame) || (await frame.children()).length === 1);
}

export async function showsDialog(frame: Accessible): Promise<boolean> {
  const page = isFirefox(frame) ? await visiblePage(frame) : undefined;
  const [found] = await dialogsIn({ frame, page });
  if (!found || !isFirefox(found)) return !!found;
  // If the page changed during the search, the new one was searched as part of the browser, so what was found may be a
  // modal that the page itself draws.
  if ((await visiblePage(frame))?.key !== page?.key) return false;
  // Between two pages, the frame that Firefox keeps them in is found as well.
  return /dialog/i.test((await found.attributes()).get("class") ?? "");
}
