import type { Element, ElementState, FieldTraits, Role } from "../content.ts";
import { nameOrFallback, type NameSources } from "../names.ts";
import type { Accessible } from "./atspi/accessible.ts";
import { ROLE, type State, type States } from "./atspi/vocabulary.ts";
import { chosenOption, fieldText, nodeText } from "./text.ts";

/** A node as a control, apart from where it is. */
export type Control = Omit<Element, "locator" | "chrome">;

export const CONTROL_ROLES = new Map<number, Role>([
  [ROLE.pushButton, "button"],
  [ROLE.pushButtonMenu, "button"],
  [ROLE.toggleButton, "button"],
  [ROLE.link, "link"],
  [ROLE.entry, "textbox"],
  [ROLE.text, "textbox"],
  [ROLE.passwordText, "password"],
  [ROLE.checkBox, "checkbox"],
  [ROLE.radioButton, "radio"],
  [ROLE.switch, "switch"],
  [ROLE.comboBox, "combobox"],
  [ROLE.listBox, "listbox"],
  [ROLE.slider, "slider"],
  [ROLE.spinButton, "spinbutton"],
  [ROLE.pageTab, "tab"],
  [ROLE.menuItem, "menuitem"],
  [ROLE.checkMenuItem, "menuitem"],
  [ROLE.radioMenuItem, "menuitem"],
  [ROLE.treeItem, "treeitem"],
]);

/** Roles that are mostly plain content, and controls only in these states. */
const CONTROLS_BY_STATE = new Map<number, [Role, State[]]>([
  [ROLE.section, ["textbox", ["editable", "focusable"]]],
  [ROLE.listItem, ["option", ["selectable"]]],
]);

/** What a page's `div`, `span`, `li`, `td` and the like become, which a script may have made clickable. */
const PLAIN: number[] = [
  ...[ROLE.section, ROLE.panel, ROLE.paragraph, ROLE.heading, ROLE.image, ROLE.listItem],
  ...[ROLE.tableRow, ROLE.tableCell, ROLE.columnHeader],
];
/** A node with more text than this is not listed as clickable. It is a region that listens for clicks on its parts. */
const MAX_CLICKABLE = { characters: 100, lines: 3 };
/** By the classes that xterm.js, hterm, Monaco and CodeMirror give their fields. */
const EDITORS: [RegExp, FieldTraits["kind"]][] = [
  [/\b(xterm-helper-textarea|hterm)\b/, "terminal"],
  [/\b(inputarea|native-edit-context)\b/, "drawn"],
  [/\b(cm-content|CodeMirror-code)\b/, "code"],
];

export const isControlRole = (role: number): boolean => CONTROL_ROLES.has(role);

/** The roles to search for. */
export function controlRoles(clickables?: boolean): number[] {
  return [...CONTROL_ROLES.keys(), ...CONTROLS_BY_STATE.keys(), ...clickables ? PLAIN : []];
}

/** Undefined for a node that is no control, or is hidden or gone. */
export async function readControl(
  node: Accessible,
  nativeRole: number,
  states: States,
  clickables?: boolean,
): Promise<Control | undefined> {
  if (states.has("defunct") || !states.has("visible")) return undefined;
  const [rare, needs] = CONTROLS_BY_STATE.get(nativeRole) ?? [];
  const role = needs?.every((state) => states.has(state)) ? rare : CONTROL_ROLES.get(nativeRole);
  if (!role) return clickables && PLAIN.includes(nativeRole) ? await readClickable(node, states) : undefined;

  const [name, value, maskLength, isSwitch] = await Promise.all([
    node.name().then((own) => nameOrFallback(role === "tab" ? tabTitle(own) : own, () => nameSources(node))),
    valueOf(node, role, states),
    role === "password" ? node.characterCount() : undefined,
    nativeRole === ROLE.toggleButton && node.attributes().then((all) => all.get("xml-roles") === "switch"),
  ]);
  return {
    role: isSwitch ? "switch" : role,
    ...name,
    ...value && { value },
    ...maskLength !== undefined && { maskLength },
    states: statesOf(role, states),
  };
}

