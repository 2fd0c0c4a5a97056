const SYMBOLS = {
  dbus_connection_open_private: { parameters: ["buffer", "pointer"], result: "pointer" },
  dbus_connection_close: { parameters: ["pointer"], result: "void" },
  dbus_connection_unref: { parameters: ["pointer"], result: "void" },
  dbus_connection_get_is_connected: { parameters: ["pointer"], result: "u32" },
  dbus_connection_get_is_authenticated: { parameters: ["pointer"], result: "u32" },
  dbus_connection_get_unix_fd: { parameters: ["pointer", "buffer"], result: "u32" },
  dbus_connection_has_messages_to_send: { parameters: ["pointer"], result: "u32" },
  dbus_connection_send: { parameters: ["pointer", "pointer", "buffer"], result: "u32" },
  dbus_connection_read_write: { parameters: ["pointer", "i32"], result: "u32" },
  dbus_connection_pop_message: { parameters: ["pointer"], result: "pointer" },
  dbus_validate_path: { parameters: ["buffer", "pointer"], result: "u32" },
  dbus_message_new_method_call: { parameters: ["buffer", "buffer", "buffer", "buffer"], result: "pointer" },
  dbus_message_new_signal: { parameters: ["buffer", "buffer", "buffer"], result: "pointer" },
  dbus_message_set_destination: { parameters: ["pointer", "buffer"], result: "u32" },
  dbus_message_unref: { parameters: ["pointer"], result: "void" },
  dbus_message_get_reply_serial: { parameters: ["pointer"], result: "u32" },
  dbus_message_get_error_name: { parameters: ["pointer"], result: "pointer" },
  dbus_message_iter_init: { parameters: ["pointer", "buffer"], result: "u32" },
  dbus_message_iter_get_arg_type: { parameters: ["buffer"], result: "i32" },
  dbus_message_iter_get_basic: { parameters: ["buffer", "buffer"], result: "void" },
  dbus_message_iter_recurse: { parameters: ["buffer", "buffer"], result: "void" },
  dbus_message_iter_next: { parameters: ["buffer"], result: "u32" },
  dbus_message_iter_init_append: { parameters: ["pointer", "buffer"], result: "void" },
  dbus_message_iter_append_basic: { parameters: ["buffer", "i32", "buffer"], result: "u32" },
  dbus_message_iter_open_container: { parameters: ["buffer", "i32", "buffer", "buffer"], result: "u32" },
  dbus_message_iter_close_container: { parameters: ["buffer", "buffer"], result: "u32" },
  // libc's, found through libdbus's own dependencies.
  poll: { parameters: ["buffer", "usize", "i32"], result: "i32", nonblocking: true },
  blockingPoll: { name: "poll", parameters: ["buffer", "usize", "i32"], result: "i32" },
} as const;

type Libdbus = Deno.DynamicLibrary<typeof SYMBOLS>["symbols"];
type Bytes = Uint8Array<ArrayBuffer>;

/** A value with its D-Bus type. `r` is a struct, `v` a variant, and an array names its items' signature. */
export type Argument =
  | ["i" | "u" | "b" | "d" | "h", number]
  | ["s", string]
  | ["v", Argument]
  | ["r", Argument[]]
  | ["a", Argument[], string];

export interface Method {
  /** Absent on a connection straight to an app. */
  destination?: string;
  path: string;
  interface: string;
  member: string;
  args: Argument[];
}

export interface Reply {
  serial: number;
  /** The error's name, when the call failed. */
  error?: string;
  /** Arrays, structs and dictionary entries are arrays; a variant is its value. */
  values: unknown[];
}

const [POLLIN, POLLOUT] = [1, 4];
const ITERATOR_BYTES = 128;
/**
 * During the handshake libdbus does not tell whether it has something to send, so each wait for the peer is this short.
 */
const HANDSHAKE_STEP_MS = 1;

let library: Deno.DynamicLibrary<typeof SYMBOLS> | undefined;

