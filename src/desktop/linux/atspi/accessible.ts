import type { Argument } from "../../../../ffi/linux/dbus.ts";
import type { Point, Rect } from "../../input.ts";
import type { Bus } from "./bus.ts";
import { isBrowser, isGtk4, isQt } from "./toolkits.ts";
import { bitSet, STATE, type State, States } from "./vocabulary.ts";

/** An app's end of the accessibility bus. */
export interface Peer {
  /** Its name on the bus, which no other process ever has. */
  name: string;
  /** `Chromium`, `Gecko` or `gtk`, for example. */
  toolkit: string;
  bus: Bus;
  /** Its own socket, when `bus` leads straight to it. */
  address?: string;
  /** Cancels the calls to it. */
  signal?: AbortSignal;
}

export interface Search {
  /** Any of these. */
  roles: readonly number[];
  /** All of these. */
  states?: State[];
  /** No limit when absent. */
  limit?: number;
  /** Only the node's own children are searched. */
  isShallow?: boolean;
}

type Reference = [busName: string, path: string];

const PROPERTIES = "org.freedesktop.DBus.Properties";
const NULL_PATH = "/org/a11y/atspi/null";
const [MATCH_ALL, MATCH_ANY] = [1, 2];
const DOCUMENT_ORDER = 1;
const [SCREEN_COORDINATES, WINDOW_COORDINATES] = [0, 1];
/** A native node with more children than this is never asked for all of them. */
const MAX_CHILDREN = 1000;
const SCROLL_TO = { top: 2, bottom: 3, anywhere: 6 };
const RELATIONS = { labelledBy: 2, controlledBy: 4, embeds: 13 };
const GONE = new States(bitSet([STATE.defunct]));

/** One node of an app's accessibility tree. A node that is gone, or lacks an interface, answers with empty values. */
export class Accessible {
  readonly peer: Peer;
  readonly path: string;

  constructor(peer: Peer, path: string) {
    this.peer = peer;
    this.path = path;
  }

  /** The same for one node in every process, and never that of another app's. */
  get key(): string {
    return this.peer.name + this.path;
  }

  /** Undefined for the key of another app's node. */
  byKey(key: string): Accessible | undefined {
    const { peer } = this;
    return key.startsWith(`${peer.name}/`) ? new Accessible(peer, key.slice(peer.name.length)) : undefined;
  }

  role(): Promise<number> {
    return this.call("Accessible", "GetRole", 0);
  }

  roleName(): Promise<string> {
    return this.call("Accessible", "GetRoleName", "");
  }

  async states(): Promise<States> {
    const words = await this.call<number[] | undefined>("Accessible", "GetState", undefined);
    return words ? new States(words) : GONE;
  }

  async is(state: State): Promise<boolean> {
    return (await this.states()).has(state);
  }

  name(): Promise<string> {
    return this.property("Accessible", "Name", "");
  }

  /** In a page, its tooltip. */
  description(): Promise<string> {
    return this.property("Accessible", "Description", "");
  }

  async attributes(): Promise<Map<string, string>> {
    return new Map(await this.call("Accessible", "GetAttributes", []));
  }

  async parent(): Promise<Accessible | undefined> {
    return this.#follow(await this.property<Reference | undefined>("Accessible", "Parent", undefined));
  }

  /** The node itself, then its parent, and so on up to its app. */
  async lineage(): Promise<Accessible[]> {
    return [this, ...await (await this.parent())?.lineage() ?? []];
  }

  /** The node itself or the nearest around it that has this role. */
  async closest(role: number): Promise<Accessible | undefined> {
    const lineage = await this.lineage();
    return lineage[(await Promise.all(lineage.map((node) => node.role()))).indexOf(role)];
  }

  indexInParent(): Promise<number> {
    return this.call("Accessible", "GetIndexInParent", -1);
  }

  /**
   * A native app may make up children as they are asked for: a sheet in LibreOffice 7.4 claims two billion, and asking
   * for all freezes it for good. So such a node gives only its first ones, and none if it can be read as a `Table`.
   */
  async children(states?: States): Promise<Accessible[]> {
    const all = async (): Promise<Accessible[]> => this.#followAll(await this.call("Accessible", "GetChildren", []));
    if (isBrowser(this)) return await all();
    const [count, known] = await Promise.all([this.property("Accessible", "ChildCount", 0), states ?? this.states()]);
    if (count === 0) return [];
    const isVast = count < 0 || count > MAX_CHILDREN || known.has("managesDescendants");
    if (isVast && await this.offers("Table")) return [];
    // GTK 4.8, where no widget is showing, leaves a stack's pages out when it is asked for all at once.
    if (!isVast && !(isGtk4(this) && !known.has("showing"))) return await all();
    const first = Array.from(
      { length: Math.min(count, MAX_CHILDREN) },
      (_, at) => this.callForNode("Accessible", "GetChildAtIndex", [["i", at]]),
    );
    return (await Promise.all(first)).filter((child) => !!child);
  }

