/** Random choices that a seed repeats. Each actor has its own, so that their timing does not change what they choose. */
export class Dice {
  #state: number;

  constructor(seed: number, actor: string) {
    this.#state = [...actor].reduce((hash, letter) => Math.imul(hash, 31) + letter.charCodeAt(0), seed) >>> 0;
  }

  /** From `low` up to `high`. */
  between(low: number, high: number): number {
    this.#state = this.#state + 0x9e3779b9 >>> 0;
    let mixed = Math.imul(this.#state ^ this.#state >>> 16, 0x85ebca6b);
    mixed = Math.imul(mixed ^ mixed >>> 13, 0xc2b2ae35);
    return low + (high - low) * ((mixed ^ mixed >>> 16) >>> 0) / 2 ** 32;
  }

  chance(share: number): boolean {
    return this.between(0, 1) < share;
  }

  pick<T>(items: readonly T[]): T {
    return items[Math.floor(this.between(0, items.length))];
  }

  digits(count: number): string {
    return Array.from({ length: count }, () => this.pick([..."0123456789"])).join("");
  }

  /** Deals every item before any comes again, so that a short run has some of each. */
  deck<T>(items: readonly T[]): () => T {
    const left: T[] = [];
    return () => {
      if (left.length === 0) left.push(...items);
      return left.splice(Math.floor(this.between(0, left.length)), 1)[0];
    };
  }
}
