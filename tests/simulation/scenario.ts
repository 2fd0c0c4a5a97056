// What can happen on a desk, and how a list of such things is played.
import * as fc from "fast-check";
import { DEFAULT_CONFIG } from "../../src/config/config.ts";
import { FakeDesk } from "../fake/desk.ts";
import { AGENTS } from "./agents.ts";
import { CALLS, PATIENCE_MS } from "./calls.ts";
import { Person } from "./person.ts";
import { check, PROPERTIES, Referee } from "./referee.ts";

/** The defaults' proportions, shortened so that a scenario meets every limit. */
export const CONFIG = { ...DEFAULT_CONFIG, ttl: 3000, turnLimit: 9000, callLimit: 12_000, leaseTtl: 60_000 };
const OWNERS = ["ann", "bob", "cy", "dee", "eve", "unwatched"];

const owner = fc.constantFrom(...OWNERS);
const rarely = fc.constantFrom(false, false, false, true);
/** Short of, at and past each limit. */
const duration = fc.constantFrom(0, 1, 3, 50, 199, 250, 600, 1000, 2100, 2900, 3100, 5000, 9100, 12_500);
const source = fc.constantFrom(undefined, "physical");
const fault = fc.record({ stopMs: fc.option(duration, { nil: undefined, freq: 2 }), afterSteps: fc.nat(9) });
const sometimesFault = fc.oneof({ arbitrary: fc.constant(undefined), weight: 4 }, { arbitrary: fault, weight: 1 });
const asking = {
  owner,
  waitMs: fc.constantFrom(PATIENCE_MS, PATIENCE_MS, PATIENCE_MS, 0, 1000),
  fault: sometimesFault,
};
const calling = { ...asking, holdMs: duration };
const soon = fc.constantFrom(20, 150, 400, 900);

const event = (weight, name, fields = {}) => ({
  weight,
  arbitrary: fc.record({ do: fc.constant(name), ...fields, thenMs: duration }, { noNullPrototype: true }),
});

export const scenarios = fc.array(
  fc.oneof(
    event(16, "hook", { ...calling, browser: fc.boolean(), losesAfter: rarely }),
    event(8, "run", { ...calling, inside: fc.option(owner, { nil: undefined, freq: 2 }) }),
    event(8, "action", { ...calling, browser: fc.boolean() }),
    event(4, "acquire", asking),
    event(6, "release", {
      owner,
      fault: fc.option(fault.map((one) => ({ ...one, afterSteps: one.afterSteps % 3 })), { nil: undefined, freq: 2 }),
    }),
    event(5, "browse", {
      thinkMs: duration,
      openMs: soon,
      marksWindows: fc.boolean(),
      personAfterMs: fc.option(soon, { nil: undefined, freq: 2 }),
    }),
    event(2, "outliveApp", { thinkMs: duration }),
    event(1, "thinkSlowly", { browser: fc.boolean() }),
    event(1, "loop", { afterMs: fc.nat(3000), source }),
    event(4, "type", { source }),
    event(4, "burst", { ms: fc.constantFrom(500, 3000, 6000), source }),
    event(5, "switch", { window: fc.nat(5) }),
    event(2, "openWindow", { afterMs: soon }),
    event(2, "restart", { app: fc.nat(1) }),
    event(2, "alert"),
    event(4, "strike", { victim: fc.nat(30), fault }),
    event(2, "revoke"),
    event(2, "pause", { ms: duration }),
    event(2, "sleep"),
    event(2, "stepClock", { ms: fc.constantFrom(3_600_000, -3_600_000) }),
  ),
  { maxLength: 24, size: "max" },
);

class Play extends FakeDesk {
  jobs = new Map();
  agentCount = 0;
  #agents = new Map();

  /** `flaws` breaks the product on purpose, by changing its `config`, `clock`, `lock`, `focus` or drivers. */
  constructor(flaws, reached, trace) {
    const tamper = (text, field) => {
      const saved = JSON.parse(text);
      flaws[field](saved[field], this.machine.now);
      return JSON.stringify(saved);
    };
    super({
      config: { ...CONFIG, ...flaws.config },
      clock: flaws.clock,
      log: trace,
      onRead: (path, text) =>
        flaws.lock && path.endsWith("/state.json")
          ? tamper(text, "lock")
          : flaws.focus && path.endsWith("/screen.json")
          ? tamper(text, "focus")
          : text,
      onAppend: (_path, text) => text.trim().split("\n").forEach((line) => this.#hear(JSON.parse(line))),
    });
    const { machine, desktop } = this;
    Object.assign(this, { flaws, reached, trace });
    this.referee = new Referee(machine, CONFIG, reached);
    this.toolWindow = desktop.open(machine.spawn("playwright"));
    this.person = new Person({ machine, desktop, config: CONFIG }, this.referee, reached);
    flaws.desktop?.(desktop);
    desktop.onOpen = (window) => this.person.isRobbedBy(window);
    desktop.onClose = (window) => this.person.seesClosed(window);
    desktop.onPress = () =>
      void machine.after(50, () => desktop.onOpen(desktop.open(desktop.browser, { isPopUp: true })), null);
  }

  #hear({ event, resource, owner, cause, reason, token }) {
    if (resource !== "foreground") return;
    this.reached(cause ? `${event}: ${cause}` : event);
    this.trace(`${event} ${reason ?? owner} ${cause ?? ""}`);
    if (event !== "claimed") return;
    try {
      this.referee.granted(this.jobs.get(reason) ?? { owner, name: reason, arrival: -1 }, token);
    } catch (violation) {
      this.machine.fail(violation);
    }
  }

