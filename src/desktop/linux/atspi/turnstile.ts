/** After this long, the holder is taken to be stopped. */
const PATIENCE_MS = 3000;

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

  /** The lock is on the process's own entry, which every desk shares and nobody has to remove. */
  constructor(pid: number) {
    this.#file = Deno.openSync(`/proc/${pid}/stat`);
  }

  async pass<T>(ask: () => Promise<T>): Promise<T> {
    if (this.#inside++ === 0 && !this.#isWaiting && !this.#isClosed) this.#entered = this.#enter();
    try {
      await this.#entered;
      return await ask();
    } finally {
      this.#inside--;
      this.#leaveIfEmpty();
    }
  }

  async #enter(): Promise<void> {
    if (this.#file.tryLockSync(true)) return;
    this.#isWaiting = true;
    await new Promise((goOn) => {
      const timer = setTimeout(goOn, PATIENCE_MS);
      this.#file.lock(true).then(goOn, goOn).then(() => {
        clearTimeout(timer);
        this.#isWaiting = false;
        this.#leaveIfEmpty();
      });
    });
  }

  #leaveIfEmpty(): void {
    if (this.#inside === 0 && !this.#isWaiting && !this.#isClosed) this.#file.unlockSync();
  }

  [Symbol.dispose](): void {
    if (!this.#isClosed) this.#file.close();
    this.#isClosed = true;
  }
}
