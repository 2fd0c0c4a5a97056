import type { Environment } from "../base/environment.ts";
import type { Client, Conversation } from "../clients/client.ts";
import { CLIENTS } from "../clients/mod.ts";
import { FOREGROUND } from "../config/config.ts";
import type { Host, ProcessId } from "../host/host.ts";
import { lineage } from "../host/processes.ts";
import { type AgentProcess, asAgent } from "./agents.ts";
import { type Attendance, judgeAttendance } from "./attendance.ts";

/** Who is asking, and whether anyone is watching them. */
export interface Caller {
  owner: string;
  /** The name by which its client's shell or servers go, if they know only that one's process. */
  alias?: string;
  /** The agent session, whose end releases everything that it holds. */
  session?: string;
  /** The process that must live. */
  agent?: ProcessId;
  /** This process, then its ancestors. */
  lineage: ProcessId[];
  /** Their command lines, in the same order. */
  commandLines?: string[][];
  attendance: Attendance;
  /** The `run` that it was started inside. */
  inside?: { resource: string; token: number };
}

/** An agent as its client names it. */
export interface AgentSession extends Conversation {
  client: Client;
}

export interface CallerOptions {
  /** From `--owner`. */
  owner?: string;
  /** From a hook's payload, or an MCP call's `_meta`. */
  named?: AgentSession;
}

export function identifyCaller(env: Environment, host: Host, { owner, named }: CallerOptions = {}): Caller {
  const processes = lineage(host, host.pid);
  const commandLines = processes.map(({ id }) => host.commandLine(id.pid));
  const agents = processes.flatMap(({ id }, at) => at > 0 && asAgent(id, commandLines[at]) || []);
  const known = named ?? shellSession(env, agents);
  const agent = known && agentProcess(known.client, env, host, agents);
  const { isNamedByPid, conversation } = known?.client.process ?? {};
  const session = known && `${known.client.name}:${known.session}`;
  const byPid = isNamedByPid && agent && !known!.subagent ? `${known!.client.name}:${agent.pid}` : undefined;
  const chosen = owner || env.get("HOTDESK_OWNER");
  const token = Number(env.get("HOTDESK_TOKEN"));
  return {
    owner: chosen || (session ? [session, known.subagent].filter(Boolean).join("/") : `login:${host.session()}`),
    alias: chosen || byPid === session ? undefined : byPid,
    session: conversation ? session : byPid ?? session,
    agent,
    lineage: processes.map(({ id }) => id),
    commandLines,
    attendance: judgeAttendance(env, processes, agents),
    inside: token ? { resource: env.get("HOTDESK_RESOURCE") ?? FOREGROUND, token } : undefined,
  };
}

/**
 * One agent may have started another and passed on its variables, so the nearest ancestor decides. A sandbox can hide
 * the ancestors, and then the variables are all there is.
 */
function shellSession(env: Environment, agents: AgentProcess[]): AgentSession | undefined {
  const candidates: { client: Client; id?: ProcessId }[] = [...agents, ...CLIENTS.map((client) => ({ client }))];
  for (const { client, id } of candidates) {
    const byPid = id && client.process?.isNamedByPid ? { session: `${id.pid}` } : undefined;
    const conversation = client.process?.conversation?.(env) ?? byPid;
    if (conversation) return { client, ...conversation };
  }
}

function agentProcess(client: Client, env: Environment, host: Host, agents: AgentProcess[]): ProcessId | undefined {
  const { pidVariable, isEditor, isDaemon } = client.process ?? {};
  const pid = pidVariable && Number(env.get(pidVariable));
  if (pid) return host.process(pid)?.id;
  const agent = agents.filter((agent) => agent.client === client).at(isEditor ? -1 : 0);
  return agent && !isDaemon?.(agent.args) ? agent.id : undefined;
}

/** An owner's name with its session and subagent ids cut short, for text: `claude:87be`. */
export function shortOwner(owner: string): string {
  if (!CLIENTS.some(({ name }) => owner.startsWith(`${name}:`))) return owner;
  // An id that starts with the time, as a version 7 UUID and opencode's do, differs from the next only at its end.
  return owner.replace(
    /(?<=[:/])(ses_\w{16,}|[0-9a-f-]{16,})/g,
    (id) => /^(ses_|.{13}-7)/.test(id) ? id.slice(-4) : id.slice(0, 4),
  );
}
