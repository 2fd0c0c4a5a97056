// Copilot CLI 1.0.102.
import { textOf } from "../base/fields.ts";
import type { Client, Wiring } from "./client.ts";
import { COMMON_MOMENTS, hasPromptFlag, sessionIn } from "./shared.ts";

/**
 * Copilot's entries have no groups. It matches a matcher against the whole of a tool's name, so each gets `.*` added.
 */
function hooksFile({ entries }: Wiring): string {
  const hooks = Object.entries(entries).map(([event, groups]) => [
    event,
    groups.map(({ matcher, hooks: [{ type, command, timeout }] }) => ({
      type,
      matcher: matcher && `(?:${matcher}).*`,
      bash: command,
      timeoutSec: timeout,
    })),
  ]);
  return `${JSON.stringify({ version: 1, hooks: Object.fromEntries(hooks) }, null, 2)}\n`;
}

export const copilot: Client = {
  name: "copilot",
  title: "Copilot CLI",
  process: {
    program: /(^|\/)copilot$|\/@github\/copilot\/[^/]+\.js$/,
    conversation: sessionIn("COPILOT_AGENT_SESSION_ID"),
    isHeadless: hasPromptFlag,
  },
  hooks: {
    moments: COMMON_MOMENTS,
    recognises: (payload) => "timestamp" in payload && !("prompt_id" in payload || "tool_use_id" in payload),
    // It also runs the hooks in a project's .claude/settings.json.
    borrows: ["claude"],
    shellTool: "Bash",
    toolPrefix: (server) => `${server}-`,
    // A subagent's events carry its own `session_id`, except for the last one. So all go by the parent's, where that is
    // given.
    conversation: ({ parent_agent_id, session_id }) => ({ session: textOf(parent_agent_id) ?? textOf(session_id) }),
    // With exit code 2, the model gets the reason only from the top level, and only with no `hookSpecificOutput`.
    denial: (reason) => ({ permissionDecision: "deny", permissionDecisionReason: reason }),
  },
  settings(env, home) {
    const folder = env.get("COPILOT_HOME") || `${home}/.copilot`;
    return {
      folder,
      dialect: { comments: true, byteOrderMark: false },
      hooksFile: `${folder}/hooks/hotdesk.json`,
      wholeFile: hooksFile,
      entries: { timeoutUnitMs: 1000, isBorrowed: `grep -q '"tool_use_id":'` },
      servers: [`${folder}/mcp-config.json`, "mcpServers"],
      otherServers: (project) => [[`${project}/.mcp.json`, "mcpServers"]],
      serverFields: {},
    };
  },
};
