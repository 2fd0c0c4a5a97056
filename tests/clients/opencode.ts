import { writeFile } from "../setup/installed_hooks.ts";
import { INSTALLED } from "./install.ts";
import { OPENAI_API } from "./openai_api.ts";

const PROVIDER = {
  npm: "@ai-sdk/openai-compatible",
  options: { baseURL: "{env:MODEL_URL}/v1", apiKey: "dummy-key" },
  models: { scripted: {} },
};

export const OPENCODE = {
  name: "opencode",
  api: OPENAI_API,
  configure(desk, servers) {
    const folder = `${desk.folder}/.config/opencode`;
    const entries = Object.entries(servers).map(([name, command]) => [name, { type: "local", command }]);
    const settings = { model: "test/scripted", provider: { test: PROVIDER }, mcp: Object.fromEntries(entries) };
    writeFile(`${folder}/opencode.json`, JSON.stringify(settings));
    // opencode downloads its plugin library at start, unless the folder looks as if it has it already.
    const dependencies = { "@opencode-ai/plugin": "*" };
    writeFile(`${folder}/package-lock.json`, JSON.stringify({ packages: { "": { dependencies } } }));
    Deno.mkdirSync(`${folder}/node_modules`);
  },
  command: [...INSTALLED.opencode, "run", "Go"],
  env: (modelUrl) => ({ MODEL_URL: modelUrl, OPENCODE_DISABLE_MODELS_FETCH: "1", OPENCODE_DISABLE_AUTOUPDATE: "1" }),
  tool: (server, name) => `${server}_${name}`,
  shell: (command) => ["bash", { command, description: "Run it" }],
};
