import type { Environment } from "../../base/environment.ts";
import { HotdeskError } from "../../base/errors.ts";
import { baseName, makePrivateFolder } from "../../base/files.ts";
import { findProgram } from "../../base/find_program.ts";
import { oneLine, quote } from "../../base/text.ts";
import type { OpenOptions } from "../content.ts";
import type { Window } from "../screen.ts";
import type { DesktopEntry } from "./desktop_entry.ts";

export type Family = "chromium" | "firefox";

/** The browsers that hotdesk starts, under the names that distributions give them. */
const PROGRAMS: Record<Family, string[]> = {
  chromium: ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable"],
  firefox: ["firefox", "firefox-esr"],
};

export const STAY_AWAKE = "--disable-backgrounding-occluded-windows";
/**
 * Without the first, pages have no controls. Without the second, a covered window's tree goes stale. Without the third, a
 * page that can be read but has not been painted yet drops keys and clicks.
 */
const CHROMIUM_FLAGS = [
  "--force-renderer-accessibility",
  STAY_AWAKE,
  "--allow-pre-commit-input",
];

/** A sandbox's profile is new each time, and its desktop has no keyring and no GPU. */
const SANDBOX_CHROMIUM_FLAGS = [
  ...["--no-first-run", "--no-default-browser-check", "--password-store=basic", "--disable-gpu"],
  ...["--disable-background-networking", "--disable-component-update", "--disable-sync"],
];
const SANDBOX_FIREFOX_PREFERENCES = {
  "accessibility.enable_all_cache_domains": true,
  "browser.aboutwelcome.enabled": false,
  "browser.preonboarding.enabled": false,
  "browser.shell.checkDefaultBrowser": false,
  "browser.startup.homepage_override.mstone": "ignore",
  "datareporting.policy.dataSubmissionEnabled": false,
  "signon.rememberSignons": false,
  "termsofuse.bypassNotification": true,
};

/** By a program's name or a window's class. */
export function familyOf(app: string): Family | undefined {
  return /chrom(e|ium)/i.test(app) ? "chromium" : /firefox/i.test(app) ? "firefox" : undefined;
}

export interface Browser {
  family: Family;
  path: string;
}

const programFor = (app: string): string => app.toLowerCase().replace(/^(google )?chrome$/, "google-chrome");

export function isBrowserName(app: string): boolean {
  return Object.values(PROGRAMS).flat().includes(programFor(app));
}

/** The browser that an entry starts. One with `--app` or `--app-id` starts a site as an app of its own. */
export function browserOf({ exec: { program, args } }: DesktopEntry): string | undefined {
  const name = baseName(program);
  return isBrowserName(name) && !args.some((arg) => arg.startsWith("--app")) ? name : undefined;
}

/** `app` is a name that `isBrowserName` accepts. */
export function findBrowser(env: Environment, app: string = "chromium"): Browser {
  const family = familyOf(app)!;
  const path = [programFor(app), ...PROGRAMS[family]].map((name) => findProgram(name, env.get("PATH"))).find(Boolean);
  if (path) return { family, path };
  throw new HotdeskError("no_such_app", `${quote(app)} is not installed`, {
    hint: "Use chromium, google-chrome or firefox. On Debian: sudo apt-get install chromium",
  });
}

/** The command that opens a new window, in the running browser if there is one. `sandbox` is a sandbox's folder. */
export function newWindowCommand({ family, path }: Browser, options: OpenOptions, sandbox?: string): string[] {
  if (family === "firefox") {
    const profile = sandbox ? ["--profile", firefoxProfile(sandbox)] : [];
    return [path, ...profile, options.private ? "--private-window" : "--new-window", options.url];
  }
  return [
    path,
    ...CHROMIUM_FLAGS,
    ...sandbox ? SANDBOX_CHROMIUM_FLAGS : [],
    ...Deno.uid() === 0 ? ["--no-sandbox"] : [], // Chromium refuses to run as root otherwise.
    ...options.private ? ["--incognito"] : [],
    "--ozone-platform=x11",
    "--new-window",
    options.url,
  ];
}

function firefoxProfile(sandbox: string): string {
  const profile = `${sandbox}/browsers/firefox`;
  const lines = Object.entries(SANDBOX_FIREFOX_PREFERENCES)
    .map(([name, value]) => `user_pref("${name}", ${JSON.stringify(value)});\n`);
  makePrivateFolder(profile);
  Deno.writeTextFileSync(`${profile}/user.js`, lines.join(""));
  return profile;
}

export function notAccessible({ app }: Pick<Window, "app">): HotdeskError {
  const restart = "Quit it and let `hotdesk window open` start it, or start it with";
  const hints = {
    chromium: `${restart}: ACCESSIBILITY_ENABLED=1 ${oneLine(app)} ${CHROMIUM_FLAGS.join(" ")}`,
    firefox: `${restart} GNOME_ACCESSIBILITY=1`,
    other: "Start it with ACCESSIBILITY_ENABLED=1 and without NO_AT_BRIDGE. Some apps, such as xterm, have none",
  };
  return new HotdeskError("permission_denied", `${oneLine(app) || "the app"} is running without accessibility`, {
    hint: hints[familyOf(app) ?? "other"],
  });
}