/** A private connection. Only `blockUntilReady` blocks. */
export class DbusConnection implements Disposable {
  readonly #dbus: Libdbus;
  #handle: Deno.PointerValue;
  // Allocating native buffers would cost more than the calls that use them, so these are reused.
  readonly #iterators: Bytes[] = [];
  readonly #scratch = new DataView(new ArrayBuffer(8));
  readonly #scratchBytes = new Uint8Array(this.#scratch.buffer);
  readonly #watched = new Int32Array(new ArrayBuffer(8));
  readonly #descriptor = new Int32Array(new ArrayBuffer(4));
  readonly #names = new Map<string, Bytes>();
  readonly #path = new Uint8Array(1024);
  #text = { bytes: new Uint8Array(), address: 0n };
  readonly #encoder = new TextEncoder();

  private constructor(dbus: Libdbus, handle: Deno.PointerValue) {
    this.#dbus = dbus;
    this.#handle = handle;
  }

  /** Undefined when nothing listens there. Throws when libdbus-1 is not installed. */
  static open(address: string): DbusConnection | undefined {
    const dbus = (library ??= Deno.dlopen("libdbus-1.so.3", SYMBOLS)).symbols;
    const handle = dbus.dbus_connection_open_private(new TextEncoder().encode(`${address}\0`), null);
    return handle ? new DbusConnection(dbus, handle) : undefined;
  }

  get isOpen(): boolean {
    return this.#handle !== null && this.#dbus.dbus_connection_get_is_connected(this.#handle) !== 0;
  }

  /** The socket's descriptor, which a message can carry as an argument of type `h`. */
  get socket(): number {
    const descriptor = this.#descriptor;
    return this.#handle && this.#dbus.dbus_connection_get_unix_fd(this.#handle, descriptor) ? descriptor[0] : -1;
  }

