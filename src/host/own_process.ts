import type { Host } from "./host.ts";

/** The part of a host that the runtime provides on every platform. */
export const OWN_PROCESS: Pick<Host, "pid" | "kill" | "onSignal"> = {
  pid: Deno.pid,
  kill: (pid, signal) => Deno.kill(pid, signal),
  onSignal(signal, listener) {
    Deno.addSignalListener(signal, listener);
    return { [Symbol.dispose]: () => Deno.removeSignalListener(signal, listener) };
  },
};
