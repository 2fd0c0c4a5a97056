// Claude Desktop's chat and Cowork, from public reports. They run no hooks; its Code tab is Claude Code.
import type { Client } from "./client.ts";

export const claudeDesktop: Client = {
  name: "claude-desktop",
  title: "Claude Desktop",
  mcp: { name: /^(claude-ai|local-agent-mode)/, timeoutMs: 60_000 },
};
