import type { Environment } from "../base/environment.ts";
import { HotdeskError } from "../base/errors.ts";
import { claude } from "./claude.ts";
import { claudeDesktop } from "./claude_desktop.ts";
import type { Client, Settings } from "./client.ts";
import { cline } from "./cline.ts";
import { codex } from "./codex.ts";
import { copilot } from "./copilot.ts";
import { cursor } from "./cursor.ts";
import { droid } from "./droid.ts";
import { gemini } from "./gemini.ts";
import { opencode } from "./opencode.ts";
import { pi } from "./pi.ts";
import { qwen } from "./qwen.ts";
import { vscode } from "./vscode.ts";

/** A payload is the first one's that recognises it, so those with the surest signs come first. */
export const CLIENTS: Client[] = [
  ...[cursor, claude, codex, gemini, qwen, opencode, vscode, copilot],
  ...[pi, droid, cline, claudeDesktop],
];

export type HookedClient = Client & Required<Pick<Client, "hooks">>;
export const HOOKED_CLIENTS = CLIENTS.filter(({ hooks }) => hooks) as HookedClient[];

/** The clients that `setup` writes hooks for. */
export const SETUP_NAMES: string[] = CLIENTS.filter(({ settings }) => settings).map(({ name }) => name);

/** A client, with where its files are for this user. */
export type InstalledClient = Omit<HookedClient, "settings"> & Settings;

export function describeClient(name: string, env: Environment): InstalledClient {
  const home = env.get("HOME");
  if (!home) {
    throw new HotdeskError("failed", "HOME is not set, so the clients' settings cannot be found", { hint: "Set HOME" });
  }
  const client = HOOKED_CLIENTS.find((one) => one.name === name)!;
  return { ...client, ...client.settings!(env, home) };
}
