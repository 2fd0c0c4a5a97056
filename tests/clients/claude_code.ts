import { writeFile } from "../setup/installed_hooks.ts";
import { ANTHROPIC_API } from "./anthropic_api.ts";
import { mcpServers } from "./client.ts";
import { INSTALLED } from "./install.ts";

export const CLAUDE = {
  name: "claude",
  api: ANTHROPIC_API,
  configure({ folder }, servers) {
    const allow = ["Bash", "mcp__hotdesk", ...Object.keys(servers).map((name) => `mcp__${name}`)];
    writeFile(`${folder}/.claude.json`, JSON.stringify({ mcpServers: mcpServers(servers) }));
    writeFile(`${folder}/.claude/settings.json`, JSON.stringify({ permissions: { defaultMode: "default", allow } }));
  },
  command: [...INSTALLED.claude, "-p", "Go"],
  env: (modelUrl) => ({
    ANTHROPIC_BASE_URL: modelUrl,
    ANTHROPIC_API_KEY: "dummy-key",
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
    MCP_TIMEOUT: "120000",
  }),
  tool: (server, name) => `mcp__${server}__${name}`,
  shell: (command) => ["Bash", { command }],
};
