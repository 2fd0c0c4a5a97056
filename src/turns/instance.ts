import { delay } from "../base/waiting.ts";
import type { ProcessId } from "../host/host.ts";
import { sameProcess, withDescendants } from "../host/processes.ts";
import type { TurnContext } from "./context.ts";
import { claimForLife } from "./for_life.ts";
import { takePersonTo } from "./restore.ts";

export interface Launch {
  name: string;
  bundleId?: string;
  process: ProcessId;
}

export function instanceResource(name: string): string {
  return `instance:${name}`;
}

/** Makes this launch the one copy. If another is alive, brings that one forward and returns it instead. */
export async function claimInstance(
  context: TurnContext,
  { name, bundleId, process }: Launch,
): Promise<{ pid: number; activated: boolean } | undefined> {
  const { desk, caller } = context;
  const resource = instanceResource(name);
  const first = await claimForLife(desk, resource, process);
  if (sameProcess(first, process)) return undefined;

  // The first copy may be a launcher script, in which case the window belongs to a process that it started.
  const pids = withDescendants(desk.host, [first]).map(({ pid }) => pid);
  const screen = await desk.screen(context);
  if (bundleId && screen) {
    const ids = (await Promise.all(pids.map((pid) => screen.bundleId(pid)))).flatMap((id) => id?.toLowerCase() ?? []);
    // A copy that is still starting has no id yet, and is given the benefit of the doubt.
    if (ids.length > 0 && !ids.includes(bundleId.toLowerCase())) {
      const holder = await claimForLife(desk, resource, process, first);
      return sameProcess(holder, process) ? undefined : { pid: holder.pid, activated: false };
    }
  }

  let activated = false;
  if (screen && caller.attendance.attended) {
    for (const pid of pids) activated ||= await takePersonTo(context, () => screen.activateApp(pid));
  }
  if (activated) await delay(desk.config.settle);
  return { pid: first.pid, activated };
}
