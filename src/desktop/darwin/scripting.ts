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
import type { RunningBrowser } from "./browsers.ts";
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
  | { verb: "open"; incognito: boolean }
  | { verb: "navigate"; id: ScriptId; url: string }
  | { verb: "history"; id: ScriptId; step: HistoryStep };

// Windows are always taken by id, since any raise renumbers them. Nothing here activates the browser.
const BROWSER_SCRIPT = `function run([json]) {
  const request = JSON.parse(json);
  const app = Application(request.pid);
  const isSafari = request.dialect === "safari";
  const shownTab = (window) => isSafari ? window.currentTab : window.activeTab;
  const titleOf = (tabs) => isSafari ? tabs.name() : tabs.title();
  const tab = (title, url) => ({ title: title || "", url: url || undefined });

  function describe(id) {
    try {
      const window = app.windows.byId(id);
      const urls = window.tabs.url();
      const tabs = titleOf(window.tabs).map((title, index) => tab(title, urls[index]));
      const shown = tab(titleOf(shownTab(window)), shownTab(window).url());
      return [{ id, frame: window.bounds(), shown, tabs, isLoading: !isSafari && shownTab(window).loading() }];
    } catch (error) {
      // It has closed, or has no tabs, like the settings window.
      return [];
    }
  }

  const ids = app.windows.id();
  if (request.verb === "navigate") {
    shownTab(app.windows.byId(request.id)).url = request.url;
    return "[]";
  }
  if (request.verb === "history") {
    const command = { back: "goBack", forward: "goForward", reload: "reload" }[request.step];
    shownTab(app.windows.byId(request.id))[command]();
    return "[]";
  }
  if (request.verb === "list") return JSON.stringify((request.ids || ids).flatMap(describe));
  if (isSafari) app.Document().make();
  else app.Window({ mode: request.incognito ? "incognito" : "normal" }).make();
  return JSON.stringify(app.windows.id().filter((id) => !ids.includes(id)).flatMap(describe));
}`;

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
  const { pid, dialect, name } = browser;
  const timeoutMs = await scriptingConsent(mac, browser) === "undecided" ? PROMPT_MS : SCRIPT_MS;
  const { success, timedOut, stdout, stderr } = await runScript(
    mac,
    BROWSER_SCRIPT,
    { pid, dialect, ...request },
    timeoutMs,
  );
  if (success) return JSON.parse(stdout);

  const code = Number(/\((-\d+)\)$/.exec(stderr)?.[1]);
  if (code === errAEEventNotPermitted) throw missingGrant(mac, "Automation", name);
  if (code === procNotFound) throw new HotdeskError("no_such_app", `${name} has quit`);
  if (code === errAENoSuchObject) throw new HotdeskError("no_such_window", `the ${name} window has closed`);
  if (timedOut || code === errAETimeout) {
    throw new HotdeskError("app_unresponsive", `${name} did not answer a script`, {
      hint: "It may be busy, or macOS may be asking the person whether to allow this",
    });
  }
  throw new HotdeskError("failed", `${name} refused a script: ${oneLine(stderr, 200)}`);
}

/** The question goes through the app, so a stuck one leaves it open. */
export async function scriptingConsent(mac: Mac, { pid }: RunningBrowser): Promise<AutomationConsent> {
  const answered = new AbortController();
  const late = delay(CONSENT_MS, answered.signal).then(() => "unknown" as const);
  return await Promise.race([automationConsent(mac.libraries, pid), late]).finally(() => answered.abort());
}

export async function notify(mac: Mac, text: string): Promise<boolean> {
  return (await runScript(mac, NOTIFY_SCRIPT, { text }, SCRIPT_MS)).success;
}

function runScript(mac: Mac, script: string, values: object, timeoutMs: number): Promise<ProgramResult> {
  return runProgram(mac, mac.programs.osascript, ["-l", "JavaScript", "-e", script, JSON.stringify(values)], timeoutMs);
}
