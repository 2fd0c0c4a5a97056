import { XcbConnection } from "../../../../ffi/linux/xcb.ts";
import type { Environment } from "../../../base/environment.ts";
import { HotdeskError } from "../../../base/errors.ts";
import { delay } from "../../../base/waiting.ts";

/** Opcodes of the core protocol. */
export const OP = {
  createWindow: 1,
  changeWindowAttributes: 2,
  getWindowAttributes: 3,
  destroyWindow: 4,
  configureWindow: 12,
  getGeometry: 14,
  queryTree: 15,
  internAtom: 16,
  changeProperty: 18,
  getProperty: 20,
  setSelectionOwner: 22,
  getSelectionOwner: 23,
  convertSelection: 24,
  sendEvent: 25,
  grabPointer: 26,
  grabKeyboard: 31,
  grabKey: 33,
  ungrabKey: 34,
  allowEvents: 35,
  queryPointer: 38,
  translateCoordinates: 40,
  getInputFocus: 43,
  freePixmap: 54,
  getImage: 73,
  queryExtension: 98,
  changeKeyboardMapping: 100,
  getKeyboardMapping: 101,
} as const;

const REPLY_TIMEOUT_MS = 10_000;
/** A reply usually takes microseconds, so blocking this long is cheaper than a trip through the event loop. */
const BLOCK_MS = 4;
const BLOCKING_TRIES = 2;
const EVENT_MASK = 1 << 11;
const INPUT_ONLY = 2;
const OVERRIDE_REDIRECT = 1 << 9;
const MAX_PROPERTY_WORDS = 0x10000;

/** Two 16-bit fields as one word of a request. */
export const pair = (first: number, second: number): number => first & 0xffff | second << 16;

/** An X server. A request is its opcode, its one data byte and its 32-bit words; those made together share a trip. */
export class Display implements Disposable {
  readonly root: number;
  readonly #listeners = new Set<{ window: number; mask: number; hear: (event: DataView) => void }>();
  /** For each subscriber, what to call when the server goes away. */
  readonly #subscribers = new Set<{ onClose: () => void }>();
  #isDelivering = false;
  readonly #connection: XcbConnection;
  readonly #atoms = new Map<string, Promise<number>>();
  readonly #extensions = new Map<string, Promise<number | undefined>>();

  private constructor(connection: XcbConnection) {
    this.#connection = connection;
    this.root = connection.root();
  }

  static open(env: Environment): Display | undefined {
    const name = env.get("DISPLAY");
    const connection = name ? XcbConnection.open(name, env.get("XAUTHORITY")) : undefined;
    return connection && new Display(connection);
  }

  get isOpen(): boolean {
    return this.#connection.isOpen;
  }

  /** Queues a request that has no reply. It goes out with the next one that has, or on `sync`. */
  tell(opcode: number, data: number, ...words: number[]): void {
    this.#connection.send(encode(opcode, data, words), false);
  }

