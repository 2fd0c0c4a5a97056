// What a node is, in hotdesk's vocabulary.
import { elementsIn } from "../../../ffi/darwin/accessibility.ts";
import type { ElementState, Role } from "../content.ts";
import { ancestryOf, type Node, TABLES, type Tree, type Visit } from "./tree.ts";
import { textIn } from "./values.ts";

const BY_ROLE: Record<string, Role | undefined> = {
  AXButton: "button",
  AXCheckBox: "checkbox",
  AXColorWell: "button",
  AXComboBox: "combobox",
  AXDateField: "textbox",
  AXDisclosureTriangle: "button",
  AXIncrementor: "spinbutton",
  AXLink: "link",
  AXMenuButton: "button",
  AXMenuItem: "menuitem",
  AXPopUpButton: "combobox",
  AXRadioButton: "radio",
  AXSlider: "slider",
  AXTextArea: "textbox",
  AXTextField: "textbox",
  AXTimeField: "textbox",
};

const BY_SUBROLE: Record<string, Role | undefined> = {
  AXOutlineRow: "treeitem",
  AXSecureTextField: "password",
  AXSwitch: "switch",
  AXTabButton: "tab",
};

/**
 * These are never listed or pressed. Closing is for `window close`, which checks the lease, and the others would
 * rearrange the person's screen.
 */
const TITLE_BAR = ["AXCloseButton", "AXMinimizeButton", "AXZoomButton", "AXFullScreenButton"];
const VALUED: (Role | undefined)[] = ["textbox", "password", "combobox", "spinbutton", "slider"];
const CHECKABLE: Role[] = ["checkbox", "radio", "switch"];
/** How many nodes are read for a name that is spelled out by others. */
const NAME_NODES = 12;

/** Browsers show a list box's options as plain text, or some versions of Chromium as menu items. */
export function isListOption({ role }: Node): boolean {
  return role === "AXStaticText" || role === "AXMenuItem";
}

export const isTable = ({ role }: Node): boolean => TABLES.includes(role);
export const isTitleBarButton = ({ subrole }: Node): boolean => TITLE_BAR.includes(subrole);

/** Undefined for what cannot be acted on. */
export function roleOf(node: Node, { inPage, inListbox }: Setting): Role | undefined {
  const { role, subrole } = node;
  if (isTitleBarButton(node)) return undefined;
  if (inListbox && isListOption(node)) return "option";
  if (inPage && role === "AXList" && !subrole) return "listbox";
  if (!inPage && subrole === "AXTableRow") return "option";
  if (!inPage && isTable(node)) return "table";
  return BY_SUBROLE[subrole] ?? BY_ROLE[role];
}

/** A visit's role. Its ancestors say whether it is in a page, and in a list box. */
export function roleAt(visit: Visit): Role | undefined {
  const above = ancestryOf(visit.parent);
  const inside = above.slice(0, above.findLastIndex(({ role }) => role === "AXWebArea") + 1);
  const inListbox = inside.some((node) => roleOf(node, { inPage: true }) === "listbox");
  return roleOf(visit, { inPage: inside.length > 0, inListbox });
}

export interface Setting {
  inPage: boolean;
  inListbox?: boolean;
}

/**
 * Whether it is a field, pop-up or slider, whose value says all. Walks do not enter these: a field's children only
 * repeat its value, and a pop-up's are its choices.
 */
export function holdsItsValue({ role }: Node): boolean {
  return VALUED.includes(BY_ROLE[role]);
}

/** Whether a walk has anything to find under the node. A text's children are its lines over again. */
export function hasParts(node: Node): boolean {
  return !holdsItsValue(node) && node.role !== "AXStaticText" && !isTitleBarButton(node);
}

/** Undefined for a password, whose value is dropped as it is read. */
export function valueOf(node: Node): string | undefined {
  const value = node.attributes.AXValue;
  return holdsItsValue(node) && (typeof value === "string" || typeof value === "number") ? String(value) : undefined;
}

/** What a node itself says: text and a page's options keep that in their value, a control in its title. */
export function labelOf({ role, attributes }: Node): string {
  const [value, title] = [textIn(attributes.AXValue), textIn(attributes.AXTitle) || textIn(attributes.AXDescription)];
  return role === "AXStaticText" ? value || title : role === "AXMenuItem" ? title || value : title;
}

/** A native toolbar button often has only a tooltip, which is then its name. In a page that is a mere fallback. */
export async function nameOf(tree: Tree, node: Node, { inPage }: Setting): Promise<string> {
  const { AXTitle, AXDescription, AXTitleUIElement, AXPlaceholderValue, AXHelp, AXValue } = node.attributes;
  // A pop-up's title may be its current choice, which would rename it at every `select`.
  const own = node.role === "AXPopUpButton" && AXTitle === AXValue ? textIn(AXDescription) : labelOf(node);
  const [caption] = elementsIn(AXTitleUIElement);
  const name = own || (caption && await labelsInside(tree, caption)) || textIn(AXPlaceholderValue) ||
    (!inPage && textIn(AXHelp)) ||
    (holdsItsValue(node) || isTable(node) ? "" : await labelsInside(tree, node.element));
  return name.trim();
}

async function labelsInside(tree: Tree, element: Node["element"]): Promise<string> {
  const labels: string[] = [];
  for await (const node of tree.walk(element, (node) => !labelOf(node) && !holdsItsValue(node))) {
    // Rows, as in the Finder, show their names in editable fields.
    const isCell = node.parent?.role === "AXCell" && node.role === "AXTextField";
    if (labels.push(isCell ? valueOf(node) ?? "" : labelOf(node)) === NAME_NODES) break;
  }
  return labels.filter(Boolean).join(" ");
}

export function statesOf(node: Node, role: Role, { inPage }: Setting): ElementState[] {
  const { AXEnabled, AXValue, AXSelected, AXExpanded, AXFocused, AXRequired } = node.attributes;
  const isOn = AXValue === 1 || AXValue === true;
  const states: [ElementState, unknown][] = [
    ["disabled", AXEnabled !== undefined && !AXEnabled],
    ["checked", isOn && CHECKABLE.includes(role)],
    ["selected", AXSelected || (isOn && role === "tab")],
    // A native pop-up has its menu as a child only while that is open.
    ["expanded", AXExpanded || (!inPage && node.role === "AXPopUpButton" && node.children.length > 0)],
    ["focused", AXFocused],
    ["required", AXRequired],
  ];
  return states.filter(([, holds]) => holds).map(([state]) => state);
}
