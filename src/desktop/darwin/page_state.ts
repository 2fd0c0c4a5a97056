// Whether a page is ready to be used.
import type { Staleness } from "../content.ts";
import { isFrozen } from "./frozen.ts";
import { keyOf } from "./locators.ts";
import { pagesOf } from "./outline.ts";
import { hasParts, roleAt } from "./roles.ts";
import { ownText } from "./text.ts";
import type { Node, Tree, Visit } from "./tree.ts";

const isDialog = ({ subrole }: Node): boolean => ["AXApplicationDialog", "AXApplicationAlertDialog"].includes(subrole);

export async function staleness(tree: Tree): Promise<Staleness | undefined> {
  if (await isFrozen(tree)) return "frozen";
  return (await pagesOf(tree)).every(({ attributes }) => attributes.AXLoaded ?? true) ? undefined : "loading";
}

export async function modalKey(tree: Tree): Promise<string | undefined> {
  for (const page of await pagesOf(tree)) {
    const dialog = await onlyDialogIn(tree, page);
    if (dialog) return keyOf(tree, page, dialog.element);
  }
}

/**
 * The page's modal dialog, if it has one. On macOS no attribute marks a dialog as modal, but browsers take all that a
 * modal blocks out of the tree. So a dialog is modal if no text, control or other dialog is beside it. One modal may be
 * inside another, and the innermost is returned. On most pages the walk ends at the first text.
 */
async function onlyDialogIn(tree: Tree, from: Visit): Promise<Visit | undefined> {
  let dialog: Visit | undefined;
  for await (
    const visit of tree.walk(from, (node) => node.element === from.element || hasParts(node) && !isDialog(node))
  ) {
    if (visit.element === from.element) continue;
    if (isDialog(visit) ? dialog : roleAt(visit) || ownText(visit).trim()) return undefined;
    if (isDialog(visit)) dialog = visit;
  }
  return dialog && (await onlyDialogIn(tree, dialog) ?? dialog);
}
