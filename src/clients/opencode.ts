// opencode 1.19.5. It has plugins rather than hooks, so a plugin runs the hook entries as Claude Code would.
import { ifExists } from "../base/files.ts";
import type { Client, ServerList, Wiring } from "./client.ts";

/** opencode tells a shell command nothing of its conversation, so the plugin does: `SESSION` or `SESSION/SUBAGENT`. */
const CONVERSATION = "HOTDESK_OPENCODE_SESSION";

function plugin({ entries, mark }: Wiring): string {
  return `// Gives opencode's desktop and browser tools turns. This file is ${mark}, which rewrites it.
import { spawn } from "node:child_process";

const ENTRIES = ${JSON.stringify(entries, null, 2)};

export const Hotdesk = async ({ directory }) => {
  const [parents, sessions, calls] = [new Map(), new Set(), new Map()];
  // opencode does not wait for an event's handler, so each event waits here for the one before it.
  let events = Promise.resolve();
  const rootOf = (id) => parents.has(id) ? rootOf(parents.get(id)) : id;
  const entryFor = (event, tool) => ENTRIES[event].find(({ matcher = "" }) => new RegExp(matcher).test(tool))?.hooks[0];

  // Resolves to the reason for a denial, or to nothing.
  function send(event, id, fields = {}, signal) {
    const { command, failsClosed } = entryFor(event, fields.tool_name) ?? {};
    if (!command) return;
    const agent = { session_id: rootOf(id), agent_id: parents.has(id) ? id : undefined };
    return new Promise((resolve) => {
      let reason = "";
      const end = (code) => resolve((code === 2 || (code !== 0 && failsClosed)) && (reason.trim() || "hotdesk failed"));
      const hook = spawn("/bin/sh", ["-c", command], { stdio: ["pipe", "ignore", "pipe"], signal });
      hook.on("error", end).on("close", end);
      hook.stderr.setEncoding("utf8").on("data", (text) => reason += text);
      hook.stdin.on("error", () => {}).end(JSON.stringify({ hook_event_name: event, cwd: directory, ...agent, ...fields }));
    });
  }

  async function endCall(callID) {
    const call = calls.get(callID);
    if (!calls.delete(callID)) return;
    // The person may have pressed Esc while it was queued.
    call.waiting.abort();
    await send("PostToolUse", call.sessionID, call.fields);
  }

  return {
    async "tool.execute.before"({ tool, sessionID, callID }, { args }) {
      const fields = { tool_name: tool, tool_use_id: callID, tool_input: tool === "bash" ? args : {} };
      const waiting = new AbortController();
      sessions.add(rootOf(sessionID));
      calls.set(callID, { sessionID, fields, waiting });
      await events;
      const denial = await send("PreToolUse", sessionID, fields, waiting.signal);
      if (!denial) return;
      calls.delete(callID);
      throw new Error(denial);
    },
    "tool.execute.after": ({ callID }) => endCall(callID),
    "shell.env"({ sessionID }, { env }) {
      if (sessionID) env.${CONVERSATION} = [...new Set([rootOf(sessionID), sessionID])].join("/");
    },
    event({ event: { type, properties: { info, part, sessionID } = {} } }) {
      if (type === "session.created" && info.parentID) parents.set(info.id, info.parentID);
      // A tool that fails gets no "tool.execute.after".
      if (type === "message.part.updated" && part.state?.status === "error") events = events.then(() => endCall(part.callID));
      if (type === "session.idle") events = events.then(() => send(parents.has(sessionID) ? "SubagentStop" : "Stop", sessionID));
      return events;
    },
    dispose: () => events.then(() => Promise.all(Array.from(sessions, (id) => send("SessionEnd", id)))),
  };
};
`;
}

export const opencode: Client = {
  name: "opencode",
  title: "opencode",
  process: {
    program: /(^|\/)\.?opencode(\.exe)?$/,
    conversation(env) {
      const [session, subagent] = env.get(CONVERSATION)?.split("/") ?? [];
      return session ? { session, subagent } : undefined;
    },
    isNamedByPid: true,
    isHeadless: (args) => args[0] === "run",
  },
  hooks: {
    moments: {
      PreToolUse: "before",
      PostToolUse: "after",
      Stop: "turn_end",
      SubagentStop: "subagent_end",
      SessionEnd: "session_end",
    },
    // Only the plugin sends its events, and names it.
    recognises: () => false,
    shellTool: "bash",
    toolPrefix: (server) => `${server}_`,
  },
  settings(env, home) {
    const folder = `${env.get("XDG_CONFIG_HOME") || `${home}/.config`}/opencode`;
    const listsIn = (place: string): ServerList[] =>
      ["jsonc", "json"].map((type) => [`${place}/opencode.${type}`, "mcp"]);
    const [commented, plain] = listsIn(folder);
    return {
      folder,
      dialect: { comments: true, byteOrderMark: true },
      hooksFile: `${folder}/plugins/hotdesk.js`,
      wholeFile: plugin,
      entries: { timeoutUnitMs: 1000, failClosed: { failsClosed: true } },
      servers: ifExists(() => Deno.statSync(commented[0])) ? commented : plain,
      otherServers: (project) => [...listsIn(project), commented, plain],
      serverFields: { type: "local" },
      joinsCommand: true,
    };
  },
};
