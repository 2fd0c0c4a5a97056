// The person's input, from the window server's counts of events. Unlike an event tap, they need no permission, and
// cannot tell which key was pressed. They cannot tell a physical device from a program either.
import * as C from "../../../ffi/darwin/constants.ts";
import { eventCount, heldModifiers, isKeyDown } from "../../../ffi/darwin/events.ts";
import type { Libraries } from "../../../ffi/darwin/libraries.ts";
import { idleSeconds } from "../../../ffi/darwin/window_server.ts";
import { makePrivateFolder, readState, writeState } from "../../base/files.ts";
import type { InputChange } from "../screen.ts";
import type { Mac } from "./mac.ts";

const CLICKS = [C.kCGEventLeftMouseDown, C.kCGEventLeftMouseUp, C.kCGEventRightMouseDown, C.kCGEventOtherMouseDown];
const COUNTED = [C.kCGEventFlagsChanged, C.kCGEventKeyDown, C.kCGEventScrollWheel, ...CLICKS];
/** All that a keyboard or a mouse sends, and so all that hotdesk can. */
const ORDINARY = [
  ...COUNTED,
  C.kCGEventKeyUp,
  C.kCGEventMouseMoved,
  C.kCGEventLeftMouseDragged,
  C.kCGEventRightMouseUp,
];
const SHORTCUT_FLAGS = C.kCGEventFlagMaskCommand | C.kCGEventFlagMaskControl | C.kCGEventFlagMaskAlternate;
/**
 * How long an event that hotdesk posted may take to show in the counts. After that it is no longer expected, or it
 * would be subtracted from the person's own input.
 */
const ECHO_MS = 500;

/**
 * For a `using` scope. Each `read` gives the input since the last one.
 *
 * The counts include what this process posts, so each post is noted, and later subtracted from its type's count. For
 * example, if hotdesk posted two keys and the count rose by two, the input is its `own`. If it rose by three, someone
 * else pressed a key.
 */
export function countInput({ libraries, host, onPost }: Mac): Disposable & { read(): InputChange[] } {
  const counts = new Map(COUNTED.map((type) => [type, eventCount(libraries, type)]));
  let uncounted: { type: number; at: number }[] = [];
  let postedAt = -Infinity;
  let wasShortcutHeld = false;
  const notePost = (type: number): void => void uncounted.push({ type, at: postedAt = host.now() });
  onPost.add(notePost);

  function read(): InputChange[] {
    const now = host.now();
    const isShortcutHeld = (heldModifiers(libraries) & SHORTCUT_FLAGS) !== 0;
    // Command-Tab switches as Command comes up, and the Dock may swallow its Tab.
    const isShortcut = isShortcutHeld || wasShortcutHeld;
    wasShortcutHeld = isShortcutHeld;
    const mayBeOwn = now - postedAt < ECHO_MS;
    const inputs: InputChange[] = isShortcut && !mayBeOwn ? [{ is: "input", at: now, isCommand: true }] : [];
    for (const type of COUNTED) {
      const count = eventCount(libraries, type);
      let fresh = (count - counts.get(type)!) >>> 0;
      counts.set(type, count);
      if (fresh === 0) continue;
      // A posted modifier should show in the count of flag changes. In case macOS counts it as a key instead, it is
      // subtracted there too.
      const isEcho = (posted: number): boolean =>
        posted === type || (posted === C.kCGEventFlagsChanged && type === C.kCGEventKeyDown);
      uncounted = uncounted.filter((posted) => !isEcho(posted.type) || fresh === 0 || (fresh--, false));
      if (type === C.kCGEventFlagsChanged) continue;
      const isCommand = CLICKS.includes(type) || isShortcut || isKeyDown(libraries, C.KEYCODES.Return);
      const at = now - Math.round(idleSeconds(libraries, type) * 1000);
      inputs.push({ is: "input", at, isCommand, source: fresh === 0 ? "own" : undefined });
    }
    uncounted = uncounted.filter(({ at }) => now - at < ECHO_MS);
    return inputs;
  }
  return { read, [Symbol.dispose]: () => void onPost.delete(notePost) };
}

/**
 * Call it before posting an event to one process. Such an event is not counted, but it does reset the time since any
 * input, and so would pass for the person in every hotdesk process. `idleMs` reads this note.
 */
export function notePosted(mac: Mac): void {
  makePrivateFolder(`${mac.home}/darwin`);
  writeState(postedPath(mac), { at: mac.host.now(), boot: mac.host.boot });
}

const postedPath = ({ home }: Mac): string => `${home}/darwin/posted.json`;

/**
 * The time since the latest input. If that may be an event that hotdesk posted to one process, the times of the
 * ordinary event types are used instead, since such a post leaves those alone.
 */
export function idleMs(mac: Mac): number {
  const { libraries, host } = mac;
  const sinceAny = idleSeconds(libraries) * 1000;
  const posted = readState<{ at: number; boot: string }>(postedPath(mac));
  const mayBePosted = posted?.boot === host.boot && host.now() - sinceAny < posted.at + ECHO_MS;
  return Math.round(
    mayBePosted ? msSinceOrdinary(libraries) : sinceAny,
  );
}

/** Whether the latest input, within `ms`, was none of the ordinary kinds, as a swipe between Spaces is. */
export function hasJustGestured(mac: Mac, ms: number): boolean {
  const latest = idleMs(mac);
  return latest < ms && msSinceOrdinary(mac.libraries) > latest + 30;
}

function msSinceOrdinary(libraries: Libraries): number {
  return 1000 * Math.min(...ORDINARY.map((type) => idleSeconds(libraries, type)));
}

/** Tells what the person has done from now on. A modifier may be the Command of Command-Tab. */
export function watchPerson(libraries: Libraries): Record<"hasClicked" | "mayHaveSwitched", () => boolean> {
  function watch(type: number): () => boolean {
    const before = eventCount(libraries, type);
    return () => eventCount(libraries, type) !== before;
  }
  const [hasClicked, hasUsedModifier] = [C.kCGEventLeftMouseDown, C.kCGEventFlagsChanged].map(watch);
  return { hasClicked, mayHaveSwitched: () => hasClicked() || hasUsedModifier() };
}
