import { HotdeskError } from "../base/errors.ts";
import { allEnded, delay, poll } from "../base/waiting.ts";
import { AGENTS, hook, PERSON, pressKey, type Stage, timeline, whoIsInFront } from "./stage.ts";

const KEYS_EACH = 20;
const KEY_INTERVAL_MS = 25;
/** Between one agent's start and the next one's. */
const STAGGER_MS = 120;
/** Another agent may cover a window before it has the focus. Its own agent waits this long, and then types anyway. */
const RAISE_TIMEOUT_MS = 300;
const HOOK_DENIED = 2;

export interface KeyboardResult {
  sent: number;
  /** Keystrokes that their own window did not get. */
  misdelivered: number;
  received: Record<string, string>;
  /** Whose window had the focus at the end. */
  focus: string;
}

/** Each agent raises its window and types, as a desktop tool does, with nothing to keep them apart. */
export async function collide(stage: Stage): Promise<KeyboardResult> {
  const note = timeline(stage);
  const letterOf = (agent: string): string => agent.at(-1)!;
  await inQuickSuccession(stage, async (agent) => {
    note(agent, `raises its window and types "${letterOf(agent)}" ${KEYS_EACH} times`);
    await Promise.race([stage.screen.activate(stage.windows.get(agent)!), delay(RAISE_TIMEOUT_MS)]);
    await typeLetters(stage, letterOf(agent));
  });
  return tally(stage, letterOf, 2000);
}

/** The same, between the hook events that Claude Code sends around a tool call. */
export async function takeTurns(stage: Stage): Promise<KeyboardResult> {
  const note = timeline(stage);
  // Capitals, so that no late key from the scene before is counted.
  const letterOf = (agent: string): string => agent.at(-1)!.toUpperCase();
  await inQuickSuccession(stage, async (agent) => {
    note(agent, "asks for the desktop");
    const { code, stderr } = await hook(stage, agent, "PreToolUse");
    if (code !== 0) throw new HotdeskError("failed", `${agent} was denied its turn: ${stderr}`);
    note(agent, `has its turn: raises its window and types "${letterOf(agent)}" ${KEYS_EACH} times`);
    await stage.screen.activate(stage.windows.get(agent)!);
    await typeLetters(stage, letterOf(agent));
    await hook(stage, agent, "PostToolUse");
    note(agent, "is done");
    await hook(stage, agent, "Stop");
  });
  await poll(async () => await whoIsInFront(stage) === PERSON, { timeoutMs: 10_000, op: stage });
  return tally(stage, letterOf, 10_000);
}

/** The reason that an unattended job is given; undefined if it was let in. */
export async function askFromCron(stage: Stage): Promise<string | undefined> {
  // The demo usually has a terminal among its ancestors, which a real cron job does not.
  const { code, stderr } = await hook(stage, "cron-job", "PreToolUse", { HOTDESK_ATTENDED: "0" });
  stage.say(code === HOOK_DENIED ? `  Refused: ${stderr}` : "  It was not refused.");
  return code === HOOK_DENIED ? stderr : undefined;
}

function inQuickSuccession({ signal }: Stage, act: (agent: string) => Promise<void>): Promise<unknown> {
  return allEnded(AGENTS.map((agent, i) => delay(i * STAGGER_MS, signal).then(() => act(agent))));
}

async function typeLetters(stage: Stage, letter: string): Promise<void> {
  for (let i = 0; i < KEYS_EACH; i++) {
    await pressKey(stage, letter);
    await delay(KEY_INTERVAL_MS);
  }
}

/** Counts what the windows say that they got, once all of it has arrived or `timeoutMs` has passed. */
async function tally(stage: Stage, letterOf: (agent: string) => string, timeoutMs: number): Promise<KeyboardResult> {
  async function keysIn(who: string): Promise<string> {
    const { keys } = who === PERSON ? await stage.person.received() : stage.pages.received(who);
    return [...keys].filter((key) => AGENTS.map(letterOf).includes(key)).join("");
  }
  const everyone = [...AGENTS, PERSON];
  const sent = KEYS_EACH * AGENTS.length;
  const received: Record<string, string> = {};
  await poll(async () => {
    for (const who of everyone) received[who] = await keysIn(who);
    return Object.values(received).join("").length >= sent;
  }, { timeoutMs, op: stage });

  const delivered = AGENTS.flatMap((agent) => [...received[agent]].filter((key) => key === letterOf(agent)));
  const misdelivered = sent - delivered.length;
  const focus = await whoIsInFront(stage) ?? "someone else";
  stage.say("");
  for (const who of everyone) stage.say(`  ${`${who}'s window got`.padEnd(21)} ${received[who] || "nothing"}`);
  stage.say(
    `  ${misdelivered} of ${sent} keystrokes were misdelivered. Focus ended in the window of ${
      focus === PERSON ? "the person" : focus
    }.`,
  );
  return { sent, misdelivered, received, focus };
}
