// Nothing waits on itself: a client's calls share the foreground turn of its own hooks and shell.
import type { Command } from "../commands/command.ts";
import { FOREGROUND } from "../config/config.ts";
import { lineage, sameProcess } from "../host/processes.ts";
import type { Identity, Turn } from "../rules/lock.ts";
import { peekLock } from "../store/store.ts";
import { findAgents } from "../presence/agents.ts";
import type { Caller } from "../presence/caller.ts";
import type { Desk } from "../turns/desk.ts";

/** A client's call of one tool. */
export interface Call {
  tool: string;
  command: Command<unknown>;
  input: unknown;
  owner?: string;
  signal: AbortSignal;
}

/** The fields by which a command asks for the foreground, or gives it up. */
interface Input {
  resource?: string;
  all?: boolean;
  activate?: boolean;
}

const OPEN_WINDOWS = ["window_open", "batch"];

/** What a call changes in the server's identity, to share the turn of the agent that started it. */
export function sharingTurn(desk: Desk, client: Caller, { tool, command, input }: Call): Partial<Identity> {
  const { resource, all, activate } = input as Input;
  const usesForeground = resource
    ? resource === FOREGROUND && !all
    : activate || command.reach === "foreground" || OPEN_WINDOWS.includes(tool);
  // The other name would open the agent's other locks and leases too.
  if (!usesForeground) return {};
  const { turn } = peekLock(desk, FOREGROUND).lock;
  const held = turn && isClients(desk, client, turn) ? turn : undefined;
  if (!resource) return { alias: held?.owner };
  // `acquire` would otherwise tie the hooks' turn to this process. A turn that it starts admits their next call.
  return held ? { alias: held.owner, agent: held.agent } : { alias: client.session };
}

/** The process counts too, since a server may not be told the session, and outlives one that is cleared. */
function isClients({ host }: Desk, client: Caller, { owner, alias, session, agent }: Turn): boolean {
  const isMainAgents = session !== undefined && (owner === session || alias === session);
  if (!isMainAgents) return false;
  return session === client.session ||
    sameProcess(agent, client.agent ?? findAgents(host, lineage(host, host.pid).slice(1))[0]?.id);
}
