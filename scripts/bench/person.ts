// What agents cost a person who types without a pause, and what the keeper costs while nothing happens.
import { delay } from "../../src/base/waiting.ts";
import { ROOT } from "../build/tools.ts";
import { output, type Rig, start, until } from "./rig.ts";
import { cpuShare, type Line, median, ms } from "./table.ts";

const KEY_MS = 125;
const ROUNDS = 10;
const LEASES = 20;
const PAGE = `<!doctype html><title>Form</title><p>Form<input aria-label="Name" autofocus>
  <button onclick="open('', '', 'width=300,height=200')">Pop up</button>
  <button onclick="setTimeout(() => alert('Done'), 1500)">Later</button>`;

interface Person extends AsyncDisposable {
  keys: number;
  /** How long each absence of the focus lasted. */
  absences: number[];
}

/** A GTK window in front, which reports each key and each change of its focus. */
async function openPerson(rig: Rig): Promise<Person> {
  const command = ["/usr/bin/python3", "-B", `${ROOT}/tests/apps/person.py`, "Person", "320", "80"];
  const app = start(rig, command, { stdout: "piped" });
  const person: Person = { keys: 0, absences: [], [Symbol.asyncDispose]: () => (app.kill(), reading) };
  let leftAt = performance.now();
  const reading = (async () => {
    for await (const lines of app.stdout.pipeThrough(new TextDecoderStream())) {
      for (const { control, value } of lines.trim().split("\n").map((line) => JSON.parse(line))) {
        if (control === "key") person.keys++;
        if (control === "focus" && value === "out") leftAt = performance.now();
        if (control === "focus" && value === "in") person.absences.push(performance.now() - leftAt);
      }
    }
  })();
  await until("the person's window", () => person.absences.length > 0);
  return person;
}

async function typingThrough(rig: Rig, person: Person, what: string, work: () => Promise<unknown>): Promise<Line> {
  Object.assign(person, { keys: 0, absences: [] });
  let [typed, isTyping] = [0, true];
  const typing = (async () => {
    for (; isTyping; typed++) await Promise.all([output(rig, ["xdotool", "key", "a"]), delay(KEY_MS)]);
  })();
  try {
    for (let round = 0; round < ROUNDS; round++) await work();
  } finally {
    isTyping = false;
    await typing;
  }
  // Longer than a key can be held.
  await delay(1500);
  const { keys, absences } = person;
  const away = absences.length > 0 ? `for ${ms(median(absences))}, at worst ${ms(Math.max(...absences))}` : "never";
  const measured = `${typed - keys} of ${typed} keys lost; the focus was away ${away}`;
  return { what, measured, target: "no key lost", met: keys === typed };
}

export async function* person(rig: Rig): AsyncGenerator<Line> {
  const hotdesk = async (...args: string[]): Promise<{ window: string; opened: { id: string }[] }> =>
    JSON.parse(await output(rig, [...rig.compiled.hotdesk, ...args, "--json"]));
  const url = `file://${rig.folder}/person.html`;
  Deno.writeTextFileSync(new URL(url), PAGE);
  const open = async (): Promise<string> => (await hotdesk("window", "open", url)).window;
  const close = (id: string): Promise<unknown> => hotdesk("window", "close", "--window", id);
  const window = await open();
  const click = (name: string): ReturnType<typeof hotdesk> => hotdesk("click", "--target", name, "--window", window);
  const hook = (hook_event_name: string): Promise<string> => {
    const event = { hook_event_name, session_id: "s", tool_name: "mcp__playwright__browser_click", tool_use_id: "t" };
    return output(rig, [...rig.compiled.hotdesk, "hook"], JSON.stringify(event));
  };
  await using person = await openPerson(rig);

  yield await typingThrough(rig, person, "`window open` and `window close`", async () => close(await open()));
  yield await typingThrough(rig, person, "a pop-up", async () => close((await click("Pop up")).opened[0].id));
  yield await typingThrough(rig, person, "an alert 1.5 s after its click", async () => {
    await click("Later");
    await hotdesk("wait", "Done", "--window", window);
    await click("OK");
  });
  await hotdesk("window", "release", "--window", window);
  yield await typingThrough(rig, person, "another tool's browser call that raises its window", async () => {
    await hook("PreToolUse");
    await output(rig, ["xdotool", "windowactivate", window.slice(1)]);
    await delay(1000);
    await hook("PostToolUse");
    await hook("Stop");
  });

  await hotdesk("window", "lease", "--window", window);
  const windows = [window];
  while (windows.length < LEASES) windows.push(await open());
  const { focus: { keeper } } = JSON.parse(Deno.readTextFileSync(`${rig.env.HOTDESK_HOME}/screen.json`));
  await delay(5000);
  const share = await cpuShare(keeper.process.pid, 15_000);
  const measured = `${share.toFixed(2)}% of a core`;
  yield { what: `the keeper, idle with ${LEASES} leases`, measured, target: "under 0.5%", met: share < 0.5 };
  for (const id of windows) await close(id);
}
