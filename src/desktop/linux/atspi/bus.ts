import { type Argument, DbusConnection, type Method } from "../../../../ffi/linux/dbus.ts";
import { formatDuration } from "../../../base/duration.ts";
import { HotdeskError } from "../../../base/errors.ts";
import { Turnstile } from "./turnstile.ts";

/** How long a peer may stay silent while it owes a reply. */
export const DEADLINE_MS = 8000;
const WAKE_MS = 100;
/** The longest that a stream of replies may keep the event loop to itself. */
const SLICE_MS = 20;
/** Most replies come in a tenth of a millisecond, and waking from another thread would take several times as long. */
const BLOCK_MS = 1;

interface Call {
  destination: string | undefined;
  sentAt: number;
  signal?: AbortSignal;
  resolve(values: unknown[] | undefined): void;
  reject(error: Error): void;
}

/** Pipelined D-Bus calls: any number are in flight, and a silent peer delays only its own. */
export class Bus implements Disposable {
  readonly #connection: DbusConnection;
  readonly #calls = new Map<number, Call>();
  readonly #lastHeard = new Map<string | undefined, number>();
  #pumping = false;
  /** When the event loop last had a turn, as far as this connection knows. */
  #yieldedAt = 0;
  #onSignal?: () => void;
  #turnstile?: Turnstile;

  private constructor(connection: DbusConnection) {
    this.#connection = connection;
  }

  /** A connection straight to one app. */
  static toPeer(address: string): Bus | undefined {
    const connection = DbusConnection.open(address);
    return connection && new Bus(connection);
  }

  /** A connection to a bus daemon. */
  static async join(address: string): Promise<Bus | undefined> {
    const bus = Bus.toPeer(address);
    if (await bus?.askDaemon("Hello").catch(() => undefined)) return bus;
    bus?.[Symbol.dispose]();
  }

  get isOpen(): boolean {
    return this.#connection.isOpen;
  }

  /**
   * This connection's own socket. Passed as an extra argument of a call, it keeps the connection open until the peer
   * has dealt with that call, even if this process exits first.
   */
  get keepOpen(): Argument {
    return ["h", this.#connection.socket];
  }

  /** From now on, calls wait while another process has calls open to this app. */
  takeTurnsAt(pid: number): void {
    this.#turnstile = new Turnstile(pid);
  }

  /** The reply's values; undefined when the peer answers with an error, or has gone. */
  call<Values extends unknown[]>(method: Method, signal?: AbortSignal): Promise<Values | undefined> {
    return this.#turnstile?.pass(() => this.#call<Values>(method, signal)) ?? this.#call(method, signal);
  }

  #call<Values extends unknown[]>(method: Method, signal?: AbortSignal): Promise<Values | undefined> {
    if (signal?.aborted) return Promise.reject(signal.reason);
    const serial = this.#connection.send(method);
    if (serial === undefined) return Promise.resolve(undefined);
    return new Promise<unknown[] | undefined>((resolve, reject) => {
      this.#calls.set(serial, { destination: method.destination, sentAt: performance.now(), signal, resolve, reject });
      if (!this.#pumping) this.#pump();
    }) as Promise<Values | undefined>;
  }

  /** Sends a signal to one destination. */
  signal(signal: Method): void {
    this.#connection.send(signal, "signal");
  }

  askDaemon<Values extends unknown[]>(member: string, ...args: Argument[]): Promise<Values | undefined> {
    const daemon = "org.freedesktop.DBus";
    return this.call({ destination: daemon, path: "/org/freedesktop/DBus", interface: daemon, member, args });
  }

  /** Calls `onSignal` for each signal that comes, until the connection is closed. */
  listen(onSignal: () => void): void {
    this.#onSignal = onSignal;
    if (!this.#pumping) this.#pump();
  }

  async #pump(): Promise<void> {
    this.#pumping = true;
    await Promise.resolve(); // Lets the caller queue more.
    const isWanted = (): boolean => this.#calls.size > 0 || !!this.#onSignal;
    while (isWanted()) {
      const replies = this.#connection.receive(this.#onSignal);
      const now = performance.now();
      for (const { serial, error, values } of replies) {
        const call = this.#calls.get(serial);
        this.#calls.delete(serial);
        if (call) this.#lastHeard.set(call.destination, now);
        call?.resolve(error ? undefined : values);
      }
      if (replies.length === 0 && !this.isOpen) break;
      const isInSlice = now - this.#yieldedAt < SLICE_MS;
      if (isInSlice && (replies.length > 0 || this.#calls.size > 0 && this.#connection.blockUntilReady(BLOCK_MS))) {
        await Promise.resolve(); // Lets those who have their answers ask their next questions.
        continue;
      }
      this.#expire(now);
      if (!isWanted()) break;
      await this.#connection.ready(replies.length > 0 ? 0 : WAKE_MS);
      this.#yieldedAt = performance.now();
    }
    for (const call of this.#calls.values()) call.resolve(undefined);
    this.#calls.clear();
    this.#pumping = false;
  }

  #expire(now: number): void {
    for (const [serial, call] of this.#calls) {
      const isSilent = now - Math.max(call.sentAt, this.#lastHeard.get(call.destination) ?? 0) >= DEADLINE_MS;
      if (!isSilent && !call.signal?.aborted) continue;
      this.#calls.delete(serial);
      call.reject(isSilent ? unresponsive() : call.signal!.reason);
    }
  }

  [Symbol.dispose](): void {
    this.#connection[Symbol.dispose]();
    this.#turnstile?.[Symbol.dispose]();
  }
}

export function unresponsive(): HotdeskError {
  return new HotdeskError("app_unresponsive", `the app has not answered for ${formatDuration(DEADLINE_MS)}`, {
    hint: "Look at the window before you repeat an action: it may still happen",
  });
}
