// One client's calls: who they are made as, the order that they run in, and what is let go afterwards.
import { Refs } from "../automation/refs.ts";
import { startOperation } from "../base/operation.ts";
import { type Context, runLogged } from "../commands/command.ts";
import { DEFAULT_CONFIG } from "../config/config.ts";
import { loadConfig } from "../config/load.ts";
import { sameProcess } from "../host/processes.ts";
import type { Turn } from "../rules/lock.ts";
import { type Caller, identifyCaller } from "../presence/caller.ts";
import type { Desk } from "../turns/desk.ts";
import { releaseAll } from "../turns/end_turn.ts";
import { focusReturned } from "../turns/restore.ts";
import { type Call, sharingTurn } from "./client_turn.ts";

export class Session {
  readonly #desk: Desk;
  readonly #caller: Caller;
  /** The agent that started the server, unless the server was given a name. */
  readonly #client?: Caller;
  readonly #open = new Set<Promise<unknown>>();
  /** By owner and window, the end of the latest action. */
  readonly #lastAction = new Map<string, Promise<unknown>>();

  constructor({ desk, caller }: Context) {
    const [self] = caller.lineage;
    const chosen = desk.env.get("HOTDESK_OWNER") || caller.owner !== identifyCaller(desk.env, desk.host).owner;
    this.#desk = desk;
    this.#client = chosen ? undefined : caller;
    // With this process as the one that must live, even kill -9 leaves nothing held.
    this.#caller = { ...caller, owner: chosen ? caller.owner : `mcp:${self.pid}`, agent: self };
  }

  /** A call comes after the actions that were sent before it for its window. Reads hold up nothing, as `wait` must not. */
  call(call: Call): Promise<object> {
    const owner = call.owner ?? this.#caller.owner;
    const window = this.#windowOf(call.input as object, owner);
    const key = `${window} ${owner}`;
    const result = this.#run(call, owner, this.#lastAction.get(key));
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
    const [desk, caller] = [this.#desk, this.#caller];
    // A hook's tool may be running in a shared turn, which ends with this process once that call has closed.
    const isOurs = ({ agent, calls = [] }: Partial<Turn>): boolean =>
      sameProcess(agent, caller.agent) && !calls.some(({ kind }) => kind === "hook");
    const context = { desk, caller, ...startOperation("mcp", desk.env) };
    if ((await releaseAll(context, isOurs)).length > 0) await focusReturned(context);
  }

  async #run(call: Call, owner: string, earlier?: Promise<unknown>): Promise<object> {
    const { command, input, signal } = call;
    await earlier;
    signal.throwIfAborted();
    // A server lives for days, and one small read costs less than watching the file.
    const config = await loadConfig(this.#desk.home).catch((error) =>
      command.toleratesBadConfig ? DEFAULT_CONFIG : Promise.reject(error)
    );
    const desk = { ...this.#desk, config };
    // A subagent that names itself is not its parent.
    const shared = this.#client && owner === this.#caller.owner && sharingTurn(desk, this.#client, call);
    return await runLogged(call.tool, command, input, { desk, caller: { ...this.#caller, owner, ...shared }, signal });
  }

  #windowOf({ window, ref }: { window?: string; ref?: number }, owner: string): string | undefined {
    try {
      return ref === undefined ? window : new Refs(this.#desk.home, owner).find(ref).window;
    } catch {
      // The command itself will say what is wrong with the number.
      return undefined;
    }
  }
}
