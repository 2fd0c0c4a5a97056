import { HotdeskError } from "../base/errors.ts";
import { removeFile } from "../base/files.ts";
import type { Host, ProcessId } from "../host/host.ts";
import { forwardSignals, signalProcess } from "../host/processes.ts";
import { pastShell } from "./past_shell.ts";

export interface Ending {
  /** As a shell gives it: 128 more than the signal's number, if there is one. */
  exitCode: number;
  diedOf: Deno.Signal | null;
}

/** A command that exists as a process but has not begun. Disposing of one that never began ends it. */
export interface HeldCommand extends Disposable {
  id: ProcessId;
  /** Lets it begin unless `stop` has aborted, with `HOTDESK_TOKEN` set if a token is given. */
  run(stop: AbortSignal, token?: number): Promise<Ending>;
}

// Waits for a line on the FIFO, then becomes the command. Descriptor 9 is open for a moment so that opening for
// reading cannot block: if hotdesk has died, the read fails at once and the command never begins.
// Only `exec` really closes it: for any other redirection bash, which is a Mac's sh, keeps a copy.
export const HOLD = `{ exec 9>&-; /bin/rm -f -- "$1"; read -r hotdesk_go; } 9<>"$1" <"$1" || exit 1
[ -z "$hotdesk_go" ] || export HOTDESK_TOKEN="$hotdesk_go"
shift; exec "$@"`;

/**
 * Starting the process before asking for the turn lets the grant record its pid. Otherwise a kill between the start
 * and the record would free the lock under a running command.
 */
export function holdCommand(host: Host, command: string[], added: Record<string, string>): HeldCommand {
  const { words, carriers } = pastShell(command, host.environment(host.pid));
  const fifo = `/tmp/hotdesk-${crypto.randomUUID()}`;
  const made = new Deno.Command("/usr/bin/mkfifo", { args: ["-m", "600", fifo] }).outputSync();
  if (!made.success) throw new HotdeskError("failed", new TextDecoder().decode(made.stderr).trim());
  const gate = Deno.openSync(fifo, { read: true, write: true });
  const env = { ...added, ...carriers };
  const child = new Deno.Command("/bin/sh", { args: ["-c", HOLD, "hotdesk", fifo, ...words], env }).spawn();
  const id = host.process(child.pid)?.id;
  if (!id) throw new HotdeskError("failed", "the command was killed before it began");

  return {
    id,
    async run(stop: AbortSignal, token?: number): Promise<Ending> {
      stop.throwIfAborted();
      gate.writeSync(new TextEncoder().encode(`${token ?? ""}\n`));
      forwardSignals(host, id);
      const { code, signal } = await child.status;
      return { exitCode: code, diedOf: signal };
    },
    [Symbol.dispose](): void {
      signalProcess(host, id, "SIGKILL");
      gate.close();
      removeFile(fifo);
    },
  };
}
