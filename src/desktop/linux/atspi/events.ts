import type { Bus } from "./bus.ts";

const REGISTRY = "org.a11y.atspi.Registry";
/** An app sends only the kinds of event that somebody has asked for. */
const EVENTS = [
  ...["object:state-changed", "object:children-changed", "object:text-changed", "object:property-change"],
  ...["object:selection-changed", "document:"],
];

/** Calls `onChange` for each change in the app's windows, until the connection is closed. */
export async function subscribe(bus: Bus, app: string, onChange: () => void): Promise<void> {
  bus.listen(onChange);
  const registry = { destination: REGISTRY, path: "/org/a11y/atspi/registry", interface: REGISTRY };
  await Promise.all([
    bus.askDaemon("AddMatch", ["s", `type='signal',sender='${app}'`]),
    ...EVENTS.map((event) =>
      bus.call({ ...registry, member: "RegisterEvent", args: [["s", event], ["a", [], "s"], ["s", ""]] })
    ),
  ]);
}
