import * as C from "./constants.ts";
import { type Encodable, type Ref, Scope, staticValue } from "./core_foundation.ts";
import type { Libraries, Symbols } from "./libraries.ts";

/** A point or a size is a pair of numbers. Whatever is missing, failed or of another type is undefined. */
export type AxValue = undefined | string | number | boolean | AxElement | AxValue[];

/** An element of some app. It can be used only with the session that produced it. */
export class AxElement {
  /** `identity` is the same in every process. Without tokens it is a hash, which other elements may share. */
  constructor(readonly pid: number, public identity: string) {}
}

/** How an app answered. After `unanswered` or `failed`, an action may have run all the same. */
export type AxStatus = "done" | "gone" | "unanswered" | "denied" | "unsupported" | "failed" | "unavailable";

export interface AxReply<T> {
  status: AxStatus;
  value: T;
}

const STATUSES: Record<number, AxStatus> = {
  [C.kAXErrorSuccess]: "done",
  [C.kAXErrorInvalidUIElement]: "gone",
  [C.kAXErrorCannotComplete]: "unanswered",
  [C.kAXErrorAPIDisabled]: "denied",
  [C.kAXErrorActionUnsupported]: "unsupported",
};
const statusOf = (code: number): AxStatus => STATUSES[code] ?? "failed";

/** The system's own default is six seconds. */
const MESSAGING_TIMEOUT_MS = 1000;
/** 'coco', which marks the tokens that AppKit makes. */
const APP_KIT_TAG = 0x636f636f;

export function isTrusted(libraries: Libraries): boolean {
  return libraries.open("ApplicationServices").AXIsProcessTrusted() !== 0;
}

/** If this process is not trusted, macOS tells the person so, and lists its app in the settings. It does not wait. */
export function askForTrust(libraries: Libraries): void {
  using scope = new Scope(libraries);
  const ax = libraries.open("ApplicationServices");
  ax.AXIsProcessTrustedWithOptions(
    scope.encode({ [scope.string(staticValue(ax.kAXTrustedCheckOptionPrompt))!]: true }),
  );
}

/** The identity of an AppKit app's element with this number. Apps count them up from 0. */
export function appKitIdentity(pid: number, element: number): string {
  const layout = C.STRUCTS.AXRemoteToken;
  const token = new DataView(new ArrayBuffer(layout.size));
  token.setInt32(layout.pid, pid, true);
  token.setInt32(layout.tag, APP_KIT_TAG, true);
  token.setBigUint64(layout.element, BigInt(element), true);
  return identityOf(new Uint8Array(token.buffer));
}

const identityOf = (token: Uint8Array): string => btoa(String.fromCharCode(...token));

/**
 * One conversation with apps, for a `using` scope; await every call before it ends.
 * Each async method is one message to an app, sent off the main thread. Equal elements are the same object.
 */
export class AxSession implements Disposable {
  readonly systemWide: AxElement;
  /** Whether an identity is the app's own token for the element, which no other ever has. */
  readonly hasTokens: boolean;
  readonly #ax: Symbols<"ApplicationServices">;
  readonly #scope: Scope;
  readonly #refs = new Map<AxElement, Ref>();
  readonly #byIdentity = new Map<string, AxElement[]>();
  readonly #nameLists = new WeakMap<readonly string[], Ref>();

  constructor(readonly libraries: Libraries) {
    this.#ax = libraries.open("ApplicationServices");
    this.hasTokens = !!this.#ax._AXUIElementRemoteTokenCreate;
    this.#scope = new Scope(libraries);
    this.systemWide = this.#element(this.#scope.ownNew(this.#ax.AXUIElementCreateSystemWide()));
    this.setTimeout(this.systemWide, MESSAGING_TIMEOUT_MS);
  }

  application(pid: number): AxElement {
    return this.#element(this.#scope.ownNew(this.#ax.AXUIElementCreateApplication(pid)));
  }

