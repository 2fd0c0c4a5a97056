// An app has one key window, which gets its keys and its menu commands, even while the app is in the background. It is
// also where the person lands on coming back to the app. So an agent only borrows that place, and gives it back.
import { type AxElement, elementsIn } from "../../../ffi/darwin/accessibility.ts";
import { frontPid, makeKeyWindow, pretendActive } from "../../../ffi/darwin/front_process.ts";
import { interrupted, needsForeground } from "../../base/errors.ts";
import { delay, poll } from "../../base/waiting.ts";
import { AppMemo } from "./app_memo.ts";
import { numberOf, surfaceOf, windowNumber } from "./ax_windows.ts";
import { readFocus } from "./focus.ts";
import { lastPlacedIn } from "./habits.ts";
import { notePosted, watchPerson } from "./input_counter.ts";
import type { Tree } from "./tree.ts";

/** Throws once the window is no longer the key one, or the person has come to its app. */
type Confirm = () => Promise<void>;

interface Cleanup {
  /** A way to give the key window back. If it is absent or does not work, the previous window is made the main one. */
  giveBack?(previous: AxElement, mustRestore: () => Promise<boolean>): Promise<void>;
  /** Runs last, whatever happened, while other agents are still kept out. */
  end?(): Promise<void>;
}

const LOCK_MS = 30_000;
const SWITCH_MS = 500;
/** How long a busy app gets to work through the events that were posted to it. */
const QUEUE_MS = 5000;
/**
 * A record is a private message that tells an app which window is active. An app may drop one that comes while it
 * handles the one before.
 */
const RECORD_GAP_MS = 120;

export async function isAppInFront({ mac: { libraries }, window }: Tree): Promise<boolean> {
  return (frontPid(libraries) ?? (await readFocus(libraries)).pid) === window.pid;
}

export async function isInFront(tree: Tree): Promise<boolean> {
  return await isAppInFront(tree) && await isKeyWindow(tree);
}

export async function isKeyWindow(tree: Tree): Promise<boolean> {
  return await keyWindowOf(tree) === tree.root;
}

/**
 * Asks the session directly. The tree refuses once the command is cancelled, and the key window must still be given
 * back then.
 */
async function keyWindowOf({ session, window }: Tree): Promise<AxElement | undefined> {
  return elementsIn((await session.attribute(session.application(window.pid), "AXFocusedWindow")).value)[0];
}

/**
 * Runs work that may make this window, or one that it opens, the key one, and then restores the one that was. It is
 * refused while the person is in another window of the app. One agent does such work in an app at a time.
 */
export async function keepingKeyWindow<T>(
  tree: Tree,
  work: (previous?: AxElement) => Promise<T>,
  { giveBack, end }: Cleanup = {},
): Promise<T> {
  const { mac, window, session, root } = tree;
  using _lock = await new AppMemo(mac, window.pid, "key-window").lock(LOCK_MS);
  const [previous] = elementsIn(await tree.attribute(session.application(window.pid), "AXFocusedWindow"));
  if (previous !== root && await isAppInFront(tree)) {
    throw needsForeground(`it would take the focus from the window of ${window.app} that the person is in`);
  }
  const person = watchPerson(mac.libraries);
  // Whether the previous window must still be restored. If the person has come to the app meanwhile by Command-Tab,
  // they meant the window that they left, so it must. If they clicked, they chose a window, and that stands.
  async function mustRestore(): Promise<boolean> {
    const now = await keyWindowOf(tree);
    return await isAppInFront(tree) ? now === root && !person.hasClicked() : now !== previous;
  }
  try {
    return await work(previous);
  } finally {
    if (previous && previous !== root) {
      if (await mustRestore()) await giveBack?.(previous, mustRestore);
      if (await mustRestore()) await session.set(previous, "AXMain", true);
    }
    await end?.();
  }
}

