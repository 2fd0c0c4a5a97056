import { parseDuration } from "../base/duration.ts";
import { EXIT, HotdeskError } from "../base/errors.ts";
import { dropped, startOperation } from "../base/operation.ts";
import { writeText } from "../base/stdio.ts";
import { oneLine } from "../base/text.ts";
import { HOOKED_CLIENTS } from "../clients/mod.ts";
import { commonDenial } from "../clients/shared.ts";
import { type Config, DEFAULT_CONFIG, DESKTOP_POLICY, FOREGROUND } from "../config/config.ts";
import { loadCachedConfig } from "../config/load.ts";
import { findGates, type GatedUse } from "../gates/find_gate.ts";
import { markSeen } from "../journal/seen.ts";
import { identifyCaller } from "../presence/caller.ts";
import { openDesk, stateFolder } from "../turns/desk.ts";
import { guardAndRecord } from "../turns/guard.ts";
import { updateCallFlags } from "./call_flags.ts";
import { parsePayload, readEvent, senderOf } from "./event.ts";
import { handleEvent } from "./handle.ts";

const MAX_PAYLOAD_BYTES = 128 * 1024 * 1024;
/** Every client reads this code, with a reason on stderr, as a denial. */
const DENY = 2;

export interface HookOptions {
  /** The client that the entry was written for. */
  client?: string;
  owner?: string;
  /** A cap on the config's `wait`, so that the answer comes before the client's timeout. */
  wait?: number;
  /** Judge the caller, and take no lock. */
  guardOnly?: boolean;
  /** The client sends only gated tools here, so a failure denies even a tool that cannot be made out. */
  gated?: boolean;
}

export function hookMain(args: string[], guardOnly: boolean): Promise<number> {
  const switches = ["--json", "--gated", ...guardOnly ? ["--hook"] : []];
  const gated = args.includes("--gated");
  return runHook({ guardOnly, gated }, () => parseOptions(args.filter((arg) => !switches.includes(arg))));
}

/**
 * Answers the event on stdin, and returns the exit code. Clients run the tool when a hook fails, so any failure denies
 * a gated tool; it never touches another tool or event. That is why even the options are read late.
 */
export async function runHook(given: HookOptions, readOptions = (): HookOptions => ({})): Promise<number> {
  const op = startOperation("hook", Deno.env);
  let failure: unknown;
  const orElse = async <T>(read: () => T | Promise<T>, fallback: T): Promise<T> => {
    try {
      return await read();
    } catch (error) {
      dropped(op, "a step")(error);
      failure ??= error;
      return fallback;
    }
  };
  const options = { ...given, ...await orElse(readOptions, {}) };
  const text = await orElse(readPayload, "");
  const config = await orElse<Config>(() => loadCachedConfig(stateFolder(Deno.env)), DEFAULT_CONFIG);
  const payload = parsePayload(text);
  const client = senderOf(payload, Deno.env, options.client);
  const event = readEvent(payload, client);
  // `--gated` holds only for the entry's own client. One that borrows the entry may ignore its matcher, and send any
  // tool.
  const failsClosed = !!options.gated && (!options.client || options.client === client.name);
  if (failsClosed && !event?.tools.length) failure ??= new HotdeskError("failed", "the hook's input names no tool");

  const uses: GatedUse[] = [];
  let isUndecided = false;
  for (const tool of event?.tools ?? []) {
    const use = await orElse<GatedUse | undefined | null>(() => findGates(config, client.hooks, tool, Deno.env), null);
    if (use) uses.push(use);
    isUndecided ||= use === null;
  }
  // Given no event, `guard --hook` still has a caller to judge.
  const isGated = event
    ? event.moment === "before" && (uses.length > 0 || isUndecided)
    : !!options.guardOnly && !text.trim();
  const mayDeny = isGated || (failsClosed && !!failure);
  const hasWork = !!event && !options.guardOnly && (uses.length > 0 || event.tools.length === 0);

  // A tool that is to be denied takes no turn, but a broken config does not keep a call from being closed.
  if (mayDeny ? !failure : hasWork) {
    await orElse(async () => {
      using desk = await openDesk(Deno.env, config);
      const caller = identifyCaller(desk.env, desk.host, { owner: options.owner, named: event });
      const context = { desk, caller, ...op };
      if (options.guardOnly) {
        const gates = uses[0]?.matches.map(({ gate }) => gate) ?? [{ resource: FOREGROUND, ...DESKTOP_POLICY }];
        for (const gate of gates) await guardAndRecord(context, gate.resource, gate);
        return;
      }
      updateCallFlags(desk, options.client, event!, uses);
      await handleEvent(context, event!, uses, Math.min(config.wait, options.wait ?? Infinity));
    }, undefined);
  }
  if (event) await orElse(() => markSeen(stateFolder(Deno.env), client.name), undefined);
  if (!failure) return EXIT.done;

  const reason = `hotdesk: ${oneLine(HotdeskError.from(failure).reason)}`;
  if (mayDeny) writeText(Deno.stdout, `${JSON.stringify((client.hooks.denial ?? commonDenial)(reason))}\n`);
  writeText(Deno.stderr, `${reason}\n`);
  return mayDeny ? DENY : EXIT.done;
}

/** Read by hand, because importing `parseArgs` would add a third to the hook's time. */
function parseOptions(args: string[]): HookOptions {
  const words = args.flatMap((arg) => /^(--\w+)=([^]*)$/.exec(arg)?.slice(1) ?? arg);
  const options: HookOptions = {};
  for (let at = 0; at < words.length; at += 2) {
    const [flag, value = ""] = words.slice(at, at + 2);
    if (flag === "--client" && HOOKED_CLIENTS.some(({ name }) => name === value)) options.client = value;
    else if (flag === "--wait" && parseDuration(value) !== undefined) options.wait = parseDuration(value);
    else if (flag === "--owner" && value) options.owner = value;
    else throw new HotdeskError("usage", `hook cannot use "${flag} ${value}"`, { hint: "See `hotdesk hook --help`" });
  }
  return options;
}

/** Past the limit, the rest is read and dropped, so that the client's write does not fail. */
function readPayload(): string {
  if (Deno.stdin.isTerminal()) return "";
  const [buffer, decoder] = [new Uint8Array(65_536), new TextDecoder()];
  let text = "";
  for (let size, total = 0; (size = Deno.stdin.readSync(buffer)) !== null;) {
    total += size;
    if (total <= MAX_PAYLOAD_BYTES) text += decoder.decode(buffer.subarray(0, size), { stream: true });
  }
  return text;
}
