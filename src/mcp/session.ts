// One client's calls: who they are made as, the order that they run in, and what is let go afterwards.
import { Refs } from "../automation/refs.ts";
import { type Context, runLogged } from "../commands/command.ts";
import { DEFAULT_CONFIG } from "../config/config.ts";
import { loadConfig } from "../config/load.ts";
import { type Caller, identifyCaller } from "../presence/caller.ts";
import { underClient } from "./client_call.ts";
import { type Call, isNamedByUser, releaseOwnTurns, sharingTurn } from "./client_turn.ts";

export class Session {
  readonly #context: Context;
  /** The agent that started the server, unless the server was given a name. */
  readonly #client?: Caller;
  readonly #open = new Set<Promise<unknown>>();
  /** By owner and window, the end of the latest action. */
  readonly #lastAction = new Map<string, Promise<unknown>>();

  constructor(context: Context) {
    this.#context = context;
    this.#client = isNamedByUser(context) ? undefined : context.caller;
  }

  /**
   * Runs a call once its owner's earlier actions in that window have ended. Nothing queues behind a read, or a `wait`
   * would hold up the very click that it waits for.
   */
  call(call: Call): Promise<object> {
    const caller = this.#callerOf(call);
    const { owner } = caller;
    const window = this.#windowOf(call.input as object, owner);
    const key = `${window} ${owner}`;
    const result = this.#run(call, caller, this.#lastAction.get(key));
    const over: Promise<unknown> = result.catch(() => {}).then(() => {
      this.#open.delete(over);
      if (this.#lastAction.get(key) === over) this.#lastAction.delete(key);
    });
    this.#open.add(over);
    if (window && call.command.reach !== "reads") this.#lastAction.set(key, over);
    return result;
  }

  /** Waits for the calls, which have been cancelled, and releases all that was taken here under any name. */
  async close(): Promise<void> {
    await Promise.all(this.#open);
    await releaseOwnTurns(this.#context);
  }

  /** A client that names its session is the same owner here as in its hooks and its shell. */
  #callerOf({ owner, from: { named } }: Call): Caller {
    const { desk: { env, host }, caller } = this.#context;
    const [self] = caller.lineage;
    const known = !this.#client
      ? caller
      : named
      ? identifyCaller(env, host, { named })
      : { ...caller, owner: `mcp:${self.pid}` };
    // Turns are tied to this server's process, so they end with it, even after kill -9.
    return underClient({
      ...known,
      owner: owner ?? known.owner,
      alias: named && !owner ? known.alias : undefined,
      agent: self,
    });
  }

  async #run(call: Call, caller: Caller, earlier?: Promise<unknown>): Promise<object> {
    const { command, input, signal, from } = call;
    const answerBy = this.#context.desk.host.now() + from.patienceMs;
    await earlier;
    signal.throwIfAborted();
    // A server lives for days, and one small read costs less than watching the file.
    const config = await loadConfig(this.#context.desk.home).catch((error) =>
      command.toleratesBadConfig ? DEFAULT_CONFIG : Promise.reject(error)
    );
    const desk = { ...this.#context.desk, config };
    // Only a call under the server's default name shares the agent's turn. A subagent that gives an `owner` does not.
    const shared = this.#client && caller.owner === `mcp:${desk.host.pid}` && sharingTurn(desk, this.#client, call);
    return await runLogged(call.tool, command, input, { desk, caller: { ...caller, ...shared }, signal, answerBy });
  }

  #windowOf({ window, ref }: { window?: string; ref?: number }, owner: string): string | undefined {
    try {
      return ref === undefined ? window : new Refs(this.#context.desk.home, owner).find(ref).window;
    } catch {
      // The command itself will say what is wrong with the number.
      return undefined;
    }
  }
}
