// The single operator: while it lives, only it acts, and it runs others' plans one at a time.
import { HotdeskError } from "../base/errors.ts";
import { dropped, startOperation } from "../base/operation.ts";
import { loadConfig } from "../config/load.ts";
import { sameProcess } from "../host/processes.ts";
import type { TurnContext } from "../turns/context.ts";
import { claimForLife, releaseForLife } from "../turns/for_life.ts";
import { OPERATOR } from "../turns/guard.ts";
import { type BatchResult, runBatch } from "./batch.ts";
import { forgetOperator, newSocketPath, type OperatorState, type Request, saveOperator } from "./operator_state.ts";
import { parsePlan, type StepCommands } from "./plan.ts";
import { Serial } from "./serial.ts";
import { ANSWER_LIMIT_MS, type FromOperator, type FromSubmitter, HEARTBEAT_MS, Wire } from "./wire.ts";

export type OperatorEvent =
  | { event: "serving"; pid: number }
  | { event: "queued" | "started" | "finished" | "dropped"; owner: string; tasks: number; done?: number };

export interface ServeOptions {
  commands: StepCommands;
  onEvent(event: OperatorEvent): void;
}

type Submitter = Wire<FromOperator, FromSubmitter>;

/** Serves until the context is cancelled. */
export async function serve(context: TurnContext, options: ServeOptions): Promise<void> {
  const { desk, signal, caller: { lineage: [self] } } = context;
  const holder = await claimForLife(desk, OPERATOR, self);
  if (!sameProcess(holder, self)) {
    throw new HotdeskError("already_running", `an operator is already serving, as pid ${holder.pid}`, {
      hint: "Hand it a plan with `hotdesk submit PLAN`",
      details: { pid: holder.pid },
    });
  }
  try {
    forgetOperator(desk);
    const state = { process: self, socket: newSocketPath(desk), requests: [] };
    const listener = Deno.listen({ transport: "unix", path: state.socket });
    signal.addEventListener("abort", () => listener.close());
    signal.throwIfAborted();
    saveOperator(desk, state);
    options.onEvent({ event: "serving", pid: self.pid });
    const operator = new Operator(context, state, options);
    for await (const connection of listener) operator.attend(connection);
    await operator.idle();
  } finally {
    forgetOperator(desk);
    await releaseForLife(desk, OPERATOR, self);
  }
}

class Operator {
  readonly #queue = new Serial();

  constructor(
    private readonly context: TurnContext,
    private readonly state: OperatorState,
    private readonly options: ServeOptions,
  ) {}

  /** Sees one request through. It never throws. */
  async attend(connection: Deno.Conn): Promise<void> {
    using submitter: Submitter = new Wire(connection);
    const hello = await submitter.receive();
    if (hello?.is !== "hello" || this.context.signal.aborted) return;
    const request = { owner: hello.owner, tasks: hello.tasks, running: false, since: this.context.desk.host.now() };
    const ahead = this.state.requests.length;
    if (ahead > 0) submitter.send({ is: "queued", ahead });
    this.state.requests.push(request);
    this.#announce("queued", request);

    const answer = submitter.receive();
    // One that leaves the queue is taken off it then, not when its turn comes.
    answer.then((message) => message || this.#drop(request));
    const reply = await this.#queue.run(() => this.#runRequest(request, submitter, answer));
    // Sent outside the queue, so that a submitter that is not reading holds up nobody.
    if (reply) await submitter.send(reply);
  }

  idle(): Promise<void> {
    return this.#queue.run(async () => {});
  }

  async #runRequest(
    request: Request,
    submitter: Submitter,
    answer: Promise<FromSubmitter | undefined>,
  ): Promise<FromOperator | undefined> {
    const { signal, desk } = this.context;
    if (signal.aborted) return undefined;
    submitter.send({ is: "your_turn" });
    const message = await promptly(answer, signal);
    if (signal.aborted) return undefined;
    // A submitter that gave up while the operator was suspended has told its caller that nothing ran. So the plan runs
    // only if "started" can still be sent.
    if (message?.is !== "plan" || !await submitter.send({ is: "started" })) {
      this.#drop(request);
      const error = new HotdeskError("busy", "the operator passed over this plan, whose submitter did not answer");
      return { is: "refused", error: error.toJSON().error };
    }

    Object.assign(request, { running: true, since: desk.host.now() });
    this.#announce("started", request);
    let result: BatchResult | undefined;
    const heartbeat = setInterval(() => submitter.sendIfRoom({ is: "alive" }), HEARTBEAT_MS);
    try {
      result = await this.#run(request, message, submitter);
      if (!signal.aborted) return { is: "result", result };
      // The operator is ending, and waits only for its queue. So this result is sent from inside the queue.
      await promptly(submitter.send({ is: "result", result, isCutShort: true }), signal);
      return undefined;
    } catch (error) {
      return signal.aborted ? undefined : { is: "refused", error: HotdeskError.from(error).toJSON().error };
    } finally {
      clearInterval(heartbeat);
      this.#remove(request);
      this.#announce("finished", request, result?.tasks.filter(({ status }) => status === "done").length ?? 0);
    }
  }

  async #run(
    { owner }: Request,
    { plan, jobs, attendance, cwd }: FromSubmitter & { is: "plan" },
    submitter: Submitter,
  ): Promise<BatchResult> {
    const { desk, caller: { lineage }, signal } = this.context;
    const cancel = new AbortController();
    const stop = (): void =>
      cancel.abort(new HotdeskError("cancelled", "the submitter or the operator stopped the plan"));
    signal.addEventListener("abort", stop);
    submitter.receive().then(stop);
    try {
      signal.throwIfAborted();
      // Plans run one at a time, so each can have its files where its submitter meant them.
      Deno.chdir(cwd);
      const context = {
        desk: { ...desk, config: await loadConfig(desk.home) },
        caller: { owner, lineage, attendance },
        ...startOperation("plan", desk.env, cancel.signal),
      };
      return await runBatch(context, parsePlan(plan, this.options.commands), {
        jobs,
        onProgress: (progress) => submitter.sendIfRoom({ is: "progress", progress }),
      });
    } finally {
      signal.removeEventListener("abort", stop);
      Deno.chdir("/");
    }
  }

  #remove(request: Request): void {
    this.state.requests = this.state.requests.filter((other) => other !== request);
  }

  #drop(request: Request): void {
    if (!this.state.requests.includes(request) || this.context.signal.aborted) return;
    this.#remove(request);
    this.#announce("dropped", request);
  }

  #announce(event: "queued" | "started" | "finished" | "dropped", { owner, tasks }: Request, done?: number): void {
    try {
      saveOperator(this.context.desk, this.state);
    } catch (error) {
      // Plans still run: the queue in this file is only what `operator show` prints.
      dropped(this.context, "saving the operator's state")(error);
    }
    this.options.onEvent({ event, owner, tasks, done });
  }
}

/** The answer, or undefined if it is late or the wait is cancelled. */
async function promptly<T>(answer: Promise<T>, signal: AbortSignal): Promise<T | undefined> {
  const { promise: late, resolve } = Promise.withResolvers<undefined>();
  const giveUp = (): void => resolve(undefined);
  const timer = setTimeout(giveUp, ANSWER_LIMIT_MS);
  signal.addEventListener("abort", giveUp);
  try {
    return await Promise.race([answer, late]);
  } finally {
    clearTimeout(timer);
    signal.removeEventListener("abort", giveUp);
  }
}
