// Installed apps, by name or bundle id.
import { bundleIdentifier } from "../../../ffi/darwin/app_kit.ts";
import { executablePath } from "../../../ffi/darwin/kernel.ts";
import { HotdeskError } from "../../base/errors.ts";
import { oneLine, quote } from "../../base/text.ts";
import { poll } from "../../base/waiting.ts";
import { type Mac, type ProgramResult, runProgram } from "./mac.ts";

export interface RunningApp {
  name: string;
  bundleId: string;
  pid: number;
}

const LAUNCH_MS = 20_000;

/**
 * This user's running copy of the app. Another user's copy is known by its empty command line, which macOS hides. A
 * helper tool inside the app's bundle is passed over because it has no bundle id.
 */
export function findApp({ host, libraries }: Mac, name: string): RunningApp | undefined {
  const wanted = name.normalize().toLowerCase();
  for (const pid of host.pids()) {
    const [, folder] = /([^/]+)\.app\/Contents\/MacOS\/[^/]+$/.exec(executablePath(libraries, pid)) ?? [];
    const bundleId = folder && bundleIdentifier(libraries, pid);
    if (!bundleId) continue;
    const isNamed = [folder, `${folder}.app`, bundleId].some((alias) => alias.normalize().toLowerCase() === wanted);
    if (isNamed && host.commandLine(pid).length > 0) return { name: folder, bundleId, pid };
  }
}

/** Starts the app in the background, or tells its running copy, and hands it the document, which is an absolute path. */
export async function startApp(mac: Mac, name: string, document?: string): Promise<RunningApp> {
  const notStarted = (why: string): HotdeskError =>
    new HotdeskError("no_such_app", `${quote(name)} ${why}`, {
      hint: "Give the name that it has in the Applications folder, in English, or its bundle id",
    });
  // `open` would take these for an option, or for the path of any program.
  if (/^-|\//.test(name) || name.includes("\0")) throw notStarted("is not an app's name");
  const openBy = (flag: string): Promise<ProgramResult> =>
    runProgram(mac, mac.programs.open, ["-g", flag, name, ...document ? [document] : []], LAUNCH_MS);
  // Try it as a name first, since a name may look like a bundle id, as zoom.us does.
  const { success, stderr } = await openBy("-a");
  if (!success && !(name.includes(".") && (await openBy("-b")).success)) {
    throw notStarted(`could not be opened: ${oneLine(stderr, 200)}`);
  }
  const app = await poll(() => findApp(mac, name), { timeoutMs: LAUNCH_MS, intervalMs: 100, op: mac.op });
  if (!app) throw notStarted("was opened, but no app of that name is running");
  return app;
}
