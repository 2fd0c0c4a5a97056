import manifest from "../../deno.json" with { type: "json" };
import { EXIT, HotdeskError } from "../base/errors.ts";
import { runLogged } from "../commands/command.ts";
import { DEFAULT_CONFIG } from "../config/config.ts";
import { identifyCaller } from "../presence/caller.ts";
import { openDesk } from "../turns/desk.ts";
import { findCommand, type Found, parseArguments } from "./args.ts";
import { commandHelp, overview } from "./help.ts";
import { type CliTerminal, openTerminal } from "./terminal.ts";

/** Each with the exit code that a shell gives a process it ended. */
const STOP_SIGNALS = { SIGHUP: 129, SIGINT: 130, SIGTERM: 143 } as const;
/** A signal this long after the first ends the process without clearing up. One that comes sooner may be an echo. */
const INSIST_MS = 1000;

export async function cliMain(args: string[]): Promise<number> {
  const own = args.slice(0, args.includes("--") ? args.indexOf("--") : undefined);
  const stop = new AbortController();
  let stoppedWith: number | undefined;
  const stopWith = (exitCode: number, why: string): void => {
    stoppedWith ??= exitCode;
    stop.abort(new HotdeskError("cancelled", why));
  };
  const terminal = openTerminal(own.includes("--json"), Deno.env, () => stopWith(EXIT.done, "its reader has gone"));

  try {
    const asksHelp = own[0] === "help" || own.includes("--help") || own.includes("-h");
    const words = args.filter((word, at) =>
      at >= own.length || !(word === "--json" || /^(--help|-h)$/.test(word) || (at === 0 && word === "help"))
    );
    if (/^(--version|-V|version)$/.test(words[0])) return printVersion(terminal);
    if (words.length === 0) {
      terminal.printOwn(await overview(terminal.bold));
      return EXIT.done;
    }
    const found = await findCommand(words).catch((error) =>
      asksHelp && words.length === 1 && /^Use one/.test(error.hint) ? undefined : Promise.reject(error)
    );
    if (!found || asksHelp) {
      terminal.printOwn(found ? commandHelp(found.name, found.command, terminal.bold) : await overview(terminal.bold));
      return EXIT.done;
    }
    let signalledAt: number | undefined;
    for (const [signal, exitCode] of Object.entries(STOP_SIGNALS)) {
      Deno.addSignalListener(signal as Deno.Signal, () => {
        // A wrapped command gets every signal, and decides for itself.
        if (!found.command.rest && performance.now() - (signalledAt ??= performance.now()) > INSIST_MS) {
          Deno.exit(exitCode);
        }
        stopWith(exitCode, `stopped by ${signal}`);
      });
    }
    return await runCommand(found, terminal, stop.signal);
  } catch (thrown) {
    const error = HotdeskError.from(thrown);
    if (stoppedWith === EXIT.done) return EXIT.done;
    // A job's refusal is for a program to read, so it is structured even without --json.
    if (terminal.json || error.code === "unattended") terminal.printJson(error.toJSON());
    if (!terminal.json) terminal.warn(`hotdesk: ${error.reason}`);
    return error.code === "cancelled" ? stoppedWith ?? error.exitCode : error.exitCode;
  }
}

async function runCommand(found: Found, terminal: CliTerminal, signal: AbortSignal): Promise<number> {
  const { command } = found;
  const { input, owner } = parseArguments(found);
  using desk = await openDesk(Deno.env).catch((error) =>
    command.toleratesBadConfig && error.code === "bad_config"
      ? openDesk(Deno.env, DEFAULT_CONFIG)
      : Promise.reject(error)
  );
  const caller = identifyCaller(desk.env, desk.host, { owner });
  const output = await runLogged(found.name, command, input, { desk, caller, signal, terminal });
  if (!command.ownsStdout?.(input)) {
    if (terminal.json) terminal.printJson({ ok: true, ...output });
    else if (command.render(output)) terminal.print(command.render(output));
  }
  return command.exitCode?.(output) ?? EXIT.done;
}

function printVersion(terminal: CliTerminal): number {
  const [{ version }, runtime] = [manifest, `Deno ${Deno.version.deno}`];
  if (terminal.json) terminal.printJson({ ok: true, version, runtime, target: Deno.build.target });
  else terminal.print(`hotdesk ${version} (${runtime}, ${Deno.build.target})`);
  return EXIT.done;
}
