import type { Element, ElementState, Role } from "../content.ts";
import type { Accessible } from "./atspi/accessible.ts";
import { ROLE, type State, type States } from "./atspi/vocabulary.ts";
import { isBrowser } from "./layout.ts";
import { chosenOption, fieldText } from "./text.ts";

/** A node as a control, apart from where it is. */
export type Control = Omit<Element, "locator" | "chrome">;

const ROLES = new Map<number, Role>([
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
const SOMETIMES = new Map<number, [Role, State[]]>([
  [ROLE.section, ["textbox", ["editable", "focusable"]]],
  [ROLE.listItem, ["option", ["selectable"]]],
  [ROLE.tableCell, ["option", ["selectable"]]],
]);

/** The roles to search for. A page's table cells are never controls, and there may be thousands. */
export function controlRoles(root: Accessible): number[] {
  return [...ROLES.keys(), ...SOMETIMES.keys()].filter((role) => role !== ROLE.tableCell || !isBrowser(root));
}

/** Undefined for a node that is no control, or is hidden or gone. */
export async function readControl(node: Accessible, nativeRole: number, states: States): Promise<Control | undefined> {
  const [rare, needs] = SOMETIMES.get(nativeRole) ?? [];
  const role = needs?.every((state) => states.has(state)) ? rare : ROLES.get(nativeRole);
  if (!role || states.has("defunct") || !states.has("visible")) return undefined;

  const [name, value, maskLength, isSwitch] = await Promise.all([
    nameOf(node, role),
    valueOf(node, role, states),
    role === "password" ? node.characterCount() : undefined,
    nativeRole === ROLE.toggleButton && node.attributes().then((all) => all.get("xml-roles") === "switch"),
  ]);
  return {
    role: isSwitch ? "switch" : role,
    name,
    ...value && { value },
    ...maskLength !== undefined && { maskLength },
    states: statesOf(role, states),
  };
}

/** Chromium adds a figure that keeps changing to a tab's name. */
export function tabTitle(name: string): string {
  return name.replace(/ - (High m|M)emory usage - .*$/, "");
}

async function nameOf(node: Accessible, role: Role): Promise<string> {
  const own = await node.name();
  if (isBrowser(node)) return role === "tab" ? tabTitle(own) : own;
  // GTK names an unnamed combo box after its value.
  if (own && (role !== "combobox" || own !== await chosenOption(node))) return own;
  const [label] = await node.related("labelledBy");
  return await label?.name() ?? (await node.attributes()).get("placeholder-text") ?? "";
}

function valueOf(node: Accessible, role: Role, states: States): Promise<string | undefined> | undefined {
  if (role === "combobox") return states.has("editable") ? fieldText(node) : chosenOption(node);
  if (role === "textbox" || role === "spinbutton" && states.has("editable")) return fieldText(node);
  if (role === "slider" || role === "spinbutton") return node.number().then((number) => number?.toString());
}

function statesOf(role: Role, states: States): ElementState[] {
  // Chromium calls a read-only field insensitive, but unlike a disabled one it can be focused.
  const disabled = !states.has("sensitive") && !(states.has("readOnly") && states.has("focusable"));
  const found: ElementState[] = disabled ? ["disabled"] : [];
  if (states.has("checked") || states.has("pressed")) found.push("checked");
  for (const same of ["selected", "expanded", "focused", "required"] as const) if (states.has(same)) found.push(same);
  if (role === "textbox" && !disabled && !states.has("editable")) found.push("readonly");
  return found;
}
