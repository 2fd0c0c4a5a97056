// Clients write a server's name in their own ways: `Claude_in_Chrome`, `claude-in-chrome`, `plugin:web:playwright`.
import type { HookTraits } from "../clients/client.ts";

/** A regular expression for the name in any case and with any punctuation. It has no flags, so it can be a matcher. */
function anySpelling(name: string): string {
  return name.replace(/[^0-9]/g, (c) => /[a-z]/i.test(c) ? `[${c.toUpperCase()}${c.toLowerCase()}]` : "[^A-Za-z0-9]");
}

/** A regular expression for these servers' tools, as the client names them; empty when there are none. */
export function serverToolPattern({ toolPrefix }: HookTraits, servers: string[]): string {
  return toolPrefix && servers.length > 0 ? `^${toolPrefix(`(?:${servers.map(anySpelling).join("|")})`)}` : "";
}

export function foldServerName(name: string): string {
  return name.toLowerCase().replace(/[^a-z0-9]/g, "-");
}

/** Which of the servers a tool belongs to. Of `cua` and `cua-driver`, `cua-driver-click` is the longer one's. */
export function serverOf(
  hooks: HookTraits,
  { name, server }: { name: string; server?: string },
  servers: string[],
): string | undefined {
  const named = server && servers.find((one) => foldServerName(one) === foldServerName(server));
  const folded = foldServerName(name);
  return named || servers
    .filter((one) => hooks.toolPrefix && folded.includes(foldServerName(one)))
    .sort((a, b) => b.length - a.length)
    .find((one) => new RegExp(serverToolPattern(hooks, [one])).test(name));
}

/** What the client would call one of this server's tools: the prefix, less its optional parts. */
export function toolNameOf({ toolPrefix }: HookTraits, server: string): string {
  return `${toolPrefix?.(server).replace(/\(\?:.*?\)\?/, "")}tool`;
}
