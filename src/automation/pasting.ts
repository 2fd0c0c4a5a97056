// Text that keys alone would not deliver exactly: by a drop, or else by keys that head off an editor's help.
import { HotdeskError } from "../base/errors.ts";
import type { Element, Sent } from "../desktop/content.ts";
import type { KeyCombo } from "../desktop/input.ts";
import type { Means } from "./action_loop.ts";
import { withDrop } from "./dropping.ts";
import { codeKeys, proseKeys } from "./editor_keys.ts";
import { shows } from "./evidence.ts";
import { giveFocus, pressKeys, READ_BACK_MS } from "./keys.ts";
import { describe } from "./numbering.ts";
import type { Found } from "./targets.ts";

/** A longer text is dropped in whole, which is far quicker, but takes the focus for a moment. */
const MAX_KEYS = 500;
/** A page that has shown nothing of a drop by then has refused it, as Quill does. */
const DROP_MS = 2500;
const [REST_MS, MAX_BUSY_MS] = [700, 300_000];

export const isEditor = ({ element: { field } }: Found): boolean => field?.kind === "rich" || field?.kind === "code";

/**
 * Returns the element once it has stopped changing. An editor may take seconds to work through its keys, and the
 * caller's next click, as on Save, would overtake them.
 */
export async function awaitAtRest({ content, watch }: Means, found: Found): Promise<Element | undefined> {
  for (const giveUpAt = performance.now() + MAX_BUSY_MS;;) {
    const before = await content.inspect(found);
    const isSame = async (): Promise<boolean> =>
      JSON.stringify(await content.inspect(found)) === JSON.stringify(before);
    if (await watch.lasts(isSame, REST_MS) || performance.now() > giveUpAt) return before;
  }
}

/** Editors answer keys with keys of their own: an indent after Enter, a closing bracket, a list after "1. ". */
export function needsPaste(found: Found, text: string): boolean {
  // A native field is given real keys because it ignores a value that is set. Only a tab cannot be typed there.
  if (!found.element.field) return text.includes("\t");
  return /[\n\t]/.test(text) || text.length > MAX_KEYS || (isEditor(found) && /[^\p{L}\p{M}\p{N} ]/u.test(text));
}

/**
 * Puts the text in whole: by setting a native field's value, or by a drop on a page's field. Where that is refused or
 * has no effect, it types keys. `begin` focuses the field and, unless the text is appended, empties it. `kept` is what
 * the field should still hold after that.
 */
export async function paste(
  means: Means,
  found: Found,
  { text, wait: waitMs }: { text: string; wait?: number },
  begin: (start: string) => Promise<Sent>,
  kept: string,
): Promise<Sent> {
  const { content, context, watch, window } = means;
  const { locator, element: { field } } = found;
  // Where the driver sets a field's value, that is as good as a paste.
  if (!field) {
    return await begin("").then(() => content.send(window, { do: "type", locator, text, append: true })).catch(orKeys);
  }
  // A drop takes the focus. Under Wayland, which is what `limits` means, that cannot be given back to the person.
  if ((await context.desk.screen(context))?.limits) return await begin("").then(byKeys);
  const size = (text = ""): number => text.trimEnd().length;
  const sent = await withDrop(means, found, waitMs, async (drop) => {
    await begin("");
    await watch.until(shows(content, found, ({ value }) => size(value) <= size(kept)), READ_BACK_MS, context);
    return await drop({ text }).catch(ignoreRefusal);
  });
  const hasGrown = shows(
    content,
    found,
    ({ value = "", maskLength = 0 }) => maskLength > kept.length || (value !== kept && value !== `${kept}\n`),
  );
  if (!sent || !await watch.until(hasGrown, DROP_MS + text.length / 10, context)) return await byKeys();
  // What was dropped is left selected, and the next key would replace it.
  await content.send(window, { do: "type", locator, text: "", append: true }).catch(ignoreRefusal);
  return sent;

  async function byKeys(): Promise<Sent> {
    async function press(keys: KeyCombo[]): Promise<Element | undefined> {
      // A drop may have taken the page's focus elsewhere.
      if (field) await giveFocus(means, found);
      const pressed = await pressKeys(means, keys);
      return await awaitAtRest(means, found).finally(pressed.finish);
    }
    const keys = field?.kind === "code" ? codeKeys(text) : proseKeys(text);
    // Shift+Enter is a line break in most fields, but a notebook runs the line and some chats send it. So the first
    // line is typed alone, and the rest only if the field has kept its text and the focus.
    const firstLine = field?.kind === "code" ? 0 : keys.findIndex(({ key }) => key === "Enter") + 1;
    if (firstLine > 0) {
      const now = await press(keys.splice(0, firstLine));
      const hasKept = !!now?.value?.trim() || !text.split("\n")[0].trim();
      if (field && (!hasKept || (await content.focused(window))?.locator.key !== locator.key)) {
        throw tookLineBreak(found);
      }
    }
    await press(keys);
    return { lagMs: READ_BACK_MS + 10 * keys.length };
  }
  function orKeys(error: HotdeskError): Promise<Sent> {
    return ignoreRefusal(error) ?? byKeys();
  }
}

function tookLineBreak({ element }: Found): HotdeskError {
  return new HotdeskError(
    "failed",
    `${describe(element)} took the first line break as a command, so the rest was not typed`,
    {
      hint: "It takes no drop either. See what became of the first line with `hotdesk read-page`",
      retry: "unsafe",
    },
  );
}

function ignoreRefusal(error: HotdeskError): undefined {
  if (error.code !== "needs_foreground" && error.code !== "unsupported") throw error;
}
