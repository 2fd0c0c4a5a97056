import { writeFile } from "../setup/installed_hooks.ts";
import { mcpServers } from "./client.ts";
import { INSTALLED, recentNode } from "./install.ts";
import { OPENAI_API } from "./openai_api.ts";

const OFFLINE = { privacy: { usageStatisticsEnabled: false }, general: { enableAutoUpdate: false } };

export const QWEN = {
  name: "qwen",
  api: OPENAI_API,
  configure({ folder }, servers) {
    writeFile(`${folder}/.qwen/settings.json`, JSON.stringify({ ...OFFLINE, mcpServers: mcpServers(servers) }));
  },
  command: [await recentNode(), ...INSTALLED.qwen, "--yolo", "-p", "Go"],
  env: (modelUrl) => ({ OPENAI_BASE_URL: `${modelUrl}/v1`, OPENAI_API_KEY: "dummy-key", OPENAI_MODEL: "scripted" }),
  tool: (server, name) => `mcp__${server}__${name}`,
  shell: (command) => ["run_shell_command", { command }],
};
