import { listFolder } from "../../src/base/files.ts";
import { ROOT } from "../support/hotdesk.ts";
import { installFromConda, installFromNpm } from "../support/installing.ts";

const PINNED = {
  "@anthropic-ai/claude-code": "2.1.358",
  "@github/copilot": "1.0.102",
  "@playwright/mcp": "0.0.86",
  "@qwen-code/qwen-code": "0.24.4",
  "opencode-ai": "1.19.5",
};
const NODE_MAJOR = 24;
const FOLDER = `${ROOT}/.tools/clients`;
const MODULES = `${FOLDER}/node_modules`;

await installFromNpm(FOLDER, PINNED);

/** The package that npm chose for this platform. */
function native(folder, prefix) {
  return `${folder}/${listFolder(folder).sort().find((name) => name.startsWith(prefix))}`;
}

/** The command that starts each pinned program. Importing this file installs them, once. */
export const INSTALLED = {
  claude: [`${native(`${MODULES}/@anthropic-ai`, "claude-code-")}/claude`],
  copilot: [`${MODULES}/.bin/copilot`],
  opencode: [`${native(MODULES, `opencode-${Deno.build.os}-`)}/bin/opencode`],
  playwright: ["node", `${MODULES}/@playwright/mcp/cli.js`],
  qwen: [`${MODULES}/.bin/qwen`],
};

/** A Node that is new enough for Qwen Code: the machine's own, or else one from conda-forge. */
export async function recentNode() {
  const { stdout } = await new Deno.Command("node", { args: ["--print", "process.versions.node"] }).output();
  if (parseInt(new TextDecoder().decode(stdout)) >= NODE_MAJOR) return "node";
  return `${await installFromConda(`${FOLDER}/node${NODE_MAJOR}`, `nodejs=${NODE_MAJOR}`)}/node`;
}
