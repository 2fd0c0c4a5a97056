import type { Operation } from "../base/operation.ts";
import type { Caller } from "../presence/caller.ts";
import type { Desk } from "./desk.ts";

/** An operation on a desk. Inside a call, its fence throws `turn_lost` unless that and every call around it is open. */
export interface DeskContext extends Operation {
  desk: Desk;
}

/** Who asks for turns, and where. */
export interface TurnContext extends DeskContext {
  caller: Caller;
  /** The calls that this work is inside, outermost first. */
  calls?: OpenCall[];
  /** When its client is about to give up, on the host's clock. No wait for a turn goes past it. */
  answerBy?: number;
}

export interface OpenCall {
  id: string;
  resource: string;
  token: number;
}
