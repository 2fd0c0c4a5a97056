import type { CatalogEntry, CommandLoaders } from "../commands/command.ts";
import { GROUPS } from "../commands/table.ts";

/** The command table, and the commands that are ways in themselves. */
export const CATALOG: Record<string, CommandLoaders> = {
  ...GROUPS,
  "Ways in": {
    hook: async () => (await import("../hooks/commands.ts")).hookCommand,
    guard: async () => (await import("../hooks/commands.ts")).guardCommand,
    mcp: async () => (await import("../mcp/command.ts")).mcpCommand,
    wrap: async () => (await import("../mcp/command.ts")).wrapCommand,
    completions: async () => (await import("./completions.ts")).completionsCommand(loadCatalog),
  },
};

export function loadCatalog(): Promise<CatalogEntry[]> {
  const entries = Object.entries(CATALOG).flatMap(([group, loaders]) =>
    Object.entries(loaders).map(async ([name, load]) => ({ group, name, command: await load() }))
  );
  return Promise.all(entries);
}
