import { existsSync } from "node:fs";
import type { Environment } from "../base/environment.ts";
import { CLIENTS, describeClient, type InstalledClient, SETUP_NAMES } from "../clients/mod.ts";

export const NO_CLIENTS = `found none of ${
  CLIENTS.filter(({ settings }) => settings).map(({ title }) => title).join(", ")
}`;

/** The clients that have a config folder, or a program on PATH. */
export function findClients(env: Environment): InstalledClient[] {
  const programFolders = (env.get("PATH") ?? "").split(":").filter(Boolean);
  return SETUP_NAMES.map((name) => describeClient(name, env))
    .filter(({ name, folder }) => [folder, ...programFolders.map((bin) => `${bin}/${name}`)].some(existsSync));
}
