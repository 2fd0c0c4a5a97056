// The person's window, and what it has received: a page like the agents', or a document in a text editor.
import { pathToFileURL } from "node:url";
import { HotdeskError } from "../base/errors.ts";
import { dropped, toTheEnd } from "../base/operation.ts";
import { poll } from "../base/waiting.ts";
import type { Content, Locator } from "../desktop/content.ts";
import { sameWindow, type Screen, type Window } from "../desktop/screen.ts";
import type { DeskContext } from "../turns/context.ts";
import type { Received } from "./pages.ts";
import type { DemoWindows } from "./windows.ts";

const LOADING = { timeoutMs: 20_000, intervalMs: 100 };
const SAVING = { timeoutMs: 5000, intervalMs: 50 };
const DIGITS = "31415926535897932384626433832795028841971693993751";

export interface Person {
  window: Window;
  /** The keys that the person presses for a sentence: the sentence itself, or as many digits. */
  keysFor(sentence: string): string;
  received(): Promise<Received>;
}

/** Disposing of it saves the document, so that closing it asks nothing. */
export async function personInEditor(
  context: DeskContext,
  { screen, windows, editor, folder }: { screen: Screen; windows: DemoWindows; editor: string; folder: string },
): Promise<Person & AsyncDisposable> {
  const path = `${folder}/hotdesk-demo.txt`;
  Deno.writeTextFileSync(path, "");
  const window = await windows.open({ app: editor, url: pathToFileURL(path).href });
  const content = await context.desk.content(toTheEnd(context));
  const field = await textArea(context, content, window);
  const text = async (): Promise<string> => (await content.text(window, field)).trim();
  const focus = await countFocusLosses(context, screen, window);

  async function save(): Promise<void> {
    const isSaved = async (): Promise<boolean> => Deno.readTextFileSync(path).trim() === await text();
    if (await text() === "" || !await screen.activate(window)) return;
    const input = await screen.input();
    await input.pressKeys({ key: "s", modifiers: [input.shortcutModifier] });
    await poll(isSaved, SAVING);
  }

  return {
    window,
    // TextEdit corrects, capitalises and completes words as they are typed, and leaves digits alone.
    keysFor: (sentence) => DIGITS.slice(0, sentence.length),
    received: async () => ({ keys: await text(), focusLosses: await focus.losses() }),
    async [Symbol.asyncDispose](): Promise<void> {
      await focus[Symbol.asyncDispose]();
      await save().catch(dropped(context, "saving the document"));
    },
  };
}

/** Only this field is read, since the whole window's text includes its title and status bar. */
async function textArea(op: DeskContext, content: Content, window: Window): Promise<Locator> {
  const found = await poll(async () => {
    const { elements } = await content.elements(window, { limit: 1, matches: ({ role }) => role === "textbox" });
    return elements[0]?.locator;
  }, { ...LOADING, op });
  if (found) return found;
  throw new HotdeskError("no_such_element", `${window.app} shows no text area for the person to type in`);
}

async function countFocusLosses(
  op: DeskContext,
  screen: Screen,
  window: Window,
): Promise<{ losses(): Promise<number> } & AsyncDisposable> {
  let hasFocus = sameWindow(await screen.front(), window);
  let losses = 0;
  let counting = Promise.resolve();
  // Each change is counted as it is announced. Polling could miss a loss, since hotdesk gives the focus back at once.
  const count = (): Promise<void> =>
    counting = counting.then(async () => {
      for (const change of await (await changes).take()) {
        if (change.is !== "focused") continue;
        const hadFocus = hasFocus;
        hasFocus = sameWindow(change.place.window, window);
        if (hadFocus && !hasFocus) losses++;
      }
    }).catch(dropped(op, "watching the focus"));
  const changes = screen.changes(count);
  const watch = await changes;
  return {
    losses: () => count().then(() => losses),
    [Symbol.asyncDispose]: () => counting.then(() => watch[Symbol.dispose]()),
  };
}
