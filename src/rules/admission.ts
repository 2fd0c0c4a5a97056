// A request for a turn, beside the person: rules 7 and 8 around the others.
import { type FocusSnapshot, isRestoring, noteStartingPoint, observe } from "./focus.ts";
import type { HoldBack, Lock, Request, World } from "./lock.ts";
import { holdBack } from "./person.ts";
import { type Answer, request } from "./turns.ts";

const RESTORING: HoldBack = { for: "restore", ms: 20 };

/** `request`, with the person's window saved and the call held back until they are quiet. */
export function requestBesidePerson(lock: Lock, world: World, asking: Request, snapshot?: FocusSnapshot): Answer {
  if (!snapshot) return request(lock, world, asking);
  observe(world, snapshot);
  const held = holdBack(world, asking, snapshot) ?? (asking.policy.input && isRestoring(world) ? RESTORING : undefined);
  const answer = request(lock, world, asking, held);
  if (answer.is === "admitted") noteStartingPoint(world, snapshot);
  return answer;
}
