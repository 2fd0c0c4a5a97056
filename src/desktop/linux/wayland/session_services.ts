// The idle time and the lock, from the desktop's D-Bus services.
import type { Method } from "../../../../ffi/linux/dbus.ts";
import type { Environment } from "../../../base/environment.ts";
import { dropped, type Operation } from "../../../base/operation.ts";
import { Bus } from "../atspi/bus.ts";
import { joinSessionBus } from "../atspi/registry.ts";

/**
 * The caller counts the idle time back from when it asked, so the wait for an answer must be well under `humanQuiet`.
 */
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

  /** Undefined anywhere but under GNOME. If GNOME does not answer in time it is 0, since the person may be typing. */
  idleMs(op: Operation): Promise<number | undefined> {
    return askIfRunning(op, this.#sessionBus(op), IDLE_TIME, IDLE_ANSWER_MS)
      .catch((error) => dropped(op, "asking for the idle time")(error) ?? 0);
  }

  /** Undefined when nothing tells. logind's "no" says nothing, since only some lockers set its hint. */
  async isLocked(op: Operation): Promise<boolean | undefined> {
    this.#system ??= Bus.join(this.#env.get("DBUS_SYSTEM_BUS_ADDRESS") ?? SYSTEM_BUS)
      .catch(dropped(op, "joining the system bus"));
    const questions = SCREEN_SAVERS.map((saver) => askIfRunning(op, this.#sessionBus(op), saver, LOCK_ANSWER_MS));
    const [hint, ...savers] = await Promise.all(
      [askIfRunning(op, this.#system, LOCKED_HINT, LOCK_ANSWER_MS), ...questions].map((answer) =>
        answer.catch(dropped(op, "asking whether the screen is locked"))
      ),
    );
    if (hint || savers.some(Boolean)) return true;
    return savers.includes(0) ? false : undefined;
  }

  #sessionBus(op: Operation): Promise<Bus | undefined> {
    // It fails where libdbus is not installed.
    return this.#session ??= joinSessionBus(this.#env).catch(dropped(op, "joining the session bus"));
  }

  [Symbol.dispose](): void {
    for (const joining of [this.#session, this.#system]) joining?.then((bus) => bus?.[Symbol.dispose]());
  }
}

/**
 * Asks only a service that is running already. A call to its public name would make the bus start it, even if it is
 * another desktop's screen saver, so the call goes to that name's present owner.
 */
async function askIfRunning(
  op: Operation,
  joining: Promise<Bus | undefined>,
  question: Method,
  timeoutMs: number,
): Promise<number | undefined> {
  const bus = await joining;
  const [owner] = await bus?.askDaemon<[string]>("GetNameOwner", ["s", question.destination!])
    .catch(dropped(op, `looking for ${question.destination}`)) ?? [];
  if (!owner) return undefined;
  return (await bus!.call<[number]>({ ...question, destination: owner }, AbortSignal.timeout(timeoutMs)))?.[0];
}
