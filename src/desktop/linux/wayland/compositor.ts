// Just enough of Wayland's wire format to list a compositor's globals and use one. No message here has a descriptor.
import type { Environment } from "../../../base/environment.ts";

const DISPLAY = 1;
const [SYNC, GET_REGISTRY] = [0, 1];
const [BIND, GLOBAL] = [0, 0];
const HEADER_BYTES = 8;

/** Something that the compositor offers. `number` is what the protocol calls its name. */
export interface Global {
  number: number;
  interface: string;
  version: number;
}

type Listener = (opcode: number, body: DataView) => void;

/** A connection to the compositor. It does not keep the process alive. */
export class Compositor implements Disposable {
  /** Every global, once the compositor has listed them; none if it goes first. */
  readonly globals: Promise<Global[]>;
  isOpen = true;
  readonly #socket: Deno.UnixConn;
  readonly #listeners = new Map<number, Listener>();
  readonly #registry: number;
  #lastId = DISPLAY;
  #sending: Promise<unknown> = Promise.resolve();

  private constructor(socket: Deno.UnixConn) {
    this.#socket = socket;
    socket.unref();
    const globals: Global[] = [];
    this.#registry = this.newObject((opcode, body) => opcode === GLOBAL && globals.push(readGlobal(body)));
    this.send(DISPLAY, GET_REGISTRY, this.#registry);
    this.globals = new Promise((resolve) => {
      this.send(DISPLAY, SYNC, this.newObject(() => resolve(globals)));
      const close = (): void => (this[Symbol.dispose](), resolve([]));
      this.#receive().then(close, close);
    });
  }

  /** Undefined when nothing listens there. It does not wait for the compositor to answer. */
  static async connect(env: Environment): Promise<Compositor | undefined> {
    const [name, folder] = [env.get("WAYLAND_DISPLAY") || "wayland-0", env.get("XDG_RUNTIME_DIR")];
    const path = name.startsWith("/") ? name : folder && `${folder}/${name}`;
    const socket = path && await Deno.connect({ transport: "unix", path }).catch(() => undefined);
    return socket ? new Compositor(socket) : undefined;
  }

  /** The id for an object that the next request makes. */
  newObject(hear?: Listener): number {
    this.#lastId++;
    if (hear) this.#listeners.set(this.#lastId, hear);
    return this.#lastId;
  }

  bind(global: Global, version: number): number {
    const id = this.newObject();
    const name = new Uint32Array(global.interface.length + 4 >> 2);
    new TextEncoder().encodeInto(global.interface, new Uint8Array(name.buffer));
    this.send(this.#registry, BIND, global.number, global.interface.length + 1, ...name, version, id);
    return id;
  }

  send(object: number, opcode: number, ...words: number[]): void {
    const message = Uint32Array.of(object, HEADER_BYTES + 4 * words.length << 16 | opcode, ...words);
    this.#sending = this.#sending.then(() => this.#socket.write(new Uint8Array(message.buffer)))
      .catch(() => this[Symbol.dispose]());
  }

  async #receive(): Promise<void> {
    const chunk = new Uint8Array(4096);
    let unread = new Uint8Array();
    for (let count; (count = await this.#socket.read(chunk)) !== null;) {
      unread = Uint8Array.of(...unread, ...chunk.subarray(0, count));
      while (unread.length >= HEADER_BYTES) {
        const header = new DataView(unread.buffer, unread.byteOffset);
        const size = header.getUint16(6, true);
        if (size > unread.length) break;
        // It throws for a size that is less than the header's, which ends the connection.
        const body = new DataView(unread.buffer, unread.byteOffset + HEADER_BYTES, size - HEADER_BYTES);
        this.#listeners.get(header.getUint32(0, true))?.(header.getUint16(4, true), body);
        unread = unread.subarray(size);
      }
    }
  }

  [Symbol.dispose](): void {
    if (this.isOpen) this.#socket.close();
    this.isOpen = false;
  }
}

function readGlobal(body: DataView): Global {
  const name = new Uint8Array(body.buffer, body.byteOffset + 8, body.getUint32(4, true) - 1);
  const [number, version] = [0, body.byteLength - 4].map((at) => body.getUint32(at, true));
  return { number, interface: new TextDecoder().decode(name), version };
}
