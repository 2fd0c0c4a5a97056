// A window's tree, for questions about text and about what is in what.
import { fold } from "../base/text.ts";
import type { OutlineNode } from "../desktop/content.ts";
import { saysSomething } from "../desktop/names.ts";

export interface Branch extends Omit<OutlineNode, "parent"> {
  parent?: Branch;
  children: Branch[];
  /** Its place among its parent's children. */
  index: number;
  depth: number;
  /** All the text in it, as `squashed` gives it. Undefined when that is too long to be anybody's target. */
  whole?: string;
}

const MAX_WHOLE_LENGTH = 2000;

/** A tree does not tell which of its pieces of text have a space between them, so spaces are left out. */
export const squashed = (text: string): string => fold(text).replaceAll(" ", "");

export class Outline {
  /** In document order. */
  readonly branches: Branch[] = [];
  readonly #byKey = new Map<string, Branch>();

  constructor(nodes: OutlineNode[]) {
    for (const node of nodes) {
      const parent: Branch | undefined = this.branches[node.parent];
      const branch = {
        ...node,
        parent,
        children: [],
        index: parent?.children.length ?? 0,
        depth: (parent?.depth ?? -1) + 1,
      };
      parent?.children.push(branch);
      this.branches.push(branch);
      if (!this.#byKey.has(node.locator.key)) this.#byKey.set(node.locator.key, branch);
    }
    for (const branch of this.branches.toReversed()) {
      const parts = [squashed(branch.text ?? ""), ...branch.children.map(({ whole }) => whole)];
      const whole = parts.includes(undefined) ? undefined : parts.join("");
      branch.whole = whole !== undefined && whole.length <= MAX_WHOLE_LENGTH ? whole : undefined;
    }
  }

  get(key: string): Branch | undefined {
    return this.#byKey.get(key);
  }

  /** Whether the first node is the second, or has it inside. */
  holds(outerKey: string, innerKey: string): boolean {
    return lineage(this.get(innerKey)).some(({ locator }) => locator.key === outerKey);
  }

  /** The innermost nodes that show this text: as written, in any case, or as a part of theirs. */
  find(text: string): { exact: Branch[]; alike: Branch[]; containing: Branch[] } {
    const wanted = squashed(text);
    const has = (branch: Branch): boolean => (branch.whole ?? squashed(branch.text ?? "")).includes(wanted);
    const containing = this.branches.filter((branch) => has(branch) && !branch.children.some(has));
    const alike = containing.filter((branch) => branch.whole === wanted || squashed(branch.text ?? "") === wanted);
    return { exact: alike.filter((branch) => branch.text?.trim() === text), alike, containing };
  }
}

/** The node, then its parent, and so on. */
export function lineage(branch: Branch | undefined): Branch[] {
  const found: Branch[] = [];
  for (let next = branch; next; next = next.parent) found.push(next);
  return found;
}

/** The nodes in it that have text of their own, in document order or its reverse. */
export function* textsIn(branch: Branch, reversed?: boolean): Generator<Branch> {
  if (saysSomething(branch.text)) yield branch;
  for (const child of reversed ? branch.children.toReversed() : branch.children) yield* textsIn(child, reversed);
}
