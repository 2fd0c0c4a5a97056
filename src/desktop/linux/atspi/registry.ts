import type { Environment } from "../../../base/environment.ts";
import { HotdeskError } from "../../../base/errors.ts";
import type { Display } from "../x11/display.ts";
import { Accessible } from "./accessible.ts";
import { Bus } from "./bus.ts";
import { keepBridgeActive, subscribe } from "./events.ts";

const REGISTRY = "org.a11y.atspi.Registry";
const ROOT_PATH = "/org/a11y/atspi/accessible/root";

/** The accessibility bus and its apps. It connects on first use, and again after the bus has restarted. */
export class Registry implements Disposable {
  readonly #env: Environment;
  readonly #display: Display;
  readonly #apps = new Map<number, Promise<Accessible | undefined>>();
  readonly #opened = new Set<Bus>();
  #bus: Promise<Bus> | undefined;

  constructor(env: Environment, display: Display) {
    this.#env = env;
    this.#display = display;
  }

  async bus(): Promise<Bus> {
    const known = this.#bus;
    const bus = await known?.catch(() => undefined);
    if (bus?.isOpen) return bus;
    if (this.#bus === known) this.#bus = this.#join();
    return this.#bus!;
  }

  /** The root of a process's tree; undefined when it is not on the bus. Only the daemons and this one app are asked. */
  async app(pid: number): Promise<Accessible | undefined> {
    const known = this.#apps.get(pid);
    const app = await known?.catch(() => undefined);
    if (app?.peer.address && app.peer.bus.isOpen) return app;
    if (this.#apps.get(pid) === known) this.#apps.set(pid, this.#connect(pid));
    return this.#apps.get(pid);
  }

  /** On a connection of its own, since closing that is what ends the subscription, even after a kill. */
  async subscribe(app: Accessible, onChange: () => void): Promise<Disposable> {
    const bus = await this.#join();
    await subscribe(bus, app.peer.name, onChange);
    return bus;
  }

  /** The processes that have an app on the bus. */
  async pids(): Promise<number[]> {
    return (await this.#members()).map(({ pid }) => pid);
  }

  async #members(): Promise<{ name: string; pid: number }[]> {
    const bus = await this.bus();
    const [roots = []] = await askRoot<[[string, string][]]>(bus, REGISTRY, "Accessible", "GetChildren") ?? [];
    return await Promise.all(roots.map(async ([name]) => {
      const [pid = 0] = await bus.askDaemon<[number]>("GetConnectionUnixProcessID", ["s", name]) ?? [];
      return { name, pid };
    }));
  }

  async #connect(pid: number): Promise<Accessible | undefined> {
    const bus = await this.bus();
    const name = (await this.#members()).find((member) => member.pid === pid)?.name;
    if (!name) return undefined;

    const [toolkit, [address] = []] = await Promise.all([
      new Accessible({ name, toolkit: "", bus }, ROOT_PATH).toolkit(),
      askRoot<[string]>(bus, name, "Application", "GetApplicationBusAddress"),
    ]);
    // Leaving the daemon out makes each call cheaper.
    const direct = address ? this.#keep(Bus.toPeer(address)) : undefined;
    if (toolkit === "Chromium") {
      keepBridgeActive(bus, name);
      direct?.takeTurnsAt(pid);
    }
    return new Accessible(direct ? { name, toolkit, bus: direct, address } : { name, toolkit, bus }, ROOT_PATH);
  }

  async #join(): Promise<Bus> {
    const sources = [
      () => this.#env.get("AT_SPI_BUS_ADDRESS"),
      () => this.#display.text(this.#display.root, "AT_SPI_BUS"),
      () => this.#launch(),
    ];
    for (const source of sources) {
      const address = await source();
      const bus = address ? this.#keep(await Bus.join(address)) : undefined;
      if (bus) return bus;
    }
    throw new HotdeskError("permission_denied", "this desktop has no accessibility bus", {
      hint: "Install at-spi2-core, and run hotdesk with the desktop's DBUS_SESSION_BUS_ADDRESS",
    });
  }

  /** The session bus starts the accessibility bus when asked for its address. */
  async #launch(): Promise<string | undefined> {
    using session = await joinSessionBus(this.#env);
    const launcher = { destination: "org.a11y.Bus", path: "/org/a11y/bus", interface: "org.a11y.Bus" };
    return (await session?.call<[string]>({ ...launcher, member: "GetAddress", args: [] }))?.[0];
  }

  #keep(bus: Bus | undefined): Bus | undefined {
    for (const old of this.#opened) if (!old.isOpen && this.#opened.delete(old)) old[Symbol.dispose]();
    if (bus) this.#opened.add(bus);
    return bus;
  }

  [Symbol.dispose](): void {
    for (const bus of this.#opened) bus[Symbol.dispose]();
  }
}

function askRoot<Values extends unknown[]>(
  bus: Bus,
  destination: string,
  face: string,
  member: string,
): Promise<Values | undefined> {
  return bus.call<Values>({ destination, path: ROOT_PATH, interface: `org.a11y.atspi.${face}`, member, args: [] });
}

export async function joinSessionBus(env: Environment): Promise<Bus | undefined> {
  const runtime = env.get("XDG_RUNTIME_DIR");
  const address = env.get("DBUS_SESSION_BUS_ADDRESS") ?? (runtime && `unix:path=${runtime}/bus`);
  return address ? await Bus.join(address) : undefined;
}
