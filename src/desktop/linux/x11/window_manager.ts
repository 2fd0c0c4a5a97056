import { poll } from "../../../base/waiting.ts";
import type { Host } from "../../../host/host.ts";
import { type AppWindow, processOf, type WindowId, type Workspace } from "../../screen.ts";
import { type Display, OP } from "./display.ts";
import { i3Socket, makeI3Workspace } from "./i3.ts";

const [WM_CLASS, WM_TRANSIENT_FOR] = [67, 68];
const [QUERY_CLIENT_IDS, CLIENT_PID_MASK] = [4, 2];
const ICONIC = 3;
const EVERY_WORKSPACE = 0xffffffff;
export const CLIENT_MESSAGE = 33;
export const SUBSTRUCTURE_NOTIFY = 1 << 19;
const SUBSTRUCTURE_REDIRECT = 1 << 20;
/** Marks a request as a pager's, which window managers obey without their focus-stealing checks. */
const FROM_PAGER = 2;
export const FROM_APP = 1;
/** Goes in a spare word of this process's requests for the focus, so that it knows them when it sees them. */
export const OWN_MARK = Math.ceil(Math.random() * 2 ** 31);
/** It usually takes 10 ms, but a window manager that is reloading the keymap can be busy for seconds. */
export const ACTIVATION_TIMEOUT_MS = 5000;
const ASK_AGAIN_MS = 50;

/** A startup id is whatever a launcher likes, so hotdesk's own are told by this. */
export const LAUNCH_PREFIX = "hotdesk-";

export const windowId = (xid: number): WindowId => `w${xid}`;
/** The server gives each client its own high bits of an id. */
export const clientOf = (xid: number): number => xid >>> 21;
export const xidOf = (window: { id: WindowId }): number => Number(window.id.slice(1));

/** Front to back. */
export async function stackedWindows(display: Display): Promise<number[]> {
  return (await display.numbers(display.root, "_NET_CLIENT_LIST_STACKING")).reverse();
}

export async function activeWindow(display: Display): Promise<number | undefined> {
  return (await display.numbers(display.root, "_NET_ACTIVE_WINDOW"))[0] || undefined;
}

async function currentWorkspaceNumber(display: Display): Promise<number | undefined> {
  return (await display.numbers(display.root, "_NET_CURRENT_DESKTOP"))[0];
}

async function workspaceNames(display: Display): Promise<string[]> {
  return (await display.text(display.root, "_NET_DESKTOP_NAMES")).split("\0");
}

/** i3 renumbers its workspaces as they come and go, so there it is the name. */
export async function currentWorkspace(display: Display): Promise<Workspace | undefined> {
  const [number, names, isI3] = await Promise.all([
    currentWorkspaceNumber(display),
    workspaceNames(display),
    i3Socket(display),
  ]);
  return isI3 && number !== undefined ? names[number] || undefined : number;
}

/** Undefined for a window that is gone. The pid is 0 when the app does not tell. */
export async function identify(display: Display, xid: number): Promise<{ pid: number; app: string } | undefined> {
  const [[pid], names] = await Promise.all([display.numbers(xid, "_NET_WM_PID"), display.text(xid, WM_CLASS)]);
  if (pid === undefined && !names && !await display.ask(OP.getWindowAttributes, 0, xid)) return undefined;
  // The first name is the instance's, to which Chromium adds its profile's path.
  return { pid: pid ?? 0, app: (names.split("\0")[1] ?? "").toLowerCase() };
}

export async function describeWindow(display: Display, host: Host, xid: number): Promise<AppWindow | undefined> {
  const [identity, clientPid, [parent], role] = await Promise.all([
    identify(display, xid),
    clientPidOf(display, xid),
    display.numbers(xid, WM_TRANSIENT_FOR),
    display.text(xid, "WM_WINDOW_ROLE"),
  ]);
  return identity && {
    id: windowId(xid),
    ...identity,
    process: processOf(host, clientPid && host.process(clientPid) ? clientPid : identity.pid),
    ...parent && parent !== display.root && { parent: windowId(parent) },
    ...role === "pop-up" && { isPopUp: true },
  };
}

/** A browser copies `DESKTOP_STARTUP_ID` to the window that it was asked for. Firefox takes it off again within a second. */
export async function launchIdOf(display: Display, xid: number): Promise<string | undefined> {
  const id = await display.text(xid, "_NET_STARTUP_ID");
  return id.startsWith(LAUNCH_PREFIX) ? id.slice(LAUNCH_PREFIX.length) : undefined;
}

