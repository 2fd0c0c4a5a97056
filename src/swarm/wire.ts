// What an operator and a submitter say to each other, as JSON lines over a Unix socket. A plan is never on disk.
import type { Failure } from "../base/errors.ts";
import type { Attendance } from "../presence/attendance.ts";
import type { BatchResult, Progress } from "./batch.ts";

export type FromSubmitter =
  | { is: "hello"; owner: string; tasks: number }
  /** The answer to `your_turn`. Until it is sent, the operator has nothing that it could run. */
  | { is: "plan"; plan: unknown; jobs: number; attendance: Attendance; cwd: string }
  /** Stops the plan, whose result is still sent. */
  | { is: "cancel" };

export type FromOperator =
  | { is: "queued"; ahead: number }
  | { is: "your_turn" }
  /** Written before the plan's first action, so that it outlives the operator. */
  | { is: "started" }
  /** Sent while the plan runs, since one step may take hours. */
  | { is: "alive" }
  | { is: "progress"; progress: Progress }
  /** `isCutShort`: the operator is ending, and stopped the plan. */
  | { is: "result"; result: BatchResult; isCutShort?: boolean }
  | { is: "refused"; error: Failure["error"] };

/** How long either side waits for an answer that a running process gives at once. */
export const ANSWER_LIMIT_MS = 10_000;

export const HEARTBEAT_MS = 2000;

const MAX_BACKLOG = 100;

export class Wire<Sent, Received> implements Disposable {
  readonly #reader: ReadableStreamDefaultReader<string>;
  readonly #writer: WritableStreamDefaultWriter<Uint8Array>;
  #unread = "";

  constructor(private readonly connection: Deno.Conn) {
    this.#reader = connection.readable.pipeThrough(new TextDecoderStream()).getReader();
    // In the offline build's Deno 1.41, `connection.writable` reports the first failed write as a success.
    async function write(bytes: Uint8Array): Promise<void> {
      while (bytes.length > 0) bytes = bytes.subarray(await connection.write(bytes));
    }
    this.#writer = new WritableStream({ write }).getWriter();
  }

  /** False if the peer has gone. */
  send(message: Sent): Promise<boolean> {
    return this.#writer.write(new TextEncoder().encode(`${JSON.stringify(message)}\n`)).then(() => true, () => false);
  }

  /** For news that later news replaces: it is dropped while the peer is not reading. */
  sendIfRoom(message: Sent): void {
    if ((this.#writer.desiredSize ?? 0) > -MAX_BACKLOG) this.send(message);
  }

  /** Undefined once the connection has ended. */
  async receive(): Promise<Received | undefined> {
    try {
      for (let piece = this.#unread; !piece.includes("\n"); this.#unread += piece) {
        const { done, value } = await this.#reader.read();
        if (done) return undefined;
        piece = value;
      }
      const [line] = this.#unread.split("\n", 1);
      this.#unread = this.#unread.slice(line.length + 1);
      return JSON.parse(line);
    } catch {
      return undefined;
    }
  }

  [Symbol.dispose](): void {
    try {
      this.connection.close();
    } catch {
      // The peer closed it first.
    }
  }
}
