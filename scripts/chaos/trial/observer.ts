// Judges a trial by what windows and pages received, and what the X server showed. It imports nothing, so no bug in the
// product can mislead it. The journal is believed only about what exists nowhere else: leases, and when a call opened.
//
// The person types letters and agents type digits, so a key tells whose it is wherever it lands. A `window` is the name
// that the trial gave to a page or a native window, and an `id` is the X server's. Times are milliseconds since 1970.

/** What a window reports: a key, a field's new value, a click on a button, or `load`, `drawn` and `unload`. */
export interface Receipt {
  control: string;
  value: string;
  /** The part of a field's value that has just come. */
  added?: string;
}

export interface Action {
  agent: string;
  kind: string;
  from: number;
  /** `confirmed`, `unverified`, `done`, `killed`, or an error's code. */
  outcome: string;
  window?: string;
  id?: string;
  /** What the window reports if it works. A close is judged by its `id`. */
  expects?: Receipt;
  /** It uses the real keyboard or pointer: hotdesk's own `--activate`, or another tool's call between two hooks. */
  foreground?: "own" | "tool";
}

export type Fact =
  /** A key or a `click` of the person's. The keys of an address arrive if its page does. */
  | { is: "typed"; key: string; window: string; isAddress?: boolean }
  /** `pressedAt` is the X server's time for a key, which a delay does not change. */
  | { is: "received"; window: string; pressedAt?: number } & Receipt
  | { is: "owns"; window: string; id: string }
  | { is: "shuts"; window: string }
  | { is: "shown"; id: string; pid: number }
  | { is: "gone" | "front"; id: string }
  | { is: "acted" } & Action
  | { is: "journal"; event: string; resource?: string; owner?: string }
  | { is: "hired" | "killed" | "stopped" | "finished"; agent: string }
  | { is: "job"; agent: string; isDone: boolean }
  | { is: "restart"; pid: number; signal: string }
  | { is: "exit"; pid: number; code: number }
  | { is: "did"; what: string };

export type Entry = Fact & { at: number };
type Of<Kind> = Entry & { is: Kind };

export interface Verdict {
  /** Each must be empty. */
  harm: Record<keyof typeof HARM, string[]>;
  /** What is left out of those, and why. */
  apart: Record<keyof typeof APART, string[]>;
  /** From a key's press until its window had it, so the app's own lag is included. */
  longestWaitMs: { native: number; browser: number };
}

export const HARM = {
  lostKeys: "the person's keys lost",
  touchedWindows: "the person's windows closed, navigated or leased",
  strayActions: "actions that landed in the wrong window",
  falseConfirms: "false `confirmed`s",
  unfinished: "surviving agents that did not finish",
  browserExits: "exits of the browser that the trial did not cause",
};

export const APART = {
  keysInCalls: "keys lost while a foreground call was already open",
  keysInRestarts: "keys that died with a browser that the trial killed",
  toolKeys:
    "another tool's keys that strayed because, during its call, the person clicked or opened a window, or the browser was killed",
};

/** A page posts the person's keys one by one, so those of the last moment can die with it. */
const IN_FLIGHT_MS = 1000;
/** How long after its command has ended an action may still arrive. */
const LATE_MS = 5000;
/** How long after its process has ended a call may still count as open. */
const NOTICE_MS = 2000;
/** A call that opened this long after a key did not wait for quiet. A later key may have crossed with it. */
const [QUIET_MS, CROSSING_MS] = [1900, 1000];
/** The clocks of the X server, a page and the trial round differently. */
const SLACK_MS = 100;
const ENDS_CALL = ["released", "expired", "abandoned", "revoked"];

const isAgents = ({ control, value, added }: Receipt): boolean =>
  control === "key" || added !== undefined
    ? /^\d+$/.test(added ?? value)
    : !["load", "drawn", "unload"].includes(control);
const isSame = (a: Receipt, b: Receipt): boolean => a.control === b.control && a.value === b.value;
const clock = (at: number): string => new Date(at).toISOString().slice(11, 23);

export function judge(entries: Entry[]): Verdict {
  const log = new Log(entries);
  const { lostKeys, keysInCalls, keysInRestarts, longestWaitMs } = judgeKeys(log);
  const { strayActions, toolKeys } = judgeLandings(log);
  return {
    harm: {
      lostKeys,
      touchedWindows: touchedWindows(log),
      strayActions,
      falseConfirms: falseConfirms(log),
      unfinished: unfinished(log),
      browserExits: browserExits(log),
    },
    apart: { keysInCalls, keysInRestarts, toolKeys },
    longestWaitMs,
  };
}