/** The server knows who is connected, even if the app tells no pid, or one from a pid namespace of its own. */
export async function clientPidOf(display: Display, xid: number): Promise<number | undefined> {
  const opcode = await display.extension("X-Resource");
  const reply = opcode === undefined ? undefined : await display.ask(opcode, QUERY_CLIENT_IDS, 1, xid, CLIENT_PID_MASK);
  return reply && reply.byteLength >= 48 ? reply.getUint32(44, true) : undefined;
}

export async function activate(display: Display, xid: number, ifOnAll?: Workspace): Promise<boolean> {
  // Openbox, Mutter and Metacity ignore a request for a window on another workspace, and xfwm4 moves the window.
  const [own = EVERY_WORKSPACE] = await display.numbers(xid, "_NET_WM_DESKTOP");
  const workspace = own === EVERY_WORKSPACE ? ifOnAll : own;
  if (workspace !== undefined) await showWorkspace(display, workspace);
  let isActive: boolean | undefined;
  // Another window can take the focus again before this one is seen to have it, so the request is repeated.
  for (let asked = 0; !isActive && asked < ACTIVATION_TIMEOUT_MS / ASK_AGAIN_MS; asked++) {
    if (!await display.ask(OP.getGeometry, 0, xid)) return false;
    await askWindowManager(display, xid, "_NET_ACTIVE_WINDOW", [FROM_PAGER, 0, 0, OWN_MARK]);
    isActive = await poll(async () => await activeWindow(display) === xid, { timeoutMs: ASK_AGAIN_MS, intervalMs: 2 });
    if (!isActive && await isBehindModal(display, xid)) return false;
  }
  return !!isActive;
}

/** The window manager answers every request for such a window with its dialog. */
async function isBehindModal(display: Display, xid: number): Promise<boolean> {
  const active = await activeWindow(display) ?? display.root;
  const [[parent], isModal] = await Promise.all([
    display.numbers(active, WM_TRANSIENT_FOR),
    hasState(display, active, "MODAL"),
  ]);
  return parent === xid && isModal;
}

export async function showWorkspace(display: Display, workspace: Workspace): Promise<void> {
  const number = typeof workspace === "number" ? workspace : (await workspaceNames(display)).indexOf(workspace);
  if (number < 0) return await makeI3Workspace(display, String(workspace));
  if (await currentWorkspaceNumber(display) === number) return;
  await askWindowManager(display, display.root, "_NET_CURRENT_DESKTOP", [number]);
}

/** i3 minimises nothing: there a hidden window is only behind another's tab. */
export async function isMinimised(display: Display, xid: number): Promise<boolean> {
  const [isHidden, isI3] = await Promise.all([hasState(display, xid, "HIDDEN"), i3Socket(display)]);
  return isHidden && !isI3;
}

export async function hasState(display: Display, xid: number, name: "HIDDEN" | "MODAL"): Promise<boolean> {
  const [states, state] = await Promise.all([
    display.numbers(xid, "_NET_WM_STATE"),
    display.atom(`_NET_WM_STATE_${name}`),
  ]);
  return states.includes(state);
}

export async function minimisedWindows(display: Display): Promise<number[]> {
  const stack = await stackedWindows(display);
  const areMinimised = await Promise.all(stack.map((xid) => isMinimised(display, xid)));
  return stack.filter((_, at) => areMinimised[at]);
}

export function minimise(display: Display, xid: number): Promise<void> {
  return askWindowManager(display, xid, "WM_CHANGE_STATE", [ICONIC]);
}

/** Like a click on its close button: the app may ask first. */
export function requestClose(display: Display, xid: number): Promise<void> {
  return askWindowManager(display, xid, "_NET_CLOSE_WINDOW", [0, FROM_PAGER]);
}

export function clientMessage(xid: number, type: number, data: number[]): number[] {
  return [CLIENT_MESSAGE | 32 << 8, xid, type, ...data];
}

async function askWindowManager(display: Display, xid: number, request: string, data: number[]): Promise<void> {
  const message = clientMessage(xid, await display.atom(request), data);
  display.sendEvent(display.root, SUBSTRUCTURE_NOTIFY | SUBSTRUCTURE_REDIRECT, message);
  await display.sync();
}
