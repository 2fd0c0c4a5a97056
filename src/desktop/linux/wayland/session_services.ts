// The idle time and the lock, from the desktop's D-Bus services.
import type { Method } from "../../../../ffi/linux/dbus.ts";
import type { Environment } from "../../../base/environment.ts";
import { Bus } from "../atspi/bus.ts";
import { joinSessionBus } from "../atspi/registry.ts";

/** The idle time is counted from the question, so it has to be given up well within `humanQuiet`. */
const IDLE_ANSWER_MS = 500;
const LOCK_ANSWER_MS = 2000;
const SYSTEM_BUS = "unix:path=/run/dbus/system_bus_socket";

const method = (destination: string, path: string, face: string, member: string, ...texts: string[]): Method => (
  { destination, path, interface: face, member, args: texts.map((text) => ["s", text]) }
);

const MUTTER = "org.gnome.Mutter.IdleMonitor";
const IDLE_TIME = method(MUTTER, "/org/gnome/Mutter/IdleMonitor/Core", MUTTER, "GetIdletime");

const [GNOME, FREEDESKTOP] = ["org.gnome.ScreenSaver", "org.freedesktop.ScreenSaver"];
const SCREEN_SAVERS = [
  method(GNOME, "/org/gnome/ScreenSaver", GNOME, "GetActive"),
  // GNOME's usual name belongs to a relay that is started on demand. This one is the Shell's own.
  method("org.gnome.Shell.ScreenShield", "/org/gnome/ScreenSaver", GNOME, "GetActive"),
  method(FREEDESKTOP, "/org/freedesktop/ScreenSaver", FREEDESKTOP, "GetActive"),
];
const LOCKED_HINT = method(
  "org.freedesktop.login1",
  "/org/freedesktop/login1/session/auto",
  "org.freedesktop.DBus.Properties",
  "Get",
  ...["org.freedesktop.login1.Session", "LockedHint"],
);

/** Each bus is joined on first use. */
export class SessionServices implements Disposable {
  readonly #env: Environment;
  #session?: Promise<Bus | undefined>;
  #system?: Promise<Bus | undefined>;

  constructor(env: Environment) {
    this.#env = env;
  }

  /** Undefined anywhere but under GNOME. While that does not answer, the person may be typing. */
  idleMs(): Promise<number | undefined> {
    return askIfRunning(this.#sessionBus(), IDLE_TIME, IDLE_ANSWER_MS).catch(() => 0);
  }

  /** Undefined when nothing tells. logind's "no" says nothing, since only some lockers set its hint. */
  async isLocked(): Promise<boolean | undefined> {
    this.#system ??= Bus.join(this.#env.get("DBUS_SYSTEM_BUS_ADDRESS") ?? SYSTEM_BUS).catch(() => undefined);
    const questions = SCREEN_SAVERS.map((saver) => askIfRunning(this.#sessionBus(), saver, LOCK_ANSWER_MS));
    const [hint, ...savers] = await Promise.all(
      [askIfRunning(this.#system, LOCKED_HINT, LOCK_ANSWER_MS), ...questions].map((answer) =>
        answer.catch(() => undefined)
      ),
    );
    if (hint || savers.some(Boolean)) return true;
    return savers.includes(0) ? false : undefined;
  }

  #sessionBus(): Promise<Bus | undefined> {
    // It fails where libdbus is not installed.
    return this.#session ??= joinSessionBus(this.#env).catch(() => undefined);
  }

  [Symbol.dispose](): void {
    for (const joining of [this.#session, this.#system]) joining?.then((bus) => bus?.[Symbol.dispose]());
  }
}

/** A call to a service's own name would make the bus start it, such as another desktop's screen saver. */
async function askIfRunning(
  joining: Promise<Bus | undefined>,
  question: Method,
  timeoutMs: number,
): Promise<number | undefined> {
  const bus = await joining;
  const [owner] = await bus?.askDaemon<[string]>("GetNameOwner", ["s", question.destination!]).catch(() => []) ?? [];
  if (!owner) return undefined;
  return (await bus!.call<[number]>({ ...question, destination: owner }, AbortSignal.timeout(timeoutMs)))?.[0];
}
