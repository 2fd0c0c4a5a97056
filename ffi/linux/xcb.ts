import { bindByAddress } from "./library.ts";

const SYMBOLS = {
  xcb_connect: { parameters: ["buffer", "buffer"], result: "pointer" },
  xcb_connection_has_error: { parameters: ["pointer"], result: "i32" },
  xcb_disconnect: { parameters: ["pointer"], result: "void" },
  xcb_get_file_descriptor: { parameters: ["pointer"], result: "i32" },
  xcb_get_setup: { parameters: ["pointer"], result: "pointer" },
  xcb_generate_id: { parameters: ["pointer"], result: "u32" },
  xcb_send_request: { parameters: ["pointer", "i32", "buffer", "buffer"], result: "u32" },
  xcb_flush: { parameters: ["pointer"], result: "i32" },
  xcb_poll_for_reply: { parameters: ["pointer", "u32", "buffer", "pointer"], result: "i32" },
  xcb_poll_for_event: { parameters: ["pointer"], result: "pointer" },
  // libc's, found through libxcb's own dependencies.
  free: { parameters: ["pointer"], result: "void" },
  poll: { parameters: ["buffer", "usize", "i32"], result: "i32" },
} as const;

/** Bound apart, since a hook needs neither. `fcntl` is variadic, which on Linux makes no difference to an integer. */
const LISTENING = {
  poll: { ...SYMBOLS.poll, nonblocking: true },
  fcntl: { parameters: ["i32", "i32", "i32"], result: "i32" },
} as const;

type Xcb = Deno.DynamicLibrary<typeof SYMBOLS>["symbols"];

const REQUEST_RAW = 2;
const POLLIN = 1;
const [F_GETFL, F_SETFL, F_SETOWN, F_SETSIG] = [3, 4, 8, 10];
const O_ASYNC = 0x2000;
const SIGCONT = 18;
/** A wait that began just as its connection was closed would otherwise keep its thread for ever. */
const LONGEST_WAIT_MS = 10_000;
const PACKET_BYTES = 32;

// Arguments that every request uses again, since memory that native code can address is slow to allocate.
/** An iovec, after two more that libxcb uses for itself. */
const VECTOR = new BigUint64Array(6).subarray(4);
/** An `xcb_protocol_request_t`: one iovec, no extension, then the opcode and whether there is no reply. */
const DESCRIPTION = BigUint64Array.of(1n, 0n, 0n);
const REPLY = new BigUint64Array(1);

let library: Xcb | undefined;
let listening: Deno.DynamicLibrary<typeof LISTENING> | undefined;
const libc = (): Deno.DynamicLibrary<typeof LISTENING>["symbols"] =>
  (listening ??= Deno.dlopen("libxcb.so.1", LISTENING)).symbols;

/**
 * A connection to an X server. Requests, replies and events are the protocol's own bytes.
 * libxcb fails harmlessly once the server has gone, so the frequent calls only check that the handle is not disposed.
 */
export class XcbConnection implements Disposable {
  readonly #xcb: Xcb;
  readonly #screen: number;
  #handle: Deno.PointerValue;

  private constructor(xcb: Xcb, handle: Deno.PointerValue, screen: number) {
    this.#xcb = xcb;
    this.#handle = handle;
    this.#screen = screen;
  }

  /** Undefined when libxcb is not installed, or no server lets us in. */
  static open(display: string, authority: string | undefined): XcbConnection | undefined {
    try {
      library ??= bindByAddress("libxcb.so.1", SYMBOLS);
    } catch {
      return undefined;
    }
    const xcb = library;
    const screen = new Int32Array(1);
    const handle = withAuthority(authority, () => xcb.xcb_connect(new TextEncoder().encode(`${display}\0`), screen));
    const connection = new XcbConnection(xcb, handle, screen[0]);
    if (connection.isOpen) return connection;
    connection[Symbol.dispose]();
  }

  get isOpen(): boolean {
    return this.#handle !== null && this.#xcb.xcb_connection_has_error(this.#handle) === 0;
  }

