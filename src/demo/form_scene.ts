import { HotdeskError } from "../base/errors.ts";
import { allEnded, delay, poll } from "../base/waiting.ts";
import { AGENTS, hotdesk, pressKey, type Stage, timeline } from "./stage.ts";

/** In three alphabets, since a background `type` does not depend on the keyboard's layout. */
const CITIES = ["São Paulo", "Αθήνα", "Київ"];
const SENTENCE = "three agents work while i keep typing ";
const KEY_INTERVAL_MS = 100;
const ARRIVAL_TIMEOUT_MS = 10_000;

export interface FormResult {
  forms: number;
  /** Forms that were sent with their own agent's text. */
  correct: number;
  person: { typed: number; received: number; intact: boolean; focusLosses: number };
}

/** The agents fill in their forms at once, in the background, while real keys go to the person's window. */
export async function fillForms(stage: Stage): Promise<FormResult> {
  const { pages, say, signal } = stage;
  const note = timeline(stage);
  const before = await stage.person.received();
  const keys = stage.person.keysFor(SENTENCE);
  let working = true;
  let typed = "";

  async function personTypes(): Promise<void> {
    // Once the agents are done, the person finishes the sentence.
    while (working || typed.length % keys.length > 0) {
      const key = keys[typed.length % keys.length];
      await pressKey(stage, key);
      typed += key;
      await delay(KEY_INTERVAL_MS, signal);
    }
  }

  async function fillForm(agent: string, i: number): Promise<void> {
    async function run<Output>(...words: string[]): Promise<Output> {
      const { code, stdout, stderr } = await hotdesk(stage, [...words, "--json"], { env: { HOTDESK_OWNER: agent } });
      if (code !== 0) throw new HotdeskError("failed", `${agent}'s ${words[0]} failed: ${stdout || stderr}`);
      return JSON.parse(stdout);
    }
    const { id } = stage.windows.get(agent)!;
    note(agent, `hotdesk discover --window ${id}`);
    const { elements } = await run<{ elements: { ref: number; name: string }[] }>("discover", "--window", id);
    const refOf = (name: string): string => `${elements.find((element) => element.name === name)?.ref}`;
    note(agent, `hotdesk type ${refOf("City")} "${CITIES[i]}"`);
    await run("type", refOf("City"), CITIES[i]);
    note(agent, `hotdesk click ${refOf("Send")}`);
    await run("click", refOf("Send"));
  }

  await allEnded<unknown>([personTypes(), allEnded(AGENTS.map(fillForm)).finally(() => working = false)]);
  const personGot = async (): Promise<string> => (await stage.person.received()).keys.slice(before.keys.length);
  const allArrived = async (): Promise<boolean> =>
    await personGot() === typed && AGENTS.every((agent) => pages.received(agent).submitted);
  await poll(allArrived, { timeoutMs: ARRIVAL_TIMEOUT_MS, op: { signal } });

  const correct = AGENTS.filter((agent, i) => pages.received(agent).submitted === CITIES[i]).length;
  const focusLosses = (await stage.person.received()).focusLosses - before.focusLosses;
  const got = await personGot();
  const person = { typed: typed.length, received: got.length, intact: got === typed, focusLosses };
  say("");
  for (const agent of AGENTS) say(`  ${agent}'s form was sent with "${pages.received(agent).submitted ?? ""}"`);
  say(
    `  The person's window got ${person.received} of ${person.typed} keystrokes, and lost the focus ${focusLosses} times.`,
  );
  return { forms: AGENTS.length, correct, person };
}
