// A stdio proxy in front of one MCP server. It holds each tool call until it has its turn, and changes nothing.
import { HotdeskError } from "../base/errors.ts";
import { type Fields, fieldsOf, textOf } from "../base/fields.ts";
import { dropped } from "../base/operation.ts";
import { delay } from "../base/waiting.ts";
import type { Context } from "../commands/command.ts";
import type { ProcessId } from "../host/host.ts";
import { forwardSignals } from "../host/processes.ts";
import { readCall, sendProgress } from "./client_call.ts";
import { toFailure } from "./failure.ts";
import type { WrappedTurns } from "./wrapped_turns.ts";

/** A client that has hung up wants nothing done later, but a script that pipes its calls in still expects answers. */
const HANG_UP_GRACE_MS = 3000;
const LAST_OUTPUT_MS = 2000;
const NEWLINE = 10;
/** MCP wants no answer to a call that the client has cancelled. Every other refusal gets one. */
const CANCELLED = new HotdeskError("cancelled", "the client cancelled the call");

/** Returns the server's exit code. */
export async function wrap(context: Context, [program, ...args]: string[], turns: WrappedTurns): Promise<number> {
  const server = start(program, args);
  const id = context.desk.host.process(server.pid)?.id;
  if (id) forwardSignals(context.desk.host, id);
  const relay = new Relay(context, turns, id, server.stdin.getWriter(), Deno.stdout.writable.getWriter());
  relay.relayRequests(Deno.stdin.readable).catch(dropped(context, "reading the client"));
  const answers = relay.relayAnswers(server.stdout).catch(dropped(context, "reading the server"));
  // A browser that it started may keep the pipe open.
  await Promise.race([answers, server.status.then(() => delay(LAST_OUTPUT_MS))]);
  await relay.close();
  return (await server.status).code;
}

function start(program: string, args: string[]): Deno.ChildProcess {
  try {
    return new Deno.Command(program, { args, stdin: "piped", stdout: "piped" }).spawn();
  } catch (error) {
    throw new HotdeskError("failed", `cannot start the server: ${(error as Error).message}`);
  }
}

