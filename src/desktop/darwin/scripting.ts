// JavaScript for Automation. The scripts are constants, and every value reaches them as one JSON argument.
import { type AutomationConsent, automationConsent } from "../../../ffi/darwin/apple_events.ts";
import {
  errAEEventNotPermitted,
  errAENoSuchObject,
  errAETimeout,
  procNotFound,
} from "../../../ffi/darwin/constants.ts";
import { HotdeskError } from "../../base/errors.ts";
import { oneLine } from "../../base/text.ts";
import { delay } from "../../base/waiting.ts";
import type { HistoryStep, Tab } from "../content.ts";
import type { Rect } from "../input.ts";
import { BRIDGE_SCRIPT, PLAIN_SCRIPT } from "./browser_script.ts";
import { copiesOf, type RunningBrowser } from "./browsers.ts";
import { missingGrant } from "./grants.ts";
import { type Mac, type ProgramResult, runProgram } from "./mac.ts";

/** A number in Safari, where it is the window server's; a string in Chrome, where it is not. */
export type ScriptId = number | string;

export interface ScriptedWindow {
  id: ScriptId;
  frame: Rect;
  shown: Tab;
  tabs: Tab[];
  /** Safari does not tell. */
  isLoading: boolean;
}

type Request =
  | { verb: "list"; ids?: ScriptId[] }
  /** Safari's window comes with the page, and is never private. Chrome's has to be sent there. */
  | { verb: "open"; url: string; incognito: boolean }
  | { verb: "navigate"; id: ScriptId; url: string }
  | { verb: "history"; id: ScriptId; step: HistoryStep };

const NOTIFY_SCRIPT = `function run([json]) {
  const app = Application.currentApplication();
  app.includeStandardAdditions = true;
  app.displayNotification(JSON.parse(json).text, { withTitle: "hotdesk" });
}`;

const SCRIPT_MS = 10_000;
/** The first script waits while the person answers the system's prompt. */
export const PROMPT_MS = 60_000;
const CONSENT_MS = 1000;

/** The windows that the request listed or opened, front to back. */
export async function scriptBrowser(mac: Mac, browser: RunningBrowser, request: Request): Promise<ScriptedWindow[]> {
  const { pid, bundleId, dialect, name } = browser;
  // A browser that has just started may not say yet whether the person will be asked.
  const timeoutMs = await scriptingConsent(mac, browser) === "granted" ? SCRIPT_MS : PROMPT_MS;
  const hasQuit = (): HotdeskError => new HotdeskError("no_such_app", `${name} has quit`);
  const copies = copiesOf(mac, browser);
  if (!copies.includes(pid)) throw hasQuit();
  const others = copies.filter((copy) => copy !== pid);
  const { success, timedOut, stdout, stderr } = await runScript(
    mac,
    others.length > 0 ? BRIDGE_SCRIPT : PLAIN_SCRIPT,
    { pid, bundleId, dialect, ...request },
    timeoutMs,
  );
  // To the script, the windows of a browser that quits meanwhile only look closed.
  if (!mac.host.process(pid)) throw hasQuit();
  if (success) return JSON.parse(stdout);

  // osascript adds -2700 to any error that the script itself throws.
  const code = Number(/\((-\d+)\)( \(-2700\))?$/.exec(stderr)?.[1]);
  if (code === errAEEventNotPermitted) throw missingGrant(mac, "Automation", name);
  if (code === procNotFound) throw hasQuit();
  if (code === errAENoSuchObject) throw new HotdeskError("no_such_window", `the ${name} window has closed`);
  if (timedOut || code === errAETimeout) {
    throw new HotdeskError("app_unresponsive", `${name} did not answer a script`, {
      hint: "It may be busy, or macOS may be asking the person whether to allow this",
    });
  }
  throw new HotdeskError("failed", `${name} refused a script: ${oneLine(stderr, 200)}`, {
    hint: others.length > 0
      ? `Another copy of it is running (pid ${others.join(", ")}). Retry when that has ended, or use another browser`
      : undefined,
  });
}

/**
 * Whether hotdesk may script the browser. macOS passes the question to the browser, so a stuck one would never answer.
 */
export async function scriptingConsent(mac: Mac, { pid }: RunningBrowser): Promise<AutomationConsent> {
  const answered = new AbortController();
  const late = delay(CONSENT_MS, answered.signal).then(() => "unknown" as const);
  return await Promise.race([automationConsent(mac.libraries, pid), late]).finally(() => answered.abort());
}

/**
 * Always false, which means "not known to have been shown". macOS drops the notification until the person has let
 * Script Editor notify, and osascript succeeds all the same.
 */
export async function notify(mac: Mac, text: string): Promise<boolean> {
  await runScript(mac, NOTIFY_SCRIPT, { text }, SCRIPT_MS);
  return false;
}

function runScript(mac: Mac, script: string, values: object, timeoutMs: number): Promise<ProgramResult> {
  return runProgram(mac, mac.programs.osascript, ["-l", "JavaScript", "-e", script, JSON.stringify(values)], timeoutMs);
}