  async related(relation: keyof typeof RELATIONS): Promise<Accessible[]> {
    const relations = await this.call<[number, Reference[]][]>("Accessible", "GetRelationSet", []);
    return this.#followAll(relations.find(([kind]) => kind === RELATIONS[relation])?.[1] ?? []);
  }

  /** The descendants that match, in document order, found by the app itself if it is a browser. */
  async find(search: Search): Promise<Accessible[]> {
    // A native app's own search would go through every cell of a sheet.
    if (!isBrowser(this)) return (await this.#walk(search)).slice(0, search.limit);
    const set = (
      positions: readonly number[],
    ): Argument => ["a", bitSet(positions).map((word): Argument => ["i", word]), "i"];
    const [all, any]: Argument[] = [["i", MATCH_ALL], ["i", MATCH_ANY]];
    const [noAttributes, noInterfaces, notInverted]: Argument[] = [["a", [], "{ss}"], ["a", [], "s"], ["b", 0]];
    const [states, roles] = [set(search.states?.map((state) => STATE[state]) ?? []), set(search.roles)];
    const rule = [states, all, noAttributes, all, roles, any, noInterfaces, all, notInverted];
    const args: Argument[] = [["r", rule], ["u", DOCUMENT_ORDER], ["i", search.limit ?? 0], ["b", +!search.isShallow]];
    return this.#followAll(await this.call<Reference[]>("Collection", "GetMatches", [], args));
  }

  async #walk(search: Search): Promise<Accessible[]> {
    const branches = await Promise.all((await this.children()).map(async (child) => {
      const [role, states, below] = await Promise.all([
        child.role(),
        child.states(),
        search.isShallow ? [] : child.#walk(search),
      ]);
      const matches = search.roles.includes(role) &&
        (search.states ?? []).every((one) => states.has(one));
      return matches ? [child, ...below] : below;
    }));
    return branches.flat();
  }

  /** Undefined for a node that holds no text. Each child that it embeds is one U+FFFC. */
  async text(): Promise<string | undefined> {
    // GTK 4.8 takes an end of -1 for 0.
    const end = isGtk4(this) ? await this.characterCount() : -1;
    return await this.call<string | undefined>("Text", "GetText", undefined, [["i", 0], ["i", end]]);
  }

  characterCount(): Promise<number> {
    return this.property("Text", "CharacterCount", 0);
  }

  async selectionLength(): Promise<number> {
    const [start, end] = (await this.#send("org.a11y.atspi.Text", "GetSelection", [["i", 0]]) ?? [0, 0]) as number[];
    return Math.abs(end - start);
  }

  defaultActionName(): Promise<string> {
    return this.call("Action", "GetName", "", [["i", 0]]);
  }

  async actionNames(): Promise<string[]> {
    const length = await this.property("Action", "NActions", 0);
    return await Promise.all(Array.from({ length }, (_, at) => this.call("Action", "GetName", "", [["i", at]])));
  }

  /** Ask before using an interface in a GTK app, which logs a warning for each that a widget lacks. */
  async offers(face: "Text" | "Table" | "Selection" | "Value"): Promise<boolean> {
    return (await this.call<string[]>("Accessible", "GetInterfaces", [])).includes(`org.a11y.atspi.${face}`);
  }

  /** The child that the text embeds at this index. */
  async embedded(index: number): Promise<Accessible | undefined> {
    const link = await this.callForNode("Hypertext", "GetLink", [["i", index]]);
    return await link?.callForNode("Hyperlink", "GetObject", [["i", 0]]);
  }

  number(): Promise<number | undefined> {
    return this.property<number | undefined>("Value", "CurrentValue", undefined);
  }

  toolkit(): Promise<string> {
    return this.property("Application", "ToolkitName", "");
  }

  /** A document's address. Chromium gives none for a blank page. */
  async url(): Promise<string> {
    const attributes = new Map<string, string>(await this.call("Document", "GetAttributes", []));
    return attributes.get("URI") || attributes.get("DocURL") || "about:blank";
  }

  /** GTK 4 does not know where its windows are, and 4.22 answers 0, 0 for any widget's place on the screen. */
  get #coordinates(): Argument {
    return ["u", isGtk4(this) ? WINDOW_COORDINATES : SCREEN_COORDINATES];
  }

