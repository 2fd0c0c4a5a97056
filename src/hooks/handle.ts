// What each moment of an agent's life does to its turns.
import { HotdeskError } from "../base/errors.ts";
import { fileKey } from "../base/files.ts";
import { DEFAULT_CALL_LIMIT_MS, FOREGROUND } from "../config/config.ts";
import { recordEvent } from "../journal/journal.ts";
import { type Call, type Identity, type Lock, sameOwner, type World } from "../rules/lock.ts";
import { closeCalls, refresh, sendToBackground } from "../rules/turns.ts";
import { peekLock } from "../store/store.ts";
import type { TurnContext } from "../turns/context.ts";
import { releaseAll, windDown } from "../turns/end_turn.ts";
import { isLease } from "../rules/leases.ts";
import { takeTurn } from "../turns/take_turn.ts";
import type { HookEvent } from "./event.ts";
import type { GatedUse } from "./gate.ts";

/** Codex lets a tool run for 300 s, and sends nothing if it fails. */
const CODEX_CALL_LIMIT_MS = 300_000;

/** Throws the reason to deny a before-event. */
export async function handleEvent(
  context: TurnContext,
  event: HookEvent,
  uses: GatedUse[],
  waitMs: number,
): Promise<void> {
  const { desk, caller } = context;
  const limit = desk.config.callLimit ?? (event.client === "codex" ? CODEX_CALL_LIMIT_MS : DEFAULT_CALL_LIMIT_MS);
  const isMine = (call: Call): boolean => call.kind === "hook" && call.owner === caller.owner;
  const holds = (turn: Identity): boolean => sameOwner(turn, caller);

  /** Closes this agent's calls on every gated resource. */
  async function closeEverywhere(matches: (call: Call) => boolean): Promise<void> {
    for (const resource of new Set([FOREGROUND, ...Object.values(desk.config.gates).map((gate) => gate.resource)])) {
      if (!peekLock(desk, resource).lock.turn?.calls.some(matches)) continue;
      await windDown(context, resource, (lock, world) => closeCalls(lock, world, matches));
    }
  }

  switch (event.moment) {
    case "before": {
      if (event.damaged) throw new HotdeskError("failed", "the hook's input is not whole JSON, or is over 128 MB");
      const [{ gate, shell, purpose }] = uses;
      // Gemini starts a whole batch at once. For the others, a new call means that the last is over.
      const closeEarlier = (lock: Lock, world: World): void => {
        if (event.client !== "gemini") closeCalls(lock, world, (call) => isMine(call) && !call.backgrounded);
      };
      const call = {
        id: callId(uses[0]),
        kind: "hook" as const,
        shell,
        limit,
        processes: caller.agent ? [caller.agent] : [],
      };
      const { resource, input, unattended, restore } = gate;
      const policy = { input, unattended, restore };
      await takeTurn(context, { resource, policy, reason: purpose, waitMs, call, kept: true, first: closeEarlier });
      return;
    }
    case "after":
    case "skipped":
      for (const use of uses) await finishCall(context, use, isMine, { ran: event.moment === "after", limit });
      return;
    case "prompt":
      return await closeEverywhere(isMine);
    case "turn_end":
    case "subagent_end": {
      await closeEverywhere((call) => isMine(call) && !(call.backgrounded && event.stillWorking));
      const isBusy = (resource: string): boolean => !!peekLock(desk, resource).lock.turn?.calls.some(isMine);
      // An agent's windows wait for its next prompt; a subagent has none coming.
      const isGone = event.moment === "subagent_end" && !!event.subagent;
      if (event.moment === "turn_end" || isGone) {
        await releaseAll(context, holds, (resource) => !isBusy(resource) && (isGone || !isLease(resource)));
      }
      return;
    }
    case "session_end":
      await closeEverywhere(isMine);
      await releaseAll(context, (turn) => holds(turn) || turn.session === caller.session);
  }
}

/** Gemini gives no id, so its calls of one tool share one, and an after-event closes the oldest. */
function callId({ id, name }: GatedUse): string {
  return fileKey(id ?? name);
}

async function finishCall(
  context: TurnContext,
  use: GatedUse,
  isMine: (call: Call) => boolean,
  { ran, limit }: { ran: boolean; limit: number },
): Promise<void> {
  const { desk, caller } = context;
  const { resource } = use.gate;
  const overran = await windDown(context, resource, (lock, world) => {
    const { turn } = lock;
    const mine = turn?.calls.filter(isMine) ?? [];
    // A payload past the limit has lost its id.
    const call = mine.find(({ id }) => id === callId(use)) ?? (use.id ? undefined : mine[0]);
    if (call && use.backgrounded && ran) sendToBackground(call, world, limit);
    else if (call && !call.backgrounded) closeCalls(lock, world, (open) => open === call);
    else if (turn && sameOwner(turn, caller)) refresh(lock, world);
    else return ran && !call;
  });
  if (overran) await recordEvent(desk, { event: "overrun", resource, owner: caller.owner, reason: use.purpose });
}
