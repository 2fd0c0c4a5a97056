// How MCP servers were started: as a client's settings say, and as its child processes show.
import { type Fields, fieldsOf } from "../base/fields.ts";
import { ifExists, readUserText } from "../base/files.ts";
import type { ServerList } from "../clients/client.ts";
import type { InstalledClient } from "../clients/mod.ts";
import type { Host, ProcessId } from "../host/host.ts";

export interface Launch {
  /** The program and its arguments; none for a server that is reached by URL. */
  words: string[];
  env: Fields;
}

/** By name. A file that cannot be parsed lists none: its client cannot have read it either. */
export async function configuredServers(client: InstalledClient, project?: string): Promise<Map<string, Launch>> {
  const lists: ServerList[] = [...project ? client.otherServers(project) : [], client.servers];
  const files = new Map<string, unknown>();
  const servers = new Map<string, Launch>();
  for (const [file, ...keys] of lists) {
    if (!files.has(file)) files.set(file, await parseFile(client, file).catch(() => undefined));
    const listed = keys.reduce((value, key) => fieldsOf(value)[key], files.get(file));
    for (const [name, entry] of Object.entries(fieldsOf(listed))) {
      const { command = [], args = [], env, environment, enabled, disabled } = fieldsOf(entry);
      if (servers.has(name) || enabled === false || disabled) continue;
      servers.set(name, { words: [command, args].flat().map(String), env: fieldsOf(env ?? environment) });
    }
  }
  return servers;
}

/** The libraries are loaded late, since most hooks need neither. */
async function parseFile({ dialect }: InstalledClient, file: string): Promise<unknown> {
  const text = ifExists(() => readUserText(file));
  if (!text) return undefined;
  if (file.endsWith(".toml")) return (await import("smol-toml")).parse(text, { integersAsBigInt: "asNeeded" });
  return dialect.comments ? (await import("jsonc-parser")).parse(text) : JSON.parse(text);
}

/** The processes that the client has started itself, among them its stdio servers. */
export function childLaunches(host: Host, client: ProcessId, isWanted: (words: string[]) => boolean): Launch[] {
  return host.pids().filter((pid) => host.process(pid)?.parent === client.pid).flatMap((pid) => {
    // npm rewrites its title to one string: "npm exec @playwright/mcp --headless".
    const [title = "", ...args] = host.commandLine(pid);
    const words = args.length > 0 ? [title, ...args] : title.split(" ");
    return isWanted(words) ? [{ words, env: Object.fromEntries(host.environment(pid)) }] : [];
  });
}
