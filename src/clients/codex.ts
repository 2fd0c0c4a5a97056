// Codex 0.177.3.
import { TERMINAL_MARKERS } from "../base/environment.ts";
import { type Fields, textOf } from "../base/fields.ts";
import type { Client, Conversation } from "./client.ts";
import { keepsTranscriptIn } from "./shared.ts";

/** It cancels an MCP call after this, and tells no hook. */
const TOOL_TIMEOUT_MS = 300_000;
const TRANSCRIPT_TAIL_BYTES = 2_000_000;

/** It gives a server only the variables that its entry names. */
const SERVER_VARIABLES = [
  ...["HOTDESK_HOME", "HOTDESK_ATTENDED", "HOTDESK_OWNER", "HOTDESK_TOKEN", "HOTDESK_RESOURCE"],
  ...["DISPLAY", "XAUTHORITY", "DBUS_SESSION_BUS_ADDRESS", "AT_SPI_BUS_ADDRESS", "XDG_RUNTIME_DIR"],
  ...["WAYLAND_DISPLAY", "HOTDESK_SANDBOX", "CHROME_CONFIG_HOME"],
  ...TERMINAL_MARKERS,
];

/** The main agent's thread has the session's id. */
function conversation(session?: string, thread?: string): Conversation | undefined {
  return session ? { session, subagent: thread === session ? undefined : thread } : undefined;
}

/** A tool that fails gets no `PostToolUse`, but is in the transcript by the time of the next call. */
async function endedCalls({ transcript_path }: Fields): Promise<string[]> {
  using file = await Deno.open(textOf(transcript_path) ?? "/dev/null");
  file.seekSync(Math.max(0, file.statSync().size - TRANSCRIPT_TAIL_BYTES), Deno.SeekMode.Start);
  const tail = new Uint8Array(TRANSCRIPT_TAIL_BYTES);
  const text = new TextDecoder().decode(tail.subarray(0, file.readSync(tail) ?? 0));
  return Array.from(
    text.matchAll(/"type":"item_completed"[^{\n]*\{"type":"McpToolCall","id":"([^"]+)"/g),
    ([, id]) => id,
  );
}

export const codex: Client = {
  name: "codex",
  title: "Codex",
  process: {
    program: /(^|\/)codex(\.[cm]?js|\.exe|-(aarch64|x86_64)-[^/]*)?$/,
    conversation: (env) => conversation(env.get("CODEX_SESSION_ID"), env.get("CODEX_THREAD_ID")),
    isDaemon: (args) => args.includes("app-server"),
    isHeadless: (args) => args.includes("exec") || args[0] === "e",
  },
  hooks: {
    moments: {
      PreToolUse: "before",
      PostToolUse: "after",
      UserPromptSubmit: "prompt",
      Interrupt: "prompt",
      Stop: "turn_end",
      SubagentStop: "subagent_end",
      SessionEnd: "session_end",
    },
    recognises: (payload) => "turn_id" in payload || keepsTranscriptIn("/.codex/", payload),
    shellTool: "Bash",
    toolPrefix: (server) => `mcp__${server}__`,
    pluginPrefix: "plugin_.*_",
    endedCalls,
    callLimitMs: TOOL_TIMEOUT_MS,
    hasServersPerSubagent: true,
  },
  mcp: {
    name: /^codex/,
    timeoutMs: TOOL_TIMEOUT_MS,
    conversation: (meta) => conversation(textOf(meta.sessionId), textOf(meta.threadId)) ?? {},
  },
  settings(env, home) {
    const folder = env.get("CODEX_HOME") || `${home}/.codex`;
    return {
      folder,
      dialect: { comments: false, byteOrderMark: false },
      hooksFile: `${folder}/hooks.json`,
      entries: {
        timeoutUnitMs: 1000,
        timeoutCapsMs: { Interrupt: 3000, SessionEnd: 3000 },
        labelField: "statusMessage",
      },
      approval: "Start `codex` in a terminal and approve the hooks; until then it skips them without a word",
      servers: [`${folder}/config.toml`, "mcp_servers"],
      otherServers: (project) => [[`${project}/.codex/config.toml`, "mcp_servers"]],
      serverFields: { env_vars: SERVER_VARIABLES },
    };
  },
};
