// Which nodes of a window are controls.
import type { AxElement } from "../../../ffi/darwin/accessibility.ts";
import type { ElementQuery } from "../content.ts";
import { clickablesAmong } from "./clickables.ts";
import { type Control, controlAt, keyPrefix } from "./locators.ts";
import { isPage, searchPage } from "./outline.ts";
import { hasParts, roleAt, roleOf } from "./roles.ts";
import type { Tree, Visit } from "./tree.ts";

type Wanted = Pick<ElementQuery, "clickables" | "except">;

/** Searches that never find a list box, and so find only controls that have no options inside them. */
const SIMPLE_KEYS = ["AXButtonSearchKey", "AXCheckBoxSearchKey", "AXTextFieldSearchKey", "AXLinkSearchKey"];
/** Together these find every control. In WebKit, the first alone leaves out links and custom widgets. */
export const CONTROL_KEYS = ["AXControlSearchKey", ...SIMPLE_KEYS, "AXKeyboardFocusableSearchKey"];

/**
 * The controls among the visits, and inside any of them that are pages. `except` only saves messages: some of those
 * keys still come, and the caller must filter.
 */
export async function* controls(tree: Tree, visits: Visit[], wanted: Wanted = {}): AsyncGenerator<Control> {
  const ordered = tree.browser ? [...visits.filter(isPage), ...visits.filter((visit) => !isPage(visit))] : visits;
  for (const visit of ordered) {
    if (isPage(visit)) yield* pageControls(tree, visit, wanted);
    else if (roleAt(visit)) yield controlAt(visit);
  }
}

/**
 * A page's controls. Its own search finds them all in one message, where a walk would read every text and box. It is
 * walked only when clickables are wanted, which no search finds, or when the search gives nothing.
 */
async function* pageControls(tree: Tree, page: Visit, { clickables, except }: Wanted): AsyncGenerator<Control> {
  const matches = await searchPage(tree, page, CONTROL_KEYS);
  const done = new Set<AxElement>();
  // A walk for clickables may stop at its cap, so the search still supplies the controls that come after.
  if (clickables || matches.length === 0) {
    const visits = await Array.fromAsync(tree.walk(page, hasParts));
    const roleless = clickables ? await clickablesAmong(tree, page, visits) : [];
    for (const visit of visits.filter((visit) => roleAt(visit) || roleless.includes(visit))) {
      done.add(visit.element);
      yield controlAt(visit);
    }
  } else if (except?.size) {
    // A list box is read even when it is not wanted, since its options may be new.
    const prefix = keyPrefix(tree, page);
    for (const element of await searchPage(tree, page, SIMPLE_KEYS)) {
      if (except.has(prefix + element.identity)) done.add(element);
    }
  }

  const isSpent = tree.budget();
  for (const element of matches) {
    if (isSpent()) return;
    const node = done.has(element) ? undefined : await tree.read(element);
    const role = node && roleOf(node, { inPage: true });
    if (role === "listbox") {
      for await (const part of tree.walk(element, hasParts)) {
        const role = roleOf(part, { inPage: true, inListbox: true });
        done.add(part.element);
        if (role) yield { node: part, role, page };
      }
    } else if (role) yield { node, role, page };
  }
}
