// The person, and a record of what is theirs and where they want to be. It never looks at the desk's state.
import { KEEPER_START_MS } from "../fake/desk.ts";
import { check, PROPERTIES } from "./referee.ts";

const KEY_GAP_MS = 125;
/** How long after `settle` a change may still be put down to a call, as when its keeper was only starting. */
const LATE_MS = 300;
/** How long after a click or a shortcut any window that comes may be the one that was asked for. */
const ASKED_MS = 3000;
const MAX_TURNS_WHILE_TYPING = 2;

export class Person {
  /** More than one once they have done something that cannot be told from an agent's doing. Undefined: anywhere. */
  #wanted;
  #askedAt = -Infinity;
  /** When they last switched away from an agent's window, which may have been about to be sent back. */
  #leftAgentsAt = -Infinity;
  /** When they typed, and it was plainly them. */
  #plainInputAt = -Infinity;
  #bursts = new Set();
  #inputToken;
  /** The window that an agent's background work has put in front, with no doubt about it. */
  #thief;
  /** Without its keeper, a desk has nobody to give the focus back. */
  isUnguarded = false;

  constructor({ machine, desktop, config }, referee, reached) {
    Object.assign(this, { machine, desktop, config, referee, reached });
    this.apps = ["editor", "terminal"].map((name) => machine.spawn(name));
    this.windows = [desktop.browser, ...this.apps].map((app) => desktop.open(app, { isPersons: true }));
    this.#wanted = new Set([desktop.front]);
    desktop.onDestroy = (window) => this.isGiven(window, "closed or navigated");
    desktop.onKey = (window) => {
      const isStolen = window === this.#thief && !this.isUnguarded && !this.#isKeeperStarting() &&
        !this.#hasDesktopWork();
      this.#check(!isStolen, PROPERTIES.keys, `a key went to ${window.id}`);
    };
    // A switch between the decision to restore and the restore is overridden, and no rule can help it.
    desktop.onActivate = (window) => {
      reached("focus is given back");
      if (machine.now - this.#leftAgentsAt < 10) this.#wanted?.add(window);
    };
  }

  #check(...args) {
    try {
      check(...args);
    } catch (violation) {
      this.machine.fail(violation);
    }
  }

