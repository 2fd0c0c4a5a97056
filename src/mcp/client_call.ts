// What a client's tool call tells a server: who makes it, and how long they will wait for the answer.
import { type Fields, fieldsOf, textOf } from "../base/fields.ts";
import { CLIENTS } from "../clients/mod.ts";
import type { AgentSession, Caller } from "../presence/caller.ts";

export interface ClientCall {
  /** The agent that `_meta` names. */
  named?: AgentSession;
  /** How long the call may wait for turns. */
  patienceMs: number;
  progressToken?: unknown;
}

/** Most clients give up on a silent call after this. */
const SILENT_TIMEOUT_MS = 60_000;
/** For the work that follows a wait, and for the answer to arrive. */
const MARGIN_MS = 10_000;
const PROGRESS_EVERY_MS = 2000;

/** `clientInfo` is from `initialize`. The newer protocol has none, and repeats it in each `_meta`. */
export function readCall(clientInfo: unknown, meta: Fields): ClientCall {
  const name = textOf(fieldsOf(meta["io.modelcontextprotocol/clientInfo"] ?? clientInfo).name) ?? "";
  const client = CLIENTS.find(({ mcp }) => mcp?.name.test(name)) ??
    CLIENTS.find(({ mcp }) => mcp?.conversation?.(meta).session);
  const { session, subagent } = client?.mcp?.conversation?.(meta) ?? {};
  const { progressToken } = meta;
  const timeoutMs = client?.mcp?.timeoutMs ?? (progressToken === undefined ? SILENT_TIMEOUT_MS : Infinity);
  return {
    named: session ? { client: client!, session, subagent } : undefined,
    patienceMs: timeoutMs - MARGIN_MS,
    progressToken,
  };
}

/** Tells the client that the call is alive, for a `using` scope. */
export function sendProgress(
  { progressToken }: ClientCall,
  message: string,
  notify: (notification: { method: string; params: Fields }) => void,
): Disposable | undefined {
  if (progressToken === undefined) return undefined;
  let count = 0;
  // Progress has to rise, and a wrapped server's own may follow, so this stays close to 0.
  const timer = setInterval(
    () => notify({ method: "notifications/progress", params: { progressToken, progress: ++count / 1e6, message } }),
    PROGRESS_EVERY_MS,
  );
  return { [Symbol.dispose]: () => clearInterval(timer) };
}

/**
 * A desktop app gives its MCP servers no terminal, so they look like scheduled jobs and are refused the keyboard. Where
 * that is only assumed, this adds the remedy that suits an MCP server to the refusal.
 */
export function underClient(caller: Caller): Caller {
  if (!caller.attendance.isAssumed) return caller;
  const remedy = "If a person is using this app, they can add HOTDESK_ATTENDED=1 to the `env` of this server's entry " +
    "in its MCP settings, and restart it";
  return { ...caller, attendance: { ...caller.attendance, remedy } };
}