  /** Undefined when the server refuses, as it does for a window that is gone. */
  async ask(opcode: number, data: number, ...words: number[]): Promise<DataView | undefined> {
    const sequence = this.#connection.send(encode(opcode, data, words), true);
    await Promise.resolve(); // Lets the caller queue more.
    this.#connection.flush();
    let reply;
    for (let tries = 0; (reply = this.#connection.takeReply(sequence)) === undefined; tries++) {
      if (tries * BLOCK_MS > REPLY_TIMEOUT_MS) {
        throw new HotdeskError("app_unresponsive", "the X server does not answer");
      }
      if (tries < BLOCKING_TRIES) this.#connection.blockForInput(BLOCK_MS);
      else await delay(BLOCK_MS);
    }
    this.#dispatchEvents();
    return reply ?? undefined;
  }

  /** Sends what is queued. libxcb reads as it writes, so that may bring events. */
  flush(): void {
    this.#connection.flush();
    queueMicrotask(() => this.#dispatchEvents());
  }

  /** Returns once the server has carried out every earlier request, and the listeners have its events. */
  async sync(): Promise<void> {
    await this.ask(OP.getInputFocus, 0);
  }

  newId(): number {
    return this.#connection.newId();
  }

  /** A window of this connection's own that is never shown, for a `using` scope. */
  hiddenWindow(): Disposable & { xid: number } {
    const xid = this.newId();
    this.tell(OP.createWindow, 0, xid, this.root, 0, pair(1, 1), pair(0, INPUT_ONLY), 0, OVERRIDE_REDIRECT, 1);
    return { xid, [Symbol.dispose]: () => (this.tell(OP.destroyWindow, 0, xid), this.flush()) };
  }

  atom(name: string): Promise<number> {
    if (!this.#atoms.has(name)) {
      this.#atoms.set(name, this.ask(OP.internAtom, 0, ...named(name)).then((reply) => reply?.getUint32(8, true) ?? 0));
    }
    return this.#atoms.get(name)!;
  }

  /** An extension's opcode; undefined when the server lacks it. */
  extension(name: string): Promise<number | undefined> {
    if (!this.#extensions.has(name)) {
      const reply = this.ask(OP.queryExtension, 0, ...named(name));
      this.#extensions.set(name, reply.then((found) => found?.getUint8(9) || undefined));
    }
    return this.#extensions.get(name)!;
  }

  /** A property's 32-bit values; none when it or the window is missing. */
  async numbers(window: number, property: string | number): Promise<number[]> {
    const bytes = await this.#property(window, property);
    return Array.from(new Uint32Array(bytes.buffer, bytes.byteOffset, bytes.length >> 2));
  }

  async text(window: number, property: string | number): Promise<string> {
    const bytes = await this.#property(window, property);
    return bytes.length > 0 ? new TextDecoder().decode(bytes) : "";
  }

  /** Sends an event of up to eight words to the clients that select `mask`, or with 0 to the window's own client. */
  sendEvent(window: number, mask: number, event: number[]): void {
    this.tell(OP.sendEvent, 0, window, mask, ...event, ...Array(8 - event.length).fill(0));
  }

  /** Selects a window's events for a `using` scope. `hear` is given all events, each time that a reply comes. */
  listen(window: number, mask: number, hear: (event: DataView) => void): Disposable {
    const listener = { window, mask, hear };
    const select = (): void => {
      const masks = [...this.#listeners].filter((other) => other.window === window).map(({ mask }) => mask);
      this.tell(OP.changeWindowAttributes, 0, window, EVENT_MASK, masks.reduce((all, one) => all | one, 0));
    };
    this.#listeners.add(listener);
    select();
    return { [Symbol.dispose]: () => (this.#listeners.delete(listener), select(), this.flush()) };
  }

  /** For a `using` scope, the listeners get each event as it comes, rather than with the next reply. */
  deliverEvents(onClose: () => void): Disposable {
    const subscriber = { onClose };
    this.#subscribers.add(subscriber);
    if (!this.#isDelivering) this.#deliver();
    return { [Symbol.dispose]: () => void this.#subscribers.delete(subscriber) };
  }

  /** From now on, a stopped process is continued by the next event. */
  refuseToStayStopped(): void {
    this.#connection.continueOnInput();
  }

  async #deliver(): Promise<void> {
    this.#isDelivering = true;
    for (this.flush(); this.#subscribers.size > 0 && this.isOpen; this.#dispatchEvents()) {
      await this.#connection.awaitInput();
    }
    this.#isDelivering = false;
    for (const { onClose } of this.#subscribers) onClose();
  }

  /** `property` is a name, or one of the protocol's predefined atoms. */
  async #property(window: number, property: string | number): Promise<Uint8Array> {
    const atom = await (typeof property === "string" ? this.atom(property) : property);
    const reply = await this.ask(OP.getProperty, 0, window, atom, 0, 0, MAX_PROPERTY_WORDS);
    if (!reply) return new Uint8Array();
    return new Uint8Array(reply.buffer, 32, reply.getUint32(16, true) * reply.getUint8(1) / 8);
  }

  #dispatchEvents(): void {
    for (let event; (event = this.#connection.takeEvent());) {
      for (const { hear } of this.#listeners) hear(event);
    }
  }

  [Symbol.dispose](): void {
    this.#connection[Symbol.dispose]();
  }
}

function encode(opcode: number, data: number, words: number[]): Uint8Array<ArrayBuffer> {
  // The words are copied into a buffer of their own, since a small typed array has no stable address.
  const request = new Uint32Array(new ArrayBuffer(4 + 4 * words.length));
  request.set([pair(opcode | data << 8, request.length), ...words]);
  return new Uint8Array(request.buffer);
}

/** A name as requests carry it: its length, then its padded bytes. */
function named(name: string): number[] {
  return [name.length, ...padded(new TextEncoder().encode(name))];
}

/** Bytes as the whole words that a request is made of. */
export function padded(bytes: Uint8Array): Uint32Array {
  const words = new Uint32Array(bytes.length + 3 >> 2);
  new Uint8Array(words.buffer).set(bytes);
  return words;
}
