import type { Accessible } from "./atspi/accessible.ts";
import { ROLE } from "./atspi/vocabulary.ts";
import { dialogsIn } from "./dialogs.ts";
import type { Layout } from "./surroundings.ts";

export const EMBEDDED = "\ufffc";
const INLINE_ROLES = new Set<number>([ROLE.link, ROLE.static, ROLE.image]);

/** A window's text: that of an open dialog, then the page's. */
export async function windowText(layout: Layout): Promise<string> {
  const parts = layout.page ? [...await dialogsIn(layout), layout.page] : [layout.frame];
  const texts = await Promise.all(parts.map((part) => part === layout.page ? pageText(part) : widgetText(part)));
  return withoutBlanks(texts.join("\n"));
}

/** The text of one node and all that is in it. */
export async function nodeText(node: Accessible): Promise<string> {
  return withoutBlanks(await pageText(node));
}

export function withoutBlanks(text: string): string {
  return text.split("\n").map((line) => line.trim()).filter(Boolean).join("\n");
}

/** What a field holds. */
export async function fieldText(field: Accessible): Promise<string> {
  const own = await field.text() ?? "";
  return (own.includes(EMBEDDED) ? await expand(field, own) : own).replaceAll("\ufeff", "");
}

/** The label of a combo box's chosen option. */
export async function chosenOption(comboBox: Accessible): Promise<string> {
  const [option] = await comboBox.find({ roles: [ROLE.menuItem], states: ["selected"], limit: 1 });
  return await option?.name() ?? await fieldText(comboBox);
}

async function pageText(node: Accessible, knownRole?: number): Promise<string> {
  const role = knownRole ?? await node.role();
  if (role === ROLE.passwordText) return "";
  if (role === ROLE.comboBox) return chosenOption(node);
  if (role === ROLE.image) return node.name();
  const own = await node.text();
  if (own !== undefined) return (await expand(node, own, role)).replaceAll("\ufeff", "");
  return (await Promise.all((await node.children()).map((child) => pageText(child)))).join("\n");
}

/** Puts each embedded child's text in its place, on a line of its own if the page lays it out that way. */
async function expand(node: Accessible, own: string, role?: number): Promise<string> {
  const pieces = own.split(EMBEDDED);
  if (pieces.length === 1) return own;
  const onlyChildren = pieces.every((piece) => !piece);
  const children = onlyChildren ? await node.children() : [];
  const embedded = await Promise.all(
    pieces.slice(1).map(async (_, i) => {
      const child = children.length === pieces.length - 1 ? children[i] : await node.embedded(i);
      if (!child) return "";
      const childRole = await child.role();
      const text = await pageText(child, childRole);
      if (role === ROLE.tableRow) return `${text.trim().replaceAll("\n", " ")}\t`;
      if (INLINE_ROLES.has(childRole)) return onlyChildren ? `${text} ` : text;
      const display = onlyChildren ? "block" : (await child.attributes()).get("display") ?? "inline";
      return display === "inline" ? text : display.startsWith("inline") ? ` ${text} ` : `\0${text}\0`;
    }),
  );
  // A NUL, which D-Bus text cannot hold, marks the edge of a block. Edges that meet make one line break.
  return pieces.map((piece, i) => piece + (embedded[i] ?? "")).join("").replace(/^\0|\0$/g, "").replace(/\0+/g, "\n");
}

/** The browser's own widgets hold their text, or only have a name, and do not embed their children. */
async function widgetText(node: Accessible): Promise<string> {
  const [role, visible] = await Promise.all([node.role(), node.is("visible")]);
  if (!visible || role === ROLE.passwordText) return "";
  if (role === ROLE.comboBox) return chosenOption(node);
  const [own, children] = await Promise.all([node.text(), node.children()]);
  if (own && !own.includes(EMBEDDED)) return own;
  if (children.length === 0) return own === undefined ? node.name() : "";
  return (await Promise.all(children.map(widgetText))).join("\n");
}
