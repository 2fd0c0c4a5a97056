import type { Environment } from "../base/environment.ts";
import type { Operation } from "../base/operation.ts";
import type { Host, ProcessId } from "../host/host.ts";
import { sameProcess } from "../host/processes.ts";
import type { Input } from "./input.ts";

/** `w` and the window server's number for the window, such as `w91`. */
export type WindowId = string;

/** An X server gives a dead client's numbers to the next client, so an id alone does not name a window. */
export interface WindowKey {
  id: WindowId;
  process: ProcessId;
}

/** What may be stored about a window. A title may not: a page can copy typed text into it. */
export interface AppWindow extends WindowKey {
  /** The pid that its app claims, or 0. */
  pid: number;
  /** The app's name, such as `Safari` or `chromium`. */
  app: string;
  /** The window that this dialog or sheet belongs to. */
  parent?: WindowId;
  /** A bubble, an indicator or the like, which is never what its app's name means, nor a window that was asked for. */
  isAccessory?: boolean;
  /** Its browser says that a page opened it. */
  isPopUp?: boolean;
  /** The `launchId` of the request that it was made for, where its app tells. Only `changes` reads it. */
  launchId?: string;
  /** The `launchId` of a request that waits for a window of this app, which may or may not be this one. */
  awaitedBy?: string;
}

export interface Window extends AppWindow {
  title: string;
}

/** Its number, or its name where the numbers shift. */
export type Workspace = number | string;

/** Where the keyboard focus is. A workspace may have no window. */
export interface Place {
  window?: AppWindow;
  workspace?: Workspace;
  /** Some windows cannot be seen, as under Wayland. With no `window`, the person may well be in one of those. */
  isPartial?: boolean;
}

/** Something that hotdesk cannot see or do on this desktop. */
export interface Limit {
  name: "windows" | "focus" | "person" | "lock";
  detail: string;
  fix: string;
}

export const SANDBOX_HINT = "For a private desktop where everything works, run: hotdesk sandbox -- COMMAND";

/**
 * What moved the focus, where the platform tells: the window's own `app` asked; a `pager` did, such as a task bar or
 * `xdotool`; it was this process's `own` request; the `pointer` had just moved; or the front window went away, and
 * this one is the `fallback`.
 */
export type FocusCause = "app" | "pager" | "own" | "pointer" | "fallback";

export interface InputChange {
  is: "input";
  at: number;
  /** It could ask for a window: a click, a shortcut, Enter or a function key. Plain typing and scrolling cannot. */
  isCommand: boolean;
  /** `own`: this process sent it. Absent for another program's, and wherever the platform does not tell. */
  source?: "physical" | "own";
}

/** Something that happened on the screen. `at` is on the host's clock. */
export type Change =
  | InputChange
  | { is: "opened"; at: number; window: AppWindow }
  | { is: "closed"; at: number; window: WindowKey }
  | { is: "focused"; at: number; place: Place; cause?: FocusCause }
  /** An app has shown a menu, a list of suggestions or the like. */
  | { is: "menu"; at: number; id: WindowId; pid: number };

export interface Changes extends Disposable {
  /** What has happened since the last call: input, then windows, then where the focus is now, which may be old news. */
  take(): Promise<Change[]>;
}

/** Stops the person's keys on their way into a window that has taken the focus. It ends with its process. */
export interface KeyHold extends Disposable {
  /** Guards these windows in place of those guarded so far, and every new window until it is among the `known`. */
  guard(windows: WindowId[], known: WindowId[]): void;
  /** Whether a key has been stopped. If so, the focus change that sent it astray is ready to be taken. */
  isHolding(): Promise<boolean>;
  /** Lets the keys go, in order, to whichever window has the focus now. It happens by itself after a second. */
  release(): void;
}

/**
 * Windows, the focus and the person. It reports facts, and holds no policy.
 * A fact that the platform cannot give is absent (undefined or false), never an error.
 */
