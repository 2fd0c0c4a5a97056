import {
  type AxElement,
  type AxReply,
  AxSession,
  type AxValue,
  elementsIn,
} from "../../../ffi/darwin/accessibility.ts";
import { isOnAnotherSpace } from "../../../ffi/darwin/window_server.ts";
import { HotdeskError } from "../../base/errors.ts";
import { poll } from "../../base/waiting.ts";
import type { Window } from "../screen.ts";
import { findAxWindow, surfaceOf, windowNumber } from "./ax_windows.ts";
import { browserOf, type RunningBrowser } from "./browsers.ts";
import { missingGrant, requireAccess } from "./grants.ts";
import { type Mac, processStamp } from "./mac.ts";
import { findOnAnotherSpace, rememberWindow } from "./other_spaces.ts";
import { textIn } from "./values.ts";
import { isProtected } from "./window_list.ts";

/** All that is asked of a node, in one message. */
const NODE_ATTRIBUTES = [
  ...["AXRole", "AXSubrole", "AXChildren", "AXValue", "AXURL", "AXDocument", "AXLoaded", "ChromeAXNodeId"] as const,
  ...["AXTitle", "AXDescription", "AXTitleUIElement", "AXPlaceholderValue", "AXHelp"] as const,
  ...["AXEnabled", "AXFocused", "AXSelected", "AXExpanded", "AXRequired"] as const,
];

const WITHOUT_CHILDREN = NODE_ATTRIBUTES.filter((name) => name !== "AXChildren");
const LEAVES = ["AXStaticText", "AXImage"];
export const TABLES = ["AXTable", "AXOutline"];

export interface Node {
  element: AxElement;
  role: string;
  subrole: string;
  children: AxElement[];
  attributes: Partial<Record<typeof NODE_ATTRIBUTES[number], AxValue>>;
}

/** A node, and how a walk came to it. */
export interface Visit extends Node {
  parent?: Visit;
  /** Its place among its parent's children. */
  index: number;
}

/** The visit, then its parent, and so on up. */
export function ancestryOf(visit: Visit | undefined): Visit[] {
  const ancestry: Visit[] = [];
  for (; visit; visit = visit.parent) ancestry.push(visit);
  return ancestry;
}

export const MAX_NODES = 10_000;
/** It ends a climb through parents that form a cycle. */
const MAX_DEPTH = 200;
const WALK_MS = 15_000;
/** An app that has just started refuses messages for a while, so reads are tried again. */
const ANSWER_MS = 2000;
/** A sheet is a window of its own, a column repeats its table's cells, and a scroll bar's parts are noise. */
const NOT_CONTENT = ["AXSheet", "AXColumn", "AXScrollBar"];

/** Opens the window's tree for the length of `use`. Nothing that it yields may be used with another tree. */
export async function withTree<T>(mac: Mac, window: Window, use: (tree: Tree) => Promise<T>): Promise<T> {
  requireAccess(mac);
  if (isProtected(mac, window.pid)) {
    throw new HotdeskError("needs_person", `macOS protects ${window.id} from programs`, {
      hint: "Only the person can answer it",
    });
  }
  using session = new AxSession(mac.libraries);
  const found = await askUntilAnswered(mac, window, () => findAxWindow(session, window));
  const root = found?.element ?? (mayBeElsewhere(mac, window) && await findOnAnotherSpace(mac, session, window));
  if (!root) throw whyMissing(mac, window);
  rememberWindow(mac, session, window, root);
  return await use(new Tree(mac, window, session, root, !found));
}

function mayBeElsewhere({ libraries }: Mac, window: Window): boolean {
  return !!surfaceOf(libraries, window) && isOnAnotherSpace(libraries, windowNumber(window.id)) !== false;
}

export function whyMissing(mac: Mac, window: Window): HotdeskError {
  const { id } = window;
  requireAccess(mac);
  if (mayBeElsewhere(mac, window)) {
    return new HotdeskError("window_unreachable", `${id} is on another Space, and its app does not show it from here`, {
      hint: "Retry when the person is back on that Space, or has moved the window to theirs",
    });
  }
  return new HotdeskError("no_such_window", `${id} has closed`, { hint: "Run `hotdesk windows` to see what is open" });
}

/**
 * Asks until the app answers, and turns its refusals into errors. Only for reads: an action that went unanswered may
 * have run, and must not be repeated.
 */
async function askUntilAnswered<T>(mac: Mac, window: Window, question: () => Promise<AxReply<T>>): Promise<T> {
  const reply = await poll(async () => {
    mac.op.signal.throwIfAborted();
    const reply = await question();
    return (reply.status !== "unanswered" || !mac.host.process(window.pid)) && reply;
  }, { timeoutMs: ANSWER_MS, intervalMs: 100, op: mac.op });
  if (!reply) {
    throw new HotdeskError("app_unresponsive", `${window.app} is not answering`, {
      hint: "It may be busy or still starting. Retry, or work in another app",
      retry: "safe",
    });
  }
  if (reply.status === "denied") throw missingGrant(mac, "Accessibility");
  if (reply.status === "unavailable" && surfaceOf(mac.libraries, window, "onScreen")) {
    throw new HotdeskError("window_unreachable", `this macOS cannot tell ${window.id} from a window just like it`, {
      hint: "Ask the person to move or resize one of them",
    });
  }
  // Every element looks gone once the screen has locked, so report the lock if that is the cause.
  if (reply.status === "gone") requireAccess(mac);
  return reply.value;
}

