// How a node is named for another process.
import type { AxElement } from "../../../ffi/darwin/accessibility.ts";
import { fileKey } from "../../base/files.ts";
import type { Element, Locator, Role } from "../content.ts";
import { isPage, urlOf } from "./outline.ts";
import { roleAt } from "./roles.ts";
import { ancestryOf, type Node, type Tree, type Visit } from "./tree.ts";

export interface Control {
  node: Node;
  role: Role;
  /** The outermost page that it is in. */
  page?: Visit;
  /** How a walk came to it. Absent when the page's search found it. */
  visit?: Visit;
  /** Set for a menu's item and a table's cell, which apps make anew and which are found by their names. */
  described?: Element;
}

/** Any node as a control. One that has no role is a clickable in a page, and text elsewhere. */
export function controlAt(visit: Visit): Control {
  const page = ancestryOf(visit).findLast(isPage);
  return { node: visit, role: roleAt(visit) ?? (page ? "clickable" : "text"), page, visit };
}

/**
 * The hint is a child path, such as `1.0.2`. For a page's control it ends at the page, whose search does the rest.
 * For what no search finds, it goes on after a slash: `1.0.2/4.0`.
 */
export function locatorOf(tree: Tree, { node, role, page, visit }: Control): Locator {
  const [outer, whole] = [pathTo(page ?? visit), pathTo(visit)];
  const isUnsearchable = page && visit && (role === "text" || role === "clickable");
  const hint = outer.join(".") + (isUnsearchable ? `/${whole.slice(outer.length).join(".")}` : "");
  return { key: keyOf(tree, page, node.element), hint, ...role === "text" && { isText: true } };
}

export function keyOf(tree: Tree, page: Node | undefined, { identity }: AxElement): string {
  return keyPrefix(tree, page) + identity;
}

/**
 * What every key in this page, or in this app outside any page, starts with. Identities start over in a new process,
 * and browsers start one for another site, so an identity alone could name an element of a later page. The prefix
 * therefore names the app's run and the page's URL. The query and the fragment are left out, because pages rewrite
 * those as the person types or scrolls.
 */
export function keyPrefix(tree: Tree, page: Node | undefined): string {
  return `${fileKey(`${tree.stamp} ${page && urlOf(page).split(/[?#]/)[0]}`)}:`;
}

function pathTo(visit: Visit | undefined): number[] {
  return ancestryOf(visit).reverse().slice(1).map(({ index }) => index);
}
