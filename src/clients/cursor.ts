// Cursor, from its documentation. Its hooks are not told a tool's server, so only its shell commands are gated.
import { textOf } from "../base/fields.ts";
import type { Client } from "./client.ts";

export const cursor: Client = {
  name: "cursor",
  title: "Cursor",
  process: { program: /(^|\/)(cursor|cursor-agent|Cursor)$/, isEditor: true },
  hooks: {
    moments: {
      preToolUse: "before",
      postToolUse: "after",
      postToolUseFailure: "after",
      beforeSubmitPrompt: "prompt",
      stop: "turn_end",
      sessionEnd: "session_end",
    },
    recognises: (payload) => "cursor_version" in payload,
    borrows: ["claude"],
    shellTool: "Shell",
    conversation: ({ conversation_id }) => ({ session: textOf(conversation_id) }),
    denial: (reason) => ({ permission: "deny", agent_message: reason }),
  },
};