  /** An agent that died is started again, under the same name. */
  agentOf(owner) {
    if (owner === "unwatched") return undefined;
    if (!this.#agents.get(owner)?.alive) this.#agents.set(owner, this.machine.spawn("agent"));
    return this.#agents.get(owner);
  }

  #strike(process, { stopMs }) {
    const what = `${process.role} ${stopMs === undefined ? "crashes" : "stalls"}`;
    this.reached(what);
    this.trace(what);
    this.person.isUnguarded ||= process.role === "keeper";
    if (stopMs === undefined) this.machine.kill(process);
    else Object.assign(process, { stoppedUntil: this.machine.now + stopMs, wasStopped: true });
  }

  doom(process, fault) {
    process.fault = fault && { afterSteps: fault.afterSteps, strike: () => this.#strike(process, fault) };
  }

  /** Starts a command whose first decision the referee has to hear of. */
  #command(name, input, owner, decided) {
    const started = this.start(name, input, owner);
    started.catch((error) => error.code || this.machine.fail(error));
    started.process.onKernelLock = () => (decided?.(), started.process.onKernelLock = undefined);
    return started.process;
  }

  apply(event) {
    const { machine, desktop, person, referee } = this;
    switch (event.do) {
      case "release":
        return this.doom(this.#command("release", {}, event.owner, () => referee.released(event.owner)), event.fault);
      case "revoke":
        return this.#command("revoke", {}, "person", () => (referee.revoked(), person.revokedAt = machine.now));
      case "pause":
        return this.#command("pause", { for: `${event.ms + 1}ms` }, "person");
      case "type":
        return person.types(event.source);
      case "burst":
        return person.typesFor(event.ms, event.source);
      case "switch":
        return person.switches(event.window);
      case "openWindow":
        return person.opensWindow(event.afterMs);
      case "restart":
        return person.restarts(event.app);
      case "browse":
        if (event.personAfterMs) machine.after(event.personAfterMs, () => person.opensWindow(150));
        return AGENTS.browse(this, event);
      case "alert": {
        const window = desktop.windows.find(({ isLeased }) => isLeased);
        if (!window || window === desktop.front) return;
        this.reached("a leased window comes forward by itself");
        person.isRobbedBy(window);
        return desktop.raise(window, "app");
      }
      case "strike": {
        const mortal = machine.living().filter(({ role }) => [...Object.keys(CALLS), "keeper", "agent"].includes(role));
        const victim = mortal[event.victim % mortal.length];
        if (victim?.hasProgram) return this.doom(victim, event.fault);
        return victim && this.#strike(victim, event.fault);
      }
      case "sleep":
      case "stepClock":
        if (referee.recentWork(0).length > 0) this.reached(`${event.do} during a turn`);
        return machine.wallOffset += event.ms ?? 8 * 3_600_000;
      default:
        return (CALLS[event.do] ?? AGENTS[event.do])(this, event);
    }
  }

  async finish() {
    this.#command("resume", {}, "person");
    const isBusy = await this.machine.advance(PATIENCE_MS / 4);
    const running = this.machine.living().filter(({ hasProgram }) => hasProgram).map(({ role }) => role);
    check(!isBusy, PROPERTIES.served, `still running: ${running}`);
    this.person.checkAtRest();
  }
}

/** Throws a `Violation` if the scenario breaks a property. `reached` hears of every notable state. */
export async function play(scenario, { flaws = {}, reached = () => {} } = {}) {
  const lines = [];
  const trace = (line) => lines.push(`${desk.machine.now} ${line}`);
  using desk = new Play(flaws, reached, trace);
  try {
    for (const event of scenario) {
      trace(`> ${JSON.stringify(event)}`);
      desk.apply(event);
      await desk.machine.advance(event.thenMs);
    }
    await desk.finish();
  } catch (error) {
    error.message += `\n${lines.join("\n")}`;
    throw error;
  }
}
