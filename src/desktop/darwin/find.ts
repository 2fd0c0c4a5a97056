// Finding a node again, from any process.
import { HotdeskError } from "../../base/errors.ts";
import type { Locator } from "../content.ts";
import { findCell, isCell } from "./cells.ts";
import { CONTROL_KEYS, controls } from "./controls.ts";
import { type Control, controlAt, keyOf, keyPrefix } from "./locators.ts";
import { findMenuItem, isMenuItem } from "./menus.ts";
import { isPage, plainOutline, searchPage } from "./outline.ts";
import { hasParts, roleOf } from "./roles.ts";
import type { Tree, Visit } from "./tree.ts";

/**
 * Follows the locator's hint, which takes a few messages, and otherwise searches the window. Either way, a node counts
 * only if it has the locator's key.
 */
export async function findControl(tree: Tree, locator: Locator): Promise<Control | undefined> {
  if (isMenuItem(locator)) return await findMenuItem(tree, locator);
  if (isCell(locator)) return await findCell(tree, locator, findControl);
  const control = (tree.session.hasTokens ? await findByHint(tree, locator) : undefined) ??
    await findAnywhere(tree, locator);
  if (!control && tree.hasGaps) {
    throw new HotdeskError("app_unresponsive", `${tree.window.app} did not say whether the element is still there`, {
      hint: "Retry, or run `hotdesk discover` to see what is there now",
      retry: "safe",
    });
  }
  return control && locator.isText ? { ...control, role: "text" } : control;
}

async function findByHint(tree: Tree, { key, hint = "" }: Locator): Promise<Control | undefined> {
  const visit = await follow(tree, (hint.match(/-?\d+/g) ?? []).map(Number));
  if (!visit) return undefined;
  const control = controlAt(visit);
  const { page } = control;
  if (keyOf(tree, page, visit.element) === key) return control;
  if (page !== visit) return undefined;

  const prefix = keyPrefix(tree, page);
  const element = (await searchPage(tree, page, CONTROL_KEYS)).find(({ identity }) => prefix + identity === key);
  const node = element && await tree.read(element);
  const role = node && roleOf(node, { inPage: true });
  // Only a walk shows whether a menu item is a list box's option.
  return role && role !== "menuitem" ? { node, role, page } : undefined;
}

async function follow(tree: Tree, path: number[]): Promise<Visit | undefined> {
  const root = await tree.read(tree.root);
  let visit: Visit | undefined = root && { ...root, index: 0 };
  for (const index of path) {
    const node = visit?.children[index] && await tree.read(visit.children[index]);
    visit = node && { ...node, parent: visit, index };
  }
  return visit;
}

async function findAnywhere(tree: Tree, { key, hint, isText }: Locator): Promise<Control | undefined> {
  const visits = (await plainOutline(tree)).filter((visit) => !isPage(visit) || key.startsWith(keyPrefix(tree, visit)));
  // Walk whole pages only for a node that their search cannot find: a text, or a clickable, whose hint has a slash.
  // Otherwise each look for a control that has gone would cost a walk.
  const mayHaveNoRole = isText || hint === undefined || hint.includes("/");
  for await (const control of mayHaveNoRole ? everyNode(tree, visits) : controls(tree, visits)) {
    const { page, node: { element } } = control;
    if (key.endsWith(element.identity) && keyOf(tree, page, element) === key) return control;
  }
}

async function* everyNode(tree: Tree, visits: Visit[]): AsyncGenerator<Control> {
  for (const visit of visits) {
    for await (const node of isPage(visit) ? tree.walk(visit, hasParts) : [visit]) yield controlAt(node);
  }
}
