// What is done to the agents and to their browser until the time is up.
import { delay, poll } from "../../../src/base/waiting.ts";
import type { Agent } from "./agent.ts";
import type { Dice } from "./dice.ts";
import type { Stage } from "./stage.ts";

const BETWEEN_SIGNALS_MS = [3000, 9000] as const;
const STOP_MS = [300, 5000] as const;
/** Longer than `ttl`, so that the agent wakes to find its turn gone. */
const LONG_STOP_MS = 35_000;
const LONGEST_BROWSER_LIFE_MS = 150_000;

/** Kills and stops agents, mostly in the middle of a command, and as often as not in a foreground turn. */
export async function signalAgents(stage: Stage, living: Set<Agent>, dice: Dice): Promise<void> {
  const stopped = new Set<Agent>();
  const nextFault = dice.deck(["kill", "stop", "stop"]);
  while (await delay(dice.between(...BETWEEN_SIGNALS_MS), stage.signal), !stage.isClosing) {
    const candidates = (): Agent[] => [...living].filter((agent) => !stopped.has(agent));
    const isWanted = dice.chance(0.5)
      ? (agent: Agent) => stage.borrowed.get(stage.front) === agent.owner
      : (agent: Agent) => !!agent.command;
    const victim = await poll(() => dice.pick(candidates().filter(isWanted)), { timeoutMs: 4000, intervalMs: 100 }) ??
      dice.pick(candidates());
    if (!victim || stage.isClosing) continue;
    if (nextFault() === "kill") victim.kill();
    else {
      stopped.add(victim);
      victim.stop(dice.chance(0.15) ? LONG_STOP_MS : dice.between(...STOP_MS)).then(() => stopped.delete(victim));
    }
  }
}

/** Ends the browser, by turns as a crash and as an update does. Whoever next opens a window starts it again. */
export async function restartBrowser(stage: Stage, trialMs: number, dice: Dice): Promise<void> {
  const nextSignal = dice.deck(["SIGKILL", "SIGTERM"] as const);
  const lifeMs = Math.min(LONGEST_BROWSER_LIFE_MS, trialMs * 0.7);
  for (let left = Math.floor(trialMs / lifeMs); left > 0; left--) {
    await delay(lifeMs * dice.between(0.8, 1), stage.signal);
    const { pid } = (await poll(
      async () => (await stage.list()).find(({ title }) => title.endsWith("Chromium")),
      { timeoutMs: Infinity, intervalMs: 500 },
    ))!;
    const signal = nextSignal();
    stage.note({ is: "restart", pid, signal });
    Deno.kill(pid, signal);
  }
}
