import type { Config, Policy, Restore } from "../config/config.ts";
import type { AppWindow, Place, WindowId, WindowKey } from "../desktop/screen.ts";
import type { ProcessId } from "../host/host.ts";
import type { Liveness } from "../host/processes.ts";
import type { DeskEvent } from "../journal/event.ts";
import type { CommandMark } from "./command_mark.ts";

/** All that is known about one resource. Times are the host's clock. */
export interface Lock {
  resource: string;
  /** The latest token given out. */
  token: number;
  /** The latest ticket given out. The queue is in ticket order. */
  ticket: number;
  turn?: Turn;
  queue: Waiter[];
  /** Tickets of owners that were passed over. */
  seniority: { owner: string; ticket: number; until: number }[];
  /** Agents whose turn was taken from them, and which may not know. */
  lapsed: { owner: string; token: number; until: number }[];
  activity?: Activity;
  /** The latest stretch of overlapping calls that may have used the cursor or keyboard. */
  inputCalls?: {
    from: number;
    until?: number;
    /** One of them was another tool's, so that hotdesk does not know which input it sent. */
    isUntraced?: boolean;
  };
  /** The token of the latest turn in which anything was admitted. */
  usedIn?: number;
}

export interface Identity {
  owner: string;
  /** The same owner's other name, as when its hooks know its session but its shell knows only its process. */
  alias?: string;
  session?: string;
  /** The process that must live. */
  agent?: ProcessId;
}

export interface Turn extends Identity {
  token: number;
  reason: string;
  since: number;
  refreshedAt: number;
  ttl: number;
  calls: Call[];
  restore: Restore;
  /** Outlives its calls. A turn that only a `run` or an action asked for does not. */
  kept?: boolean;
  /** An agent's hook has used it. */
  hooked?: boolean;
  /** A lease that its owner opened or asked for by name. */
  named?: boolean;
  /** A lease's window, and the tabs in it that the lease covers. */
  window?: WindowKey;
  tabs?: string[];
  /** Someone else has used the screen since this owner last did. */
  lookAgain?: boolean;
  /** When its latest hook call was admitted, or told to look again. */
  lookedAt?: number;
  /** After it was told to look again: the call that the turn is kept for. */
  awaits?: "look" | "action";
  /** Over, but for commands that have yet to die. */
  revoked?: boolean;
}

export interface Call {
  /** Up to 16 letters and digits, since it becomes part of a file's name. */
  id: string;
  kind: "hook" | "run" | "action";
  owner: string;
  /** The call lasts while one of these lives. Empty when there is none to watch. */
  processes: ProcessId[];
  /** The hotdesk process that waits for a `run`'s command. */
  runner?: ProcessId;
  /** When it lapses. A `run` outlasts this while its command can be seen. */
  until: number;
  input: boolean;
  /** A hook call's tool. */
  tool?: string;
  /** For a gated shell call, what its processes are known by. */
  mark?: CommandMark;
  /** When its hook started, as a `ProcessId` has it. No older process is the call's. */
  after?: string;
  /** Its client has reported it done, though it still runs. It is `watched` when `processes` are its own. */
  backgrounded?: boolean;
  watched?: boolean;
}

export interface Waiter extends Identity {
  id: string;
  ticket: number;
  reason: string;
  since: number;
  process: ProcessId;
  /** Whether its call excludes its owner's other runs and actions. */
  exclusive: boolean;
  /** Since when it could go, or last said why it could not. */
  offeredAt?: number;
  /** It could go, but for this. */
  heldBack?: HoldBack["for"];
  stalled?: boolean;
}

/** A wait for the `person` to pause, for hotdesk to finish `listening` for them, or for a `restore` under way. */
export interface HoldBack {
  for: "person" | "listening" | "restore";
  ms: number;
}

/** The latest stretch of overlapping calls, or of an `acquire`d turn that has made none. */
export interface Activity {
  from: number;
  /** When its latest call began. */
  latest?: number;
  /** Absent while it goes on. */
  until?: number;
  input: boolean;
  /** It ran out of time rather than closed. */
  abandoned?: boolean;
  /** Its policy gives the focus back. */
  movesFocus?: boolean;
  opensWindows?: boolean;
  /** It left its page showing a dialog. */
  leftDialog?: boolean;
}

/** Whose doing a change was. An agent is named by the resources whose holders it could have been. */
export type Verdict = { by: "person"; sure: boolean } | { by: "agent"; resources: string[]; sure: boolean };

/** What is known of the screen and the person. There is one for the whole desk. */
export interface Focus {
  /** `lent`: a desktop tool has the focus for its turn. `taken`: a window has it that has no right to it. */
  state: "with_person" | "lent" | "taken" | "restoring";
  /** Where the focus was last seen, and when. */
  front?: Place;
  seenAt?: number;
  /** Where the person is, or goes back to. It passes along with the turn. */
  saved?: Place;
  /** Where a desktop tool last put the focus. */
  lent?: Place;
  windows: WindowId[];
  minimised: WindowId[];
  /** The newest windows, each with who opened it. */
  opened: { window: AppWindow; at: number; verdict: Verdict; savedBefore?: Place }[];
  /** When the person last did each thing. Which keys they pressed is never kept. */
  person: {
    inputAt?: number;
    /** A click, a shortcut or the like. */
    askedAt?: number;
    /** Input while no keeper watched, which may have been either. */
    unseenInputAt?: number;
    /** Input during an agent's use of the keyboard, or just after. */
    interruptedAt?: number;
    switchedAt?: number;
  };
  keeper?: { process: ProcessId; seesScreen: boolean; display?: string; isWatching?: boolean; listeningSince?: number };
}

/** One ask for a turn. It is repeated, with the same id, until it is answered. */
export interface Request extends Identity {
  id: string;
  reason: string;
  policy: Policy;
  ttl: number;
  /** The asking process, then its ancestors. */
  lineage: ProcessId[];
  /** Their command lines, in the same order. */
  commandLines?: string[][];
  /** The token of a `run` on this resource that it was started inside. */
  token?: number;
  /** The calls that it is known to be made inside. */
  within: string[];
  /** Absent for `acquire`. */
  call?: Pick<Call, "id" | "kind" | "processes" | "tool" | "mark" | "after"> & { limit: number };
  kept: boolean;
  named?: boolean;
  /** The window that a lease is for. */
  window?: WindowKey;
  /** It opens a window, or presses something that may. */
  opensWindows?: boolean;
}

/** What the rules know of the world, and what they ask of it in return. */
export interface World {
  now: number;
  timing: Pick<Config, "turnLimit" | "humanQuiet" | "settle">;
  liveness(id: ProcessId): Liveness;
  /** The pids of the process's parent, that one's parent, and so on. */
  ancestors(id: ProcessId): number[];
  /** The rules may change this too. */
  focus: Focus;
  /** Whether a living keeper reports every change on the screen. */
  isWatched(): boolean;
  /** The locks whose calls may move the focus or use the keyboard: the foreground's, and those of such gates. */
  screenLocks(): Lock[];
  /** The locks of the browser tools' browsers that are held. */
  browsers(): Lock[];
  /** The locks of the leases that are held. */
  leases(): Lock[];
  events: DeskEvent[];
  wake: ProcessId[];
}

export function freeLock(resource: string, token: number): Lock {
  return { resource, token, ticket: 0, queue: [], seniority: [], lapsed: [] };
}

export function newFocus(): Focus {
  return { state: "with_person", windows: [], minimised: [], opened: [], person: {} };
}

export function sameOwner(a: Identity, b: Identity): boolean {
  return a.owner === b.owner || a.owner === b.alias || a.alias === b.owner;
}
