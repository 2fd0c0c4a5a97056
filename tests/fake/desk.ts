import { startOperation } from "../../src/base/operation.ts";
import { validate } from "../../src/base/schema.ts";
import { COMMANDS } from "../../src/commands/table.ts";
import { DEFAULT_CONFIG } from "../../src/config/config.ts";
import { deskOn } from "../../src/turns/desk.ts";
import { keep } from "../../src/turns/keeper.ts";
import { FakeDesktop } from "./desktop.ts";
import { HOME } from "./files.ts";
import { Machine } from "./machine.ts";

/** Loading a module takes real time, which nothing on the machine may do. */
const commands = Object.fromEntries(
  await Promise.all(Object.entries(COMMANDS).map(async ([name, load]) => [name, await load()])),
);
export const KEEPER_START_MS = 60;

/** The product's own code, keeper included, on a fake machine and desktop. For `using`. */
export class FakeDesk {
  constructor({ config = DEFAULT_CONFIG, log = () => {}, ...options } = {}) {
    this.machine = new Machine(options);
    this.desktop = new FakeDesktop(this.machine);
    Object.assign(this, { config, log });
  }

  /** Starts a hotdesk process, and gives `program` its context. `caller` says who it is. */
  spawn(role, caller, program, options) {
    return this.machine.spawn(role, (process) => {
      const [env, lineage] = [new Map(), []];
      for (let ancestor = process; ancestor; ancestor = ancestor.parent) lineage.push(ancestor.id);
      const desk = deskOn({ env, home: HOME, host: process.host }, this.config, {
        ...this.desktop.platformOf(process),
        startKeeper: () => this.#startKeeper().id.pid,
      });
      const log = (line) => (this.log(`${role} ${process.id.pid}: ${line}`), process.onLog?.(line));
      const attendance = { attended: true, because: "a test" };
      return program({ desk, caller: { lineage, attendance, ...caller }, ...startOperation(role, env), log });
    }, options);
  }

  #startKeeper() {
    return this.spawn("keeper", {}, (context) => keep(context, () => this.config), { startMs: KEEPER_START_MS });
  }

  /** Starts a command in a process of its own. It never settles if that is killed. */
  start(name, input = {}, owner = "agent") {
    const { promise, resolve, reject } = Promise.withResolvers();
    const waiter = this.machine.current ?? null;
    // Whoever waits for the command goes on as themselves.
    const settle = (how) => (value) => void this.machine.after(0, () => how(value), waiter);
    const parsed = validate(commands[name].input, input, { code: "usage", where: String });
    const run = (context) => commands[name].run(parsed, context).then(settle(resolve), settle(reject));
    return Object.assign(promise, { process: this.spawn(name, { owner }, run) });
  }

  /** Runs a command to its end. */
  run(name, input, owner) {
    return this.machine.until(this.start(name, input, owner));
  }

  [Symbol.dispose]() {
    this.machine[Symbol.dispose]();
  }
}
