// Hands a plan to the operator, and waits for what becomes of it.
import { formatDuration } from "../base/duration.ts";
import { HotdeskError } from "../base/errors.ts";
import type { TurnContext } from "../turns/context.ts";
import type { Desk } from "../turns/desk.ts";
import type { BatchOptions, BatchResult } from "./batch.ts";
import { findOperator } from "./operator_state.ts";
import { ANSWER_LIMIT_MS, type FromOperator, type FromSubmitter, HEARTBEAT_MS, Wire } from "./wire.ts";

export interface Submission extends BatchOptions {
  /** As it was written. */
  plan: unknown;
  tasks: number;
  /** How long to wait for the plan to start. */
  waitMs: number;
  onQueued?(ahead: number): void;
}

/**
 * The operator's silence is counted in ticks of a timer, and not by the clock. So a submitter that was itself
 * suspended, as by Ctrl+Z, does not wake to take the operator for dead.
 */
const MAX_MISSED_BEATS = 15;

export async function submit({ desk, caller, signal }: TurnContext, submission: Submission): Promise<BatchResult> {
  const { plan, tasks, jobs, waitMs } = submission;
  using operator = new Wire<FromSubmitter, FromOperator>(await connect(desk));
  const hangUp = (): void => operator[Symbol.dispose]();
  let [started, gaveUp, isSilent] = [false, false, false];
  let partial: BatchResult | undefined;
  let timer: ReturnType<typeof setTimeout> | undefined;
  let missedBeats = 0;
  let pulse: ReturnType<typeof setInterval> | undefined;
  function giveUpIn(ms: number): void {
    clearTimeout(timer);
    timer = setTimeout(() => (gaveUp = true, hangUp()), ms);
  }

  // Once the plan has been sent, it is worth hearing how far it got.
  const cancel = (): void => pulse === undefined ? hangUp() : void operator.send({ is: "cancel" });

  signal.throwIfAborted();
  signal.addEventListener("abort", cancel);
  try {
    giveUpIn(Math.max(waitMs, ANSWER_LIMIT_MS));
    operator.send({ is: "hello", owner: caller.owner, tasks });
    for (let message; (message = await operator.receive());) {
      missedBeats = 0;
      switch (message.is) {
        case "queued":
          giveUpIn(waitMs);
          submission.onQueued?.(message.ahead);
          break;
        case "your_turn":
          clearTimeout(timer);
          pulse = setInterval(() => ++missedBeats >= MAX_MISSED_BEATS && (isSilent = true, hangUp()), HEARTBEAT_MS);
          operator.send({ is: "plan", plan, jobs, attendance: caller.attendance, cwd: Deno.cwd() });
          break;
        case "started":
          started = true;
          break;
        case "progress":
          submission.onProgress?.(message.progress);
          break;
        case "result":
          if (!message.isCutShort && !signal.aborted) return message.result;
          partial = message.result;
          hangUp();
          break;
        case "refused": {
          const { code, message: text, hint, retry, ...details } = message.error;
          throw new HotdeskError(code, text, { hint, retry, details });
        }
      }
    }
  } finally {
    clearTimeout(timer);
    clearInterval(pulse);
    signal.removeEventListener("abort", cancel);
  }

  const details = { started, ...partial };
  if (signal.aborted) throw new HotdeskError("cancelled", HotdeskError.from(signal.reason).message, { details });
  if (gaveUp) {
    throw new HotdeskError("busy", `the operator did not start the plan within ${formatDuration(waitMs)}`, {
      hint: "It is off the queue, and nothing ran. Submit it again, or see `hotdesk operator show`",
      details,
    });
  }
  const fate = isSilent ? `went silent for ${formatDuration(MAX_MISSED_BEATS * HEARTBEAT_MS)}` : "ended";
  if (started) {
    throw new HotdeskError("operator_died", `the operator ${fate} after the plan had started`, {
      hint: "Some of its steps may have happened. Check before you run it again",
      details,
    });
  }
  throw new HotdeskError("no_operator", `the operator ${fate} before the plan started`, {
    hint: "Nothing ran. Run it with `hotdesk batch`, or submit it to a new operator",
    details,
  });
}

async function connect(desk: Desk): Promise<Deno.Conn> {
  const hint = "Run the plan with `hotdesk batch`, or start `hotdesk operator serve`";
  const details = { started: false };
  const operator = findOperator(desk);
  if (!operator) throw new HotdeskError("no_operator", "no operator is serving", { hint, details });
  return await Deno.connect({ transport: "unix", path: operator.socket }).catch((error) => {
    throw new HotdeskError("no_operator", `cannot reach the operator, pid ${operator.process.pid}: ${error.message}`, {
      hint: "Restart it. From inside a sandbox, use the `submit` tool of `hotdesk mcp`",
      details,
    });
  });
}
