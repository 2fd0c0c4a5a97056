// The shape of a page: which node is in which, and what text each holds.
import type { OutlineNode } from "../content.ts";
import { centreOf } from "../input.ts";
import type { Window } from "../screen.ts";
import type { Accessible } from "./atspi/accessible.ts";
import { isFirefox } from "./atspi/toolkits.ts";
import { ROLE } from "./atspi/vocabulary.ts";
import { keysIn } from "./elements.ts";
import { layoutOf } from "./layout.ts";
import { MAX_NODES, type Session } from "./session.ts";
import { EMBEDDED } from "./text.ts";

interface Branch {
  node: Accessible;
  text?: string;
  branches: Branch[];
}

const TEXT_TAGS = /^(p|tr|h\d|pre|span|label)$/;
const MAX_ROW_HEIGHT = 100;

export async function outlineOf(session: Session, window: Window): Promise<OutlineNode[]> {
  const { frame, page } = await layoutOf(session, window);
  const root = page ?? frame;
  // A search for each kind costs far less than asking each node for its role.
  const [texts, items, closed] = await Promise.all([
    keysIn(root, [ROLE.static]),
    keysIn(root, [ROLE.tableRow, ROLE.listItem, ROLE.treeItem]),
    keysIn(root, [ROLE.passwordText, ROLE.entry, ROLE.spinButton]),
  ]);

  let budget = MAX_NODES;
  async function grow(node: Accessible): Promise<Branch> {
    if (closed.has(node.key) || budget-- <= 0) return { node, branches: [] };
    // Firefox has no nodes for text: each holds its own, around its children.
    const own = isFirefox(node) ? (await node.text())?.replaceAll(EMBEDDED, " ") : undefined;
    if (texts.has(node.key) && !isFirefox(node)) {
      const text = await node.name();
      if (text) return { node, text, branches: [] };
    }
    const children = await node.children();
    // A browser takes a small table without headings for mere layout, and gives its rows no role.
    const mayBeRow = children.length > 1 && !items.has(node.key);
    const [branches, attributes] = await Promise.all([
      Promise.all(children.map(grow)),
      mayBeRow ? node.attributes() : undefined,
    ]);
    if (attributes?.get("tag") === "tr") items.add(node.key);
    const mayBeFlat = !!attributes && branches.length > 2 && !TEXT_TAGS.test(attributes.get("tag") ?? "") &&
      !items.has(children[0].key);
    return { node, text: own, branches: mayBeFlat ? await inRows(node, branches) : branches };
  }

  const nodes: OutlineNode[] = [];
  function flatten({ node: { key }, text, branches }: Branch, parent: number): void {
    const at = nodes.push({ locator: { key, hint: page?.path }, parent, text, isItem: items.has(key) }) - 1;
    for (const branch of branches) flatten(branch, at);
  }
  flatten(await grow(root), -1);
  return nodes;
}

/**
 * Chromium leaves plain `div`s out of its tree, so a list made of them is one flat run of names and buttons. This puts
 * the nodes that stand side by side on the screen into a box for each row. The box has its parent's key.
 */
async function inRows(node: Accessible, branches: Branch[]): Promise<Branch[]> {
  const places = await Promise.all(branches.map((branch) => branch.node.extents()));
  const rows: Branch[][] = [];
  places.forEach((place, at) => {
    const left = places[at - 1];
    const isBeside = left && place.x > left.x && Math.max(left.height, place.height) <= MAX_ROW_HEIGHT &&
      Math.abs(centreOf(left).y - centreOf(place).y) < Math.max(left.height, place.height) / 2;
    if (isBeside) rows.at(-1)!.push(branches[at]);
    else rows.push([branches[at]]);
  });
  return rows.length === 1 ? branches : rows.map((row) => row.length === 1 ? row[0] : { node, branches: row });
}

export async function modalOf(session: Session, window: Window): Promise<string | undefined> {
  const { page } = await layoutOf(session, window);
  return (await page?.find({ roles: [ROLE.dialog, ROLE.alert], states: ["modal", "showing"] }))?.at(-1)?.key;
}
