import { poll } from "../../base/waiting.ts";
import type { Window } from "../screen.ts";
import type { Accessible } from "./atspi/accessible.ts";
import { isBrowser } from "./atspi/toolkits.ts";
import { ANY_ROLE } from "./atspi/vocabulary.ts";
import { showsDialog } from "./dialogs.ts";
import { frameOf } from "./frames.ts";
import type { Session } from "./session.ts";
import { isPlaceholder, shownPage } from "./shown_page.ts";
import type { Layout } from "./surroundings.ts";

/** Between two pages, a tab has no document for a moment. */
const PAGE_APPEARING = { timeoutMs: 3000, intervalMs: 30 };

/** Finds a window's frame and its visible page. In a browser it waits a little for a page that is still to come. */
export async function layoutOf(session: Session, window: Window): Promise<Layout> {
  let layout!: Layout;
  await poll(async () => {
    const frame = await frameOf(session, window);
    const hasPages = isBrowser(frame) && !window.parent;
    const shown = hasPages ? await shownPage(frame) : undefined;
    layout = { frame, page: shown?.page };
    // While a dialog is open, the placeholder behind it is not replaced, so waiting would not help.
    return !hasPages || shown && (!await isPlaceholder(shown, frame) || await showsDialog(frame));
  }, { ...PAGE_APPEARING, op: session.op });
  return layout;
}

/**
 * The node that gets the page's keys. While a field's suggestions are open, Chromium marks the highlighted suggestion
 * as focused, although the keys still go to the field. So for a suggestion, this returns the field that controls its
 * list.
 */
export async function focusedIn(page: Accessible): Promise<Accessible | undefined> {
  const marked = (await page.find({ roles: ANY_ROLE, states: ["focused"] })).at(-1);
  if (!marked || await marked.is("editable")) return marked;
  const lists = (await marked.lineage()).slice(1, 4);
  const [owner] = (await Promise.all(lists.map((list) => list.related("controlledBy")))).flat();
  return owner && await owner.is("editable") && await marked.is("selectable") ? owner : marked;
}