export interface Screen {
  front(): Promise<AppWindow | undefined>;
  workspace(): Promise<Workspace | undefined>;
  /** The ordinary windows, from one cheap query. Only on macOS are they front to back. */
  windowIds(): Promise<WindowId[]>;
  /** Front to back, dialogs and sheets included. */
  windows(): Promise<Window[]>;
  minimised(): Promise<WindowId[]>;
  /** `onChange` is called whenever there may be something to take. */
  changes(onChange: () => void): Promise<Changes>;

  /** Brings exactly this window to the front, on its workspace or `ifOnAll`. False if it is gone, or did not come. */
  activate(window: AppWindow, ifOnAll?: Workspace): Promise<boolean>;
  /** Brings the app forward, with its topmost window. False when it did not come. */
  activateApp(pid: number): Promise<boolean>;
  minimise(windows: WindowId[]): Promise<void>;
  showWorkspace?(workspace: Workspace): Promise<void>;
  /** `onHold` is called when a key has been stopped. */
  holdKeys?(onHold: () => void): Promise<KeyHold>;
  /** Closes the menu if it has taken the keyboard or the pointer from the front window, and says whether it had. */
  dismissMenu?(id: WindowId): Promise<boolean>;
  /** Puts a tooltip or a list of suggestions behind all windows. */
  lowerMenu?(id: WindowId): Promise<void>;
  /** Background actions may leave a window believing that it has the focus. This tells it that it has not. */
  stopPretending?(window: AppWindow): Promise<void>;
  /** Makes a browser take this window for the one that was used last, without moving the focus. */
  markLastUsed?(window: AppWindow): Promise<void>;

  /** The real cursor and keyboard. It throws where the person's own input cannot be seen. */
  input(): Promise<Input>;
  /** Milliseconds since the last keyboard or pointer input, real or posted. */
  idleMs(): Promise<number | undefined>;
  /** Where the platform tells only of input as it happens: `idleMs` knows of none before this time. */
  listeningSince?(): Promise<number | undefined>;
  isLocked(): Promise<boolean>;
  /** Whether some process has the microphone and keeps the display awake. */
  isOnCall(): Promise<boolean>;
  /** The macOS bundle id, or on Linux the class of the process's windows. */
  bundleId(pid: number): Promise<string | undefined>;
  /** Only a screen that shows a part of the desktop has it. */
  limits?(): Promise<Limit[]>;
}

/** A connection to a platform. Every call is made under an operation, which can cancel it and fences it. */
export interface Driver<Calls> extends Disposable {
  during(op: Operation): Calls;
}

/** What a driver is given. */
export interface DriverContext {
  env: Environment;
  host: Host;
  /** The desk's state folder, for a driver's own lock files and caches. It may not exist yet. */
  home: string;
}

/** The process behind a window. One that cannot be seen from here is in no pid namespace, so it never counts as dead. */
export function processOf(host: Host, pid: number): ProcessId {
  return host.process(pid)?.id ?? { pid, started: "", space: "" };
}

/** Rule 9. Processes that were seen from different pid namespaces cannot be compared. */
export function sameWindow(a: WindowKey | undefined, b: WindowKey | undefined): boolean {
  return !!a && a.id === b?.id && (a.process.space !== b.process.space || sameProcess(a.process, b.process));
}

export function withoutTitle({ title: _, ...window }: Window): AppWindow {
  return window;
}

/** The windows that closed and opened between two lists. */
export function windowChanges(before: AppWindow[], now: AppWindow[], at: number): Change[] {
  const missing = (windows: AppWindow[], from: AppWindow[]): AppWindow[] =>
    windows.filter((window) => !from.some((other) => sameWindow(window, other)));
  return [
    ...missing(before, now).map((window): Change => ({ is: "closed", at, window })),
    ...missing(now, before).map((window): Change => ({ is: "opened", at, window })),
  ];
}
