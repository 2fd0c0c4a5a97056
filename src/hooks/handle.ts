// What each moment of an agent's life does to its turns.
import { HotdeskError } from "../base/errors.ts";
import { fileKey } from "../base/files.ts";
import { dropped } from "../base/operation.ts";
import { DEFAULT_CALL_LIMIT_MS } from "../config/config.ts";
import type { GatedUse } from "../gates/find_gate.ts";
import { type Claim, claimsOf, mergeClaims } from "../gates/sharing.ts";
import type { ProcessId } from "../host/host.ts";
import { includesProcess, withDescendants } from "../host/processes.ts";
import { recordEvent } from "../journal/journal.ts";
import { bearsMark } from "../rules/command_mark.ts";
import { isLease } from "../rules/leases.ts";
import { type Call, type Identity, sameOwner } from "../rules/lock.ts";
import { refresh, sendToBackground } from "../rules/turns.ts";
import { updateLock } from "../store/store.ts";
import type { TurnContext } from "../turns/context.ts";
import { releaseAll } from "../turns/end_turn.ts";
import { newId } from "../turns/take_turn.ts";
import { changeToolCall, closeToolCall, openToolCall, toolLocks } from "../turns/tool_call.ts";
import { browserOf } from "./browser_of.ts";
import type { HookEvent } from "./event.ts";

/** Throws the reason to deny a before-event. */
export async function handleEvent(
  context: TurnContext,
  event: HookEvent,
  uses: GatedUse[],
  waitMs: number,
): Promise<void> {
  const { caller } = context;
  const holds = (turn: Identity): boolean => sameOwner(turn, caller);
  switch (event.moment) {
    case "before":
      return await beginCall(context, event, uses[0], waitMs);
    case "after":
    case "skipped":
      for (const use of uses) await finishCall(context, event, use);
      return;
    case "prompt":
      return await abandonCalls(context, event);
    case "turn_end":
    case "subagent_end": {
      await abandonCalls(context, event);
      // An agent's windows wait for its next prompt; a subagent has none coming.
      const isGone = event.moment === "subagent_end" && !!event.subagent;
      if (event.moment === "turn_end" || isGone) await releaseAll(context, holds, (name) => isGone || !isLease(name));
      return;
    }
    case "session_end":
      await abandonCalls(context, event);
      await releaseAll(context, (turn) => holds(turn) || turn.session === caller.session);
  }
}

function callLimit({ desk }: TurnContext, { client }: HookEvent): number {
  return desk.config.callLimit ?? client.hooks.callLimitMs ?? DEFAULT_CALL_LIMIT_MS;
}

/** This agent's, oldest first, each once though it may be open in two locks. */
function openCalls(context: TurnContext): Call[] {
  const calls = toolLocks(context).flatMap(({ turn }) => turn?.calls ?? [])
    .filter(({ kind, owner }) => kind === "hook" && owner === context.caller.owner);
  return [...new Map(calls.map((call) => [call.id, call])).values()];
}

async function beginCall(context: TurnContext, event: HookEvent, use: GatedUse, waitMs: number): Promise<void> {
  if (event.damaged) throw new HotdeskError("failed", "the hook's input is not whole JSON, or is over 128 MB");
  const { agent } = context.caller;
  await closeSilentCalls(context, event);
  const claims: Claim[] = [];
  for (const match of use.matches) claims.push(...claimsOf(match.gate, await browserOf(context, event, use, match)));
  await openToolCall(context, mergeClaims(claims), {
    id: use.id ? fileKey(use.id) : newId(),
    tool: use.name,
    mark: use.mark,
    after: context.caller.lineage[0].started,
    processes: agent ? [agent] : [],
    limit: callLimit(context, event),
    reason: use.purpose,
    waitMs,
  });
}

/**
 * Closes the calls that the client's own record shows to have ended without an after-event. That a new call begins does
 * not show it, since clients run some side by side.
 */
async function closeSilentCalls(context: TurnContext, { client: { hooks }, payload }: HookEvent): Promise<void> {
  const calls = hooks.endedCalls ? openCalls(context) : [];
  if (calls.length === 0) return;
  const ended = (await hooks.endedCalls!(payload).catch(dropped(context, "reading its record")) ?? []).map(fileKey);
  for (const { id } of calls) if (ended.includes(id)) await closeToolCall(context, id);
}

async function finishCall(context: TurnContext, event: HookEvent, use: GatedUse): Promise<void> {
  const { desk, caller } = context;
  const mark = JSON.stringify(use.mark);
  // With no id, one call of a tool is as good as another: the turn lasts until as many have ended as began.
  const isAlike = (call: Call): boolean => call.tool === use.name && JSON.stringify(call.mark) === mark;
  const call = openCalls(context).find((open) =>
    use.id ? open.id === fileKey(use.id) : !open.backgrounded && isAlike(open)
  );
  const hasRun = event.moment === "after";
  if (call?.backgrounded || (!call && !hasRun)) return;
  if (call) return await endUnlessRunning(context, event, call, hasRun ? use.background : undefined);

  const held = toolLocks(context).filter(({ turn }) => turn?.hooked && sameOwner(turn, caller));
  for (const { resource } of held) {
    await updateLock(
      desk,
      resource,
      (lock, world) => lock.turn && sameOwner(lock.turn, caller) && refresh(lock, world),
    );
  }
  if (held.length > 0) return;
  await recordEvent(desk, {
    event: "overrun",
    resource: use.matches[0].gate.resource,
    owner: caller.owner,
    reason: use.purpose,
  });
}

/** The agent has moved on, so calls whose end was never reported are over, unless something shows that they run. */
async function abandonCalls(context: TurnContext, event: HookEvent): Promise<void> {
  for (const call of openCalls(context)) {
    if (!call.watched && !(call.backgrounded && event.stillWorking)) await endUnlessRunning(context, event, call);
  }
}

/** A client stops waiting for a shell command that it has put in the background, or that has outlasted its patience. */
async function endUnlessRunning(
  context: TurnContext,
  event: HookEvent,
  call: Call,
  background?: GatedUse["background"],
): Promise<void> {
  const named = background?.pid && context.desk.host.process(background.pid)?.id;
  const processes = named ? [named] : processesOf(context, call);
  if (processes.length === 0 && (!background || background.pid)) return await closeToolCall(context, call.id);
  const limit = callLimit(context, event);
  await changeToolCall(context, call.id, (open, _, world) => sendToBackground(open, world, limit, processes));
}

function processesOf({ desk: { host }, caller }: TurnContext, { mark, after, processes }: Call): ProcessId[] {
  if (!mark) return [];
  return withDescendants(host, processes).filter((id) =>
    Number(id.started) >= Number(after) && !includesProcess(caller.lineage, id) &&
    bearsMark(host.commandLine(id.pid), mark)
  );
}