/** The person's window becomes its app's key one, unless they are in that app, or the self-test is arranging it. */
export async function makeLastUsed(tree: Tree): Promise<void> {
  const { mac, window, session, root } = tree;
  const placed = lastPlacedIn(mac, window.pid).read();
  if (placed && surfaceOf(mac.libraries, { id: placed, pid: window.pid }, "onScreen")) return;
  using _lock = await new AppMemo(mac, window.pid, "key-window").lock(SWITCH_MS);
  if (!await isKeyWindow(tree) && !await isAppInFront(tree)) await session.set(root, "AXMain", true);
}

/**
 * Runs `work` with the window as its app's key window, while the app stays in the background. `work` must await
 * `confirm` just before each thing that it sends.
 *
 * The app is sent three records: its key window is no longer active, this one is, and this one was clicked. Afterwards
 * the same three switch it back, and a last one tells the app that it is in the background again.
 *
 * If the records do not work, the window is made the main one through the accessibility API, but never with
 * `postsKeys`. Posted keys wait in the app's event queue, and go to whichever window is the key one when the app gets
 * to them. Records wait in the same queue, so a switch back cannot overtake the keys. A switch through the
 * accessibility API could, and the keys would land in the person's window.
 */
export async function asKeyWindow<T>(
  tree: Tree,
  work: (confirm: Confirm) => Promise<T>,
  { postsKeys = false }: { postsKeys?: boolean } = {},
): Promise<T> {
  const { mac: { libraries, op }, window: { id, pid, app }, session, root } = tree;
  const own = windowNumber(id);
  const becomesKey = (timeoutMs: number): Promise<unknown> => poll(() => isKeyWindow(tree), { timeoutMs });
  let isPretending = false;

  /** The three records for a switch. All are needed: apps are reported to ignore each by itself. */
  function switchRecords(from: number, to: number): (() => boolean)[] {
    const leave = (): boolean => from > 0 && pretendActive(libraries, pid, from, false);
    const enter = (): boolean => (isPretending = pretendActive(libraries, pid, to, true) || isPretending);
    return [leave, enter, () => isPretending && makeKeyWindow(libraries, pid, to)];
  }

  async function send(record: () => boolean): Promise<void> {
    notePosted(tree.mac);
    if (record()) await delay(RECORD_GAP_MS);
  }

  async function borrow(previous?: AxElement): Promise<T> {
    const wasInFront = await isAppInFront(tree);
    async function mustBeUndisturbed(): Promise<void> {
      await op.fence();
      if (await isAppInFront(tree) !== wasInFront) throw interrupted(`the focus moved within ${app}`);
    }
    async function confirm(): Promise<void> {
      if (!await isKeyWindow(tree)) throw interrupted(`the focus moved within ${app}`);
      await mustBeUndisturbed();
    }
    if (wasInFront) return await work(confirm);

    const other = previous && previous !== root ? (await numberOf(session, previous)).value : 0;
    for (const record of switchRecords(other, own)) {
      await mustBeUndisturbed();
      await send(record);
    }
    if (!await becomesKey(isPretending ? SWITCH_MS : 0) && !postsKeys) {
      await mustBeUndisturbed();
      await session.set(root, "AXMain", true);
    }
    if (await becomesKey(SWITCH_MS)) return await work(confirm);
    throw needsForeground(`${app} did not turn to ${id} in the background`);
  }

  async function giveBack(previous: AxElement, mustRestore: () => Promise<boolean>): Promise<void> {
    const number = isPretending && (await numberOf(session, previous)).value;
    if (!number) return;
    // The app gets a moment for what was posted last.
    await delay(RECORD_GAP_MS);
    const records = switchRecords(own, number);
    for (const record of records) {
      // An app that the person has come to is active, and must not be told otherwise.
      if (record === records.at(-1) ? await mustRestore() : !await isAppInFront(tree)) await send(record);
    }
    await poll(async () => !await mustRestore(), { timeoutMs: QUEUE_MS });
  }

  async function end(): Promise<void> {
    if (!isPretending) return;
    const window = await keyWindowOf(tree);
    const number = window && (await numberOf(session, window)).value;
    if (!await isAppInFront(tree)) await send(() => pretendActive(libraries, pid, number || own, false));
  }

  return await keepingKeyWindow(tree, borrow, { giveBack, end });
}
