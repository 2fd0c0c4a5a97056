import type { Environment } from "../base/environment.ts";
import { FOREGROUND } from "../config/config.ts";
import type { Client } from "../config/gates.ts";
import type { Host, ProcessId } from "../host/host.ts";
import { lineage } from "../host/processes.ts";
import { type AgentProcess, findAgents } from "./agents.ts";
import { type Attendance, judgeAttendance } from "./attendance.ts";

/** Who is asking, and whether anyone is watching them. */
export interface Caller {
  owner: string;
  /** Gemini's name in its shell, when this is its hook. */
  alias?: string;
  /** The agent session, whose end releases everything that it holds. */
  session?: string;
  /** The process that must live. */
  agent?: ProcessId;
  /** This process, then its ancestors. */
  lineage: ProcessId[];
  attendance: Attendance;
  /** The `run` that it was started inside. */
  inside?: { resource: string; token: number };
}

/** An agent as a hook event names it. */
export interface AgentSession {
  client: Client;
  session: string;
  subagent?: string;
}

export interface CallerOptions {
  /** From `--owner`. */
  owner?: string;
  hook?: AgentSession;
}

export function identifyCaller(env: Environment, host: Host, { owner, hook }: CallerOptions = {}): Caller {
  const processes = lineage(host, host.pid);
  const agents = findAgents(host, processes.slice(1));
  const known = hook ?? shellSession(env, agents);
  const agent = known && agentProcess(known.client, env, host, agents);
  const shellName = known?.client === "gemini" && agent ? `gemini:${agent.pid}` : undefined;
  const session = known && `${known.client}:${known.session}`;
  const chosen = owner || env.get("HOTDESK_OWNER");
  const token = Number(env.get("HOTDESK_TOKEN"));
  return {
    owner: chosen || (session ? [session, known.subagent].filter(Boolean).join("/") : `login:${host.session()}`),
    alias: hook && !chosen ? shellName : undefined,
    session: shellName ?? session,
    agent,
    lineage: processes.map(({ id }) => id),
    attendance: judgeAttendance(env, processes, agents),
    inside: token ? { resource: env.get("HOTDESK_RESOURCE") ?? FOREGROUND, token } : undefined,
  };
}

/** One agent may have started another and passed on its variables, so the nearest ancestor decides. */
function shellSession(env: Environment, agents: AgentProcess[]): AgentSession | undefined {
  const sessions: Record<Client, string | undefined> = {
    claude: env.get("CLAUDE_CODE_SESSION_ID"),
    codex: env.get("CODEX_SESSION_ID"),
    gemini: agents.find(({ client }) => client === "gemini")?.id.pid.toString(),
  };
  const client = [...agents.map((agent) => agent.client), "claude", "codex"].find((name) => sessions[name as Client]) as
    | Client
    | undefined;
  if (!client) return undefined;
  const session = sessions[client]!;
  const thread = client === "codex" ? env.get("CODEX_THREAD_ID") : undefined;
  return { client, session, subagent: thread === session ? undefined : thread };
}

function agentProcess(client: Client, env: Environment, host: Host, agents: AgentProcess[]): ProcessId | undefined {
  const pid = Number(env.get("CLAUDE_PID"));
  if (client === "claude" && pid) return host.process(pid)?.id;
  const nearest = agents.find((agent) => agent.client === client);
  // Codex's daemon serves every terminal, and outlives them.
  return nearest?.args.includes("app-server") ? undefined : nearest?.id;
}

/** An owner's name with its session and subagent ids cut short, for text: `claude:87be`. */
export function shortOwner(owner: string): string {
  // Codex's ids start with the time, so only their ends differ.
  const cut = (id: string): string => owner.startsWith("codex:") ? id.slice(-4) : id.slice(0, 4);
  return /^(claude|codex|gemini):/.test(owner) ? owner.replace(/(?<=[:/])[0-9a-f-]{16,}/g, cut) : owner;
}
