// Which app is in front, and which of its windows takes keys. Each call here is private or deprecated, and may be missing.
import * as C from "./constants.ts";
import type { Libraries } from "./libraries.ts";

type Serial = Uint8Array<ArrayBuffer>;

const RECORD = C.STRUCTS.CGSEventRecord;
/** From macOS 14.7.4 the window server reads past a record's end, and aborts on what it finds there. */
const RECORD_ROOM = 0x100;
const APP_KIT_DEFINED = 0x0d;
/** Outside any window. Just outside its corner, a press would begin a resize. */
const FAR_AWAY = 300_000;

/** Unlike NSWorkspace, this needs no run loop. Undefined where the system does not say. */
export function frontPid(libraries: Libraries): number | undefined {
  const sky = libraries.open("SkyLight");
  const [serial, connection] = [newSerial(), new Int32Array(1)];
  const isKnown = sky._SLPSGetFrontProcess?.(serial) === 0 &&
    sky.SLSGetConnectionIDForPSN?.(sky.SLSMainConnectionID?.() ?? 0, serial, connection) === 0;
  return isKnown ? pidOf(libraries, connection[0]) : undefined;
}

// Each of these says only whether the request was taken.

/** Brings the app forward with this one of its windows, on whatever Space that is. */
export function showWindow(libraries: Libraries, pid: number, window: number): boolean {
  const request = libraries.open("SkyLight")._SLPSSetFrontProcessWithOptions;
  const serial = request && serialOf(libraries, pid, window);
  return !!serial && request(serial, window, C.kCPSUserGenerated) === 0;
}

/** Brings the app forward with its topmost window alone. */
export function showTopWindow(libraries: Libraries, pid: number): boolean {
  const [serial, request] = [
    serialOf(libraries, pid),
    libraries.open("ApplicationServices").SetFrontProcessWithOptions,
  ];
  return !!serial && request?.(serial, C.kSetFrontProcessFrontWindowOnly) === 0;
}

/**
 * Makes it its app's key window, by a mouse press far outside it. No release follows, so no app can take it for a
 * click.
 */
export function makeKeyWindow(libraries: Libraries, pid: number, window: number): boolean {
  const record = recordFor(window, C.kCGEventLeftMouseDown);
  record.setUint8(RECORD.unnamedFlag, 0x10);
  for (const offset of [0, 8]) record.setFloat64(RECORD.windowLocation + offset, FAR_AWAY, true);
  return postRecord(libraries, pid, record);
}

/** Tells an app in the background that it has the focus, or no longer has. Nothing moves on the screen. */
export function pretendActive(libraries: Libraries, pid: number, window: number, isActive: boolean): boolean {
  const record = recordFor(window, APP_KIT_DEFINED);
  record.setUint8(RECORD.activeState, isActive ? 1 : 2);
  return postRecord(libraries, pid, record);
}

function recordFor(window: number, type: number): DataView<ArrayBuffer> {
  const record = new DataView(new ArrayBuffer(RECORD_ROOM));
  record.setUint8(RECORD.length, RECORD.size);
  record.setUint8(RECORD.type, type);
  record.setUint32(RECORD.window, window, true);
  return record;
}

function postRecord(libraries: Libraries, pid: number, record: DataView<ArrayBuffer>): boolean {
  const post = libraries.open("SkyLight").SLPSPostEventRecordTo;
  const serial = post && serialOf(libraries, pid, record.getUint32(RECORD.window, true));
  return !!serial && post(serial, new Uint8Array(record.buffer)) === 0;
}

/**
 * The process's serial number, which these calls take instead of a pid. It is got from the window's owner where that is
 * this process. Asking by pid comes second, because it registers hotdesk as an app, which may then show in the Dock.
 */
function serialOf(libraries: Libraries, pid: number, window: number = C.kCGNullWindowID): Serial | undefined {
  const sky = libraries.open("SkyLight");
  const [serial, owner] = [newSerial(), new Int32Array(1)];
  const isByWindow = sky.SLSGetWindowOwner?.(sky.SLSMainConnectionID?.() ?? 0, window, owner) === 0 &&
    pidOf(libraries, owner[0]) === pid && sky.SLSGetConnectionPSN?.(owner[0], serial) === 0;
  return isByWindow || libraries.open("ApplicationServices").GetProcessForPID?.(pid, serial) === 0 ? serial : undefined;
}

function pidOf(libraries: Libraries, connection: number): number | undefined {
  const pid = new Int32Array(1);
  libraries.open("SkyLight").SLSConnectionGetPID?.(connection, pid);
  return pid[0] || undefined;
}

function newSerial(): Serial {
  return new Uint8Array(C.STRUCTS.ProcessSerialNumber.size);
}
