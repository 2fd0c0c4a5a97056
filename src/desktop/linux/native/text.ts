// The text of a native window, as a whole and widget by widget.
import { cellName, columnName, rowText } from "../../cells.ts";
import type { OutlineNode } from "../../content.ts";
import type { Accessible } from "../atspi/accessible.ts";
import type { Table } from "../atspi/table.ts";
import { isGtk4, isQt } from "../atspi/toolkits.ts";
import { ROLE } from "../atspi/vocabulary.ts";
import { EMBEDDED, withoutBlanks } from "../text.ts";
import { cellLocator, rowLocator } from "./locators.ts";
import { isSheet, shownCells, tableOf } from "./tables.ts";
import { type Branch, branchOf, BUTTONS, MENU_ITEMS } from "./widgets.ts";

/** With nothing inside them, these show their name. Anything else, such as a scroll bar, only has one. */
const SHOW_THEIR_NAME: number[] = [
  ...[...BUTTONS, ...MENU_ITEMS, ROLE.label, ROLE.checkBox, ROLE.radioButton, ROLE.link, ROLE.pageTab],
  ...[ROLE.listItem, ROLE.tableCell, ROLE.treeItem, ROLE.statusBar, ROLE.heading, ROLE.static, ROLE.alert],
];
const FIELDS: number[] = [ROLE.text, ROLE.entry, ROLE.spinButton, ROLE.terminal];
const ITEMS: number[] = [ROLE.tableRow, ROLE.listItem, ROLE.treeItem];

/** GTK 4.8 names a widget that has no name after its class. */
export const isClassName = (node: Accessible, name: string): boolean =>
  isGtk4(node) && /^[A-Z][a-z]+([A-Z][a-z]+)+$/.test(name);

export async function textIn(node: Accessible): Promise<string> {
  return withoutBlanks(await branchText(await branchOf(node)));
}

async function branchText(branch: Branch): Promise<string> {
  if (branch.role === ROLE.menuBar && !branch.states.has("visible")) return "";
  const table = await tableOf(branch);
  if (table) return await tableText(table);
  const text = await ownText(branch) ?? (await Promise.all(branch.children.map(branchText))).join("\n");
  return branch.role === ROLE.documentText ? `${text}\n[That is the part in view. Scroll for any more]` : text;
}

/** Undefined when its text is that of the widgets in it. */
async function ownText({ node, role, children }: Branch): Promise<string | undefined> {
  if (role === ROLE.passwordText) return "";
  if (role === ROLE.comboBox) return children.some((child) => child.role === ROLE.text) ? undefined : chosenText(node);
  const text = await node.offers("Text") ? await node.text() : undefined;
  if (text || FIELDS.includes(role)) return text?.replaceAll(EMBEDDED, "") ?? "";
  if (children.length > 0 || !SHOW_THEIR_NAME.includes(role)) return undefined;
  const name = await node.name();
  return isClassName(node, name) ? "" : name;
}

/** What a closed drop-down shows. */
export async function chosenText(comboBox: Accessible): Promise<string> {
  if (isQt(comboBox)) return await comboBox.name();
  if (!isGtk4(comboBox) && await comboBox.offers("Selection")) {
    return await (await comboBox.selectedChild())?.name() ?? "";
  }
  // A button in GTK 4, and a text in LibreOffice.
  const [face] = await comboBox.children();
  return face ? await textIn(face) : "";
}

/** A sheet's rows are numbered and its columns lettered, so that a cell's address can be read off. */
async function tableText(table: Table): Promise<string> {
  const rows = await shownCells(table);
  const texts = rows.map((cells) => cells.map(({ text }) => text));
  if (isSheet(table)) {
    const letters = ["#", ...rows[0]?.map(({ column }) => columnName(column)) ?? []];
    const used = texts.flatMap((row, at) => row.some(Boolean) ? [[`${rows[at][0].row + 1}`, ...row]] : []);
    return [letters, ...used, ["[That is the part in view. Use --range for any other]"]].map(rowText).join("\n");
  }
  const headings = rows[0]?.map(async ({ column }) => {
    const heading = await table.heading(column);
    return heading && await heading.is("showing") ? await heading.name() : "";
  });
  const note = rows.length < table.rows
    ? [`[That is ${rows.length} of ${table.rows} rows. Use --range for any other]`]
    : [];
  return [await Promise.all(headings ?? []), ...texts, note].map(rowText).join("\n");
}

export async function outlineOf(frame: Accessible): Promise<OutlineNode[]> {
  type Part = Omit<OutlineNode, "parent"> & { parts?: Part[] };

  async function partOf(branch: Branch): Promise<Part> {
    const own = { locator: { key: branch.node.key }, isItem: ITEMS.includes(branch.role) };
    const table = await tableOf(branch);
    if (table) return { ...own, parts: await rowsOf(table) };
    // What a field holds is nobody's label, but a document's paragraph is found by its words.
    const text = FIELDS.includes(branch.role) ? "" : await ownText(branch);
    return text === undefined ? { ...own, parts: await Promise.all(branch.children.map(partOf)) } : { ...own, text };
  }

  async function rowsOf(table: Table): Promise<Part[]> {
    return (await shownCells(table)).map((cells) => {
      const locator = isSheet(table) ? { key: table.node.key } : rowLocator(table, cells[0].node);
      const parts = cells.filter(({ text }) => text).map((cell) => ({
        locator: isSheet(table) ? cellLocator(table, cellName.format(cell)) : locator,
        text: cell.text,
      }));
      return { locator, isItem: true, parts };
    });
  }

  const nodes: OutlineNode[] = [];
  function add({ parts = [], ...node }: Part, parent: number): void {
    const at = nodes.push({ ...node, parent }) - 1;
    for (const part of parts) add(part, at);
  }
  add(await partOf(await branchOf(frame)), -1);
  return nodes;
}
