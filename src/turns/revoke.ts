import { HotdeskError } from "../base/errors.ts";
import { poll } from "../base/waiting.ts";
import type { ProcessId } from "../host/host.ts";
import { signalProcess, withDescendants } from "../host/processes.ts";
import type { Call, Lock, Turn } from "../rules/lock.ts";
import { revoke, watchProcesses } from "../rules/turns.ts";
import { updateLock, type View } from "../store/store.ts";
import type { TurnContext } from "./context.ts";
import { windDown } from "./end_turn.ts";
import { focusReturned } from "./restore.ts";

const GRACE_MS = 2000;

/** Takes the turn away, and returns it once any command that it ran is dead, along with that command's children. */
export async function revokeTurn(context: TurnContext, resource: string): Promise<Turn | undefined> {
  const { desk, caller } = context;
  // The children are added to the call, so that nobody is let in while one of them lives.
  const widen = (lock: View<Lock>): View<Call>[] => {
    const runs = lock.turn?.calls.filter(({ kind }) => kind === "run") ?? [];
    const isOther = ({ pid }: ProcessId): boolean => pid !== caller.lineage[0].pid;
    for (const { id, processes } of runs) {
      watchProcesses(lock, id, withDescendants(desk.host, processes).filter(isOther));
    }
    return runs;
  };
  const revoked = await windDown(context, resource, (lock, world) => {
    const { turn } = lock;
    revoke(lock, world);
    return turn;
  });
  if (!revoked) return undefined;

  const isOver = ({ turn }: Lock): boolean => turn?.token !== revoked.token;
  for (const signal of ["SIGTERM", "SIGKILL"] as const) {
    const runs = await updateLock(desk, resource, (lock) => isOver(lock) ? [] : widen(lock));
    for (const id of runs.flatMap(({ processes }) => processes)) signalProcess(desk.host, id, signal);
    if (await poll(() => updateLock(desk, resource, isOver), { timeoutMs: GRACE_MS })) {
      await focusReturned(context);
      return revoked;
    }
  }
  throw new HotdeskError("failed", "the holder's command cannot be ended from here", {
    hint: "It belongs to another user or pid namespace. The turn ends when it does",
  });
}
