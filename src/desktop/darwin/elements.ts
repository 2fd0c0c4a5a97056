// Listing a window's controls, and finding one again from another process.
import type { AxElement } from "../../../ffi/darwin/accessibility.ts";
import { HotdeskError } from "../../base/errors.ts";
import { fileKey } from "../../base/files.ts";
import type { Element, ElementList, ElementQuery, Locator, Role } from "../content.ts";
import { isPage, outline, plainOutline, searchPage, urlOf } from "./outline.ts";
import { holdsItsValue, nameOf, roleOf, statesOf, valueOf } from "./roles.ts";
import type { Node, Tree, Visit } from "./tree.ts";

export interface Control {
  node: Node;
  role: Role;
  /** The outermost page that it is in. */
  page?: Node;
  /** The child path to it, or to its page. */
  path: number[];
}

/** WebKit's idea of a control leaves out links and custom widgets. */
const CONTROL_KEYS = [
  ...["AXControlSearchKey", "AXButtonSearchKey", "AXCheckBoxSearchKey", "AXTextFieldSearchKey"],
  ...["AXLinkSearchKey", "AXKeyboardFocusableSearchKey"],
];

export async function listElements(tree: Tree, { limit, matches }: ElementQuery): Promise<ElementList> {
  const elements: Element[] = [];
  for await (const control of controls(tree, await outline(tree))) {
    const element = await describe(tree, control);
    if (matches && !matches(element)) continue;
    if (elements.length === limit) return { elements, truncated: true };
    elements.push(element);
  }
  return { elements, truncated: tree.isTruncated || tree.hasGaps };
}

export async function describe(tree: Tree, control: Control): Promise<Element> {
  const { node, role, page, path } = control;
  const states = statesOf(node, role, { inPage: page !== undefined });
  // A native field that refuses values, such as a terminal, may still take keys.
  if (page && role === "textbox" && !await tree.ask(() => tree.session.isSettable(node.element, "AXValue"))) {
    states.push("readonly");
  }
  const value = valueOf(node);
  return {
    locator: { key: keyPrefix(tree, page) + node.element.identity, hint: path.join(".") },
    role,
    name: await nameOf(tree, node),
    ...value !== undefined && { value },
    states,
    chrome: !page && !tree.window.parent && tree.browser !== undefined,
  };
}

/** Only the key decides; the hint saves messages. */
export async function findControl(tree: Tree, locator: Locator): Promise<Control | undefined> {
  const control = await findByHint(tree, locator) ?? await findAnywhere(tree, locator);
  if (!control && tree.hasGaps) {
    throw new HotdeskError("app_unresponsive", `${tree.window.app} did not say whether the element is still there`, {
      hint: "Retry, or run `hotdesk discover` to see what is there now",
      retry: "safe",
    });
  }
  if (!control?.node.element.isAmbiguous) return control;
  throw new HotdeskError("ambiguous_target", `${tree.window.app} gives several elements the same identity`, {
    hint: "Nothing was done. Use `hotdesk key` or `hotdesk ask`",
  });
}

async function findByHint(tree: Tree, { key, hint = "" }: Locator): Promise<Control | undefined> {
  const path = hint.split(".").map(Number);
  let node = await tree.read(tree.root);
  for (const index of path) node = node?.children[index] && await tree.read(node.children[index]);
  if (!node) return undefined;

  const page = isPage(node) ? node : undefined;
  const prefix = keyPrefix(tree, page);
  const candidates = page ? await searchPage(tree, page, CONTROL_KEYS) : [node.element];
  const element = candidates.find(({ identity }) => prefix + identity === key);
  const found = element && await tree.read(element);
  const role = found && roleOf(found, { inPage: page !== undefined });
  // Only a walk shows whether a menu item is a list box's option.
  return role && !(page && role === "menuitem") ? { node: found, role, page, path } : undefined;
}

async function findAnywhere(tree: Tree, { key }: Locator): Promise<Control | undefined> {
  const visits = (await plainOutline(tree)).filter((visit) => !isPage(visit) || key.startsWith(keyPrefix(tree, visit)));
  for await (const control of controls(tree, visits)) {
    if (keyPrefix(tree, control.page) + control.node.element.identity === key) return control;
  }
}

/**
 * Identities start over in a new process, and browsers start one for another site, so a key also names the app's run
 * and the page. The query and fragment are left out, because pages rewrite those as the person types or scrolls.
 */
function keyPrefix(tree: Tree, page: Node | undefined): string {
  return `${fileKey(`${tree.stamp} ${page && urlOf(page).split(/[?#]/)[0]}`)}:`;
}

async function* controls(tree: Tree, visits: Visit[]): AsyncGenerator<Control> {
  const ordered = tree.browser ? [...visits.filter(isPage), ...visits.filter((visit) => !isPage(visit))] : visits;
  for (const visit of ordered) {
    const role = roleOf(visit, { inPage: false });
    if (role) yield { node: visit, role, path: pathTo(visit) };
    if (!isPage(visit)) continue;
    for await (const found of pageControls(tree, visit)) yield { ...found, page: visit, path: pathTo(visit) };
  }
}

/** By the page's own search where it has one, which spares reading its text and layout. */
async function* pageControls(tree: Tree, page: Node): AsyncGenerator<Pick<Control, "node" | "role">> {
  const matches = await searchPage(tree, page, CONTROL_KEYS);
  if (matches.length === 0) return yield* walkControls(tree, page.element);

  const isSpent = tree.budget();
  const walked = new Set<AxElement>();
  for (const element of matches) {
    if (isSpent()) return;
    if (walked.has(element)) continue;
    const node = await tree.read(element);
    const role = node && roleOf(node, { inPage: true });
    if (role === "listbox") {
      for await (const found of walkControls(tree, element)) {
        walked.add(found.node.element);
        yield found;
      }
    } else if (role) yield { node, role };
  }
}

async function* walkControls(tree: Tree, from: AxElement): AsyncGenerator<Pick<Control, "node" | "role">> {
  const isListbox = (visit: Visit | undefined): boolean =>
    visit !== undefined && (roleOf(visit, { inPage: true }) === "listbox" || isListbox(visit.parent));
  for await (const node of tree.walk(from, (node) => !holdsItsValue(node) && node.role !== "AXStaticText")) {
    const role = roleOf(node, { inPage: true, inListbox: isListbox(node.parent) });
    if (role) yield { node, role };
  }
}

function pathTo({ parent, index }: Visit): number[] {
  return parent ? [...pathTo(parent), index] : [];
}
