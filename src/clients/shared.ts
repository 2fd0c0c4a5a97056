// What several clients have in common.
import type { Environment } from "../base/environment.ts";
import { type Fields, textOf } from "../base/fields.ts";
import type { Conversation } from "./client.ts";

/** Reads the session from one variable. */
export function sessionIn(variable: string): (env: Environment) => Conversation | undefined {
  return (env) => env.get(variable) ? { session: env.get(variable)! } : undefined;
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
