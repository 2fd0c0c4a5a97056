import { awaitFirstPage } from "../automation/opening.ts";
import { screenOf } from "../automation/windows.ts";
import { type Operation, toTheEnd } from "../base/operation.ts";
import type { Window } from "../desktop/screen.ts";
import { environmentInside, type Sandbox } from "../sandbox/sandbox.ts";
import { openDesk } from "../turns/desk.ts";
import { servePages } from "./pages.ts";
import { type Person, personInEditor } from "./person.ts";
import { AGENTS, PERSON, type Stage } from "./stage.ts";
import type { DemoOptions } from "./venue.ts";
import { demoWindows } from "./windows.ts";

export interface StageOptions extends DemoOptions, Pick<Stage, "program"> {
  /** The desktop to play on, with a state folder of the demo's own. */
  venue: Sandbox;
}

/** Opens a window for each agent and one for the person, and closes them once `play` has ended. */
export async function withStage<Result>(
  op: Operation,
  { venue, program, editor, say }: StageOptions,
  play: (stage: Stage) => Promise<Result>,
): Promise<Result> {
  // The demo's own keystrokes look like the person's, and the usual wait for quiet would only slow it down.
  Deno.writeTextFileSync(`${venue.env.HOTDESK_HOME}/config.json`, JSON.stringify({ humanQuiet: "600ms" }));
  // An inherited owner would make the three agents one.
  const { HOTDESK_OWNER: _, ...env } = environmentInside(venue, Deno.env.toObject());
  using desk = await openDesk(new Map(Object.entries(env)));
  const context = { ...op, desk };
  // Clearing up needs the screen after Ctrl-C too.
  const screen = await screenOf(toTheEnd(context));
  await using pages = servePages();
  await using opener = await demoWindows(context, screen);

  async function openPage(who: string): Promise<Window> {
    const window = await opener.open({ url: pages.url(who) });
    // On a Mac, a background `type` may be refused until the self-test has shown that it leaves the focus alone. The
    // demo checks that itself, so it records the trial as passed, in its own state folder only.
    await (await desk.content(context)).trials?.record(window, { focus: true });
    await awaitFirstPage(context, window, pages.url(who));
    return window;
  }

  const windows = new Map<string, Window>();
  for (const agent of AGENTS) windows.set(agent, await openPage(agent));
  await using inEditor = editor
    ? await personInEditor(context, { screen, windows: opener, editor, folder: venue.folder })
    : undefined;
  const person: Person = inEditor ?? {
    window: await openPage(PERSON),
    keysFor: (sentence) => sentence,
    received: () => Promise.resolve(pages.received(PERSON)),
  };
  windows.set(PERSON, person.window);

  const input = await screen.input();
  return await play({ screen, input, pages, person, windows, program, env, signal: op.signal, say });
}
