import { writeFile } from "../setup/installed_hooks.ts";
import { mcpServers } from "./client.ts";
import { INSTALLED } from "./install.ts";
import { OPENAI_API } from "./openai_api.ts";

export const COPILOT = {
  name: "copilot",
  api: OPENAI_API,
  configure({ folder }, servers) {
    writeFile(`${folder}/.copilot/mcp-config.json`, JSON.stringify({ mcpServers: mcpServers(servers) }));
  },
  command: [...INSTALLED.copilot, "-p", "Go", "--allow-all"],
  env: (modelUrl) => ({
    COPILOT_PROVIDER_BASE_URL: `${modelUrl}/v1`,
    COPILOT_PROVIDER_API_KEY: "dummy-key",
    COPILOT_MODEL: "scripted",
    COPILOT_OFFLINE: "true",
    // A newer version would otherwise replace the pinned one.
    COPILOT_AUTO_UPDATE: "false",
  }),
  tool: (server, name) => `${server}-${name}`,
  shell: (command) => ["bash", { command, description: "Run it" }],
};
