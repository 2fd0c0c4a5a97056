import { rowText } from "../cells.ts";
import { contentOf, isChromium, isPage, searchPage } from "./outline.ts";
import { holdsItsValue, isTable, labelOf, valueOf } from "./roles.ts";
import { ancestryOf, MAX_NODES, type Node, type Tree, type Visit } from "./tree.ts";
import { textIn } from "./values.ts";

const TRUNCATED = "[The rest is past the limit of one read]";
const IN_VIEW = "[That is the part in view. Use --range for any other]";
const GAPS = "[Part of the window could not be read]";
/** What WebKit puts in a page's text for an image or a field. */
const OBJECT_MARK = "\ufffc";
/** Controls whose label is drawn on them or beside them, and repeated by any children. */
const LABELLED = ["AXStaticText", "AXButton", "AXCheckBox", "AXRadioButton", "AXMenuButton", "AXMenuItem"];

export async function windowText(tree: Tree): Promise<string> {
  const parts: string[] = [];
  const notes = new Set<string>();
  let row: Visit | undefined;
  for (const visit of await contentOf(tree)) {
    if (row && ancestryOf(visit).includes(row)) continue;
    if (visit.role === "AXRow") row = visit;
    if (isTable(visit) && await hasRowsOutOfView(tree, visit)) notes.add(IN_VIEW);
    parts.push(isPage(visit) ? await pageText(tree, visit) : row === visit ? await rowLine(tree, row) : ownText(visit));
  }
  return withCaveats(tree, [...parts, ...notes]);
}

async function hasRowsOutOfView(tree: Tree, table: Node): Promise<boolean> {
  const shown = await tree.ask(() => tree.session.slice(table.element, "AXVisibleRows", 0, MAX_NODES));
  return (await tree.ask(() => tree.session.slice(table.element, "AXRows", shown.length, 1))).length > 0;
}

export async function elementText(tree: Tree, node: Node): Promise<string> {
  return withCaveats(tree, [await walkedText(tree, node)]);
}

function withCaveats(tree: Tree, parts: string[]): string {
  const caveats = [tree.isTruncated ? TRUNCATED : "", tree.hasGaps ? GAPS : ""];
  return tidy([...parts, ...caveats]);
}

/**
 * WebKit gives a page's whole text in two messages, by text markers. Chromium has those too, but runs paragraphs
 * together in them, so its pages are walked.
 */
async function pageText(tree: Tree, page: Node): Promise<string> {
  if (isChromium(page)) return await walkedText(tree, page);
  const frames = await searchPage(tree, page, ["AXFrameSearchKey"]);
  let text = await tree.session.markedText(page.element);
  if (text === undefined) return await walkedText(tree, page);
  for (const frame of frames) {
    const inner = await tree.session.markedText(frame);
    if (inner && !text.includes(inner)) text += `\n${inner}`;
  }
  return text.replaceAll(OBJECT_MARK, "");
}

export async function walkedText(tree: Tree, from: Node): Promise<string> {
  const lines: string[] = [];
  let block: Visit | undefined;
  const enters = (node: Node): boolean =>
    !holdsItsValue(node) && !LABELLED.includes(node.role) && node.role !== "AXRow";
  for await (const visit of tree.walk(from.element, enters)) {
    const text = visit.role === "AXRow" ? await rowLine(tree, visit) : ownText(visit);
    if (!text) continue;
    const around = blockAround(visit);
    if (around === block) lines[lines.length - 1] += text;
    else lines.push(text);
    block = around;
  }
  return tidy(lines);
}

/** A row keeps the tabs of its empty first cells. */
function tidy(lines: string[]): string {
  return lines.map((line) => line.replace(/^[^\S\t]+/, "").trimEnd()).filter(Boolean).join("\n");
}

async function rowLine(tree: Tree, row: Node): Promise<string> {
  const texts: string[] = [];
  for (const element of row.children) {
    const cell = await tree.read(element);
    if (cell) texts.push(await cellText(tree, cell));
  }
  return rowText(texts);
}

/** A sheet's cell may hold its text itself. */
export async function cellText(tree: Tree, cell: Node): Promise<string> {
  return await walkedText(tree, cell) || textIn(cell.attributes.AXValue) || labelOf(cell);
}

/** Text, links and styled spans flow within a line; anything else starts one. */
function blockAround(visit: Visit): Visit {
  const flows = visit.role === "AXStaticText" || visit.role === "AXLink" || visit.subrole.endsWith("StyleGroup");
  return flows && visit.parent ? blockAround(visit.parent) : visit;
}

export function ownText(node: Node): string {
  if (holdsItsValue(node)) return valueOf(node) ?? "";
  const isBare = (node.role === "AXLink" || node.role === "AXHeading") && node.children.length === 0;
  return isBare || LABELLED.includes(node.role) ? labelOf(node) : "";
}
