import { type Environment, TERMINAL_MARKERS } from "../base/environment.ts";
import type { Client } from "../clients/client.ts";
import { CLIENTS } from "../clients/mod.ts";
import type { ProcessInfo } from "../host/host.ts";
import type { AgentProcess } from "./agents.ts";

export interface Attendance {
  attended: boolean;
  /** The evidence, as a clause. */
  because: string;
  /** Nothing shows either way, as under a desktop app, so a person may be there all the same. */
  isAssumed?: boolean;
  /** How such a person can say so. */
  remedy?: string;
}

const SCHEDULER = /^(cron|crond|anacron|atd|atrun)$/i;

/** Is anyone there? The first rule that matches decides. */
export function judgeAttendance(env: Environment, lineage: ProcessInfo[], agents: AgentProcess[]): Attendance {
  const override = env.get("HOTDESK_ATTENDED");
  if (override === "1" || override === "0") {
    return { attended: override === "1", because: `HOTDESK_ATTENDED is ${override}` };
  }

  const scheduler = lineage.find(({ name }) => SCHEDULER.test(name));
  if (scheduler) return { attended: false, because: `it was started by ${scheduler.name}` };
  const clientThat = (trait: "isDetached" | "isHeadless"): Client | undefined =>
    CLIENTS.find((client) => client.process?.[trait]?.([], env)) ??
      agents.find(({ client, args }) => client.process![trait]?.(args, env))?.client;
  const detached = clientThat("isDetached");
  if (detached) return { attended: false, because: `it runs under a background ${detached.title} session` };

  if (lineage.some(({ hasTerminal }) => hasTerminal)) return { attended: true, because: "it has a terminal" };
  if (clientThat("isHeadless")) return { attended: false, because: "its agent runs headless, with no terminal" };

  const marker = TERMINAL_MARKERS.find((name) => env.get(name));
  if (marker) return { attended: true, because: `${marker} is set` };
  return { attended: false, because: "it has no terminal and no sign of an interactive session", isAssumed: true };
}
