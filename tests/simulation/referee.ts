// The model's own record of who believes that it holds a turn. It is kept from what each process was told, and never
// looks at a lock.

export const PROPERTIES = {
  oneHolder: "never two holders",
  tokensRise: "tokens only rise",
  arrivalOrder: "arrival order holds",
  served: "every patient waiter is served",
  turnLimit: "no turn goes on past its limit while another owner waits",
  fencing: "a lost turn does not act",
  quiet: "input waits until the person is quiet",
  focus: "focus ends with the person",
  stopsQueue: "a typing person stops a queue",
  keys: "background work costs the person no key",
  personsWindow: "no agent is given the person's window",
  finishes: "every agent finishes",
};

export class Violation extends Error {
  constructor(readonly property, detail) {
    super(`${property}: ${detail}`);
  }
}

export function check(holds, property, detail) {
  if (!holds) throw new Violation(property, detail);
}

export class Referee {
  /** Each lasts `until` a time, while the process that it is `watching` lives. With no `job`, it is between calls. */
  #beliefs = [];
  #waiting = new Set();
  /** Requests that missed their turn. Each lets its owner go ahead once of those that came later. */
  #missed = [];
  #arrivals = 0;
  #turn = { token: 0 };
  /** How many agents are opening a window, or clicking in one. */
  agentsInBrowser = 0;

  constructor(readonly machine, readonly config, readonly reached) {}

  #live(graceMs = 0) {
    const since = this.machine.now - graceMs;
    // An action's heartbeat keeps its call open, unless its process stalls.
    const lapse = ({ job }) =>
      job?.kind === "action" && job.process.wasStopped ? job.admittedAt + this.config.ttl : Infinity;
    return this.#beliefs.filter((belief) =>
      since < Math.min(belief.until, lapse(belief), belief.watching?.diedAt ?? Infinity)
    );
  }

  /** The calls and `acquire`d turns that are open, or were within the last `ms`. */
  recentWork(ms) {
    return this.#live(ms).flatMap(({ job, keptBy }) => job ?? (keptBy.kind === "acquire" ? keptBy : []));
  }

  /** The tokens of the turns that are held, or were within the last `ms`. */
  recentTokens(ms) {
    return this.#live(ms).map(({ job, keptBy }) => (job ?? keptBy).token);
  }

  believes(job) {
    return this.#live().some((belief) => belief.job === job);
  }

  #drop(matches) {
    for (const belief of this.#live()) if (matches(belief)) belief.until = this.machine.now;
  }

  #isOverdue() {
    return this.machine.now - this.#turn.since > this.config.turnLimit;
  }

  /** Other owners' requests that have done nothing to lose their place. */
  #rivals(owner) {
    return [...this.#waiting].filter((job) =>
      job.owner !== owner && job.process.alive && !job.process.wasStopped && (job.agent?.alive ?? true)
    );
  }

  asks(job) {
    job.arrival ??= ++this.#arrivals;
    this.#waiting.add(job);
    // An owner knows that it may be sent to the back once its turn is past the limit.
    if (this.#isOverdue()) this.#drop((belief) => !belief.job && belief.holder === job.owner);
  }

  refused(job, why) {
    this.#waiting.delete(job);
    this.#missed.push(job);
    check(why !== "waiting" || !job.patient, PROPERTIES.served, `${job.name} waited in vain`);
  }

  admitted(job, token) {
    const { now } = this.machine;
    const joined = token === job.inheritedToken;
    const holder = joined ? this.#turn.holder : job.owner;
    this.#waiting.delete(job);

    for (const other of this.#live()) {
      const name = other.job?.name ?? `${other.holder}'s turn`;
      const clashes = other.holder !== holder || (!joined && job.exclusive && other.job?.exclusive);
      check(!clashes, PROPERTIES.oneHolder, `${job.name} was let in during ${name}`);
    }
    const { token: latest, holder: latestHolder, revoked } = this.#turn;
    const isCurrent = token === latest && holder === latestHolder && !revoked;
    check(isCurrent, PROPERTIES.tokensRise, `${job.name} got token ${token}, after ${latestHolder} had ${latest}`);
    const starved = !joined && this.#isOverdue() && this.#rivals(holder)[0];
    check(!starved, PROPERTIES.turnLimit, `${job.name} went on while ${starved?.name} waited`);

    if (joined) this.reached("a call joins the run that it is inside");
    const limit = { hook: this.config.callLimit, run: Infinity, action: Infinity }[job.kind] ?? this.config.ttl;
    const watching = { run: job.command, action: job.process }[job.kind] ?? job.agent;
    Object.assign(job, { token, holder, admittedAt: now, kept: job.kept && !joined });
    if (job.kind !== "acquire") this.#beliefs.push({ job, holder, until: now + limit, watching });
    if (job.kept) this.#keep(job);
  }

  granted(job, token) {
    check(token > this.#turn.token, PROPERTIES.tokensRise, `${job.name} got token ${token} again`);
    const overtaken = this.#rivals(job.owner).find((rival) => rival.arrival < job.arrival);
    if (overtaken) {
      const gone = [...this.#waiting].filter(({ process, agent }) =>
        !process.alive || process.wasStopped || agent?.alive === false
      );
      const credit = [...this.#missed, ...gone]
        .filter(({ owner, arrival, spent }) => owner === job.owner && arrival < overtaken.arrival && !spent)
        .sort((a, b) => b.arrival - a.arrival)[0];
      check(credit, PROPERTIES.arrivalOrder, `${job.name} went ahead of ${overtaken.name}`);
      credit.spent = true;
      this.reached("an owner that missed its turn keeps its seniority");
    }
    this.#turn = { token, holder: job.owner, since: this.machine.now };
  }

  #keep(keptBy) {
    const { holder, agent } = keptBy;
    this.#beliefs.push({ keptBy, holder, until: this.machine.now + this.config.ttl, watching: agent });
  }

  closed(job) {
    if (job.kept && this.believes(job)) this.#keep(job);
    this.#drop((belief) => belief.job === job);
  }

  released(owner) {
    this.#drop(({ job, holder }) => holder === owner && (!job || job.kind === "hook"));
  }

  revoked() {
    this.#turn.revoked = true;
    this.#drop(({ job }) => job?.kind !== "run");
  }

  passedFence(job) {
    const isCurrent = job.token === this.#turn.token && !this.#turn.revoked;
    check(isCurrent, PROPERTIES.fencing, `${job.name} acted with token ${job.token}`);
  }
}
