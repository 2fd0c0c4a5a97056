import * as C from "./constants.ts";
import { codeUnits, type Ref, Scope } from "./core_foundation.ts";
import type { Libraries } from "./libraries.ts";

export interface KeyEvent {
  keycode: number;
  down: boolean;
  /** The modifiers that are down, as CGEventFlags. */
  flags: number;
  /** What the key types, whatever the layout says. The system drops all but the first 20 UTF-16 units. */
  text?: string;
}

const MOUSE_EVENTS = {
  move: C.kCGEventMouseMoved,
  down: C.kCGEventLeftMouseDown,
  drag: C.kCGEventLeftMouseDragged,
  up: C.kCGEventLeftMouseUp,
};

export function pointerLocation(libraries: Libraries): { x: number; y: number } {
  using scope = new Scope(libraries);
  const cg = libraries.open("CoreGraphics");
  const [x, y] = new Float64Array(cg.CGEventGetLocation(scope.ownNew(cg.CGEventCreate(null))).buffer);
  return { x, y };
}

/** How many events of this type there have been since the window server started. It wraps round. */
export function eventCount(libraries: Libraries, type: number): number {
  return libraries.open("CoreGraphics").CGEventSourceCounterForEventType(C.kCGEventSourceStateHIDSystemState, type);
}

/** As CGEventFlags. */
export function heldModifiers(libraries: Libraries): number {
  return Number(libraries.open("CoreGraphics").CGEventSourceFlagsState(C.kCGEventSourceStateHIDSystemState));
}

export function isKeyDown(libraries: Libraries, keycode: number): boolean {
  return libraries.open("CoreGraphics").CGEventSourceKeyState(C.kCGEventSourceStateHIDSystemState, keycode) !== 0;
}

export function postMouse(libraries: Libraries, kind: keyof typeof MOUSE_EVENTS, at: { x: number; y: number }): void {
  using scope = new Scope(libraries);
  const cg = libraries.open("CoreGraphics");
  const [source, point] = [eventSource(libraries, scope), Float64Array.of(at.x, at.y)];
  const event = scope.ownNew(cg.CGEventCreateMouseEvent(source, MOUSE_EVENTS[kind], point, C.kCGMouseButtonLeft));
  if (kind !== "move") cg.CGEventSetIntegerValueField(event, C.kCGMouseEventClickState, 1n);
  post(libraries, event, 0);
}

export function postKey(libraries: Libraries, { keycode, down, flags, text }: KeyEvent): void {
  using scope = new Scope(libraries);
  const cg = libraries.open("CoreGraphics");
  const event = scope.ownNew(cg.CGEventCreateKeyboardEvent(eventSource(libraries, scope), keycode, Number(down)));
  if (text) cg.CGEventKeyboardSetUnicodeString(event, BigInt(text.length), codeUnits(text));
  post(libraries, event, flags);
}

/** By default, each posted event mutes the person's own input for a quarter of a second. */
function eventSource(libraries: Libraries, scope: Scope): Ref {
  const cg = libraries.open("CoreGraphics");
  const source = scope.ownNew(cg.CGEventSourceCreate(C.kCGEventSourceStateHIDSystemState));
  cg.CGEventSourceSetLocalEventsSuppressionInterval(source, 0);
  return source;
}

/** An event whose flags are not set inherits whatever modifiers are down. */
function post(libraries: Libraries, event: Ref, flags: number): void {
  const cg = libraries.open("CoreGraphics");
  cg.CGEventSetFlags(event, BigInt(flags));
  cg.CGEventPost(C.kCGHIDEventTap, event);
}
