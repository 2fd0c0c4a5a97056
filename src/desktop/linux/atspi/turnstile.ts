/** After waiting this long for the lock, a process takes its holder to be stopped, and asks without it. */
const PATIENCE_MS = 3000;
/** One answer usually leads straight to the next question, so for this long the lock is kept in between. */
const RUN_MS = 10;

/**
 * Lets one hotdesk process at a time put questions to an app. Chromium answers every waiting question before it does
 * anything else, so a crowd that never pauses would keep it from updating its trees, and from taking the person's keys.
 */
export class Turnstile implements Disposable {
  readonly #file: Deno.FsFile;
  #inside = 0;
  #entered: Promise<unknown> = Promise.resolve();
  /** A wait for the kernel's lock cannot be cancelled, so it may outlast the questions that began it. */
  #isWaiting = false;
  #isClosed = false;
  /** Undefined while the lock is not held. */
  #lockedAt?: number;
  #leaving?: ReturnType<typeof setTimeout>;

  /** The lock is on the app's file in /proc, which every desk shares and nobody has to remove. */
  constructor(pid: number) {
    this.#file = Deno.openSync(`/proc/${pid}/stat`);
  }

  async pass<T>(ask: () => Promise<T>): Promise<T> {
    this.#inside++;
    if (this.#lockedAt === undefined && !this.#isWaiting && !this.#isClosed) this.#entered = this.#enter();
    try {
      await this.#entered;
      return await ask();
    } finally {
      this.#inside--;
      if (performance.now() - (this.#lockedAt ?? 0) > RUN_MS) this.#leaveIfEmpty();
      else this.#leaving ??= setTimeout(() => this.#leaveIfEmpty());
    }
  }

  async #enter(): Promise<void> {
    if (this.#file.tryLockSync(true)) return void (this.#lockedAt = performance.now());
    this.#isWaiting = true;
    await new Promise((goOn) => {
      const timer = setTimeout(goOn, PATIENCE_MS);
      this.#file.lock(true).then(goOn, goOn).then(() => {
        clearTimeout(timer);
        this.#isWaiting = false;
        this.#lockedAt = performance.now();
        this.#leaveIfEmpty();
      });
    });
  }

  #leaveIfEmpty(): void {
    clearTimeout(this.#leaving);
    this.#leaving = undefined;
    if (this.#inside > 0 || this.#lockedAt === undefined || this.#isClosed) return;
    this.#file.unlockSync();
    this.#lockedAt = undefined;
  }

  [Symbol.dispose](): void {
    clearTimeout(this.#leaving);
    if (!this.#isClosed) this.#file.close();
    this.#isClosed = true;
  }
}
