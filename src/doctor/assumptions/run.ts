// Tries each assumption in each of its apps, and tells the driver what was seen.
import { HotdeskError } from "../../base/errors.ts";
import { dropped } from "../../base/operation.ts";
import type { Trials } from "../../desktop/content.ts";
import type { Dump } from "../../desktop/dump.ts";
import type { DeskContext } from "../../turns/context.ts";
import type { CommandRunner, RunnerFactory } from "../command_runner.ts";
import { pageOnly } from "./page_dump.ts";
import { type Cover, Stage, type StageTools } from "./stage.ts";
import type { Assumption } from "./assumption.ts";
import { ASSUMPTIONS, BY_HAND } from "./table.ts";
import { type App, CHROME, SAFARI, type TestWindow, TEXTEDIT } from "./test_window.ts";
import { given, type Verdict, verdictOn } from "./verdict.ts";

export interface Result extends Verdict {
  name: string;
  app?: App;
  cover?: Cover;
  ms?: number;
  /** Each command that the trial ran, with its error's code. */
  commands?: { name: string; ms: number; error?: string }[];
}

export interface Findings {
  system: ReturnType<Trials["system"]>;
  results: Result[];
  dumps: (Dump & { cover?: Cover })[];
  /** Windows of its own that would not close. */
  leftOpen: string[];
}

/**
 * Run before each trial. The turn keeps other agents out, and asking for it again waits until the person is quiet. It
 * also lets the trial arrange its windows: the keeper leaves the focus where the turn's holder puts it, but only from
 * an `acquire` until the next command that uses the foreground.
 */
const TAKE_TURN = ["acquire", "--reason", "self-test", "--ttl", "2m", "--wait", "30s", "--pid", String(Deno.pid)];

/** Undefined where the driver has nothing to learn. */
export async function tryAssumptions(
  context: DeskContext,
  commandRunner: RunnerFactory,
  assumptions: Record<string, Assumption> = ASSUMPTIONS,
  onProgress?: (findings: Findings) => void,
): Promise<Findings | undefined> {
  const content = await context.desk.content(context).catch(dropped(context, "opening the desktop"));
  const screen = await context.desk.screen(context);
  if (!content?.trials || !screen) return undefined;
  const { trials } = content;
  const owner = `self-test:${Deno.pid}`;
  const findings: Findings = { system: trials.system(), results: [], dumps: [], leftOpen: [] };
  const commands: NonNullable<Result["commands"]> = [];
  const [hotdesk, unstoppable] = [commandRunner(owner, context.signal), commandRunner(owner)];
  const tools: StageTools = { context, content, screen, trials, hotdesk: timed(hotdesk, commands), unstoppable };
  let turn: Promise<unknown> | undefined;
  /** Once it has been refused, the rest are not tried either. */
  const takeTurn = (): Promise<unknown> =>
    turn = Promise.resolve(turn).then(() => given("taking a turn", hotdesk(...TAKE_TURN)));

  async function attempt(stage: Stage, name: string, app: App, cover?: Cover): Promise<void> {
    const { habit, opensRoutes, covers = [undefined], trial } = assumptions[name];
    let startedAt = performance.now();
    let target: TestWindow | undefined;
    commands.length = 0;
    async function prepareAndTry(): Promise<Verdict> {
      await (turn ?? takeTurn());
      const own = await stage.get("target");
      await stage.place(cover);
      await takeTurn();
      await given("arranging the windows", stage.order().then(() => cover && stage.needCover(cover)));
      if (habit || opensRoutes) trials.begin(own.window);
      await given("reading the window", own.forgetReceived());
      [target, startedAt] = [own, performance.now()];
      const keepDump = (dump: Dump): void => void findings.dumps.push({ cover, ...pageOnly(dump, own.page!.url) });
      await trial({ ...tools, app, stage, target, keepDump });
      return { outcome: "held" };
    }
    const verdict = await prepareAndTry().catch(verdictOn);
    context.signal.throwIfAborted();
    const timing = target && { ms: Math.round(performance.now() - startedAt), commands: [...commands] };
    findings.results.push({ name, app, cover, ...verdict, ...timing });
    onProgress?.(findings);
    if (!target) return;

    // A habit counts only once it has held covered and uncovered, and one failure is enough against it.
    const held = findings.results.filter((one) => one.name === name && one.app === app && one.outcome === "held");
    if (habit && (verdict.outcome === "did not hold" || held.length === covers.length)) {
      await trials.record(target.window, { [habit]: verdict.outcome === "held" }).catch(dropped(context, "recording"));
    }
    if (verdict.outcome !== "held") await stage.replaceTarget();
  }

  try {
    for (const app of [SAFARI, CHROME, TEXTEDIT]) {
      await using stage = new Stage(tools, app, findings.leftOpen);
      for (const cover of ["uncovered", "covered"] as const) {
        for (const [name, { apps, covers }] of Object.entries(assumptions)) {
          if (!apps.includes(app) || !(covers ?? ["uncovered"]).includes(cover)) continue;
          await attempt(stage, name, app, covers && cover);
        }
      }
    }
  } finally {
    await unstoppable("release", "--all").catch(dropped(context, "ending the turn"));
  }
  for (const [name, reason] of Object.entries(BY_HAND)) findings.results.push({ name, outcome: "not tried", reason });
  return findings;
}

function timed(hotdesk: CommandRunner, log: NonNullable<Result["commands"]>): CommandRunner {
  return async <Output>(...args: string[]): Promise<Output> => {
    const startedAt = performance.now();
    const note = (error?: string): void =>
      void log.push({ name: args[0], ms: Math.round(performance.now() - startedAt), error });
    try {
      const output = await hotdesk<Output>(...args);
      note();
      return output;
    } catch (error) {
      note(HotdeskError.from(error).code);
      throw error;
    }
  };
}
