/** A sleep that something else can cut short. */
export class Alarm {
  #hasRung = false;
  #endSleep = (): void => {};

  readonly ring = (): void => {
    this.#hasRung = true;
    this.#endSleep();
  };

  /** Sleeps until it rings, the signal aborts or `ms` have passed. True if it rang, even before the sleep began. */
  async sleep(ms: number, signal?: AbortSignal): Promise<boolean> {
    if (!this.#hasRung && !signal?.aborted) {
      const { promise, resolve } = Promise.withResolvers<void>();
      const timer = setTimeout(this.#endSleep = resolve, Math.max(0, ms));
      signal?.addEventListener("abort", this.ring);
      await promise;
      signal?.removeEventListener("abort", this.ring);
      clearTimeout(timer);
    }
    const hasRung = this.#hasRung;
    this.#hasRung = false;
    return hasRung;
  }
}
