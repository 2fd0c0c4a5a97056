// Claude Code 2.1.358.
import { fieldsOf, listOf, textOf } from "../base/fields.ts";
import type { Client } from "./client.ts";
import { sessionIn } from "./shared.ts";

const SESSION = "CLAUDE_CODE_SESSION_ID";
const MOVED_TO_BACKGROUND = /^MCP tool "[^"]*" is still running after \w+\. It was moved to the background/;

export const claude: Client = {
  name: "claude",
  title: "Claude Code",
  process: {
    program: /(^|\/)claude(\.[cm]?js|\.exe|-(aarch64|x86_64)-[^/]*)?$/,
    pidVariable: "CLAUDE_PID",
    conversation: sessionIn(SESSION),
    isHeadless: (_, env) =>
      env.get("CLAUDE_CODE_SESSION_ATTENDED") === "0" || !!env.get("CLAUDE_CODE_ENTRYPOINT")?.startsWith("sdk-"),
    isDetached: (args, env) =>
      (env.get("CLAUDE_CODE_ENTRYPOINT") === "cli" && env.get("CLAUDE_CODE_SESSION_ATTENDED") === "0") ||
      args.some((arg) => /^(--bg|bg-spare|bg-pty-host)$/.test(arg)),
  },
  hooks: {
    moments: {
      PreToolUse: "before",
      PostToolUse: "after",
      PostToolUseFailure: "after",
      // These two also list calls that never ran.
      PermissionDenied: "skipped",
      PostToolBatch: "skipped",
      UserPromptSubmit: "prompt",
      Stop: "turn_end",
      StopFailure: "turn_end",
      SubagentStop: "subagent_end",
      SessionEnd: "session_end",
    },
    recognises: (payload) => "prompt_id" in payload && !("timestamp" in payload),
    shellTool: "Bash",
    sessionVariable: SESSION,
    toolPrefix: (server) => `mcp__${server}__`,
    pluginPrefix: "plugin_.*_",
    toolUse({ mcp_server, tool_response: response }) {
      const notice = textOf(response) ?? textOf(listOf(response)[0]?.text) ?? "";
      const runsOn = fieldsOf(response).backgroundTaskId || MOVED_TO_BACKGROUND.test(notice);
      return { server: textOf(fieldsOf(mcp_server).name), background: runsOn ? {} : undefined };
    },
  },
  settings(env, home) {
    const chosen = env.get("CLAUDE_CONFIG_DIR");
    const folder = chosen || `${home}/.claude`;
    const state = `${chosen || home}/.claude.json`;
    return {
      folder,
      dialect: { comments: false, byteOrderMark: true },
      hooksFile: `${folder}/settings.json`,
      entries: {
        toolEvents: ["PermissionDenied"],
        timeoutUnitMs: 1000,
        labelField: "statusMessage",
        failClosed: { onFailure: "block" },
        isBorrowed: `grep -Eq '"(timestamp|cursor_version)":'`,
      },
      offSwitch: { path: ["disableAllHooks"], value: true },
      servers: [state, "mcpServers"],
      otherServers(cwd) {
        const project = env.get("CLAUDE_PROJECT_DIR") ?? cwd;
        return [[state, "projects", project, "mcpServers"], [`${project}/.mcp.json`, "mcpServers"]];
      },
      serverFields: { type: "stdio" },
    };
  },
};
