// X selections: offering text under one, and keeping the person's, which a middle click pastes.
import { startHelper } from "../../../base/helper_process.ts";
import { ownCommand } from "../../../base/program.ts";
import { poll } from "../../../base/waiting.ts";
import type { XSession } from "../session.ts";
import { type Display, OP, padded } from "./display.ts";
import { screenSaver } from "./screen_saver.ts";
import { activeWindow, clientOf, identify } from "./window_manager.ts";

const [SELECTION_CLEAR, SELECTION_REQUEST, SELECTION_NOTIFY] = [29, 30, 31];
const [PRIMARY, ATOM] = [1, 4];
const [REPLACE, APPEND] = [0, 2];
const TEXT_TYPES = ["UTF8_STRING", "text/plain;charset=utf-8"];
/** One request holds at most 256 kB. */
const PIECE_BYTES = 65_536;
/** An owner that is slower than this has its selection go unguarded, rather than hold up every action. */
const READING = { timeoutMs: 500, intervalMs: 1 };
const TAKING_OVER = { timeoutMs: 5000, intervalMs: 10 };

/** Owns a selection for a `using` scope. Requests are answered as the display's events are read. */
export async function offer(
  display: Display,
  selection: string,
  typeNames: string[],
  text: string,
): Promise<Disposable & { xid: number }> {
  const [name, targets, ...types] = await Promise.all(
    [selection, "TARGETS", ...typeNames].map((one) => display.atom(one)),
  );
  const bytes = new TextEncoder().encode(text);
  const window = display.hiddenWindow();
  const listening = display.listen(window.xid, 0, (event) => {
    if (event.getUint8(0) !== SELECTION_REQUEST) return;
    const [time, , asker, asked, type, property] = [1, 2, 3, 4, 5, 6].map((at) => event.getUint32(4 * at, true));
    if (type === targets) display.tell(OP.changeProperty, REPLACE, asker, property, ATOM, 32, types.length, ...types);
    for (let at = 0; types.includes(type) && at < bytes.length; at += PIECE_BYTES) {
      const piece = bytes.subarray(at, at + PIECE_BYTES);
      display.tell(OP.changeProperty, at ? APPEND : REPLACE, asker, property, type, 8, piece.length, ...padded(piece));
    }
    const isAnswered = type === targets || types.includes(type);
    display.sendEvent(asker, 0, [SELECTION_NOTIFY, time, asker, asked, type, isAnswered ? property : 0]);
    display.flush();
  });
  display.tell(OP.setSelectionOwner, 0, window.xid, name, 0);
  return { xid: window.xid, [Symbol.dispose]: () => (listening[Symbol.dispose](), window[Symbol.dispose]()) };
}

/** Offers the text as the selection, until somebody selects something else or the X server ends. */
export async function holdSelection(display: Display, text: string): Promise<void> {
  using held = await offer(display, "PRIMARY", TEXT_TYPES, text);
  const over = Promise.withResolvers<void>();
  using _lost = display.listen(held.xid, 0, (event) => event.getUint8(0) === SELECTION_CLEAR && over.resolve());
  using _awake = display.deliverEvents(over.resolve);
  await over.promise;
}

/**
 * Rule 10. Chromium makes whatever a key or a click selects the X selection, as when Tab enters a field or a double
 * click hits a word. Call this before the action, to save the person's selection. The function that it returns puts
 * that back, through a helper that outlives the command, unless the person may have made the new one.
 */
export async function keepSelection({ display, host }: XSession, xid: number): Promise<() => Promise<void>> {
  const [startedAt, before] = [host.now(), await readSelection(display)];
  async function mayBePersons(): Promise<boolean> {
    const [front = 0, saver] = await Promise.all([activeWindow(display), screenSaver(display)]);
    const [theirs, own] = await Promise.all([identify(display, front), identify(display, xid)]);
    return theirs?.pid === own?.pid && host.now() - (saver?.idleMs ?? 0) > startedAt;
  }
  async function restore(): Promise<void> {
    const owner = await ownerOf(display);
    if (before === undefined || clientOf(owner) !== clientOf(xid)) return;
    if (await readSelection(display) === before || await mayBePersons()) return;
    if (!before) return (display.tell(OP.setSelectionOwner, 0, 0, PRIMARY, 0), display.sync());
    const holder = startHelper(host, [...ownCommand(), "selection-holder"], { cwd: "/", stdin: "piped" });
    await new Blob([before]).stream().pipeTo(holder.stdin);
    holder.unref();
    await poll(async () => await ownerOf(display) !== owner, TAKING_OVER);
  }
  return restore;
}

async function ownerOf(display: Display): Promise<number> {
  return (await display.ask(OP.getSelectionOwner, 0, PRIMARY))?.getUint32(8, true) ?? 0;
}

/** Empty when nothing is selected, and undefined when its owner does not hand it over in one piece. */
async function readSelection(display: Display): Promise<string | undefined> {
  const [owner, type] = await Promise.all([ownerOf(display), display.atom(TEXT_TYPES[0])]);
  if (!owner) return "";
  using asker = display.hiddenWindow();
  let isAnswered = false;
  using _listening = display.listen(asker.xid, 0, (event) => {
    isAnswered ||= (event.getUint8(0) & 0x7f) === SELECTION_NOTIFY && event.getUint32(8, true) === asker.xid;
  });
  display.tell(OP.convertSelection, 0, asker.xid, PRIMARY, type, type, 0);
  if (!await poll(() => display.sync().then(() => isAnswered), READING)) return undefined;
  const header = await display.ask(OP.getProperty, 0, asker.xid, type, 0, 0, 0);
  return header?.getUint32(8, true) === type ? await display.text(asker.xid, type) : undefined;
}
