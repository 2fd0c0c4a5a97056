// An agent may hold the foreground through its hooks or its shell, and then call hotdesk's MCP server. That call must
// share the agent's turn, or the agent would wait for itself.
import { toTheEnd } from "../base/operation.ts";
import type { Command } from "../commands/command.ts";
import { FOREGROUND } from "../config/config.ts";
import { sameProcess } from "../host/processes.ts";
import type { Identity, Turn } from "../rules/lock.ts";
import { peekLock } from "../store/store.ts";
import { asAgent } from "../presence/agents.ts";
import { type Caller, identifyCaller } from "../presence/caller.ts";
import type { TurnContext } from "../turns/context.ts";
import type { Desk } from "../turns/desk.ts";
import { releaseAll } from "../turns/end_turn.ts";
import { focusReturned } from "../turns/restore.ts";
import type { ClientCall } from "./client_call.ts";

/** A client's call of one tool. */
export interface Call {
  tool: string;
  command: Command<unknown>;
  input: unknown;
  owner?: string;
  from: ClientCall;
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
  // Only a call that needs the foreground gets the agent's name as an alias, since that also admits it to the agent's
  // other turns.
  if (!usesForeground) return {};
  const { turn } = peekLock(desk, FOREGROUND).lock;
  const held = turn && isClientsTurn(client, turn) ? turn : undefined;
  if (!resource) return { alias: held?.owner };
  // This is `acquire` or `release`. A turn that the hooks hold stays tied to the agent's process, not to this server. A
  // new turn gets the session as its alias, so that the hooks' next call is let in.
  return held ? { alias: held.owner, agent: held.agent } : { alias: client.session };
}

/**
 * Whether the turn is held by the main agent of the client that started this server. The same process counts as well as
 * the same session: a server may never be told the session, and it lives on when the person clears the session.
 */
export function isClientsTurn(client: Caller, { owner, alias, session, agent }: Turn): boolean {
  const isMainAgents = session !== undefined && (owner === session || alias === session);
  if (!isMainAgents) return false;
  const nearest = client.lineage.find((id, at) => at > 0 && asAgent(id, client.commandLines?.[at] ?? []));
  return session === client.session || sameProcess(agent, client.agent ?? nearest);
}

/** Whether the server was started with `--owner` or `HOTDESK_OWNER`. */
export function isNamedByUser({ desk: { env, host }, caller }: TurnContext): boolean {
  return !!env.get("HOTDESK_OWNER") || caller.owner !== identifyCaller(env, host).owner;
}

/** Releases all that this server took, under any name. */
export async function releaseOwnTurns(context: TurnContext): Promise<void> {
  // A turn in which a hook's call is open is left, since that tool is still running. It ends by itself once the call
  // has closed and this process has gone.
  const isOurs = ({ agent, calls = [] }: Partial<Turn>): boolean =>
    sameProcess(agent, context.caller.lineage[0]) && !calls.some(({ kind }) => kind === "hook");
  if ((await releaseAll(toTheEnd(context), isOurs)).length > 0) await focusReturned(toTheEnd(context));
}
