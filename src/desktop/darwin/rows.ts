// A native list's rows. They offer no press, and what opens one is usually an action of its first cell.
import type { AxElement, AxStatus } from "../../../ffi/darwin/accessibility.ts";
import type { Sent } from "../content.ts";
import { mustBeSent } from "./action_status.ts";
import type { Control } from "./locators.ts";
import { hasParts } from "./roles.ts";
import type { Node, Tree } from "./tree.ts";

/** How many nodes at the start of a row may stand for it. */
const FIRST_NODES = 4;

export const isRow = ({ role }: Control): boolean => role === "option" || role === "treeitem";

/**
 * Does what a click on the row would. In a list, that selects it. In a sidebar it also opens it, which setting
 * AXSelected does not, so there the row's own action is run. A sidebar's row is known by having one cell, with no field
 * in it.
 */
export async function pressRow(tree: Tree, { node, page }: Pick<Control, "node" | "page">): Promise<AxStatus> {
  const cell = !page && node.children.length === 1 && await tree.read(node.children[0]);
  const isInSidebar = cell && !await holdsField(tree, cell);
  const offer = isInSidebar ? await firstOffer(tree, node, ["AXPress", "AXOpen"]) : undefined;
  await tree.mac.op.fence();
  return await (offer ? tree.session.perform(...offer) : tree.session.set(node.element, "AXSelected", true));
}

/** A list of files may have one column too, but shows their names in fields. */
async function holdsField(tree: Tree, cell: Node): Promise<boolean> {
  for await (const { role } of tree.walk(cell.element, hasParts)) if (role === "AXTextField") return true;
  return false;
}

/** What Enter does in a field, or a double click on a row. */
export async function enter(tree: Tree, { node, role, visit }: Control): Promise<Sent> {
  const offer = await firstOffer(tree, role === "cell" ? visit!.parent! : node, ["AXOpen", "AXConfirm"]);
  await tree.mac.op.fence();
  mustBeSent(tree, offer ? await tree.session.perform(...offer) : "unsupported", "the app offers no way to open it");
  return {};
}

/**
 * The first of the `wanted` actions that the row or field, or one of its first cells or fields, offers, with the
 * element that offers it. Buttons are passed over: a row's first may well be a disclosure triangle, or Eject.
 */
async function firstOffer(tree: Tree, from: Node, wanted: string[]): Promise<[AxElement, string] | undefined> {
  let nodes = 0;
  for await (const { element, role } of tree.walk(from.element, hasParts)) {
    if (++nodes > FIRST_NODES) break;
    // The Finder shows a file's name in a field, whose AXConfirm would only end a renaming.
    const fit = element === from.element || role === "AXCell" ? wanted : role === "AXTextField" ? ["AXOpen"] : [];
    const offered = fit.length > 0 ? await tree.ask(() => tree.session.actions(element)) : [];
    const action = fit.find((one) => offered.includes(one));
    if (action) return [element, action];
  }
}