async function readClickable(node: Accessible, states: States): Promise<Control | undefined> {
  if (states.has("editable") || !states.has("focusable") && await node.defaultActionName() !== "click") {
    return undefined;
  }
  const [inner, parent] = await Promise.all([node.find({ roles: [...CONTROL_ROLES.keys()], limit: 1 }), node.parent()]);
  if (inner.length > 0 || (parent && CONTROL_ROLES.has(await parent.role()))) return undefined;
  const [own, text] = await Promise.all([node.name(), nodeText(node)]);
  if (text.length > MAX_CLICKABLE.characters || text.split("\n").length > MAX_CLICKABLE.lines) return undefined;
  const { name } = await nameOrFallback(own, async () => ({ ...await nameSources(node), text }));
  return name ? { role: "clickable", name, isNameless: true, states: statesOf("clickable", states) } : undefined;
}

async function nameSources(node: Accessible): Promise<NameSources> {
  const [tooltip, attributes] = await Promise.all([node.description(), node.attributes()]);
  return { tooltip, id: attributes.get("id"), class: attributes.get("class") };
}

/** Whether a combo box is a page's own, rather than a `<select>`, whose list is a menu of the app's. */
export async function isDrawnByPage(comboBox: Accessible): Promise<boolean> {
  return !["select", undefined].includes((await comboBox.attributes()).get("tag"));
}

/** A drop-down whose open list is a menu of the app's, which would take the person's keyboard. */
export async function isSelect(node: Accessible): Promise<boolean> {
  return await node.role() === ROLE.comboBox && !await node.is("editable") && !await isDrawnByPage(node);
}

/** A field that holds text alone, as opposed to an editor's markup. */
export function isPlainField(attributes: Map<string, string>): boolean {
  return ["input", "textarea", undefined].includes(attributes.get("tag"));
}

/** Undefined for what is no field of a page. */
export async function fieldTraits(node: Accessible, states: States): Promise<FieldTraits | undefined> {
  if (!states.has("editable")) return undefined;
  const [attributes, { x, y, width }] = await Promise.all([node.attributes(), node.extents()]);
  const isPlain = isPlainField(attributes);
  const [, known] = EDITORS.find(([classes]) => classes.test(attributes.get("class") ?? "")) ?? [];
  const kind = known ?? (!isPlain ? "rich" : !states.has("multiLine") ? "line" : width <= 2 ? "drawn" : "lines");
  return {
    kind,
    maxLength: Number(attributes.get("maxlength")) || undefined,
    ...kind === "drawn" && { caret: { x, y } },
  };
}

/** Chromium adds a figure that keeps changing to a tab's name. */
export function tabTitle(name: string): string {
  return name.replace(/ - (High m|M)emory usage - .*$/, "");
}

function valueOf(node: Accessible, role: Role, states: States): Promise<string | undefined> | undefined {
  if (role === "combobox") return states.has("editable") ? fieldText(node) : chosenOption(node);
  if (role === "textbox" || role === "spinbutton" && states.has("editable")) return fieldText(node);
  if (role === "slider" || role === "spinbutton") return node.number().then((number) => number?.toString());
}

export function statesOf(role: Role, states: States): ElementState[] {
  // Chromium calls a read-only field insensitive, but unlike a disabled one it can be focused.
  const disabled = !states.has("sensitive") && !(states.has("readOnly") && states.has("focusable"));
  const found: ElementState[] = disabled ? ["disabled"] : [];
  if (states.has("checked") || states.has("pressed")) found.push("checked");
  for (const same of ["selected", "expanded", "focused", "required"] as const) if (states.has(same)) found.push(same);
  if (role === "textbox" && !disabled && !states.has("editable")) found.push("readonly");
  return found;
}
