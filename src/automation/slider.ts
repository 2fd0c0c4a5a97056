import { HotdeskError } from "../base/errors.ts";
import type { Sent } from "../desktop/content.ts";
import { plainKey } from "../desktop/input.ts";
import type { Means } from "./action_loop.ts";
import { type Evidence, typedEvidence } from "./evidence.ts";
import { giveFocus, tapKeys } from "./keys.ts";
import type { Found } from "./targets.ts";

const SHOWING_MS = 1000;
const MAX_STEPS = 2000;

/**
 * Sets the slider's value. One that a page draws itself ignores that, but answers to the arrow keys. So if it does not
 * move, one arrow key is pressed to measure its step, and then as many more as the distance takes.
 */
export async function setSlider(means: Means, found: Found, text: string): Promise<Sent & Evidence> {
  const { content, context, input, watch, window } = means;
  if (!text.trim() || !Number.isFinite(+text)) throw new HotdeskError("usage", "this element takes a number");
  const evidence = typedEvidence(content, found, text);
  const set = (): Promise<Sent> => content.send(window, { do: "type", locator: found.locator, text });
  if (!input && !await content.takesEvents(window, "keys")) return { ...await set(), ...evidence };

  const read = async (): Promise<number> => Number((await content.inspect(found))?.value);
  /** Undefined when it stays where it was. */
  async function moved(from: number): Promise<number | undefined> {
    return (await watch.until(async () => await read() !== from && [await read()], SHOWING_MS, context))?.[0];
  }
  const step = (count: number): Promise<void> =>
    tapKeys(means, Array(Math.min(Math.abs(count), MAX_STEPS)).fill(plainKey(count > 0 ? "Up" : "Down")));

  const start = await read();
  if (start === +text) return evidence;
  const sent = await set().catch((error) => error.code === "needs_foreground" ? undefined : Promise.reject(error));
  if (sent && await moved(start) !== undefined) return { ...evidence, lagMs: SHOWING_MS };

  await giveFocus(means, found);
  const from = await read();
  if (from !== +text) await step(Math.sign(+text - from));
  const next = from === +text ? undefined : await moved(from);
  if (next !== undefined) await step(Math.round((+text - next) / Math.abs(next - from)));
  return { ...evidence, lagMs: 3 * SHOWING_MS };
}
