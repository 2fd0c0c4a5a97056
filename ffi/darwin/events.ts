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

const RIGHT_BUTTON_EVENTS = [C.kCGEventRightMouseDown, C.kCGEventRightMouseUp];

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

/** `clicks` is 2 for the second click of a double one: apps go by that, and not by the time between them. */
export function postMouse(libraries: Libraries, type: number, at: { x: number; y: number }, clicks: number = 1): void {
  using scope = new Scope(libraries);
  const cg = libraries.open("CoreGraphics");
  const [source, point] = [eventSource(libraries, scope), Float64Array.of(at.x, at.y)];
  const button = RIGHT_BUTTON_EVENTS.includes(type) ? C.kCGMouseButtonRight : C.kCGMouseButtonLeft;
  const event = scope.ownNew(cg.CGEventCreateMouseEvent(source, type, point, button));
  if (type !== C.kCGEventMouseMoved) cg.CGEventSetIntegerValueField(event, C.kCGMouseEventClickState, BigInt(clicks));
  post(libraries, event, 0);
}

/** Scrolls where the pointer is, by this many pixels towards the top and the left. */
export function postWheel(libraries: Libraries, { up, left }: { up: number; left: number }): void {
  using scope = new Scope(libraries);
  const cg = libraries.open("CoreGraphics");
  const source = eventSource(libraries, scope);
  const event = scope.ownNew(cg.CGEventCreateScrollWheelEvent2(source, C.kCGScrollEventUnitPixel, 2, up, left, 0));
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
