import manifest from "../../deno.json" with { type: "json" };
import { EXIT, HotdeskError } from "../base/errors.ts";
import { runLogged } from "../commands/command.ts";
import { DEFAULT_CONFIG } from "../config/config.ts";
import { identifyCaller } from "../presence/caller.ts";
import { openDesk } from "../turns/desk.ts";
import type { Ending } from "../turns/held_command.ts";
import { findCommand, type Found, parseArguments } from "./args.ts";
import { Stop } from "./stop.ts";
import { type CliTerminal, openTerminal } from "./terminal.ts";

export async function cliMain(args: string[]): Promise<number> {
  const own = args.slice(0, args.includes("--") ? args.indexOf("--") : undefined);
  const stop = new Stop();
  const terminal = openTerminal(own.includes("--json"), Deno.env, () => stop.request(EXIT.done, "its reader has gone"));

  try {
    const asksHelp = own[0] === "help" || own.includes("--help") || own.includes("-h");
    const words = args.filter((word, at) =>
      at >= own.length || !(word === "--json" || /^(--help|-h)$/.test(word) || (at === 0 && word === "help"))
    );
    if (/^(--version|-V|version)$/.test(words[0])) return printVersion(terminal);
    // `hotdesk window --help` names a family of commands, and gets the overview.
    const found = words.length === 0
      ? undefined
      : await findCommand(words).catch((error) =>
        asksHelp && words.length === 1 && /^Use one/.test(error.hint) ? undefined : Promise.reject(error)
      );
    if (!found || asksHelp) {
      const { commandHelp, overview } = await import("./help.ts");
      terminal.printOwn(found ? commandHelp(found.name, found.command, terminal.bold) : await overview(terminal.bold));
      return EXIT.done;
    }
    return await runCommand(found, terminal, stop);
  } catch (thrown) {
    const error = HotdeskError.from(thrown);
    if (stop.exitCode === EXIT.done) return EXIT.done;
    // A job's refusal is for a program to read, so it is structured even without --json.
    if (terminal.json || error.code === "unattended") terminal.printJson(error.toJSON());
    if (!terminal.json) terminal.warn(`hotdesk: ${error.reason}`);
    stop.dieIfSignalled();
    return error.code === "cancelled" ? stop.exitCode ?? error.exitCode : error.exitCode;
  }
}

async function runCommand(found: Found, terminal: CliTerminal, stop: Stop): Promise<number> {
  const { command } = found;
  const { input, owner } = parseArguments(found);
  using desk = await openDesk(Deno.env).catch((error) =>
    command.toleratesBadConfig && error.code === "bad_config"
      ? openDesk(Deno.env, DEFAULT_CONFIG)
      : Promise.reject(error)
  );
  stop.listen(desk.host, { wraps: !!command.rest });
  const caller = identifyCaller(desk.env, desk.host, { owner });
  const output = await runLogged(found.name, command, input, { desk, caller, signal: stop.signal, terminal });
  await stop.dieWithCommand((output as Partial<Ending>).diedOf);
  if (!command.ownsStdout?.(input)) {
    const text = terminal.json ? "" : command.render(output);
    if (terminal.json) terminal.printJson({ ok: true, ...output });
    else if (text) terminal.print(text);
  }
  return command.exitCode?.(output) ?? EXIT.done;
}

function printVersion(terminal: CliTerminal): number {
  const [{ version }, runtime] = [manifest, `Deno ${Deno.version.deno}`];
  if (terminal.json) terminal.printJson({ ok: true, version, runtime, target: Deno.build.target });
  else terminal.print(`hotdesk ${version} (${runtime}, ${Deno.build.target})`);
  return EXIT.done;
}
