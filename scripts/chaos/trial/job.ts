// What an agent does, over and over: it opens a window, fills in the form, does two other things there, and closes it.
import type { Agent, Answer } from "./agent.ts";
import type { Action, Receipt } from "./observer.ts";
import { PLANS, urlOf } from "./site.ts";

export const EXTRAS = [
  "confirm",
  "password prompt",
  "pop-up",
  "navigate",
  "real click",
  "real keys",
  "tool call",
] as const;
export type Extra = typeof EXTRAS[number];
/** Every kind of action that a job logs. */
export const KINDS = ["open", "type", "select", "click", "wait", "answer", "close", ...EXTRAS];

const ACTIVATE = ["--activate", "--reason", "the trial"];
const TRIES = 4;
/** The refusals after which an agent thinks, and sends the same again. Every step bears repeating. */
const PASSING = ["busy", "denied", "interrupted", "turn_lost", "window_in_use", "app_unresponsive"];
export const SUCCESSES = ["confirmed", "unverified", "done"];

class GivenUp extends Error {}

interface Place {
  id: string;
  /** The page's name. */
  window: string;
}

/** False when it had to give up, as when its window went with the browser. */
export async function doJob(agent: Agent, window: string, nextExtra: () => Extra): Promise<boolean> {
  const { dice } = agent;
  let place: Place | undefined;
  try {
    const opening = { kind: "open", window };
    const { window: id } = await insist(agent, opening, () => agent.hotdesk("window", "open", urlOf(window)));
    place = { id: id!, window };
    await fill(agent, place, "type");
    await EXTRA_STEPS[nextExtra()](agent, place);
    const plan = dice.pick(PLANS);
    await step(agent, place, "select", { control: "Plan", value: plan }, ["select", "--target", "Plan", plan]);
    await click(agent, place, "click", "I agree");
    await click(agent, place, "click", "Join");
    await step(agent, place, "wait", undefined, ["wait", "Thanks"]);
    await EXTRA_STEPS[nextExtra()](agent, place);
    await close(agent, place);
    return true;
  } catch (error) {
    if (!(error instanceof GivenUp)) throw error;
    if (place && error.message !== "no_such_window") await close(agent, place).catch(unlessGivenUp);
    return false;
  }
}

function unlessGivenUp(error: unknown): void {
  if (!(error instanceof GivenUp)) throw error;
}

const EXTRA_STEPS: Record<Extra, (agent: Agent, place: Place) => Promise<unknown>> = {
  // Chromium cancels a `confirm` when another of its windows is used, as by the person, so there may be none to answer.
  async confirm(agent, place) {
    await click(agent, place, "confirm", "Delete");
    await click(agent, place, "answer", "OK").catch(unlessGivenUp);
  },
  async "password prompt"(agent, place) {
    await click(agent, place, "password prompt", "Export");
    await step(agent, place, "wait", undefined, ["wait", "Username"]);
    await click(agent, place, "answer", "Cancel");
  },
  async "pop-up"(agent, place) {
    const { opened = [] } = await click(agent, place, "pop-up", "Sign in");
    for (const { id } of opened.filter(({ leased }) => leased)) {
      const popUp = { id, window: `${place.window}-pop-up` };
      await fill(agent, popUp, "type");
      await close(agent, popUp);
    }
  },
  navigate(agent, place) {
    place.window += "-next";
    const url = urlOf(place.window);
    return step(agent, place, "navigate", { control: "load", value: "" }, ["navigate", url]);
  },
  "real click": (agent, place) => borrowing(agent, place, () => click(agent, place, "real click", "Save", ACTIVATE)),
  "real keys": (agent, place) => borrowing(agent, place, () => fill(agent, place, "real keys", ACTIVATE)),
  "tool call": (agent, place) => borrowing(agent, place, () => callTool(agent, place)),
};

async function insist(
  agent: Agent,
  action: Omit<Action, "agent" | "from" | "outcome">,
  work: () => Promise<Answer>,
): Promise<Answer> {
  for (let tries = 1;; tries++) {
    await agent.think();
    const answer = await agent.act(action, work);
    if (SUCCESSES.includes(answer.outcome)) return answer;
    if (tries === TRIES || !PASSING.includes(answer.outcome)) throw new GivenUp(answer.outcome);
  }
}

function step(agent: Agent, place: Place, kind: string, expects: Receipt | undefined, args: string[]): Promise<Answer> {
  const foreground = args.includes("--activate") ? "own" : undefined;
  return insist(agent, { kind, ...place, expects, foreground }, () => agent.hotdesk(...args, "--window", place.id));
}

function click(agent: Agent, place: Place, kind: string, control: string, flags: string[] = []): Promise<Answer> {
  return step(agent, place, kind, { control, value: "" }, ["click", "--target", control, ...flags]);
}

function fill(agent: Agent, place: Place, kind: string, flags: string[] = []): Promise<Answer> {
  const value = agent.dice.digits(6);
  return step(agent, place, kind, { control: "Code", value }, ["type", "--target", "Code", value, ...flags]);
}

function close(agent: Agent, place: Place): Promise<Answer> {
  return step(agent, place, "close", undefined, ["window", "close"]);
}

async function borrowing(agent: Agent, { id }: Place, work: () => Promise<unknown>): Promise<void> {
  agent.stage.borrowed.set(id, agent.owner);
  await work().finally(() => agent.stage.borrowed.delete(id));
}

/** Another tool's turn: xdotool, between the two hooks. The agent thinks on before its reply ends. */
async function callTool(agent: Agent, place: Place): Promise<void> {
  const value = agent.dice.digits(4);
  // By its title, since the id may be another window's after a restart. The search fails if there is none.
  const raise = ["search", "--name", `^${place.window}.-.Chromium`, "windowactivate", "--sync", "sleep", "0.3"];
  const command = ["xdotool", ...raise, "key", "--window", "0", "--delay", "0", ...value];
  const call = { tool_name: "Bash", tool_input: { command: command.join(" ") }, tool_use_id: value };
  const action = { kind: "tool call", ...place, expects: { control: "key", value }, foreground: "tool" } as const;
  try {
    await insist(agent, action, async () => {
      if (!await agent.hook("PreToolUse", call)) return { outcome: "denied" };
      const { code } = await agent.run(command);
      await agent.hook("PostToolUse", call);
      return { outcome: code === 0 ? "done" : "tool_failed" };
    });
    await agent.think([0, 1500]);
  } finally {
    await agent.hook("Stop");
  }
}
