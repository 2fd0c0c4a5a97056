import { awaitFirstPage } from "../automation/opening.ts";
import { screenOf } from "../automation/windows.ts";
import { type Operation, toTheEnd } from "../base/operation.ts";
import { delay } from "../base/waiting.ts";
import { environmentInside, openSandbox, type Sandbox } from "../sandbox/sandbox.ts";
import { openDesk } from "../turns/desk.ts";
import { fillForms, type FormResult } from "./form_scene.ts";
import { type InterruptionResult, interruptQueue } from "./interruption_scene.ts";
import { askFromCron, collide, type KeyboardResult, takeTurns } from "./keyboard_scenes.ts";
import { servePages } from "./pages.ts";
import { AGENTS, PERSON, type Stage } from "./stage.ts";

const WARNING_SECONDS = 5;

export interface Scenes {
  without: KeyboardResult;
  with: KeyboardResult;
  /** What the cron job was told. */
  refusal?: string;
  background: FormResult;
  interruption: InterruptionResult;
}

export interface DemoResult extends Scenes {
  /** What hotdesk failed to prevent. */
  problems: string[];
}

export async function runDemo(op: Operation, say: Stage["say"]): Promise<DemoResult> {
  const { signal } = op;
  await using venue = Deno.build.os === "linux" ? await privateDesktop(signal, say) : await ownDesktop(signal, say);
  const home = venue.env.HOTDESK_HOME;
  // The demo's own keystrokes look like the person's, and the usual wait for quiet would only slow it down.
  Deno.writeTextFileSync(`${home}/config.json`, JSON.stringify({ humanQuiet: "600ms" }));
  const { HOTDESK_OWNER: _, ...env } = environmentInside(venue, Deno.env.toObject());
  using desk = await openDesk(new Map(Object.entries(env)));
  const context = { ...op, desk };
  // A window that has been asked for must be closed again, even after Ctrl-C.
  const [screen, lasting] = await Promise.all([screenOf(context), desk.content(toTheEnd(op))]);
  await using pages = servePages();
  const stage: Stage = { screen, input: await screen.input(), pages, windows: new Map(), env, signal, say };

  try {
    for (const who of [...AGENTS, PERSON]) {
      signal.throwIfAborted();
      const window = await lasting.openWindow({ url: pages.url(who), private: false });
      stage.windows.set(who, window);
      await awaitFirstPage(context, window, pages.url(who));
    }
    const scenes = await play(stage);
    say("");
    return { ...scenes, problems: problemsIn(scenes) };
  } finally {
    await Promise.allSettled([...stage.windows.values()].map((window) => lasting.send(window, { do: "close" })));
  }
}

async function play(stage: Stage): Promise<Scenes> {
  async function scene<Result>(title: string, act: (stage: Stage) => Promise<Result>): Promise<Result> {
    await stage.screen.activate(stage.windows.get(PERSON)!);
    stage.say(`\n${title}\n`);
    return act(stage);
  }
  return {
    without: await scene("1. Without hotdesk: three agents use the keyboard at once", collide),
    with: await scene("2. With hotdesk's hook: the same three agents", takeTurns),
    refusal: await scene("3. A cron job asks for the keyboard", askFromCron),
    background: await scene("4. In the background: the agents fill in forms while the person types", fillForms),
    interruption: await scene("5. The person interrupts a queue", interruptQueue),
  };
}

export function problemsIn(
  { with: turns, refusal, background: { forms, correct, person }, interruption }: Scenes,
): string[] {
  return [
    turns.misdelivered !== 0 && `${turns.misdelivered} keystrokes were misdelivered with hotdesk`,
    turns.focus !== PERSON && "the focus did not go back to the person",
    refusal === undefined && "the cron job was let in",
    correct < forms && `only ${correct} of ${forms} forms were right`,
    !person.intact && "the person's window did not get what the person typed",
    person.focusLosses > 0 && "the person's window lost the focus",
    interruption.turnsMeanwhile > 2 && `${interruption.turnsMeanwhile} turns began while the person typed`,
    !interruption.intact && "the person's window did not come back while they typed",
  ].filter((problem) => problem !== false);
}

function privateDesktop(signal: AbortSignal, say: Stage["say"]): Promise<Sandbox> {
  say("Opening four browser windows on a private desktop: the person's, and one for each of three agents.");
  return openSandbox(Deno.env, signal);
}

/** The person's real desktop, with a state folder of the demo's own. */
async function ownDesktop(signal: AbortSignal, say: Stage["say"]): Promise<Sandbox> {
  say("This opens four browser windows on your desktop, types into them with the real keyboard, and closes them.");
  say(`Keep your hands off for a minute. It starts in ${WARNING_SECONDS} seconds; Ctrl-C cancels.`);
  await delay(WARNING_SECONDS * 1000, signal);
  const folder = Deno.makeTempDirSync({ prefix: "hotdesk-demo-" });
  return {
    folder,
    env: { HOTDESK_HOME: folder },
    [Symbol.asyncDispose]: () => Deno.remove(folder, { recursive: true }),
  };
}
