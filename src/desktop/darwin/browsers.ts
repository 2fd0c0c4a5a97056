import { HotdeskError } from "../../base/errors.ts";
import type { Mac } from "./mac.ts";

export interface Browser {
  /** The name of both the app and its executable. */
  name: string;
  bundleId: string;
  /** Whose scripting dictionary it has. */
  dialect: "safari" | "chrome";
}

export interface RunningBrowser extends Browser {
  pid: number;
}

/** The first is the default. */
export const BROWSERS: Browser[] = [
  { name: "Safari", bundleId: "com.apple.Safari", dialect: "safari" },
  { name: "Google Chrome", bundleId: "com.google.Chrome", dialect: "chrome" },
  { name: "Chromium", bundleId: "org.chromium.Chromium", dialect: "chrome" },
  { name: "Microsoft Edge", bundleId: "com.microsoft.edgemac", dialect: "chrome" },
  { name: "Brave Browser", bundleId: "com.brave.Browser", dialect: "chrome" },
];

export const BROWSER_NAMES = BROWSERS.map(({ name }) => name).join(", ");

/** By bundle id, name, or one word of the name, such as `chrome`. */
export function findBrowser(app: string): Browser | undefined {
  const aliases = ({ name, bundleId }: Browser): string[] => [name, `${name}.app`, bundleId, ...name.split(" ")];
  return BROWSERS.find((browser) => aliases(browser).some((alias) => alias.toLowerCase() === app.toLowerCase()));
}

export function browserNamed(app: string): Browser {
  const found = findBrowser(app);
  if (found) return found;
  throw new HotdeskError("no_such_app", `${JSON.stringify(app)} is not a browser whose windows hotdesk can open`, {
    hint: `Use one of ${BROWSER_NAMES}`,
  });
}

export function browserOf({ host }: Mac, pid: number): RunningBrowser | undefined {
  const name = host.process(pid)?.name;
  const browser = BROWSERS.find((browser) => browser.name === name);
  return browser && { ...browser, pid };
}

/** The pids of this user's copies. Another user's arguments are hidden. */
export function copiesOf({ host }: Mac, { name }: Browser): number[] {
  return host.pids().filter((pid) => host.process(pid)?.name === name && host.commandLine(pid).length > 0);
}

/**
 * With other copies running, only `BRIDGE_SCRIPT` reaches the right one, and that can do less than the plain script.
 */
export function hasOtherCopies(mac: Mac, browser: RunningBrowser): boolean {
  return copiesOf(mac, browser).some((pid) => pid !== browser.pid);
}

/** The person's own copy, not one that a test tool has started. */
export function findRunning(mac: Mac, browser: Browser): RunningBrowser | undefined {
  const isTools = (pid: number): boolean =>
    mac.host.commandLine(pid).some((word) => /^--(headless|user-data-dir)/.test(word));
  const pid = copiesOf(mac, browser).find((pid) => !isTools(pid));
  return pid === undefined ? undefined : { ...browser, pid };
}