  /** The element that had this identity, in any process, if the system can make it. It may have gone since. */
  revive(identity: string): AxElement | undefined {
    const create = this.#ax._AXUIElementCreateWithRemoteToken;
    if (!create || !this.hasTokens) return undefined;
    const bytes = Uint8Array.from(atob(identity), (byte) => byte.charCodeAt(0));
    const token = this.#scope.ownNew(this.#scope.cf.CFDataCreate(null, bytes, BigInt(bytes.length)));
    return elementsIn(this.#decode(this.#scope.own(create(token))))[0];
  }

  /**
   * Gives elements that share a hash an identity each, by their order: `HASH#0of2` and `HASH#1of2`. The count is part
   * of it, so when one of them comes or goes, no old identity can name the wrong element.
   */
  tellApart(elements: AxElement[]): void {
    const hashOf = ({ identity }: AxElement): string => identity.split("#")[0];
    for (const [hash, alike] of Map.groupBy(new Set(elements), hashOf)) {
      alike.forEach((element, at) => element.identity = alike.length > 1 ? `${hash}#${at}of${alike.length}` : hash);
    }
  }

  /** Covers messages to this element alone, or the whole process when it is the system-wide one. */
  setTimeout(element: AxElement, ms: number): void {
    this.#ax.AXUIElementSetMessagingTimeout(this.#ref(element), ms / 1000);
  }

  async attribute(element: AxElement, name: string): Promise<AxReply<AxValue>> {
    const out = new BigUint64Array(1);
    const code = await this.#ax.AXUIElementCopyAttributeValue(this.#ref(element), this.#scope.encode(name), out);
    return { status: statusOf(code), value: this.#decode(this.#scope.ownResult(code, out)) };
  }

  /** Part of a list, without having the app make the rest. */
  async slice(element: AxElement, name: string, from: number, limit: number): Promise<AxReply<AxElement[]>> {
    const [ref, key, out] = [this.#ref(element), this.#scope.encode(name), new BigUint64Array(1)];
    const code = await this.#ax.AXUIElementCopyAttributeValues(ref, key, BigInt(from), BigInt(limit), out);
    return { status: statusOf(code), value: elementsIn(this.#decode(this.#scope.ownResult(code, out))) };
  }

  async attributes<Name extends string>(
    element: AxElement,
    names: readonly Name[],
  ): Promise<AxReply<Partial<Record<Name, AxValue>>>> {
    const list = this.#nameLists.get(names) ?? this.#scope.encode([...names]);
    this.#nameLists.set(names, list);
    const out = new BigUint64Array(1);
    const code = await this.#ax.AXUIElementCopyMultipleAttributeValues(this.#ref(element), list, 0, out);
    const value: Partial<Record<Name, AxValue>> = {};
    this.#scope.items(this.#scope.ownResult(code, out)).forEach((ref, i) => value[names[i]] = this.#decode(ref));
    return { status: statusOf(code), value };
  }

  /** The topmost element at this place on the screen, of one app or of any. */
  async elementAt(x: number, y: number, app: AxElement = this.systemWide): Promise<AxElement | undefined> {
    const out = new BigUint64Array(1);
    const code = await this.#ax.AXUIElementCopyElementAtPosition(this.#ref(app), x, y, out);
    return elementsIn(this.#decode(this.#scope.ownResult(code, out)))[0];
  }

  /** The first `limit` elements of a web area that match any of the search keys, in document order. */
  async search(webArea: AxElement, keys: string[], limit: number): Promise<AxElement[]> {
    const predicate = this.#scope.encode({ AXSearchKey: keys, AXResultsLimit: limit, AXDirection: "AXDirectionNext" });
    return elementsIn(this.#decode(await this.#parameterized(webArea, "AXUIElementsForSearchPredicate", predicate)));
  }

  /** A web area's whole text, in two messages. */
  async markedText(webArea: AxElement): Promise<string | undefined> {
    const range = await this.#parameterized(webArea, "AXTextMarkerRangeForUIElement", this.#ref(webArea));
    return this.#scope.string(range && await this.#parameterized(webArea, "AXStringForTextMarkerRange", range));
  }

  async isSettable(element: AxElement, name: string): Promise<AxReply<boolean>> {
    const out = new Uint8Array(1);
    const code = await this.#ax.AXUIElementIsAttributeSettable(this.#ref(element), this.#scope.encode(name), out);
    return { status: statusOf(code), value: out[0] !== 0 };
  }

  async set(element: AxElement, name: string, value: Encodable): Promise<AxStatus> {
    const [key, encoded] = [this.#scope.encode(name), this.#scope.encode(value)];
    const code = await this.#ax.AXUIElementSetAttributeValue(this.#ref(element), key, encoded);
    // For a write, this code is a refusal. `statusOf` does not treat it so, because a press that ran can give it too.
    return code === C.kAXErrorAttributeUnsupported ? "unsupported" : statusOf(code);
  }

  /** Puts a field's caret after this many UTF-16 units, with nothing selected. */
  setCaret(field: AxElement, offset: number): Promise<AxStatus> {
    return this.#setStruct(field, "AXSelectedTextRange", C.kAXValueTypeCFRange, BigInt64Array.of(BigInt(offset), 0n));
  }

  setPair(element: AxElement, name: "AXPosition" | "AXSize", ...pair: [number, number]): Promise<AxStatus> {
    const type = name === "AXSize" ? C.kAXValueTypeCGSize : C.kAXValueTypeCGPoint;
    return this.#setStruct(element, name, type, Float64Array.from(pair));
  }

  async actions(element: AxElement): Promise<AxReply<string[]>> {
    const out = new BigUint64Array(1);
    const code = await this.#ax.AXUIElementCopyActionNames(this.#ref(element), out);
    const names = this.#scope.items(this.#scope.ownResult(code, out));
    return { status: statusOf(code), value: names.flatMap((name) => this.#scope.string(name) ?? []) };
  }

  async perform(element: AxElement, action: string): Promise<AxStatus> {
    return statusOf(await this.#ax.AXUIElementPerformAction(this.#ref(element), this.#scope.encode(action)));
  }

  /** The window server's number for a window or sheet; 0 when it has none. */
  async windowNumber(window: AxElement): Promise<AxReply<number>> {
    const [ref, out] = [this.#ref(window), new Uint32Array(1)];
    try {
      return { status: statusOf(await this.#ax._AXUIElementGetWindow!(ref, out)), value: out[0] };
    } catch {
      // When an optional symbol that is also nonblocking is missing, Deno gives a function that throws, not null.
      return { status: "unavailable", value: 0 };
    }
  }

  async #setStruct(element: AxElement, name: string, type: number, struct: BufferSource): Promise<AxStatus> {
    const value = this.#scope.ownNew(this.#ax.AXValueCreate(type, struct));
    return statusOf(await this.#ax.AXUIElementSetAttributeValue(this.#ref(element), this.#scope.encode(name), value));
  }

  async #parameterized(element: AxElement, name: string, parameter: Ref): Promise<Deno.PointerValue> {
    const [key, out] = [this.#scope.encode(name), new BigUint64Array(1)];
    const code = await this.#ax.AXUIElementCopyParameterizedAttributeValue(this.#ref(element), key, parameter, out);
    return this.#scope.ownResult(code, out);
  }

  #decode(ref: Deno.PointerValue): AxValue {
    const scope = this.#scope;
    if (scope.is(ref, this.#ax.AXValueGetTypeID)) return this.#pair(ref);
    if (scope.is(ref, this.#ax.AXUIElementGetTypeID)) return this.#element(ref);
    if (scope.is(ref, scope.cf.CFArrayGetTypeID)) return scope.items(ref).map((item) => this.#decode(item));
    return scope.string(ref) ?? scope.boolean(ref) ?? scope.number(ref);
  }

  #pair(value: Ref): number[] | undefined {
    const type = this.#ax.AXValueGetType(value);
    if (type !== C.kAXValueTypeCGPoint && type !== C.kAXValueTypeCGSize) return undefined;
    const pair = new Float64Array(2);
    this.#ax.AXValueGetValue(value, type, pair);
    return [...pair];
  }

  /** The reference is borrowed from something that the scope owns, so it lasts as long as the session. */
  #element(ref: Ref): AxElement {
    const scope = this.#scope;
    const { cf } = scope;
    const pid = new Int32Array(1);
    this.#ax.AXUIElementGetPid(ref, pid);
    // CFHash is only a hash of the token: elements whose numbers are 4,095 apart nearly always share one.
    const token = pid[0] > 0 && scope.bytes(scope.own(this.#ax._AXUIElementRemoteTokenCreate?.(ref) ?? null));
    const identity = token ? identityOf(token) : `${pid[0]}.${cf.CFHash(ref)}`;
    const alike = this.#byIdentity.get(identity) ?? [];
    const known = alike.find((other) => cf.CFEqual(this.#ref(other), ref) !== 0);
    if (known) return known;

    const element = new AxElement(pid[0], identity);
    this.#refs.set(element, ref);
    this.#byIdentity.set(identity, [...alike, element]);
    return element;
  }

  #ref(element: AxElement): Ref {
    const ref = this.#refs.get(element);
    if (!ref) throw new Error("an accessibility element was used outside its session");
    return ref;
  }

  [Symbol.dispose](): void {
    this.#refs.clear();
    this.#scope[Symbol.dispose]();
  }
}

/** The elements in a value, whether it is one element or a list. */
export function elementsIn(value: AxValue): AxElement[] {
  return (Array.isArray(value) ? value : [value]).filter((item) => item instanceof AxElement);
}
