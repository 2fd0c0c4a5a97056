import { HOOKED_CLIENTS } from "../../src/clients/mod.ts";
import { DEFAULT_CONFIG } from "../../src/config/config.ts";
import { findGates } from "../../src/gates/find_gate.ts";

/** The name of the gate that a tool meets. */
export async function gateOf(use, { client = "claude", config = DEFAULT_CONFIG, env = {} } = {}) {
  const { hooks } = HOOKED_CLIENTS.find(({ name }) => name === client);
  const found = await findGates(config, hooks, use, new Map(Object.entries({ PATH: Deno.env.get("PATH"), ...env })));
  return Object.keys(config.gates).find((name) => config.gates[name] === found?.matches[0].gate);
}

export const shellGate = (command, options) => gateOf({ name: "Bash", command }, options);