  /** In the toolkit's own units, which only for a browser are the screen's. */
  async extents(): Promise<Rect> {
    const [x, y, width, height] = await this.call("Component", "GetExtents", [0, 0, 0, 0], [this.#coordinates]);
    return { x, y, width, height };
  }

  /** The descendant that is drawn at a point, in the units of `extents`. */
  nodeAt({ x, y }: Point): Promise<Accessible | undefined> {
    return this.callForNode("Component", "GetAccessibleAtPoint", [["i", x], ["i", y], this.#coordinates]);
  }

  async isDrawnAt({ x, y }: Point): Promise<boolean> {
    return !!await this.call("Component", "Contains", 0, [["i", x], ["i", y], this.#coordinates]);
  }

  async characterExtents(offset: number): Promise<Rect> {
    const args: Argument[] = [["i", offset], ["u", SCREEN_COORDINATES]];
    const reply = await this.#send("org.a11y.atspi.Text", "GetCharacterExtents", args);
    const [x, y, width, height] = (reply ?? [0, 0, 0, 0]) as number[];
    return { x, y, width, height };
  }

  selectedChild(): Promise<Accessible | undefined> {
    return this.callForNode("Selection", "GetSelectedChild", [["i", 0]]);
  }

  // Each action answers whether the app accepted it, which is no proof that anything happened.

  /** The first is the default one. */
  doAction(index: number = 0): Promise<boolean> {
    return this.act("Action", "DoAction", [["i", index]]);
  }

  grabFocus(): Promise<boolean> {
    return this.act("Component", "GrabFocus", []);
  }

  scrollTo(edge: keyof typeof SCROLL_TO = "anywhere"): Promise<boolean> {
    return this.act("Component", "ScrollTo", [["u", SCROLL_TO[edge]]]);
  }

  scrollToPoint({ x, y }: Point): Promise<boolean> {
    return this.act("Component", "ScrollToPoint", [["u", SCREEN_COORDINATES], ["i", x], ["i", y]]);
  }

  select(start: number, end: number): Promise<boolean> {
    return this.act("Text", "AddSelection", [["i", start], ["i", end]]);
  }

  setContents(text: string): Promise<boolean> {
    return this.act("EditableText", "SetTextContents", [["s", text]]);
  }

  async appendText(text: string): Promise<boolean> {
    // Qt cuts or pads the text to this many UTF-16 units. GTK counts bytes.
    const length = isQt(this) ? text.length : new TextEncoder().encode(text).length;
    return await this.act("EditableText", "InsertText", [["i", await this.characterCount()], ["s", text], [
      "i",
      length,
    ]]);
  }

  async setNumber(value: number): Promise<boolean> {
    const args: Argument[] = [["s", "org.a11y.atspi.Value"], ["s", "CurrentValue"], ["v", ["d", value]]];
    return await this.#send(PROPERTIES, "Set", args) !== undefined;
  }

  async act(face: string, member: string, args: Argument[]): Promise<boolean> {
    return await this.call<number>(face, member, 0, args) !== 0;
  }

  async call<T>(face: string, member: string, otherwise: T, args: Argument[] = []): Promise<T> {
    return (await this.#send(`org.a11y.atspi.${face}`, member, args))?.[0] as T ?? otherwise;
  }

  async callForNode(face: string, member: string, args: Argument[]): Promise<Accessible | undefined> {
    return this.#follow(await this.call<Reference | undefined>(face, member, undefined, args));
  }

  async property<T>(face: string, name: string, otherwise: T): Promise<T> {
    return (await this.#send(PROPERTIES, "Get", [["s", `org.a11y.atspi.${face}`], ["s", name]]))?.[0] as T ?? otherwise;
  }

  #send(face: string, member: string, args: Argument[]): Promise<unknown[] | undefined> {
    const { bus, name, address, signal } = this.peer;
    return bus.call(
      { destination: address ? undefined : name, path: this.path, interface: face, member, args },
      signal,
    );
  }

  #follow(reference: Reference | undefined): Accessible | undefined {
    return reference?.[0] === this.peer.name && reference[1] !== NULL_PATH
      ? new Accessible(this.peer, reference[1])
      : undefined;
  }

  #followAll(references: Reference[]): Accessible[] {
    return references.flatMap((reference) => this.#follow(reference) ?? []);
  }
}
