// Typing a text key by key. A page may move the focus meanwhile, and on a button a space is a press.
import { HotdeskError } from "../base/errors.ts";
import type { Element, Locator, Sent } from "../desktop/content.ts";
import { keysFor } from "../desktop/input.ts";
import type { Means } from "./action_loop.ts";
import type { Evidence } from "./evidence.ts";
import { describe } from "./numbering.ts";
import type { Found } from "./targets.ts";

/** How long a page is given to show a piece. Once it has failed to, as when it filters keys, later pieces wait less. */
const ECHO_MS = { first: 3000, later: 100 };

/**
 * Types the text in pieces, each ending before a space or where the field is full, and checks the focus after each. It
 * follows the focus to another field, as through the boxes of a one-time code, and stops if it goes to anything else.
 * `begin` focuses the field and types the first piece.
 */
export async function typeKeys(
  means: Means,
  found: Found,
  text: string,
  begin: (start: string) => Promise<Sent>,
): Promise<Sent & Evidence> {
  const { content, context, watch, window, input } = means;
  const { field } = found.element;
  if (!field) return await begin(text);

  async function type(piece: string): Promise<void> {
    if (input) return await input.type(piece);
    await (await content.send(window, { do: "keys", keys: keysFor(piece), isInField: true })).finish?.();
  }

  const rest = [...text];
  const boxes = [found.locator];
  let patienceMs = ECHO_MS.first;
  let [current, sent]: [Element, Sent?] = [found.element];
  for (let room = field.maxLength;;) {
    const space = rest.findIndex((character, at) => at > 0 && /\s/.test(character));
    const piece = rest.splice(0, Math.min(space < 0 ? Infinity : space, room || Infinity)).join("");
    const before = sent && current;
    if (sent) await type(piece);
    else sent = await begin(piece);
    if (rest.length === 0) return boxes.length > 1 ? { ...sent, ...spreadEvidence(means, boxes, text) } : sent;

    let focused: Element | undefined;
    const hasEchoed = await watch.until(
      async () => {
        focused = await stillFocused(means, current) ?? await content.focused(window);
        return focused?.locator.key !== current.locator.key || showsPiece(focused, piece, before);
      },
      patienceMs,
      context,
    );
    if (!hasEchoed) patienceMs = ECHO_MS.later;
    // A field that is full often passes the focus on a moment later.
    if (room === piece.length) {
      await watch.until(
        async () => (focused = await content.focused(window))?.locator.key !== current.locator.key,
        ECHO_MS.later,
        context,
      );
    }
    if (!focused?.field) throw stopped(focused, [...text].length - rest.length);
    const hasMoved = focused.locator.key !== current.locator.key;
    if (hasMoved) boxes.push(focused.locator);
    room = hasMoved ? focused.field.maxLength : room && room - piece.length;
    current = focused;
  }
}

/** Asking the field itself spares a search of the whole page. */
async function stillFocused({ content, window }: Means, { locator }: Element): Promise<Element | undefined> {
  const now = await content.inspect({ window, locator });
  return now?.states.includes("focused") ? now : undefined;
}

/** A code that the page spreads over several boxes is there when they spell it together. */
function spreadEvidence({ content, window }: Means, boxes: Locator[], text: string): Evidence {
  const valueOf = async (locator: Locator): Promise<string> =>
    (await content.inspect({ window, locator }))?.value ?? "";
  return { isSeen: async () => (await Promise.all(boxes.map(valueOf))).join("") === text };
}

/** A field may add to what is typed, as with the spaces in a card number. */
function showsPiece(now: Element, piece: string, before?: Element): boolean {
  if (now.role === "password") return now.maskLength! >= (before?.maskLength ?? 0) + [...piece].length;
  const squeezed = (text = ""): string => text.replace(/[^\p{L}\p{N}]/gu, "").toLowerCase();
  return (!before || now.value !== before.value) && squeezed(now.value).endsWith(squeezed(piece));
}

function stopped(focused: Element | undefined, typed: number): HotdeskError {
  const where = focused ? `to ${describe(focused)}` : "away";
  return new HotdeskError(
    "failed",
    `the page moved the focus ${where} after ${typed} characters, so the rest was not typed`,
    {
      hint: "The field may be full. See what it holds with `hotdesk discover`",
    },
  );
}
