// What several clients have in common.
import type { Environment } from "../base/environment.ts";
import { type Fields, textOf } from "../base/fields.ts";
import type { Conversation, Moment } from "./client.ts";

/** Claude Code's main events, which Copilot CLI and Qwen Code have taken over. */
export const COMMON_MOMENTS: Record<string, Moment> = {
  PreToolUse: "before",
  PostToolUse: "after",
  PostToolUseFailure: "after",
  UserPromptSubmit: "prompt",
  Stop: "turn_end",
  SubagentStop: "subagent_end",
  SessionEnd: "session_end",
};

/** Reads the session from one variable, and any subagent from another. */
export function sessionIn(variable: string, subagentVariable?: string): (env: Environment) => Conversation | undefined {
  return (env) => {
    const session = env.get(variable);
    return session ? { session, subagent: subagentVariable && env.get(subagentVariable) || undefined } : undefined;
  };
}

export function hasPromptFlag(args: string[]): boolean {
  return args.some((arg) => /^(-p|--print|--prompt(=[^]*)?)$/.test(arg));
}

export function keepsTranscriptIn(folder: string, payload: Fields): boolean {
  return !!textOf(payload.transcript_path)?.includes(folder);
}

/** Claude Code, Codex, Gemini CLI and Qwen Code all obey this. With one more top-level key, Codex runs the tool. */
export function commonDenial(reason: string): object {
  const hookSpecificOutput = {
    hookEventName: "PreToolUse",
    permissionDecision: "deny",
    permissionDecisionReason: reason,
  };
  return { decision: "block", reason, hookSpecificOutput };
}
