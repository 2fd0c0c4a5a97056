import { Libraries, LIBRARY_PATHS, type LibraryPaths } from "../../../ffi/darwin/libraries.ts";
import { joinGuiSession } from "../../../ffi/darwin/window_server.ts";
import type { Operation } from "../../base/operation.ts";
import type { Rect } from "../input.ts";
import type { DriverContext, Window } from "../screen.ts";

/** Where the system keeps what the driver uses. */
export interface SystemPaths {
  libraries: LibraryPaths;
  programs: Record<"open" | "osascript" | "screencapture", string>;
}

export const SYSTEM_PATHS: SystemPaths = {
  libraries: LIBRARY_PATHS,
  programs: { open: "/usr/bin/open", osascript: "/usr/bin/osascript", screencapture: "/usr/sbin/screencapture" },
};

export interface ListedWindow {
  window: Window;
  frame: Rect;
  /** Chrome's page, or the file that a window shows. */
  document?: string;
}

/** What every part of the driver is handed. */
export interface Mac extends DriverContext {
  libraries: Libraries;
  programs: SystemPaths["programs"];
  op: Operation;
  /** Each hears the type of every event that this process posts. */
  onPost: Set<(type: number) => void>;
  /** By pid, what each app last said about its windows, and until when one that did not answer is left alone. */
  lastAnswers: Map<number, Map<string, ListedWindow>>;
  silentUntil: Map<number, number>;
}

/** Undefined outside a graphical login session. */
export function connect(context: DriverContext, paths: SystemPaths): Omit<Mac, "op"> | undefined {
  const libraries = new Libraries(paths.libraries);
  const memory = { onPost: new Set<never>(), lastAnswers: new Map(), silentUntil: new Map() };
  return joinGuiSession(libraries) ? { ...context, libraries, programs: paths.programs, ...memory } : undefined;
}

export interface ProgramResult {
  success: boolean;
  timedOut: boolean;
  stdout: string;
  stderr: string;
}

export async function runProgram(
  { op }: Mac,
  program: string,
  args: string[],
  timeoutMs: number,
): Promise<ProgramResult> {
  const stop = AbortSignal.any([op.signal, AbortSignal.timeout(timeoutMs)]);
  const { success, signal, stdout, stderr } = await new Deno.Command(program, { args, stdin: "null", signal: stop })
    .output();
  op.signal.throwIfAborted();
  const text = (bytes: Uint8Array): string => new TextDecoder().decode(bytes).trim();
  return { success, timedOut: signal === "SIGTERM", stdout: text(stdout), stderr: text(stderr) };
}

/** Names one run of an app. */
export function processStamp({ host }: Mac, pid: number): string {
  return `${host.boot} ${pid} ${host.process(pid)?.id.started}`;
}
