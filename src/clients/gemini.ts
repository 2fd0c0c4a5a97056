// Gemini CLI 0.72.0.
import { fieldsOf, textOf } from "../base/fields.ts";
import type { Client } from "./client.ts";
import { hasPromptFlag, keepsTranscriptIn } from "./shared.ts";

export const gemini: Client = {
  name: "gemini",
  title: "Gemini CLI",
  process: { program: /(^|\/)gemini(\.[cm]?js)?$/, isNamedByPid: true, isHeadless: hasPromptFlag },
  hooks: {
    moments: {
      BeforeTool: "before",
      AfterTool: "after",
      BeforeAgent: "prompt",
      AfterAgent: "turn_end",
      SessionEnd: "session_end",
    },
    recognises: (payload) =>
      /^(Before|After)/.test(`${payload.hook_event_name}`) || keepsTranscriptIn("/.gemini/", payload),
    shellTool: "run_shell_command",
    toolPrefix: (server) => `mcp_${server}_`,
    mixedTools: ["invoke_agent"],
    toolUse({ mcp_context, tool_input, tool_response }) {
      const { server_name, command, args } = fieldsOf(mcp_context);
      const notice = textOf(fieldsOf(tool_response).returnDisplay) ?? "";
      const pid = /^Command moved to background \(PID: (\d+)/.exec(notice)?.[1];
      return {
        // The browser agent's own calls have bare names and no server, so the call that encloses them is gated.
        server: fieldsOf(tool_input).agent_name === "browser_agent" ? "browser_agent" : textOf(server_name),
        launch: textOf(command) ? [command, args ?? []].flat().map(String) : undefined,
        background: pid ? { pid: Number(pid) } : undefined,
      };
    },
  },
  mcp: { name: /^gemini-cli/, timeoutMs: 600_000 },
  settings(env, home) {
    const folder = `${env.get("GEMINI_CLI_HOME") || home}/.gemini`;
    return {
      folder,
      dialect: { comments: true, byteOrderMark: false },
      hooksFile: `${folder}/settings.json`,
      entries: { timeoutUnitMs: 1, labelField: "name" },
      offSwitch: { path: ["hooksConfig", "enabled"], value: false },
      servers: [`${folder}/settings.json`, "mcpServers"],
      otherServers: (project) => [[`${project}/.gemini/settings.json`, "mcpServers"]],
      serverFields: { env: { XAUTHORITY: `\${XAUTHORITY:-${home}/.Xauthority}` } },
    };
  },
};