/** One window's elements. Messages go one at a time, since the app answers them on one thread anyway. */
export class Tree {
  /** Set when a walk stopped at its cap on nodes or time. */
  isTruncated = false;
  /** Set when the app failed to describe an element, so that what was not found may still be there. */
  hasGaps = false;
  /** Set when the window is a browser's. */
  readonly browser?: RunningBrowser;
  /** Names this run of the app. */
  readonly stamp: string;
  readonly #nodes = new Map<AxElement, Node | undefined>();

  constructor(
    readonly mac: Mac,
    readonly window: Window,
    readonly session: AxSession,
    readonly root: AxElement,
    readonly isOnAnotherSpace: boolean,
  ) {
    this.browser = browserOf(mac, this.window.pid);
    this.stamp = processStamp(mac, this.window.pid);
  }

  ask<T>(question: () => Promise<AxReply<T>>): Promise<T> {
    return askUntilAnswered(this.mac, this.window, question);
  }

  /** One attribute, as it is now. */
  attribute(element: AxElement, name: string): Promise<AxValue> {
    return this.ask(() => this.session.attribute(element, name));
  }

  async offers(element: AxElement, action: string): Promise<boolean> {
    return (await this.ask(() => this.session.actions(element))).includes(action);
  }

  /** Undefined when the element is gone, or is one of the gaps. Each is read once, until `forget`. */
  async read(element: AxElement): Promise<Node | undefined> {
    if (this.#nodes.has(element)) return this.#nodes.get(element);
    const attributes: Node["attributes"] = await this.ask(async () => {
      const reply = await this.session.attributes(element, this.browser ? NODE_ATTRIBUTES : WITHOUT_CHILDREN);
      this.hasGaps ||= reply.status === "failed";
      return reply;
    });
    const [role, subrole] = [textIn(attributes.AXRole), textIn(attributes.AXSubrole)];
    if (subrole === "AXSecureTextField") delete attributes.AXValue;
    const isNativeBox = !this.browser && role && !LEAVES.includes(role);
    const children = isNativeBox ? await this.#shownChildren(element, role) : elementsIn(attributes.AXChildren);
    const node = role ? { element, role, subrole, children, attributes } : undefined;
    this.#nodes.set(element, node);
    return node;
  }

  /** A native app makes up a table's rows as they are asked for, and a sheet may have a million. */
  async #shownChildren(element: AxElement, role: string): Promise<AxElement[]> {
    const first = (name: string): Promise<AxElement[]> =>
      this.ask(() => this.session.slice(element, name, 0, MAX_NODES));
    const rows = TABLES.includes(role) ? await first("AXVisibleRows") : [];
    return rows.length > 0
      ? [...elementsIn(await this.attribute(element, "AXHeader")), ...rows]
      : await first("AXChildren");
  }

  forget(): void {
    this.#nodes.clear();
    this.hasGaps = false;
  }

  /** `from` and what is under it, in document order, going into the nodes that `enters` accepts. */
  async *walk(from: AxElement | Visit, enters: (node: Node) => boolean): AsyncGenerator<Visit> {
    const isSpent = this.budget();
    const seen = new Set<AxElement>();
    const pending: Pick<Visit, "element" | "parent" | "index">[] = [
      "element" in from ? from : { element: from, index: 0 },
    ];
    for (let next = pending.pop(); next; next = pending.pop()) {
      // Apps do report cycles.
      if (seen.has(next.element)) continue;
      if (isSpent()) return;
      seen.add(next.element);
      const node = await this.read(next.element);
      if (!node || (next.parent && NOT_CONTENT.includes(node.role))) continue;
      const visit = { ...node, ...next };
      yield visit;
      if (!enters(node)) continue;
      for (let index = node.children.length - 1; index >= 0; index--) {
        pending.push({ element: node.children[index], parent: visit, index });
      }
    }
  }

  /** The visit that a walk from the root would make, by way of the element's parents. Undefined in another window. */
  async climb(element: AxElement, depth: number = 0): Promise<Visit | undefined> {
    const node = depth < MAX_DEPTH ? await this.read(element) : undefined;
    if (!node || element === this.root) return node && { ...node, index: 0 };
    if (node.role === "AXWindow" || node.role === "AXSheet") return undefined;
    const [above] = elementsIn(await this.attribute(element, "AXParent"));
    const parent = above && await this.climb(above, depth + 1);
    return parent && { ...node, parent, index: parent.children.indexOf(element) };
  }

  /** The app's focused element, if that is in this window. */
  async focused(): Promise<Visit | undefined> {
    const [element] = elementsIn(await this.attribute(this.session.application(this.window.pid), "AXFocusedUIElement"));
    return element && await this.climb(element);
  }

  /**
   * Returns a function to call before each node of one walk, which says when the walk has used up its nodes or its
   * time.
   */
  budget(): () => boolean {
    const deadline = this.mac.host.now() + WALK_MS;
    let nodes = 0;
    return () => {
      const isSpent = ++nodes > MAX_NODES || this.mac.host.now() > deadline;
      this.isTruncated ||= isSpent;
      return isSpent;
    };
  }
}