  /** Queues a message, and returns the serial that a reply will carry; undefined when it cannot be sent. */
  send(method: Method, kind: "call" | "signal" = "call"): number | undefined {
    const dbus = this.#dbus;
    const { written } = this.#encoder.encodeInto(method.path, this.#path);
    if (!this.#handle || written === this.#path.length) return undefined;
    this.#path[written] = 0;
    // libdbus aborts the process on a malformed path, and paths come back from state files.
    if (!dbus.dbus_validate_path(this.#path, null)) return undefined;
    const destination = method.destination ? this.#name(method.destination) : null;
    const [face, member] = [this.#name(method.interface), this.#name(method.member)];
    const message = kind === "call"
      ? dbus.dbus_message_new_method_call(destination, this.#path, face, member)
      : dbus.dbus_message_new_signal(this.#path, face, member);
    if (kind === "signal") dbus.dbus_message_set_destination(message, destination);
    if (method.args.length > 0) dbus.dbus_message_iter_init_append(message, this.#iterator(0));
    for (const argument of method.args) this.#append(argument, 0);
    dbus.dbus_connection_send(this.#handle, message, this.#scratchBytes);
    dbus.dbus_message_unref(message);
    return this.#scratch.getUint32(0, true);
  }

  /** Moves what bytes it can in both directions, and returns the replies that are complete. Signals are not read. */
  receive(onSignal?: () => void): Reply[] {
    const dbus = this.#dbus;
    const replies: Reply[] = [];
    if (!this.#handle) return replies;
    dbus.dbus_connection_read_write(this.#handle, 0);
    for (let message; (message = dbus.dbus_connection_pop_message(this.#handle));) {
      const serial = dbus.dbus_message_get_reply_serial(message);
      if (serial !== 0) {
        const name = dbus.dbus_message_get_error_name(message);
        const values = dbus.dbus_message_iter_init(message, this.#iterator(0)) ? this.#readAll(0) : [];
        replies.push({ serial, error: name ? Deno.UnsafePointerView.getCString(name) : undefined, values });
      } else onSignal?.();
      dbus.dbus_message_unref(message);
    }
    return replies;
  }

  /** Waits, on another thread, until `receive` has something to do. */
  async ready(timeoutMs: number): Promise<void> {
    const watched = new Int32Array(new ArrayBuffer(8));
    if (!this.#fillPollRequest(watched)) return;
    const isAuthenticated = this.#dbus.dbus_connection_get_is_authenticated(this.#handle);
    await this.#dbus.poll(watched, 1n, isAuthenticated ? timeoutMs : HANDSHAKE_STEP_MS);
    watched.fill(0); // Keeps the buffer alive while the other thread writes to it.
  }

  /** The same on this thread. False when the time ran out. */
  blockUntilReady(timeoutMs: number): boolean {
    return this.#fillPollRequest(this.#watched) && this.#dbus.blockingPoll(this.#watched, 1n, timeoutMs) > 0;
  }

  /** False when the connection has no socket any more. */
  #fillPollRequest(watched: Int32Array): boolean {
    watched[0] = this.socket;
    if (watched[0] < 0) return false;
    const canSend = this.#dbus.dbus_connection_get_is_authenticated(this.#handle) &&
      this.#dbus.dbus_connection_has_messages_to_send(this.#handle);
    watched[1] = POLLIN | (canSend ? POLLOUT : 0);
    return true;
  }

  #append(argument: Argument, depth: number): void {
    const [dbus, iterator, code] = [this.#dbus, this.#iterator(depth), argument[0].charCodeAt(0)];
    if (argument[0] === "a" || argument[0] === "r" || argument[0] === "v") {
      const items = argument[0] === "v" ? [argument[1]] : argument[1];
      const signature = argument[0] === "v" ? argument[1][0] : argument[2];
      const inner = this.#iterator(depth + 1);
      dbus.dbus_message_iter_open_container(iterator, code, signature ? this.#name(signature) : null, inner);
      for (const item of items) this.#append(item, depth + 1);
      dbus.dbus_message_iter_close_container(iterator, inner);
      return;
    }
    if (argument[0] === "s") {
      this.#scratch.setBigUint64(0, this.#stage(argument[1]), true);
    } else if (argument[0] === "d") this.#scratch.setFloat64(0, argument[1], true);
    else this.#scratch.setInt32(0, argument[1], true);
    dbus.dbus_message_iter_append_basic(iterator, code, this.#scratchBytes);
  }

  #readAll(depth: number): unknown[] {
    const iterator = this.#iterator(depth);
    const values: unknown[] = [];
    for (let code; (code = this.#dbus.dbus_message_iter_get_arg_type(iterator));) {
      values.push(this.#read(String.fromCharCode(code), depth));
      if (!this.#dbus.dbus_message_iter_next(iterator)) break;
    }
    return values;
  }

  #read(type: string, depth: number): unknown {
    if ("arev".includes(type)) {
      this.#dbus.dbus_message_iter_recurse(this.#iterator(depth), this.#iterator(depth + 1));
      const items = this.#readAll(depth + 1);
      return type === "v" ? items[0] : items;
    }
    const scratch = this.#scratch;
    scratch.setFloat64(0, 0);
    this.#dbus.dbus_message_iter_get_basic(this.#iterator(depth), this.#scratchBytes);
    if (type === "d") return scratch.getFloat64(0, true);
    if (type === "i") return scratch.getInt32(0, true);
    if (!"sog".includes(type)) return scratch.getUint32(0, true);
    return Deno.UnsafePointerView.getCString(Deno.UnsafePointer.create(scratch.getBigUint64(0, true))!);
  }

  #iterator(depth: number): Bytes {
    return this.#iterators[depth] ??= new Uint8Array(ITERATOR_BYTES);
  }

  /** The address of a copy of the text, good until the next one. */
  #stage(text: string): bigint {
    const needed = 3 * text.length + 1;
    if (this.#text.bytes.length < needed) {
      const bytes = new Uint8Array(new ArrayBuffer(needed));
      this.#text = { bytes, address: BigInt(Deno.UnsafePointer.value(Deno.UnsafePointer.of(bytes))) };
    }
    this.#text.bytes[this.#encoder.encodeInto(text, this.#text.bytes).written] = 0;
    return this.#text.address;
  }

  #name(name: string): Bytes {
    if (!this.#names.has(name)) this.#names.set(name, this.#encoder.encode(`${name}\0`));
    return this.#names.get(name)!;
  }

  [Symbol.dispose](): void {
    if (!this.#handle) return;
    this.#dbus.dbus_connection_close(this.#handle);
    this.#dbus.dbus_connection_unref(this.#handle);
    this.#handle = null;
  }
}
