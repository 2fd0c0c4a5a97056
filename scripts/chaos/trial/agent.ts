// One agent, as hotdesk sees a session of Claude Code: a process that must live, and the commands and hooks it starts.
import { delay } from "../../../src/base/waiting.ts";
import type { Dice } from "./dice.ts";
import type { Action } from "./observer.ts";
import type { Stage } from "./stage.ts";

/** What a command printed, with its outcome in one word. */
export interface Answer {
  outcome: string;
  message?: string;
  window?: string;
  opened?: { id: string; leased: boolean }[];
}

const THINKING_MS = [2000, 7000] as const;
/** Once the time is up. */
const HURRYING_MS = [500, 2500] as const;

const PIPED = { stdin: "piped", stdout: "piped", stderr: "piped" } as const;

export class Agent {
  readonly owner: string;
  /** The command that it is waiting for. */
  command?: Deno.ChildProcess;
  readonly #body: Deno.ChildProcess;
  readonly #death = new AbortController();
  #awake = Promise.resolve();

  constructor(readonly stage: Stage, readonly name: string, readonly dice: Dice) {
    this.owner = `claude:${name}`;
    this.#body = stage.start(["sleep", "infinity"]);
    stage.note({ is: "hired", agent: this.owner });
  }

  get isDead(): boolean {
    return this.#death.signal.aborted;
  }

  think([shortest, longest]: readonly number[] = this.stage.isClosing ? HURRYING_MS : THINKING_MS): Promise<void> {
    return delay(this.dice.between(shortest, longest), AbortSignal.any([this.#death.signal, this.stage.signal]));
  }

  /** Does one thing, and logs what it was meant to do and what came of it. */
  async act(action: Omit<Action, "agent" | "from" | "outcome">, work: () => Promise<Answer>): Promise<Answer> {
    const from = Date.now();
    let answer: Answer = { outcome: "killed" };
    try {
      return answer = await work();
    } finally {
      this.stage.note({ is: "acted", agent: this.owner, from, ...action, ...answer, window: action.window });
    }
  }

  async hotdesk(...args: string[]): Promise<Answer> {
    const { stdout, stderr } = await this.run([...this.stage.program, ...args, "--json"]);
    if (!stdout) return { outcome: "crashed", message: stderr };
    const { error, effect = "done", window, opened } = JSON.parse(stdout);
    return { outcome: error?.code ?? effect, message: error?.message, window, opened };
  }

  /** Whether the hook let it go on. */
  async hook(hook_event_name: string, fields: object = {}): Promise<boolean> {
    const event = { session_id: this.name, prompt_id: "p", hook_event_name, ...fields };
    return (await this.run([...this.stage.program, "hook"], JSON.stringify(event))).code === 0;
  }

  async run(command: string[], input: string = ""): Promise<{ code: number; stdout: string; stderr: string }> {
    await this.#awake;
    this.#death.signal.throwIfAborted();
    const env = { CLAUDE_PID: `${this.#body.pid}`, CLAUDE_CODE_SESSION_ID: this.name };
    const process = this.command = this.stage.start(command, { env, signal: this.stage.signal, ...PIPED });
    new Blob([input]).stream().pipeTo(process.stdin).catch(() => "it ended without reading");
    const { code, stdout, stderr } = await process.output();
    this.command = undefined;
    this.stage.signal.throwIfAborted();
    this.#death.signal.throwIfAborted();
    return { code, stdout: new TextDecoder().decode(stdout), stderr: new TextDecoder().decode(stderr) };
  }

  kill(): void {
    this.stage.note({ is: "killed", agent: this.owner });
    this.#death.abort();
    this.#signal("SIGKILL");
  }

  stop(ms: number): Promise<void> {
    this.stage.note({ is: "stopped", agent: this.owner });
    this.#signal("SIGSTOP");
    return this.#awake = delay(ms).then(() => this.#signal("SIGCONT"));
  }

  #signal(signal: Deno.Signal): void {
    for (const process of [this.#body, this.command]) {
      try {
        process?.kill(signal);
      } catch {
        // It has ended.
      }
    }
  }
}