  /** The screen's root window, found in the server's greeting. */
  root(): number {
    const setup = new Deno.UnsafePointerView(this.#xcb.xcb_get_setup(this.#handle)!);
    let offset = 40 + (setup.getUint16(24) + 3 & ~3) + 8 * setup.getUint8(29);
    for (let screen = 0; screen < this.#screen; screen++) {
      let depths = setup.getUint8(offset + 39);
      for (offset += 40; depths > 0; depths--) offset += 8 + 24 * setup.getUint16(offset + 2);
    }
    return setup.getUint32(offset);
  }

  newId(): number {
    return this.isOpen ? this.#xcb.xcb_generate_id(this.#handle) : 0;
  }

  /** Queues a request, and returns its sequence number. */
  send(request: Uint8Array<ArrayBuffer>, expectsReply: boolean): number {
    if (!this.#handle) return 0;
    VECTOR[0] = BigInt(Deno.UnsafePointer.value(Deno.UnsafePointer.of(request)));
    VECTOR[1] = BigInt(request.length);
    DESCRIPTION[2] = BigInt(request[0] | (expectsReply ? 0 : 0x100));
    return this.#xcb.xcb_send_request(this.#handle, REQUEST_RAW, VECTOR, DESCRIPTION);
  }

  flush(): void {
    if (this.#handle) this.#xcb.xcb_flush(this.#handle);
  }

  /** The reply if it has come; null when none will, as the server refused the request or went away. */
  takeReply(sequence: number): DataView | null | undefined {
    if (!this.#handle) return null;
    if (!this.#xcb.xcb_poll_for_reply(this.#handle, sequence, REPLY, null)) return undefined;
    const pointer = Deno.UnsafePointer.create(REPLY[0]);
    return pointer && this.#take(pointer, PACKET_BYTES + 4 * new Deno.UnsafePointerView(pointer).getUint32(4));
  }

  takeEvent(): DataView | null {
    const pointer = this.#handle && this.#xcb.xcb_poll_for_event(this.#handle);
    return pointer && this.#take(pointer, PACKET_BYTES);
  }

  /** Blocks this thread until the server sends something, for `timeoutMs` at most. */
  blockForInput(timeoutMs: number): boolean {
    if (!this.isOpen) return true;
    return this.#xcb.poll(Int32Array.of(this.#xcb.xcb_get_file_descriptor(this.#handle), POLLIN), 1n, timeoutMs) > 0;
  }

  /** Waits, on another thread, until the server sends something or the connection is closed. */
  async awaitInput(): Promise<void> {
    if (!this.isOpen) return;
    const watched = new Int32Array(new ArrayBuffer(8));
    watched.set([this.#xcb.xcb_get_file_descriptor(this.#handle), POLLIN]);
    await libc().poll(watched, 1n, LONGEST_WAIT_MS);
    watched.fill(0); // Keeps the buffer alive while the other thread writes to it.
  }

  /** Has the kernel send this process SIGCONT whenever the server sends something. One that is running ignores it. */
  continueOnInput(): void {
    if (!this.isOpen) return;
    const [{ fcntl }, socket] = [libc(), this.#xcb.xcb_get_file_descriptor(this.#handle)];
    fcntl(socket, F_SETOWN, Deno.pid);
    fcntl(socket, F_SETSIG, SIGCONT);
    fcntl(socket, F_SETFL, fcntl(socket, F_GETFL, 0) | O_ASYNC);
  }

  #take(pointer: Deno.PointerObject, length: number): DataView {
    const bytes = new Uint8Array(length);
    Deno.UnsafePointerView.copyInto(pointer, bytes);
    this.#xcb.free(pointer);
    return new DataView(bytes.buffer);
  }

  [Symbol.dispose](): void {
    if (this.#handle) this.#xcb.xcb_disconnect(this.#handle);
    this.#handle = null;
  }
}

/** libxcb takes the name of the cookie file from this process's environment, and from nowhere else. */
function withAuthority<T>(authority: string | undefined, connect: () => T): T {
  const own = Deno.env.get("XAUTHORITY");
  if (authority === undefined || authority === own) return connect();
  Deno.env.set("XAUTHORITY", authority);
  try {
    return connect();
  } finally {
    if (own === undefined) Deno.env.delete("XAUTHORITY");
    else Deno.env.set("XAUTHORITY", own);
  }
}
