// The window manager of the test desktops: Openbox, unless HOTDESK_TEST_WINDOW_MANAGER names one in window_managers/.
import { existsSync } from "node:fs";
import { ROOT } from "./hotdesk.ts";

export const WINDOW_MANAGER = Deno.env.get("HOTDESK_TEST_WINDOW_MANAGER") ?? "openbox";

/** An environment in which a sandbox that looks for Openbox finds that window manager. */
export function withWindowManager() {
  if (WINDOW_MANAGER === "openbox") return Deno.env;
  const folder = `${ROOT}/tests/support/window_managers/${WINDOW_MANAGER}`;
  if (!existsSync(folder)) throw new Error(`the tests cannot start the window manager "${WINDOW_MANAGER}"`);
  return new Map([["PATH", `${folder}:${Deno.env.get("PATH")}`]]);
}
