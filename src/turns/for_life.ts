import { fileKey } from "../base/files.ts";
import { BACKGROUND_POLICY } from "../config/config.ts";
import type { ProcessId } from "../host/host.ts";
import type { Lock, Request } from "../rules/lock.ts";
import { leave } from "../rules/queue.ts";
import { closeCalls, request, revoke } from "../rules/turns.ts";
import { updateLock } from "../store/store.ts";
import type { Desk } from "./desk.ts";

const callId = ({ pid }: ProcessId): string => fileKey(`pid:${pid}`);

/** The process that `claimForLife` made the holder. Undefined also when someone has only `acquire`d the same name. */
export function holderForLife({ turn }: Lock): ProcessId | undefined {
  return turn?.agent && turn.calls.some(({ id }) => id === callId(turn.agent!)) ? turn.agent : undefined;
}

/**
 * Makes `process` the one holder of a resource for as long as it lives, without queueing or guards.
 * Returns whichever process holds it afterwards. `usurp` names a holder that has been found to be an impostor.
 */
export function claimForLife(desk: Desk, resource: string, process: ProcessId, usurp?: ProcessId): Promise<ProcessId> {
  const id = `pid:${process.pid}`;
  const { ttl } = desk.config;
  const asking: Request = {
    id,
    owner: id,
    agent: process,
    lineage: [desk.host.process(desk.host.pid)?.id ?? process],
    reason: "",
    policy: BACKGROUND_POLICY,
    ttl,
    within: [],
    kept: false,
    call: { id: callId(process), kind: "run", processes: [process], limit: ttl },
  };
  return updateLock(desk, resource, (lock, world) => {
    if (usurp && holderForLife(lock)?.pid === usurp.pid) closeCalls(lock, world, () => true);
    const holder = holderForLife(lock);
    if (holder) return holder;
    revoke(lock, world);
    request(lock, world, asking);
    leave(lock, id);
    return process;
  });
}

export async function releaseForLife(desk: Desk, resource: string, process: ProcessId): Promise<void> {
  await updateLock(
    desk,
    resource,
    (lock, world) => closeCalls(lock, world, ({ id }) => id === callId(process)),
  );
}
