import type { Bus } from "./bus.ts";

const REGISTRY = "org.a11y.atspi.Registry";
const ON_REGISTRY = { path: "/org/a11y/atspi/registry", interface: REGISTRY };
/** An app sends only the kinds of event that somebody has asked for. */
const EVENTS = [
  ...["object:state-changed", "object:children-changed", "object:text-changed", "object:property-change"],
  ...["object:selection-changed", "document:"],
];

/** Calls `onChange` for each change in the app's windows, until the connection is closed. */
export async function subscribe(bus: Bus, app: string, onChange: () => void): Promise<void> {
  bus.listen(onChange);
  const registry = { ...ON_REGISTRY, destination: REGISTRY };
  await Promise.all([
    bus.askDaemon("AddMatch", ["s", `type='signal',sender='${app}'`]),
    ...EVENTS.map((event) =>
      bus.call({ ...registry, member: "RegisterEvent", args: [["s", event], ["a", [], "s"], ["s", ""]] })
    ),
  ]);
}

/**
 * Keeps Chromium 156 from crashing, with all the person's windows, when hotdesk disconnects while they type in it.
 *
 * The app's AT-SPI bridge reports each key while it has a client, and handles messages as it waits for the answer. If
 * its last client leaves just then, it removes its key listener from the list that Chromium is walking. So the app is
 * made a client of itself, for as long as it lives: the bridge counts whoever has asked for an event, even once they no
 * longer want it.
 */
export function keepBridgeActive(bus: Bus, app: string): void {
  for (const member of ["EventListenerRegistered", "EventListenerDeregistered"]) {
    bus.signal({ ...ON_REGISTRY, destination: app, member, args: [["s", app], ["s", "Hotdesk:"]] });
  }
}
