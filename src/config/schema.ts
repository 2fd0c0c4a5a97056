import * as z from "zod/mini";
import { HotdeskError } from "../base/errors.ts";
import { about, duration, name, validate } from "../base/schema.ts";
import { closest } from "../base/text.ts";
import { BACKGROUND_POLICY, type Config, DEFAULT_CONFIG, DESKTOP_POLICY, FOREGROUND, type Gate } from "./config.ts";

const MAX_CONFIG_LENGTH = 1_000_000;

const pattern = z.string().check(z.minLength(1), z.refine(isPattern, "is not a regular expression"));
const positive = duration.check(z.refine((ms) => ms > 0, "must be more than 0"));

export const gateSchema = z.strictObject({
  enabled: about("false turns the gate off", z.optional(z.boolean())),
  resource: about("What its calls take turns on", z.optional(name)),
  servers: about("MCP server names", z.optional(z.array(name))),
  tools: about("Regular expressions for whole tool names", z.optional(z.array(pattern))),
  commands: about(
    "Regular expressions for a shell command from its program's name on, in any case",
    z.optional(z.array(pattern)),
  ),
  input: about("Whether it may use the cursor or keyboard, and so waits for the person", z.optional(z.boolean())),
  unattended: about("Whether a caller that nobody watches may use it", z.optional(z.enum(["allow", "refuse"]))),
  restore: about("When the person's window comes back", z.optional(z.enum(["release", "call", "never"]))),
});

export const configSchema = z.strictObject({
  format: about("The version of this file's format", z.optional(z.literal(1))),
  ttl: about("How long a turn lasts after its last call", z.optional(positive)),
  wait: about("How long a request waits in the queue", z.optional(duration)),
  callLimit: about("How long an open hook call keeps a turn: 3m, or 5m for Codex", z.optional(positive)),
  turnLimit: about("The age at which a turn yields to a waiter", z.optional(duration)),
  humanQuiet: about("How long the person must be still before real input", z.optional(duration)),
  settle: about("How long after a call input and focus changes still count as the agent's", z.optional(duration)),
  leaseTtl: about("How long a lease lasts after its last action", z.optional(positive)),
  onCall: about("Whether agents may take focus while the person is on a call", z.optional(z.enum(["refuse", "allow"]))),
  browser: about("The app that `window open` uses", z.optional(name)),
  notify: about(
    "A shell command, or a program and its arguments, that gets each lock event as JSON on stdin",
    z.optional(
      z.union([z.string(), z.array(z.string())], "expected a command or a list of words").check(z.minLength(1)),
    ),
  ),
  gates: about("Gates by name. `desktop` and `browser` amend the default ones", z.optional(z.record(name, gateSchema))),
});

export function parseConfig(text: string, path: string): Config {
  const where = (field: PropertyKey[]): string => [path, field.join(".")].filter(Boolean).join(": ");
  const { format: _, notify, gates = {}, ...settings } = validate(configSchema, parseJson(text, path), {
    code: "bad_config",
    where,
  });
  for (const [key, gate] of Object.entries(gates)) refuseIfIdle(key, gate, where(["gates", key]));
  // The user's own gates come first, so that they can take tools away from a default one.
  const names = new Set([
    ...Object.keys(gates).filter((key) => !Object.hasOwn(DEFAULT_CONFIG.gates, key)),
    ...Object.keys(DEFAULT_CONFIG.gates),
  ]);
  const enabled = [...names].filter((key) => gates[key]?.enabled !== false);
  return {
    ...DEFAULT_CONFIG,
    ...settings,
    notify: typeof notify === "string" ? ["/bin/sh", "-c", notify] : notify,
    gates: Object.fromEntries(enabled.map((key) => [key, completeGate(DEFAULT_CONFIG.gates[key], gates[key] ?? {})])),
  };
}

function parseJson(text: string, path: string): unknown {
  if (text.length > MAX_CONFIG_LENGTH) throw new HotdeskError("bad_config", `${path} is larger than 1 MB`);
  try {
    return text.trim() ? JSON.parse(text) : {};
  } catch (error) {
    throw new HotdeskError("bad_config", `${path} is not JSON: ${(error as Error).message}`, {
      hint: "Save it as UTF-8, with no comments or trailing commas",
    });
  }
}

/** A new gate that names nothing to match is most likely a default one, misspelt. */
function refuseIfIdle(key: string, { servers, tools, commands }: z.output<typeof gateSchema>, place: string): void {
  if (Object.hasOwn(DEFAULT_CONFIG.gates, key) || servers || tools || commands) return;
  const meant = closest(key, Object.keys(DEFAULT_CONFIG.gates));
  const advice = meant ? `did you mean "${meant}"?` : "give it servers, tools or commands";
  throw new HotdeskError("bad_config", `${place}: this gate matches nothing; ${advice}`);
}

function completeGate(base: Gate | undefined, { enabled: _, ...written }: z.output<typeof gateSchema>): Gate {
  const { resource = FOREGROUND } = written;
  const policy = resource === FOREGROUND ? base ?? DESKTOP_POLICY : BACKGROUND_POLICY;
  const gate = { resource, servers: [], tools: [], commands: [], ...base, ...policy, ...written };
  if ("resource" in written || "input" in written || "restore" in written) delete gate.bySharing;
  return gate;
}

function isPattern(source: string): boolean {
  try {
    return !!new RegExp(source);
  } catch {
    return false;
  }
}
