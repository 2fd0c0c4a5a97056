import { askForTrust, isTrusted } from "../../../ffi/darwin/accessibility.ts";
import { executablePath, responsiblePid } from "../../../ffi/darwin/kernel.ts";
import { askToRecordScreen, isScreenLocked, mayRecordScreen } from "../../../ffi/darwin/window_server.ts";
import { HotdeskError } from "../../base/errors.ts";
import { lineage } from "../../host/processes.ts";
import type { Mac } from "./mac.ts";

/** A permission, by the name of its pane in System Settings. */
export type Grant = "Accessibility" | "Automation" | "Screen Recording";

const LAUNCHD_PID = 1;
const SSH_GRANTEE = "/usr/libexec/sshd-keygen-wrapper";

/**
 * The app to name when telling the person to grant a permission. macOS grants it not to hotdesk but to the app that is
 * responsible for hotdesk, which is usually a terminal.
 */
export function grantee({ host, env, libraries }: Mac): string {
  const chain = lineage(host, Deno.pid).filter(({ id }) => id.pid !== LAUNCHD_PID);
  if (chain.some(({ name }) => name.startsWith("sshd"))) return SSH_GRANTEE;
  const pid = responsiblePid(libraries);
  const named = pid && executablePath(libraries, pid);
  // Where the system does not say, it is most likely whatever launchd started.
  const path = named || executablePath(libraries, chain.at(-1)?.id.pid ?? Deno.pid);
  const [bundle, name] = /^.*?([^/]+)\.app(?=\/)/.exec(path) ?? [];
  // Outside Applications, give the whole path. An agent may keep a copy of its own there, under much the same name as
  // the app that the person knows.
  if (bundle) return /\/Applications\//.test(bundle) ? name : bundle;
  // tmux and its like are adopted by launchd, but still answer to the app that they were started from.
  return named || (env.get("__CFBundleIdentifier") ?? path);
}

/** Makes macOS ask for Accessibility and Screen Recording. It asks for Automation by itself, at the first script. */
export function askForPermissions({ libraries }: Mac): void {
  askForTrust(libraries);
  if (!mayRecordScreen(libraries)) askToRecordScreen(libraries);
}

/** `target` is the app to be scripted. */
export function howToGrant(mac: Mac, grant: Grant, target?: string): string {
  const pane = `Open System Settings > Privacy & Security > ${grant}`;
  if (target) return `${pane} and turn on ${target} under ${grantee(mac)}`;
  return `${pane}, turn on ${grantee(mac)} and restart it. If it is already on, remove it and add it again`;
}

export function missingGrant(mac: Mac, grant: Grant, target?: string): HotdeskError {
  const message = `${grantee(mac)} does not have the ${grant} permission${target ? ` for ${target}` : ""}`;
  return new HotdeskError("permission_denied", message, { hint: howToGrant(mac, grant, target) });
}

/** Without the permission, or behind the lock screen, every app would seem to have no windows. */
export function requireAccess(mac: Mac): void {
  if (!isTrusted(mac.libraries)) throw missingGrant(mac, "Accessibility");
  if (isScreenLocked(mac.libraries)) {
    throw new HotdeskError("screen_locked", "the screen is locked", { hint: "Retry once it is unlocked" });
  }
}