class Log {
  readonly #byKind: Map<string, Entry[]>;

  constructor(entries: Entry[]) {
    this.#byKind = Map.groupBy(entries.toSorted((a, b) => a.at - b.at), ({ is }) => is);
  }

  all<Kind extends Fact["is"]>(kind: Kind): Of<Kind>[] {
    return (this.#byKind.get(kind) ?? []) as Of<Kind>[];
  }

  /** A new browser gives out the old one's ids again. */
  goneAt(id: string, after: number): number {
    return this.all("gone").find((gone) => gone.id === id && gone.at >= after)?.at ?? Infinity;
  }

  shown(owned: Of<"owns">): Of<"shown"> | undefined {
    return this.all("shown").findLast(({ id, at }) => id === owned.id && at <= owned.at);
  }

  /** How this window of the person's first showed. */
  arrival(window: string): Of<"shown"> | undefined {
    const owned = this.all("owns").find((owns) => owns.window === window);
    return owned && this.shown(owned);
  }

  /** When the trial killed the browser that had this window of the person's. */
  killedAt(window: string): number {
    const shown = this.arrival(window);
    return this.all("restart").find(({ pid }) => pid === shown?.pid)?.at ?? Infinity;
  }

  loaded(window: string): boolean {
    return this.all("received").some((got) => got.window === window && got.control === "load");
  }
}

/** The times when a foreground call was open. One that did not wait for the person to pause excuses nothing. */
function openCalls(log: Log): { action: Action; from: number; until: number }[] {
  return log.all("acted").filter(({ foreground }) => foreground).flatMap((action) => {
    const own = log.all("journal").filter(({ resource, owner, at }) =>
      resource === "foreground" && owner === action.agent && at >= action.from
    );
    const from = own.find(({ event, at }) => ["claimed", "continued"].includes(event) && at <= action.at)?.at;
    if (from === undefined || log.all("typed").some(({ at }) => at > from - QUIET_MS && at < from - CROSSING_MS)) {
      return [];
    }
    const endedAt = own.find(({ event, at }) => ENDS_CALL.includes(event) && at >= from)?.at ?? Infinity;
    return { action, from, until: Math.min(endedAt, action.at + (action.outcome === "killed" ? NOTICE_MS : 0)) };
  });
}

/** Where each key came out. The person goes through the alphabet, so a letter and its time name one key. */
function arrivals(log: Log): Map<Of<"typed">, Of<"received">> {
  const found = new Map<Of<"typed">, Of<"received">>();
  const byKey = Map.groupBy(log.all("typed"), ({ key }) => key);
  for (const got of log.all("received").filter(({ control }) => control === "key")) {
    const typed = byKey.get(got.value)?.findLast(({ at }) => at <= (got.pressedAt ?? got.at) + SLACK_MS);
    if (typed && found.get(typed)?.window !== typed.window) found.set(typed, got);
  }
  return found;
}

function judgeKeys(log: Log) {
  const [lostKeys, keysInCalls, keysInRestarts]: string[][] = [[], [], []];
  const longestWaitMs = { native: 0, browser: 0 };
  const [calls, arrived] = [openCalls(log), arrivals(log)];
  const pages = new Set(log.all("owns").map(({ window }) => window).filter((window) => log.loaded(window)));
  for (const typed of log.all("typed")) {
    const { at, key, window, isAddress } = typed;
    const got = arrived.get(typed);
    if (isAddress && pages.has(window)) continue;
    if (got?.window === window) {
      const kind = pages.has(window) ? "browser" : "native";
      longestWaitMs[kind] = Math.max(longestWaitMs[kind], got.at - at);
      continue;
    }
    // One key astray spoils a whole address.
    const spoilers = isAddress ? log.all("typed").filter((other) => other.window === window) : [typed];
    const diedFrom = log.killedAt(window) - (got ? 0 : IN_FLIGHT_MS);
    // So does a key of another tool's, if the window came in the middle of its call. An address bar reports nothing.
    const cameAt = isAddress && log.arrival(window)?.at || Infinity;
    const isInCall = calls.some(({ action, from, until }) =>
      [...spoilers.map(({ at }) => at), ...action.foreground === "tool" ? [cameAt] : []]
        .some((at) => at >= from && at <= until)
    );
    const list = spoilers.some(({ at }) => at >= diedFrom) ? keysInRestarts : isInCall ? keysInCalls : lostKeys;
    list.push(`${clock(at)} "${key}" for ${window} went to ${got?.window ?? "no window that reports"}`);
  }
  return { lostKeys, keysInCalls, keysInRestarts, longestWaitMs };
}

function touchedWindows(log: Log): string[] {
  return log.all("owns").flatMap((owned) => {
    const { window, id } = owned;
    const from = (log.shown(owned) ?? owned).at;
    const goneAt = log.goneAt(id, from);
    const until = Math.min(
      log.all("shuts").find((shut) => shut.window === window)?.at ?? Infinity,
      log.killedAt(window),
    );
    const left = log.all("received").find((got) => got.window === window && got.control === "unload" && got.at < until);
    const lease = log.all("journal").find(({ event, resource, at }) =>
      event === "claimed" && resource === `window:${id}` && at >= from - SLACK_MS && at <= goneAt
    );
    if (lease) return `${clock(lease.at)} ${window} was leased to ${lease.owner}`;
    if (goneAt < until) return `${clock(goneAt)} ${window} was closed`;
    return left ? `${clock(left.at)} ${window} was navigated` : [];
  });
}

/** Whether the receipt is what the action sends, or a part of its text. */
function sends({ expects, from, at }: Of<"acted">, got: Of<"received">): boolean {
  if (!expects || got.at < from || got.at > at + LATE_MS) return false;
  const isText = got.control === "key" || got.added !== undefined;
  return isText ? expects.value.includes(got.added ?? got.value) : isSame(expects, got);
}

function judgeLandings(log: Log) {
  const [strayActions, toolKeys]: string[][] = [[], []];
  const upsets = [
    ...log.all("restart"),
    ...log.all("typed").filter(({ key }) => key === "click"),
    ...log.all("owns").map((owns) => log.shown(owns) ?? owns),
  ];
  const [calls, persons] = [openCalls(log), new Set(arrivals(log).values())];
  for (const got of log.all("received").filter((got) => isAgents(got) || got.value === "click" && !persons.has(got))) {
    const senders = log.all("acted").filter((action) => sends(action, got));
    if (senders.some(({ window }) => window === got.window)) continue;
    const sentAt = got.pressedAt ?? got.at;
    const isUpset = calls.some(({ action, from, until }) =>
      action.foreground === "tool" && senders.some((sender) => sender === action) && sentAt <= until &&
      upsets.some(({ at }) => at >= from - CROSSING_MS && at <= sentAt)
    );
    (isUpset ? toolKeys : strayActions).push(`${clock(got.at)} ${got.window} got ${got.control} "${got.value}"`);
  }
  return { strayActions, toolKeys };
}

/** An agent's page reports before it changes, and waits for the answer. So what was seen was reported, even in a kill. */
function falseConfirms(log: Log): string[] {
  const isTrue = ({ expects, window, id, from, at }: Of<"acted">): boolean =>
    expects
      ? log.all("received").some((got) =>
        got.window === window && isSame(expects, got) &&
        got.at >= from && got.at <= at + LATE_MS
      )
      : log.goneAt(id!, from) <= at + LATE_MS;
  return log.all("acted").filter((action) => action.outcome === "confirmed" && !isTrue(action))
    .map(({ at, agent, kind, window }) => `${clock(at)} ${agent}'s ${kind} in ${window}`);
}

function unfinished(log: Log): string[] {
  const ended = new Set([...log.all("killed"), ...log.all("finished")].map(({ agent }) => agent));
  return log.all("hired").map(({ agent }) => agent).filter((agent) => !ended.has(agent));
}

/** A copy that only hands its window to the running browser exits too, but it never had a window. */
function browserExits(log: Log): string[] {
  return log.all("exit")
    .filter(({ pid }) => log.all("shown").some((shown) => shown.pid === pid))
    .filter(({ pid, at }) => !log.all("restart").some((restart) => restart.pid === pid && restart.at <= at))
    .map(({ at, pid, code }) => `${clock(at)} process ${pid} exited with ${code}`);
}
