import type { Host, ProcessId } from "../host/host.ts";
import { signalProcess } from "../host/processes.ts";

/** Ignored by default, so it cannot harm a process that is not listening. It needs no file, and works on a full disk. */
const WAKE_SIGNAL = "SIGURG";

export function wake(host: Host, processes: ProcessId[]): void {
  for (const process of new Set(processes)) signalProcess(host, process, WAKE_SIGNAL);
}

export function onWake(host: Host, listener: () => void): Disposable {
  return host.onSignal(WAKE_SIGNAL, listener);
}
