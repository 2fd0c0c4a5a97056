// What a native control is called, where its toolkit's own name for it is missing or garbled.
import type { Element, Role } from "../../content.ts";
import { nameOrFallback } from "../../names.ts";
import type { Accessible } from "../atspi/accessible.ts";
import { isGtk4 } from "../atspi/toolkits.ts";
import { isClassName, textIn } from "./text.ts";
import { flatten, PARAGRAPHS, toolBarsAround, type Widget } from "./widgets.ts";

/** Failing a name of their own, these go by the labels inside them. */
const LABELLED_INSIDE: Role[] = ["button", "checkbox", "radio", "tab", "menuitem", "option"];

/**
 * The toolkit's own name, unless that is missing, only the widget's class or value, or garbled. Then it is the first
 * of: the text inside the control, the label that points to it, its placeholder, and a fallback name.
 */
export async function nameOf(
  widget: Widget,
  role: Role,
  value?: string,
): Promise<Pick<Element, "name" | "isNameless">> {
  const { node } = widget;
  // Mousepad pads its menu items with spaces.
  const trimmed = (await node.name()).trim();
  // GTK 4.8 says a label twice, as in "_Retry Retry".
  const given = isGtk4(node) ? trimmed.replace(/^_?(.+) \1$/, "$1") : trimmed;
  const className = isClassName(node, given) ? given : undefined;
  // GTK and Qt name a drop-down after its value, and GTK 3 a slider too.
  const isValue = role === "combobox" ? given === value : role === "slider" && +given === +value!;
  const lacksName = !given || !!className || isValue;
  // GTK 4.8 calls each tab "Tab", and leaves the mark of a shortcut in a name.
  const isGarbled = isGtk4(node) && (role === "tab" || given.includes("_"));
  const inside = (lacksName || isGarbled) && LABELLED_INSIDE.includes(role) ? await textIn(node) : "";
  if (inside) return { name: inside.replaceAll("\n", " ") };
  const labels = lacksName ? await Promise.all((await node.related("labelledBy")).map(labelText)) : [];
  const own = lacksName ? labels.find((label) => label !== value) : given;
  const name = own ?? (await node.attributes()).get("placeholder-text") ?? "";
  return await nameOrFallback(name, async () => ({
    // Qt's tooltips may be HTML.
    tooltip: (await node.description()).replace(/<[^>]*>/g, " "),
    id: role === "textbox" && !widget.states.has("multiLine") ? await toolName(node) : undefined,
    class: genericName(widget, role) ?? className,
  }));
}

/** In GTK 4.22, the label of a menu item has a text but no name. */
async function labelText(label: Accessible): Promise<string> {
  return await label.name() || await label.offers("Text") && await label.text() || "";
}

/**
 * A field on a tool bar in LibreOffice has no name, but is in a panel that has one, such as "Font Size". Only a walk down
 * from the window passes that panel: the field itself names other parents.
 */
async function toolName(field: Accessible): Promise<string | undefined> {
  const tools = (await toolBarsAround(field)).flatMap(({ children }) => children);
  return await tools.find((tool) => flatten(tool).some(({ node }) => node.key === field.key))?.node.name();
}

/** A fallback name for a paragraph, text area or table. Apps seldom name these, and most windows have only one. */
function genericName({ role: nativeRole, states }: Widget, role: Role): string | undefined {
  if (PARAGRAPHS.includes(nativeRole)) return "paragraph";
  if (role === "textbox") return states.has("multiLine") && states.has("editable") ? "text area" : undefined;
  return role === "table" ? "table" : undefined;
}
