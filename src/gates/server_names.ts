// Clients write a server's name in their own ways: `Claude_in_Chrome`, `claude-in-chrome`, `plugin_web_playwright`.
import type { HookTraits, ToolUse } from "../clients/client.ts";

/** A regular expression for the name in any case and with any punctuation. It has no flags, so it can be a matcher. */
function anySpelling(name: string): string {
  return name.replace(/[^0-9]/g, (c) => /[a-z]/i.test(c) ? `[${c.toUpperCase()}${c.toLowerCase()}]` : "[^A-Za-z0-9]");
}

/** A regular expression for these servers' tools, as the client names them; empty when there are none. */
export function serverToolPattern({ toolPrefix, pluginPrefix }: HookTraits, servers: string[]): string {
  const names = `${pluginPrefix ? `(?:${pluginPrefix})?` : ""}(?:${servers.map(anySpelling).join("|")})`;
  return toolPrefix && servers.length > 0 ? `^${toolPrefix(names)}` : "";
}

export function foldServerName(name: string): string {
  return name.toLowerCase().replace(/[^a-z0-9]/g, "-");
}

/**
 * Which of the servers a tool belongs to. The longest name that fits wins, so `cua_docs_search` is not `cua`'s when
 * `cua_docs` is among them, or is the server that the client names.
 */
export function serverOf(hooks: HookTraits, { name, server }: ToolUse, servers: string[]): string | undefined {
  const named = server && servers.find((one) => foldServerName(one) === foldServerName(server));
  if (named) return named;
  const folded = foldServerName(name);
  const fitting = [...servers, ...server && !hooks.pluginPrefix ? [server] : []]
    .filter((one) => hooks.toolPrefix && folded.includes(foldServerName(one)))
    .sort((a, b) => b.length - a.length)
    .find((one) => new RegExp(serverToolPattern(hooks, [one])).test(name));
  return fitting === server ? undefined : fitting;
}
