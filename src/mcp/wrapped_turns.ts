// The turns that a wrapped server's calls take.
import { HotdeskError } from "../base/errors.ts";
import { baseName } from "../base/files.ts";
import { toTheEnd } from "../base/operation.ts";
import { oneLine, quote } from "../base/text.ts";
import { type Config, DEFAULT_CALL_LIMIT_MS, DEFAULT_CONFIG, type Gate } from "../config/config.ts";
import { loadConfig } from "../config/load.ts";
import { foldServerName } from "../gates/server_names.ts";
import { type Claim, claimsOf, serversBrowser, sharingOf, startsServer } from "../gates/sharing.ts";
import type { ProcessId } from "../host/host.ts";
import { includesProcess } from "../host/processes.ts";
import { type AgentSession, type Caller, identifyCaller } from "../presence/caller.ts";
import type { Call } from "../rules/lock.ts";
import { extendCall } from "../rules/turns.ts";
import type { OpenCall, TurnContext } from "../turns/context.ts";
import { newId } from "../turns/take_turn.ts";
import { changeToolCall, closeToolCall, openToolCall, toolLocks } from "../turns/tool_call.ts";
import { underClient } from "./client_call.ts";
import { isClientsTurn, isNamedByUser, releaseOwnTurns } from "./client_turn.ts";

export interface WrappedCall {
  tool: string;
  named?: AgentSession;
  answerBy: number;
  /** The call lasts while this lives, even if the proxy is killed. */
  server?: ProcessId;
}

export class WrappedTurns {
  /** Who each open call was made as. */
  readonly #contexts = new Map<string, TurnContext>();
  readonly #isNamed: boolean;

  constructor(
    private readonly context: TurnContext,
    private readonly words: string[],
    private readonly gateName?: string,
  ) {
    this.#isNamed = isNamedByUser(context);
  }

  /**
   * Waits for the call's turn, and returns the call's id. It throws the refusal.
   *
   * The client may have hooks as well, and then its hook already holds the turn for this same call. The proxy must not
   * queue behind that, so it asks under the other name of the client's turn (`alias`), and from inside the hook's call
   * (`calls`).
   */
  async open({ tool, named, answerBy, server: process }: WrappedCall, signal: AbortSignal): Promise<string> {
    const desk = { ...this.context.desk, config: await loadConfig(this.context.desk.home) };
    const { server, claims } = this.claims(desk.config);
    const client = named && !this.#isNamed ? identifyCaller(desk.env, desk.host, { named }) : this.context.caller;
    const turns = toolLocks(this.context).filter(({ resource }) => claims.some((claim) => claim.resource === resource));
    const clientsLock = this.#isNamed ? undefined : turns.find(({ turn }) => turn && isClientsTurn(client, turn));
    // The hook's call is found by its tool and its client, since the proxy may not know which subagent is calling.
    const calls = turns.flatMap(({ resource, turn }): OpenCall[] =>
      turn?.calls.filter((call) => isHookFor(call, client, tool)).map(({ id }) => ({
        id,
        resource,
        token: turn.token,
      })) ?? []
    );

    const [self, parent] = client.lineage;
    // A client that is not known is still one owner in all the servers that it has wrapped.
    const owner = client.session || this.#isNamed ? client.owner : `wrap:${parent?.pid}`;
    const caller = underClient({ ...client, owner, alias: clientsLock?.turn?.owner ?? client.alias, agent: self });
    const id = newId();
    const context = { ...this.context, desk, caller };
    await openToolCall({ ...context, calls, signal, answerBy }, claims, {
      id,
      processes: process ? [process, self] : [self],
      limit: desk.config.callLimit ?? DEFAULT_CALL_LIMIT_MS,
      reason: oneLine(`${server} ${tool}`, 200),
      waitMs: desk.config.wait,
    });
    this.#contexts.set(id, toTheEnd(context));
    return id;
  }

  async close(id: string): Promise<void> {
    const context = this.#contexts.get(id)!;
    this.#contexts.delete(id);
    await closeToolCall(context, id);
  }

  /** A server need not answer a cancelled call, and may still be working on it. So the call stays open for `ttl`. */
  async expectNoAnswer(id: string): Promise<void> {
    const context = this.#contexts.get(id)!;
    await changeToolCall(context, id, (_, lock, world) => extendCall(lock, world, id, context.desk.config.ttl));
  }

  /** For when the server has ended. */
  async release(): Promise<void> {
    for (const id of [...this.#contexts.keys()]) await this.close(id);
    await releaseOwnTurns(this.context);
  }

  /** The gate that was asked for; or the one that lists a server which the command names; or else the desktop's. */
  claims({ gates }: Config): { server: string; claims: Claim[] } {
    const { words, gateName, context: { desk: { host } } } = this;
    if (gateName !== undefined && !Object.hasOwn(gates, gateName)) {
      throw new HotdeskError("usage", `--gate: there is no gate ${quote(gateName)}`, {
        hint: `Name one of ${Object.keys(gates).join(", ")}, or add it to config.json`,
      });
    }
    const isInCommand = (name: string): boolean =>
      startsServer(name, words) || words.some((word) => plainName(word) === plainName(name));
    const gate: Gate =
      (gateName ? gates[gateName] : Object.values(gates).find(({ servers }) => servers.some(isInCommand))) ??
        gates.desktop ?? DEFAULT_CONFIG.gates.desktop;
    const server = gate.servers.find(isInCommand) ??
      baseName(words.find((word) => /mcp/i.test(word)) ?? words[0]);
    if (!gate.bySharing) return { server, claims: claimsOf(gate) };
    const sharing = sharingOf({ words, env: Object.fromEntries(host.environment(host.pid)) });
    const browser = serversBrowser(server, sharing, `${foldServerName(server)}@${host.pid}`);
    return { server, claims: claimsOf(gate, browser) };
  }
}

/** `@steipete/peekaboo-mcp@3` and `/opt/bin/mcp-server-peekaboo` are both `peekaboo`. */
function plainName(word: string): string {
  const name = foldServerName(baseName(word).replace(/@.*|\.\w+$/, ""));
  return name.split("-").filter((part) => part !== "mcp" && part !== "server").join("-");
}

function isHookFor({ tool, processes, owner }: Call, { lineage, session }: Caller, name: string): boolean {
  const isFromClient = processes.some((id) => includesProcess(lineage, id)) ||
    owner.split("/")[0] === session;
  return isFromClient && !!tool && foldServerName(tool).endsWith(`-${foldServerName(name)}`);
}
