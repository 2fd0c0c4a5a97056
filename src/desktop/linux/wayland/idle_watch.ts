// Input anywhere on a Wayland desktop, by `ext_idle_notifier_v1` or the older `org_kde_kwin_idle`.
//
// Neither has a question for the idle time. They send "idled" after a pause of a chosen length, and "resumed" at the
// next input. With a very short pause, that gives the time of each key, but nothing about the time before it was asked.
import type { Host } from "../../../host/host.ts";
import type { Compositor, Global } from "./compositor.ts";

/** Less than the gap between two keys, and more than that between two reports of a moving mouse. */
const PAUSE_MS = 20;
/** How often input that has no such pause is noted again. */
const REPEAT_MS = 250;
/**
 * While an app keeps the screen awake, as for a video, "idled" never comes, exactly as for input without a pause. Only
 * version 2 of `ext_idle_notifier_v1` can ignore such apps. Without it, input that seems to go on for this long is put
 * down to such an app, and not to the person.
 */
const KEPT_AWAKE_MS = 10_000;

const GET_IDLE_TIMEOUT = 0;
const [GET_IDLE_NOTIFICATION, GET_INPUT_IDLE_NOTIFICATION] = [1, 2];
const IDLED = 0;

export class IdleWatch implements Disposable {
  /** The latest input since the watch began. */
  inputAt?: number;
  /** Whether apps that keep the screen awake are ignored. */
  hearsOnlyInput = false;
  readonly #listeners = new Set<(at: number) => void>();
  readonly #compositor: Compositor;
  readonly #host: Host;
  /** When the first pause began. */
  #firstPauseAt?: number;
  /** Absent during a pause. */
  #busySince?: number;
  #repeater?: ReturnType<typeof setInterval>;

  constructor(compositor: Compositor, host: Host) {
    this.#compositor = compositor;
    this.#host = host;
    this.#beginBusy();
    compositor.globals.then((globals) => this.#subscribe(globals) || this[Symbol.dispose]());
  }

  /** False when the compositor has neither protocol, or has gone. */
  get isOpen(): boolean {
    return this.#compositor.isOpen;
  }

  /** How long it has been since a pause was reported; 0 during one. */
  get busyMs(): number {
    return this.#busySince === undefined ? 0 : this.#host.now() - this.#busySince;
  }

  get hasPaused(): boolean {
    return this.#firstPauseAt !== undefined;
  }

  /** Since when no input has been missed; undefined while none can be heard. */
  get listeningSince(): number | undefined {
    if (!this.isOpen || this.#isKeptAwake) return undefined;
    return this.#firstPauseAt ?? this.#host.now();
  }

  listen(onInput: (at: number) => void): Disposable {
    this.#listeners.add(onInput);
    return { [Symbol.dispose]: () => void this.#listeners.delete(onInput) };
  }

  get #isKeptAwake(): boolean {
    return !this.hearsOnlyInput && this.busyMs > KEPT_AWAKE_MS;
  }

  #subscribe(globals: Global[]): boolean {
    const compositor = this.#compositor;
    const [seat, ext, kde] = ["wl_seat", "ext_idle_notifier_v1", "org_kde_kwin_idle"]
      .map((name) => globals.find((global) => global.interface === name));
    const notifier = ext ?? kde;
    if (!seat || !notifier) return false;
    this.hearsOnlyInput = !!ext && ext.version >= 2;
    const [seatId, notifierId] = [compositor.bind(seat, 1), compositor.bind(notifier, this.hearsOnlyInput ? 2 : 1)];
    const id = compositor.newObject((opcode) => opcode === IDLED ? this.#onIdled() : this.#onResumed());
    const request = this.hearsOnlyInput ? GET_INPUT_IDLE_NOTIFICATION : GET_IDLE_NOTIFICATION;
    if (ext) compositor.send(notifierId, request, id, PAUSE_MS, seatId);
    else compositor.send(notifierId, GET_IDLE_TIMEOUT, id, seatId, PAUSE_MS);
    return true;
  }

  #onIdled(): void {
    const at = this.#host.now() - PAUSE_MS;
    if (this.hasPaused) this.#note(at);
    this.#firstPauseAt ??= at;
    this.#busySince = undefined;
    clearInterval(this.#repeater);
  }

  #onResumed(): void {
    this.#beginBusy();
    this.#note(this.#host.now());
  }

  #beginBusy(): void {
    this.#busySince = this.#host.now();
    clearInterval(this.#repeater);
    this.#repeater = setInterval(() => {
      if (this.listeningSince === undefined) clearInterval(this.#repeater);
      // Before the first pause there may have been no input at all.
      else if (this.hasPaused || this.hearsOnlyInput) this.#note(this.#host.now());
    }, REPEAT_MS);
    Deno.unrefTimer(this.#repeater);
  }

  #note(at: number): void {
    this.inputAt = Math.max(at, this.inputAt ?? at);
    for (const onInput of this.#listeners) onInput(at);
  }

  [Symbol.dispose](): void {
    clearInterval(this.#repeater);
    this.#compositor[Symbol.dispose]();
  }
}
