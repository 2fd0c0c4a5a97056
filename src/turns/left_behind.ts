import { LAUNCH_VARIABLE } from "../base/helper_process.ts";
import { poll } from "../base/waiting.ts";
import type { Host, ProcessId, ProcessInfo } from "../host/host.ts";

const SETTLING = { timeoutMs: 200, intervalMs: 10 };

/** A process that outlives `command` and was started by it: one that inherited its `launch` mark. */
export async function leftBehind(host: Host, command: ProcessId, launch: string): Promise<ProcessInfo | undefined> {
  const newer = (): (ProcessInfo & { variables: Map<string, string> })[] =>
    host.pids().flatMap((pid) => host.process(pid) ?? [])
      .filter(({ id }) => BigInt(id.started) >= BigInt(command.started))
      .map((process) => ({ ...process, variables: host.environment(process.id.pid) }));
  let found: ProcessInfo | undefined;
  // The `tee` in `job > >(tee log)` needs a moment to end, and a process has no variables while it is in exec.
  await poll(() => {
    const processes = newer();
    found = processes.find(({ variables }) => variables.get(LAUNCH_VARIABLE) === launch);
    return !found && processes.every(({ variables }) => variables.size > 0);
  }, SETTLING);
  return found;
}
