// VS Code's local agent, from its documentation. It ignores matchers, so every entry is sent every tool.
import { textOf } from "../base/fields.ts";
import type { Client } from "./client.ts";
import { keepsTranscriptIn } from "./shared.ts";

export const vscode: Client = {
  name: "vscode",
  title: "VS Code",
  process: { program: /(^|\/)code(-insiders)?$|\/Visual Studio Code[^/]*\.app\/Contents\/MacOS\/\w+$/, isEditor: true },
  hooks: {
    moments: {
      PreToolUse: "before",
      PostToolUse: "after",
      UserPromptSubmit: "prompt",
      Stop: "turn_end",
      SubagentStop: "subagent_end",
    },
    // Claude Code sends no timestamp. Copilot CLI sends no call id, and sets its variable even in VS Code's terminal.
    recognises: (payload, env) =>
      "timestamp" in payload && !("prompt_id" in payload) && !env.get("COPILOT_CLI") &&
      ("tool_use_id" in payload || keepsTranscriptIn("copilot-chat", payload) || !!env.get("VSCODE_PID")),
    borrows: ["claude", "copilot"],
    shellTool: "run_in_terminal",
    toolPrefix: (server) => `mcp_${server}_`,
    conversation: ({ session_id, sessionId }) => ({ session: textOf(session_id) ?? textOf(sessionId) }),
  },
};
