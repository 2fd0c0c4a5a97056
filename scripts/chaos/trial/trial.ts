// deno task chaos trial [--minutes 10] [--agents 20] [--seed N] [--program FILE]
import { parseArgs } from "node:util";
import { delay } from "../../../src/base/waiting.ts";
import { programToTry } from "../program.ts";
import { Agent } from "./agent.ts";
import { Dice } from "./dice.ts";
import { restartBrowser, signalAgents } from "./faults.ts";
import { openHands } from "./hands.ts";
import { doJob, type Extra, EXTRAS } from "./job.ts";
import { type Entry, judge } from "./observer.ts";
import { Person } from "./person.ts";
import { neverHappened, PERSONS_PART, report } from "./report.ts";
import { Stage } from "./stage.ts";

const OPTIONS = {
  minutes: { type: "string", default: "10" },
  agents: { type: "string", default: "20" },
  /** It repeats each actor's choices, but not their timing. */
  seed: { type: "string", default: `${Math.floor(Math.random() * 1e6)}` },
  /** An executable to try, instead of a fresh bundle. */
  program: { type: "string" },
} as const;

/** How long agents have to finish once the time is up. It only bounds a failure. */
const OVERTIME_MS = 360_000;
/** For the last reports to come in. */
const LAST_REPORTS_MS = 4000;

interface Settings {
  trialMs: number;
  agents: number;
  seed: number;
}

export async function runTrial(args: string[], signal: AbortSignal): Promise<void> {
  const { values } = parseArgs({ args, options: OPTIONS });
  const [minutes, agents, seed] = (["minutes", "agents", "seed"] as const).map((name) => {
    if (/^[1-9]\d*$/.test(values[name])) return Number(values[name]);
    throw new Error(`--${name} takes a whole number above 0, not "${values[name]}"`);
  });
  if (Deno.build.os !== "linux") throw new Error("The trial needs a private desktop, which only Linux has");
  const folder = Deno.makeTempDirSync({ prefix: "hotdesk-trial-" });
  const program = await programToTry(values.program, folder);
  console.log(`Trial: ${agents} agents and a person for ${minutes} min, with seed ${seed}`);
  const log = await play(folder, program, { trialMs: minutes * 60_000, agents, seed }, signal);

  const verdict = judge(log);
  console.log(`It took ${Math.round((log.at(-1)!.at - log[0].at) / 1000)} s until the agents had finished\n`);
  console.log(report(log, verdict));
  const missing = neverHappened(log);
  if (missing.length > 0) console.log(`\nNever happened: ${missing.join(", ")}`);
  if ([missing, ...Object.values(verdict.harm)].flat().length > 0) {
    throw new Error(`\nThe trial failed. The logs are in ${folder}`);
  }
  if (Deno.env.has("HOTDESK_DEBUG")) console.log(`\nThe logs are in ${folder}`);
  else Deno.removeSync(folder, { recursive: true });
}

async function play(folder: string, program: string[], settings: Settings, signal: AbortSignal): Promise<Entry[]> {
  const { trialMs, agents, seed } = settings;
  const curtain = new AbortController();
  await using stage = await Stage.open(folder, program, AbortSignal.any([signal, curtain.signal]));
  using hands = await openHands(stage.env);
  const person = new Person(stage, hands, new Dice(seed, "person"));
  await person.sitDown();

  const living = new Set<Agent>();
  const dice = new Dice(seed, "extras");
  const dealExtra = dice.deck(EXTRAS);
  const nextExtra = (): Extra => stage.isClosing && dice.pick(untried(stage)) || dealExtra();
  const seats = Array.from({ length: agents }, (_, at) => fillSeat(stage, `agent${at + 1}`, seed, living, nextExtra));
  const endsAt = Date.now() + trialMs + OVERTIME_MS;
  const isOver = (): boolean =>
    Date.now() > endsAt ||
    living.size === 0 && !neverHappened(stage.entries).some((name) => PERSONS_PART.includes(name));
  const others = [
    signalAgents(stage, living, new Dice(seed, "signals")),
    restartBrowser(stage, trialMs, new Dice(seed, "restarts")),
    delay(trialMs, stage.signal).then(() => stage.isClosing = true),
  ];
  for (const actor of [...seats, ...others]) actor.catch((error) => curtain.abort(error));
  try {
    await person.work(isOver);
    await delay(LAST_REPORTS_MS, stage.signal);
  } finally {
    curtain.abort();
  }
  await Promise.allSettled(seats);
  return await stage.collect();
}

/** A short trial on a slow machine goes on until agents have done everything once. */
function untried(stage: Stage): Extra[] {
  const missing = neverHappened(stage.entries).map((kind) => kind === "answer" ? "password prompt" : kind);
  return EXTRAS.filter((extra) => missing.includes(extra));
}

/** Keeps one agent at work, and a new one in the place of each that is killed. It finishes only with a job done. */
async function fillSeat(
  stage: Stage,
  seat: string,
  seed: number,
  living: Set<Agent>,
  next: () => Extra,
): Promise<void> {
  for (let life = 1;; life++) {
    const name = `${seat}-${life}`;
    const agent = new Agent(stage, name, new Dice(seed, name));
    living.add(agent);
    try {
      for (let job = 1, isDone = false; !(isDone && stage.isClosing && untried(stage).length === 0); job++) {
        isDone = await doJob(agent, `${name}-job${job}`, next);
        stage.note({ is: "job", agent: agent.owner, isDone });
      }
      await agent.hook("SessionEnd");
      return stage.note({ is: "finished", agent: agent.owner });
    } catch (error) {
      if (!agent.isDead) throw error;
    } finally {
      living.delete(agent);
    }
  }
}