class Relay {
  #clientInfo: unknown;
  /**
   * By request id: how to cancel each call that waits for its turn, and the id in the lock of each that the server has.
   */
  readonly #waiting = new Map<unknown, AbortController>();
  readonly #running = new Map<unknown, string>();
  /** Tool calls reach the server in the order in which they came. */
  #queue: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly context: Context,
    private readonly turns: WrappedTurns,
    private readonly server: ProcessId | undefined,
    private readonly toServer: WritableStreamDefaultWriter<Uint8Array>,
    private readonly toClient: WritableStreamDefaultWriter<Uint8Array>,
  ) {}

  async relayRequests(input: ReadableStream<Uint8Array>): Promise<void> {
    for await (const line of lines(input)) {
      const messages = parse(line);
      const calls = messages?.filter(({ method }) => method === "tools/call") ?? [];
      for (const message of messages ?? []) await this.#note(message);
      if (calls.length > 0) this.#hold(line, calls, messages!);
      else if (messages) await this.toServer.write(line);
      // A line that is not JSON is not passed on: the server's parser may be more lenient, and run a tool without a
      // turn.
      else this.#tell({ id: null, error: { code: -32700, message: "hotdesk wrap: this line is not JSON" } });
    }
    await Promise.race([this.#queue, delay(HANG_UP_GRACE_MS)]);
    await this.#cancelWaiting();
    await this.toServer.close();
  }

  async relayAnswers(output: ReadableStream<Uint8Array>): Promise<void> {
    for await (const line of lines(output)) {
      // The server numbers its own requests, so only a message with no method is an answer.
      for (const { id, method } of this.#running.size > 0 && parse(line) || []) if (!method) await this.#finish(id);
      await this.toClient.write(line);
    }
  }

  async close(): Promise<void> {
    await this.#cancelWaiting();
    await this.turns.release().catch(dropped(this.context, "releasing"));
  }

  async #note({ method, params }: Fields): Promise<void> {
    const { clientInfo, requestId } = fieldsOf(params);
    if (method === "initialize") this.#clientInfo = clientInfo;
    if (method !== "notifications/cancelled") return;
    this.#waiting.get(requestId)?.abort(CANCELLED);
    const call = this.#running.get(requestId);
    if (call) await this.turns.expectNoAnswer(call).catch(dropped(this.context, "a cancellation"));
  }

  /**
   * Holds a line back until every tool call in it has its turn, and then passes it to the server. A line may be a
   * batch. If any of its calls is refused, none is passed on, and each request in it is answered with the refusal.
   */
  #hold(line: Uint8Array, calls: Fields[], messages: Fields[]): void {
    const cancel = new AbortController();
    const arrivedAt = this.context.desk.host.now();
    const requests = calls.map(({ id, params }) => {
      const { name, _meta } = fieldsOf(params);
      const call = readCall(this.#clientInfo, fieldsOf(_meta));
      this.#waiting.set(id, cancel);
      const progress = sendProgress(call, "hotdesk: waiting for a turn", (notification) => this.#tell(notification));
      return {
        id,
        progress,
        tool: textOf(name) ?? "",
        named: call.named,
        server: this.server,
        answerBy: arrivedAt + call.patienceMs,
      };
    });
    const stopWaiting = (): void =>
      requests.forEach(({ id, progress }) => (this.#waiting.delete(id), progress?.[Symbol.dispose]()));

    this.#queue = this.#queue.then(async () => {
      try {
        for (const request of requests) this.#running.set(request.id, await this.turns.open(request, cancel.signal));
        cancel.signal.throwIfAborted();
        stopWaiting();
        await this.toServer.write(line);
      } catch (error) {
        stopWaiting();
        for (const { id } of requests) await this.#finish(id);
        if (cancel.signal.reason === CANCELLED) return;
        for (const { id, method } of messages) {
          if (id === undefined || !method) continue;
          const { reason: message } = HotdeskError.from(error);
          this.#tell(
            method === "tools/call" ? { id, result: toFailure(error) } : { id, error: { code: -32000, message } },
          );
        }
      }
    });
  }

  async #finish(id: unknown): Promise<void> {
    const call = this.#running.get(id);
    this.#running.delete(id);
    if (call) await this.turns.close(call).catch(dropped(this.context, "closing a call"));
  }

  async #cancelWaiting(): Promise<void> {
    for (const cancel of this.#waiting.values()) {
      cancel.abort(new HotdeskError("cancelled", "the connection closed before its turn came"));
    }
    await this.#queue;
  }

  #tell(message: object): void {
    const line = new TextEncoder().encode(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
    this.toClient.write(line).catch(dropped(this.context, "writing to the client"));
  }
}

/** A line's messages: one, or those of a batch. Undefined when it is not JSON. */
function parse(line: Uint8Array): Fields[] | undefined {
  try {
    return [JSON.parse(new TextDecoder().decode(line).trim() || "[]")].flat().map(fieldsOf);
  } catch {
    return undefined;
  }
}

/** Each with its line break, and as the bytes that came. */
async function* lines(stream: ReadableStream<Uint8Array>): AsyncGenerator<Uint8Array> {
  const pieces: BlobPart[] = [];
  const whole = async (): Promise<Uint8Array> => new Uint8Array(await new Blob(pieces.splice(0)).arrayBuffer());
  for await (const chunk of stream) {
    let from = 0;
    for (let end; (end = chunk.indexOf(NEWLINE, from) + 1) > 0; from = end) {
      pieces.push(chunk.slice(from, end));
      yield await whole();
    }
    if (from < chunk.length) pieces.push(chunk.slice(from));
  }
  if (pieces.length > 0) yield await whole();
}
