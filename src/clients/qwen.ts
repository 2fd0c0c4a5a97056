// Qwen Code 0.24.4.
import { fieldsOf, textOf } from "../base/fields.ts";
import type { Client } from "./client.ts";
import { COMMON_MOMENTS, hasPromptFlag, keepsTranscriptIn, sessionIn } from "./shared.ts";

export const qwen: Client = {
  name: "qwen",
  title: "Qwen Code",
  process: {
    program: /(^|\/)qwen$|\/qwen-code\/[^/]+\.js$/,
    conversation: sessionIn("QWEN_CODE_SESSION_ID", "QWEN_CODE_AGENT_ID"),
    isHeadless: hasPromptFlag,
  },
  hooks: {
    // `UserPromptSubmit` comes after every batch of tools too, and so closes the calls that never ran.
    moments: COMMON_MOMENTS,
    recognises: (payload) =>
      ("prompt_id" in payload && "timestamp" in payload) || keepsTranscriptIn("/.qwen/", payload),
    shellTool: "run_shell_command",
    toolPrefix: (server) => `mcp__${server}__`,
    toolUse({ tool_response }) {
      const notice = textOf(fieldsOf(tool_response).llmContent) ?? "";
      const pid = /^Background shell started\.\n.*\npid: (\d+)/.exec(notice)?.[1];
      return { background: pid ? { pid: Number(pid) } : undefined };
    },
  },
  settings(env, home) {
    const folder = env.get("QWEN_HOME") || `${home}/.qwen`;
    return {
      folder,
      dialect: { comments: true, byteOrderMark: false },
      hooksFile: `${folder}/settings.json`,
      // It reads a timeout of 1000 or more as milliseconds, and hotdesk's are never shorter.
      entries: { timeoutUnitMs: 1, labelField: "statusMessage" },
      offSwitch: { path: ["disableAllHooks"], value: true },
      servers: [`${folder}/settings.json`, "mcpServers"],
      otherServers: (project) =>
        [".qwen/settings.json", ".mcp.json"].map((file) => [`${project}/${file}`, "mcpServers"]),
      serverFields: {},
    };
  },
};
