import { allEnded, delay, poll } from "../base/waiting.ts";
import { AGENTS, hook, PERSON, pressKey, type Stage, timeline } from "./stage.ts";

const TURNS_EACH = 2;
const TURN_MS = 400;
const SENTENCE = "excuse me i need the keyboard now";
/** Eight keys a second. */
const KEY_INTERVAL_MS = 125;
const ARRIVAL = { timeoutMs: 10_000 };

export interface InterruptionResult {
  typed: number;
  /** What the person's window got. The keys before these went to the window that an agent had in front. */
  received: string;
  /** Whether it got every key from the first that reached it. */
  intact: boolean;
  /** How many turns began while the person typed. */
  turnsMeanwhile: number;
  turns: number;
}

/** The agents take turns without a break, and the person starts to type in the middle of one. */
export async function interruptQueue(stage: Stage): Promise<InterruptionResult> {
  const { person, say, signal } = stage;
  const note = timeline(stage);
  const keys = person.keysFor(SENTENCE);
  const before = (await person.received()).keys.length;
  const secondTurn = Promise.withResolvers<void>();
  let turns = 0;

  async function work(agent: string): Promise<void> {
    for (let turn = 0; turn < TURNS_EACH; turn++) {
      await hook(stage, agent, "PreToolUse");
      note(agent, "has its turn, and raises its window");
      await stage.screen.activate(stage.windows.get(agent)!);
      if (++turns === 2) secondTurn.resolve();
      await delay(TURN_MS, signal);
      await hook(stage, agent, "PostToolUse");
      await hook(stage, agent, "Stop");
    }
  }

  let turnsMeanwhile = 0;
  async function personTypes(): Promise<void> {
    await secondTurn.promise;
    note(PERSON, "starts to type");
    const turnsBefore = turns;
    for (const key of keys) {
      await pressKey(stage, key);
      turnsMeanwhile = turns - turnsBefore;
      await delay(KEY_INTERVAL_MS, signal);
    }
    note(PERSON, "stops");
  }

  // If the agents fail before a second turn, the person must not wait for it for ever.
  await allEnded<unknown>([personTypes(), allEnded(AGENTS.map(work)).finally(secondTurn.resolve)]);
  const personGot = async (): Promise<string> => (await person.received()).keys.slice(before);
  const isIntact = (): Promise<boolean> => personGot().then((got) => got !== "" && keys.endsWith(got));
  const intact = !!await poll(isIntact, { ...ARRIVAL, op: stage });
  const received = await personGot();
  say(`\n  The person's window came back after ${SENTENCE.length - received.length} keys, and got "${received}".`);
  say(`  ${turnsMeanwhile} turns began while they typed. All ${turns} were taken in the end.`);
  return { typed: SENTENCE.length, received, intact, turnsMeanwhile, turns };
}
