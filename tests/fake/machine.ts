// Clocks and processes for the product's own code, inside one test. Every timer belongs to the process that set it,
// and one fires at a time, so a process can be killed or stopped between any two of its steps.
import { setImmediate } from "node:timers";
import { memoryFiles } from "./files.ts";

/** Replaces properties until the result is disposed of. */
export function replace(object, replacements) {
  const originals = Object.fromEntries(Object.keys(replacements).map((name) => [name, object[name]]));
  Object.assign(object, replacements);
  return { originals, [Symbol.dispose]: () => void Object.assign(object, originals) };
}

/** For `using`. While one exists, all timers and clocks are its own, and so are the files under /desk. */
export class Machine {
  /** Stops in sleep and is never stepped. */
  now = 100_000;
  wallOffset = 0;
  /** The process that is running. */
  current;
  #living = new Map();
  #births = 0;
  #timers = [];
  #failure;
  #replaced = new DisposableStack();

  constructor({ clock = () => this.now, ...fileHooks } = {}) {
    this.clock = clock;
    const clear = (timer) => void (timer && (timer.isCleared = true));
    this.#replaced.use(replace(globalThis, {
      setTimeout: (run, ms, ...args) => this.after(ms, () => run(...args)),
      setInterval: (run, ms) => Object.assign(this.after(ms, run), { every: ms }),
      clearTimeout: clear,
      clearInterval: clear,
    }));
    this.#replaced.use(replace(performance, { now: () => this.now }));
    this.#replaced.use(replace(Date, { now: () => this.wall }));
    // As in the product, where each missing state file would cost a stack.
    this.#replaced.use(replace(Error, { stackTraceLimit: Deno.env.get("HOTDESK_DEBUG") ? 20 : 0 }));
    const files = memoryFiles({ ...fileHooks, lock: (path) => this.#lockFile(path), now: () => this.wall });
    this.#replaced.use(replace(Deno, files));
  }

  get wall() {
    return this.now + this.wallOffset;
  }

  /** Runs `run` as a step of the process. With none, it is the outside world's. */
  after(ms, run, process = this.current) {
    return this.#schedule({ at: this.now + Math.max(0, Math.ceil(ms ?? 0)), run, process });
  }

  #schedule(timer) {
    this.#timers.splice(this.#timers.findLastIndex(({ at }) => at <= timer.at) + 1, 0, timer);
    return timer;
  }

  /** Whatever is done under the kernel lock is one step, so nobody ever finds it taken. */
  #lockFile(path) {
    return new Promise((resolve) =>
      this.after(0, () => {
        if (path.endsWith("/locks.mutex")) this.current?.onKernelLock?.();
        resolve();
      })
    );
  }

  /** Takes the lowest free pid, so pids are reused all the time. With no program, it idles until it is killed. */
  spawn(role, program, { parent, startMs = 0 } = {}) {
    let pid = 1;
    while (this.#living.has(pid)) pid++;
    const id = { pid, started: String(++this.#births), space: "0" };
    const process = { id, role, parent, alive: true, stoppedUntil: 0, hasProgram: !!program, listeners: new Set() };
    Object.assign(process, { host: this.#hostOf(process), bornAt: this.now });
    this.#living.set(pid, process);
    if (!program) return process;
    const start = () => program(process).catch((error) => this.fail(error)).then(() => this.kill(process));
    this.after(startMs, start, process);
    return process;
  }

  #hostOf(self) {
    return {
      now: () => this.clock(this),
      ...{ boot: "boot", space: "0", pid: self.id.pid },
      process: (pid) => {
        const found = this.#living.get(pid);
        return found && { id: found.id, parent: found.parent?.alive ? found.parent.id.pid : 0, name: found.role };
      },
      environment: (pid) => new Map(this.#living.get(pid)?.environment),
      sealDescriptors() {},
      pids: () => [...this.#living.keys()],
      // Sending is a step of its own, so a crash can lose a wake-up. Commands here ignore SIGTERM.
      kill: (pid, signal) => {
        const target = this.#living.get(pid);
        this.after(0, () => {
          if (signal === "SIGKILL") this.kill(target);
          if (signal === "SIGURG") this.after(0, () => target.listeners.forEach((hear) => hear()), target);
        });
      },
      onSignal: (_signal, hear) => (self.listeners.add(hear), { [Symbol.dispose]: () => self.listeners.delete(hear) }),
    };
  }

  living() {
    return [...this.#living.values()];
  }

  kill(process) {
    if (!process.alive) return;
    this.#living.delete(process.id.pid);
    Object.assign(process, { alive: false, diedAt: this.now });
    process.onExit?.();
  }

  /** Makes `advance` throw, since the product would catch what is thrown at it. */
  fail(error) {
    this.#failure ??= error;
  }

  /** Runs whatever is due in the next `ms`, or until `isOver`. False if nothing is left to run. */
  async advance(ms, isOver = () => false) {
    const end = this.now + ms;
    while (true) {
      // All that the last step set off has happened by the next turn of the real event loop.
      await new Promise(setImmediate);
      this.current = undefined;
      if (this.#failure) throw this.#failure;
      this.#timers = this.#timers.filter(({ isCleared, process }) => !isCleared && (process?.alive ?? true));
      const [timer] = this.#timers;
      if (isOver()) return true;
      if (!timer || timer.at > end) return (this.now = end, !!timer);
      this.#step(this.#timers.shift());
    }
  }

  #step(timer) {
    const { process } = timer;
    this.now = Math.max(this.now, timer.at);
    if (process?.fault && process.stoppedUntil <= this.now && process.fault.afterSteps-- === 0) process.fault.strike();
    if (process && (!process.alive || process.stoppedUntil > this.now)) {
      return this.#schedule(Object.assign(timer, { at: process.stoppedUntil }));
    }
    if (timer.every) this.#schedule(Object.assign(timer, { at: this.now + timer.every }));
    this.current = process;
    timer.run();
  }

  /** Runs the machine until the promise has settled, and returns it. */
  async until(promise) {
    let isSettled = false;
    const settle = () => isSettled = true;
    promise.then(settle, settle);
    await this.advance(3_600_000, () => isSettled);
    if (!isSettled) throw new Error("an hour has passed, and it has not happened");
    return promise;
  }

  [Symbol.dispose]() {
    this.#replaced.dispose();
  }
}
