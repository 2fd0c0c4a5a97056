// A Wayland desktop. Its windows are Xwayland's, if it has that; the person is seen through the compositor.
import { HotdeskError } from "../../../base/errors.ts";
import type { Operation } from "../../../base/operation.ts";
import { type Change, type Changes, type Driver, type DriverContext, SANDBOX_HINT, type Screen } from "../../screen.ts";
import { isRecording } from "../recording.ts";
import { Compositor } from "./compositor.ts";
import { IdleWatch } from "./idle_watch.ts";
import { SessionServices } from "./session_services.ts";

const NO_WINDOWS = {
  front: () => Promise.resolve(undefined),
  workspace: () => Promise.resolve(undefined),
  windowIds: () => Promise.resolve([]),
  windows: () => Promise.resolve([]),
  minimised: () => Promise.resolve([]),
  activate: () => Promise.resolve(false),
  activateApp: () => Promise.resolve(false),
  minimise: () => Promise.resolve(),
  bundleId: () => Promise.resolve(undefined),
} satisfies Partial<Screen>;

/** Undefined when neither Xwayland nor a compositor is there. It takes over the disposal of `xwayland`. */
export async function openWaylandScreen(
  context: DriverContext,
  xwayland?: Driver<Screen>,
): Promise<Driver<Screen> | undefined> {
  const compositor = await Compositor.connect(context.env);
  if (!compositor && !xwayland) return undefined;
  const watch = compositor && new IdleWatch(compositor, context.host);
  const services = new SessionServices(context.env);
  return {
    during: (op) => screenOn(op, context, services, watch, xwayland?.during(op)),
    [Symbol.dispose]: () => [watch, services, xwayland].forEach((part) => part?.[Symbol.dispose]()),
  };
}

function screenOn(
  op: Operation,
  { host }: DriverContext,
  services: SessionServices,
  watch?: IdleWatch,
  x?: Screen,
): Screen {
  // Held keys would have no window to go back to.
  const { holdKeys: _, ...windows } = x ?? { ...NO_WINDOWS, holdKeys: undefined };

  /**
   * Xwayland hears only the input that goes to its own windows, so it is asked only while one is in front. Otherwise it
   * may have just been started on demand, and its idle time would look like input.
   */
  async function idleInXwayland(): Promise<number | undefined> {
    return await x?.front() && await x!.idleMs();
  }

  return {
    ...windows,
    changes: (onChange) => changesOn(onChange, watch, x),
    input: () => Promise.reject(noRealInput()),
    async idleMs(): Promise<number | undefined> {
      // The caller counts back from the moment that it asked.
      const askedAt = host.now();
      const idleMs = await services.idleMs(op) ??
        Math.min(await idleInXwayland() ?? Infinity, askedAt - (watch?.inputAt ?? -Infinity));
      return idleMs === Infinity ? undefined : Math.max(idleMs, 0);
    },
    listeningSince: async () =>
      watch?.isOpen && await services.idleMs(op) === undefined ? watch.listeningSince : undefined,
    isLocked: async () => await services.isLocked(op) ?? false,
    isOnCall: () => Promise.resolve(isRecording("/proc/asound")),
    limits: async () => (await import("./limits.ts")).limitsOf(op, !!x, services, watch),
  };
}

async function changesOn(onChange: () => void, watch?: IdleWatch, x?: Screen): Promise<Changes> {
  const inXwayland = await x?.changes(onChange);
  const inputs: Change[] = [];
  const listening = watch?.listen((at) => (inputs.push({ is: "input", at, isCommand: false }), onChange()));
  return {
    async take(): Promise<Change[]> {
      const changes = await inXwayland?.take() ?? [];
      return [...inputs.splice(0), ...changes.map(asFarAsKnown)];
    },
    [Symbol.dispose]: () => [listening, inXwayland].forEach((part) => part?.[Symbol.dispose]()),
  };
}

function asFarAsKnown(change: Change): Change {
  // A tool's keys, such as wtype's, come to Xwayland from the same device as the person's.
  if (change.is === "input") return { ...change, source: undefined };
  return change.is === "focused" ? { ...change, place: { ...change.place, isPartial: true } } : change;
}

function noRealInput(): HotdeskError {
  return new HotdeskError(
    "unsupported",
    "under Wayland hotdesk cannot tell the person's input from its own, or give the focus back, so it sends no real input",
    { hint: `Work in the background. ${SANDBOX_HINT}` },
  );
}