  #work() {
    return this.referee.recentWork(this.config.settle + LATE_MS);
  }

  /** A browser call does not wait for the keeper when the person is away, so their first moment back may go unseen. */
  #isKeeperStarting() {
    const { machine } = this;
    return machine.living().some(({ role, bornAt }) => role === "keeper" && machine.now - bornAt < KEEPER_START_MS + 5);
  }

  #hasDesktopWork() {
    return this.referee.recentTokens(this.config.settle + LATE_MS).includes(this.#inputToken);
  }

  #noteInput() {
    if (!this.#work().some(({ policy }) => policy.input)) this.#plainInputAt = this.machine.now;
    // To type in a window that a desktop tool left in front, or may have, can be to take it over.
    if (this.desktop.front === this.#thief && this.#hasDesktopWork()) this.#thief = undefined;
    if (this.desktop.front !== this.#thief) this.#wanted?.add(this.desktop.front);
  }

  types(source) {
    this.#noteInput();
    this.desktop.type(source);
  }

  /** Eight keys a second. A queue of desktop calls has to stop, and their window has to come back. */
  typesFor(ms, source) {
    const burst = { turns: 0 };
    this.#bursts.add(burst);
    for (let at = 0; at < ms; at += KEY_GAP_MS) this.machine.after(at, () => this.types(source));
    this.machine.after(ms - KEY_GAP_MS, () => this.#bursts.delete(burst));
  }

  #asks() {
    this.#noteInput();
    this.#askedAt = this.machine.now;
    if (!this.desktop.front.isPersons) this.#leftAgentsAt = this.machine.now;
    this.desktop.input({ isCommand: true });
  }

  #arrivesAt(window) {
    const isInDesktopTurn = this.#hasDesktopWork() && this.#work().length > 0;
    const isPlain = !isInDesktopTurn && !this.#isKeeperStarting() &&
      !this.#work().some(({ policy }) => policy.input || window.app === "chromium");
    if (isPlain && this.#work().length > 0) this.reached("the person switches windows during a browser call");
    this.#wanted = isPlain ? new Set([window]) : this.#wanted?.add(window);
    this.#thief = undefined;
  }

  switches(choice) {
    const window = this.windows[choice % this.windows.length];
    this.#asks();
    if (window === this.desktop.front) return;
    this.#arrivesAt(window);
    this.desktop.raise(window);
  }

  /** Ctrl+N in their window of the browser that the agents use. */
  opensWindow(afterMs) {
    this.switches(0);
    const isTraceable = !this.#work().some(({ policy }) => policy.input);
    this.machine.after(afterMs, () => {
      if (this.referee.agentsInBrowser) {
        this.reached("the person opens a window during an agent's work in that browser");
      }
      // A shortcut during another tool's call cannot be told from the tool's, and nor can its window.
      const window = this.desktop.open(this.desktop.browser, { isPersons: isTraceable, url: "chrome://newtab/" });
      this.windows.push(window);
      this.#wanted?.add(window);
    });
  }

  /** Quits an app and starts it again. The new window gets the lowest free id, which is often the old one's. */
  restarts(choice) {
    const [old, window] = [this.apps[choice], this.windows[choice + 1]];
    this.#asks();
    this.desktop.quit(old);
    this.apps[choice] = this.machine.spawn(old.role);
    this.starts(this.apps[choice], choice + 1);
    if (this.windows[choice + 1].id === window.id) this.reached("a window's id is reused");
  }

  starts(app, at = this.windows.length) {
    this.#asks();
    this.windows[at] = this.desktop.open(app, { isPersons: true });
    // What they wanted may have closed, and the window manager then picks for them.
    this.#wanted = undefined;
    this.#arrivesAt(this.windows[at]);
  }

  /** An agent's background work brings a window to the front. */
  isRobbedBy(window) {
    // A window whose opening was revoked is nobody's once another call has begun.
    const isInDoubt = this.machine.now - Math.max(this.#askedAt, this.revokedAt ?? -Infinity) <= ASKED_MS;
    if (isInDoubt || this.isUnguarded) this.#wanted?.add(window);
    this.#thief = this.#wanted?.has(window) === false ? window : undefined;
    if (this.#thief && this.#bursts.size > 0) this.reached("a window takes the focus from a typing person");
  }

  /** A desktop tool brings its window to the front. */
  lendsTo(window) {
    if (this.machine.now - this.#askedAt <= ASKED_MS) this.#wanted?.add(window);
    if (window === this.#thief) this.#thief = undefined;
  }

  /** Once an agent's window is gone, the window manager picks the next. */
  seesClosed(window) {
    if (this.#wanted?.has(window)) this.#wanted = undefined;
  }

  isGiven(window, how) {
    this.#check(!window?.isPersons, PROPERTIES.personsWindow, `${window?.id} was ${how}`);
  }

  /** Call it before the referee hears of the job. `lookedAt` is the last moment whose input the job could see. */
  admitted(job, token, lookedAt) {
    // What the person does between the look and the grant cannot be seen.
    if (this.#askedAt >= lookedAt) this.#wanted = undefined;
    if (!job.policy.input) return;
    const isInsideAnother = this.referee.recentWork(0).some(({ policy, kind }) => policy.input && kind !== "acquire");
    this.#inputToken = token;
    if (isInsideAnother) return;
    const quietMs = this.machine.now - this.#plainInputAt;
    const isQuiet = quietMs >= this.config.humanQuiet || this.#plainInputAt >= lookedAt;
    this.#check(isQuiet, PROPERTIES.quiet, `${job.name} was let in after ${quietMs} ms`);
    if (this.#plainInputAt >= lookedAt) this.#plainInputAt = -Infinity;
    for (const burst of job.process.wasStopped ? [] : this.#bursts) {
      this.#check(++burst.turns <= MAX_TURNS_WHILE_TYPING, PROPERTIES.stopsQueue, `${job.name} was let in too`);
    }
  }

  checkAtRest() {
    const { front } = this.desktop;
    const wanted = Array.from(this.#wanted ?? [], (window) => window?.id);
    check(
      this.isUnguarded || (this.#wanted?.has(front) ?? true),
      PROPERTIES.focus,
      `${front.id} is in front, not ${wanted}`,
    );
  }
}
