import { type Host, STOP_SIGNALS } from "./host.ts";

/** What the kernel does with a signal, by its number. The runtime can neither read that nor set it. */
export interface SignalActions {
  isIgnored(signal: number): boolean;
  set(signal: number, action: "default" | "ignore"): void;
}

/** The part of a host that is the same on every platform. */
export function ownProcess(actions: SignalActions): Pick<Host, "pid" | "kill" | "onSignal" | "ignores" | "dieOf"> {
  return {
    pid: Deno.pid,
    kill: (pid, signal) => Deno.kill(pid, signal),
    onSignal(signal, listener) {
      // With its first listener for any signal, Deno 2 also takes over these three, and would then die of a hang-up.
      const ignored = Object.entries(STOP_SIGNALS).filter(([name, number]) =>
        name !== signal && actions.isIgnored(number)
      );
      Deno.addSignalListener(signal, listener);
      for (const [, number] of ignored) actions.set(number, "ignore");
      return { [Symbol.dispose]: () => Deno.removeSignalListener(signal, listener) };
    },
    ignores: (signal) => actions.isIgnored(STOP_SIGNALS[signal]),
    dieOf(signal) {
      // Removing the listeners would leave the runtime's handler in place.
      actions.set(STOP_SIGNALS[signal], "default");
      Deno.kill(Deno.pid, signal);
    },
  };
}
