// What a native window shows, as a tree. Each toolkit has its own way to say that something is hidden.
import { centreOf, type Rect } from "../../input.ts";
import type { Window } from "../../screen.ts";
import type { Accessible } from "../atspi/accessible.ts";
import { isGtk4 } from "../atspi/toolkits.ts";
import { ROLE, type States } from "../atspi/vocabulary.ts";
import { MAX_NODES, type Session } from "../session.ts";

export interface NativeWindow extends Session {
  window: Window;
  frame: Accessible;
}

export interface Widget {
  node: Accessible;
  role: number;
  states: States;
}

/** A widget with those in it that are drawn, or only scrolled away. A table's cells are not among them. */
export interface Branch extends Widget {
  /** In GTK 4 only. */
  box?: Rect;
  parent?: Branch;
  children: Branch[];
}

const NOWHERE = -(2 ** 31);

export const MENU_ITEMS: number[] = [ROLE.menu, ROLE.menuItem, ROLE.checkMenuItem, ROLE.radioMenuItem];
export const PARAGRAPHS: number[] = [ROLE.paragraph, ROLE.heading];
export const BUTTONS: number[] = [ROLE.pushButton, ROLE.pushButtonMenu, ROLE.toggleButton];

export async function widgetOf(node: Accessible): Promise<Widget> {
  const [role, states] = await Promise.all([node.role(), node.states()]);
  const isPassword = role === ROLE.text && isGtk4(node) && !states.has("multiLine") && await showsBullets(node);
  return { node, role: isPassword ? ROLE.passwordText : role, states };
}

/** GTK 4 gives an entry that hides its text the role of any other, and 4.8 hands the text out too. */
async function showsBullets(entry: Accessible): Promise<boolean> {
  return /^[●•]/.test(await entry.call("Text", "GetStringAtOffset", "", [["i", 0], ["u", 0]]));
}

export async function branchOf(root: Accessible): Promise<Branch> {
  let budget = MAX_NODES;
  async function grow(node: Accessible, parent?: Branch): Promise<Branch | undefined> {
    const [widget, box] = await Promise.all([widgetOf(node), isGtk4(node) ? node.extents() : undefined]);
    const branch: Branch = { ...widget, box, parent, children: [] };
    if (parent && !await isShown(branch, parent)) return undefined;
    const nodes = isClosedMenu(branch) || budget <= 0 ? [] : await node.children(widget.states);
    budget -= nodes.length;
    const children = (await Promise.all(nodes.map((child) => grow(child, branch)))).filter((child) => !!child);
    branch.children = widget.role === ROLE.panel && children.length > 1 ? await inReadingOrder(children) : children;
    return branch;
  }
  return (await grow(root))!;
}

/** The branch and all in it, in document order. */
export function flatten(branch: Branch): Branch[] {
  return [branch, ...branch.children.flatMap(flatten)];
}

export function isWithin({ parent }: Branch, roles: number[]): boolean {
  return !!parent && (roles.includes(parent.role) || isWithin(parent, roles));
}

/** The tool bars of the LibreOffice window that this node is in. No other app has a root pane, and so none has any. */
export async function toolBarsAround(node: Accessible): Promise<Branch[]> {
  const pane = await node.closest(ROLE.rootPane);
  return pane ? flatten(await branchOf(pane)).filter(({ role }) => role === ROLE.toolBar) : [];
}

/** A grid in GTK gives its widgets in the order of their making, or its reverse, which parts each field from its label. */
async function inReadingOrder(branches: Branch[]): Promise<Branch[]> {
  const boxes = await Promise.all(branches.map(({ box, node }) => box ?? node.extents()));
  // GTK 3 does not tell where a widget is that has been scrolled away.
  if (boxes.some(({ x, height }) => x === NOWHERE || height <= 0)) return branches;
  const placed = branches.map((branch, at) => ({ branch, box: boxes[at], middle: centreOf(boxes[at]).y }));
  const rows: (typeof placed)[] = [];
  for (const one of placed.sort((a, b) => a.box.y - b.box.y)) {
    const row = rows.find(([first]) =>
      Math.abs(first.middle - one.middle) < Math.max(first.box.height, one.box.height) / 2
    );
    if (row) row.push(one);
    else rows.push([one]);
  }
  return rows.flatMap((row) => row.sort((a, b) => a.box.x - b.box.x)).map(({ branch }) => branch);
}

/** Passing over a closed menu saves asking each of some hundred items whether it is shown. */
function isClosedMenu({ role, states, parent }: Branch): boolean {
  return role === ROLE.menu && parent?.role === ROLE.menuBar && !states.has("selected");
}

async function isShown(branch: Branch, parent: Branch): Promise<boolean> {
  const { node, role, states } = branch;
  // A bar that is hidden still works. LibreOffice 7.4 has a second one, of no height, whose items are all "showing".
  if (role === ROLE.menuBar) return !states.has("showing") || (await node.extents()).height > 0;
  // Qt 5 calls a drop-down's list showing even while it is closed.
  if (!states.has("visible") || role === ROLE.list && parent.role === ROLE.comboBox && !isGtk4(node)) return false;
  if (isGtk4(node)) return await isLaidOut(branch, parent);
  // GTK 3 stops calling a viewport showing once it is scrolled by more than its height.
  if (states.has("showing") || role === ROLE.viewport && parent.role === ROLE.scrollPane) return true;
  const isOnHiddenPage = parent.role === ROLE.pageTab && !parent.states.has("selected");
  return isWithin(branch, [ROLE.viewport]) && !isOnHiddenPage && !MENU_ITEMS.includes(role);
}

/**
 * Whether a GTK 4 widget is really on show. Its states cannot tell: GTK 4.8 calls only the window showing, and calls
 * everything on a stack's hidden pages visible. Sizes can. A hidden page has none, and what is on it either has none
 * too, or keeps the size from when it was last shown. So under a parent with no size, a widget must also pass a hit
 * test.
 */
async function isLaidOut(branch: Branch, parent: Branch): Promise<boolean> {
  const hasSize = ({ box }: Branch): boolean => box!.width > 0 && box!.height > 0;
  if (hasSize(parent)) return hasSize(branch) || branch.role === ROLE.panel;
  return hasSize(branch) && await branch.node.isDrawnAt(centreOf(branch.box!));
}
