import { lockFile } from "../../base/file_lock.ts";
import { makePrivateFolder } from "../../base/files.ts";
import type { Operation } from "../../base/operation.ts";
import type { DriverContext } from "../screen.ts";
import type { Registry } from "./atspi/registry.ts";
import type { Display } from "./x11/display.ts";

const LOCK_TIMEOUT_MS = 120_000;

/** The most nodes that one listing reads. */
export const MAX_NODES = 50_000;

/** How long an app is given to show the effect of an action. */
export const LAG_MS = 4000;

/** What one operation works with on the X server. */
export interface XSession extends DriverContext {
  op: Operation;
  display: Display;
}

/** The same, for what is inside windows. */
export interface Session extends XSession {
  registry: Registry;
}

/** The driver's own folder in the desk's. */
export function driverFolder({ home }: DriverContext): string {
  makePrivateFolder(`${home}/linux`);
  return `${home}/linux`;
}

/** Guards something that all of the desktop's hotdesk processes share. */
export function exclusively(
  context: DriverContext,
  what: "keymap" | "frames" | "launch" | "drop",
): Promise<Disposable> {
  return lockFile(`${driverFolder(context)}/${what}.lock`, LOCK_TIMEOUT_MS);
}
