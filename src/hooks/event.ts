// Reads what a client sends its hook, and says it in one vocabulary.
import type { Environment } from "../base/environment.ts";
import { type Fields, fieldsOf, listOf, textOf } from "../base/fields.ts";
import type { HookTraits, Moment, ToolUse } from "../clients/client.ts";
import { HOOKED_CLIENTS, type HookedClient } from "../clients/mod.ts";
import type { AgentSession } from "../presence/caller.ts";

export interface HookEvent extends AgentSession {
  client: HookedClient;
  moment: Moment;
  tools: ToolUse[];
  /** A tool or shell command of this agent is running in the background. */
  stillWorking: boolean;
  /** The payload was not whole JSON, and this is what could be picked out of it. */
  damaged: boolean;
  payload: Fields;
}

const MAX_NAME_LENGTH = 200;

/** A payload that is cut short or too large still names its tool, and a gated tool must not slip through for that. */
export function parsePayload(text: string): Fields {
  try {
    return fieldsOf(JSON.parse(text));
  } catch {
    const found = text.matchAll(
      /"(hook_event_name|session_id|agent_id|turn_id|tool_name|command|timestamp|prompt_id|cursor_version)"\s*:\s*"((?:[^"\\]|\\.){0,4000})/g,
    );
    const fields = Object.fromEntries(Array.from(found, ([, key, value]) => [key, value]).reverse());
    return { ...fields, tool_input: fields, damaged: true };
  }
}

/** `entry` is the client that the hook entry was written for. Some clients run another's entries. */
export function senderOf(payload: Fields, env: Environment, entry?: string): HookedClient {
  const candidates = HOOKED_CLIENTS.filter(({ hooks }) => !entry || hooks.borrows?.includes(entry));
  return candidates.find(({ hooks }) => hooks.recognises(payload, env)) ??
    HOOKED_CLIENTS.find(({ name }) => name === (entry ?? "claude"))!;
}

/** Undefined for an event that hotdesk has no use for, or cannot make out. */
export function readEvent(payload: Fields, client: HookedClient): HookEvent | undefined {
  const name = textOf(payload.hook_event_name ?? payload.hookEventName);
  // Entries that are kept by hand may use an event that `setup` does not.
  const moments = [client, ...HOOKED_CLIENTS].map(({ hooks }) => hooks.moments);
  const moment = name ? moments.find((one) => Object.hasOwn(one, name))?.[name] : payload.tool_name && "before";
  if (!moment) return undefined;
  const { session = textOf(payload.session_id), subagent = textOf(payload.agent_id) } =
    client.hooks.conversation?.(payload) ?? {};
  const calls = Array.isArray(payload.tool_calls) ? listOf(payload.tool_calls) : [payload];
  return {
    moment: moment as Moment,
    client,
    session: session?.slice(0, MAX_NAME_LENGTH) ?? "unknown",
    subagent: subagent?.slice(0, MAX_NAME_LENGTH),
    tools: calls.flatMap((fields) => toolUse(client.hooks, fields)),
    stillWorking: listOf(payload.background_tasks).some(({ type = "subagent" }) => type !== "subagent"),
    damaged: payload.damaged === true,
    payload,
  };
}

function toolUse(hooks: HookTraits, fields: Fields): ToolUse[] {
  const name = textOf(fields.tool_name);
  if (!name) return [];
  return [{
    name: name.slice(0, MAX_NAME_LENGTH),
    id: textOf(fields.tool_use_id),
    command: textOf(fieldsOf(fields.tool_input).command),
    ...hooks.toolUse?.(fields),
  }];
}
