import * as libc from "../../ffi/linux/libc.ts";
import { listFolder } from "../base/files.ts";
import type { Host, ProcessInfo } from "./host.ts";
import { ownProcess } from "./own_process.ts";
import { parseVariables } from "./variables.ts";

export function openLinuxHost(): Host {
  const space = Deno.readLinkSync("/proc/self/ns/pid").replace(/\D/g, "");
  return {
    ...ownProcess({ isIgnored: libc.isIgnored, set: libc.setSignalAction }),
    now: libc.monotonicMs,
    boot: Deno.readTextFileSync("/proc/sys/kernel/random/boot_id").trim(),
    space,
    process: (pid) => parseStat(pid, space, readProc(pid, "stat")),
    commandLine: (pid) => readProc(pid, "cmdline").split("\0").filter(Boolean),
    environment: (pid) => parseVariables(readProc(pid, "environ").split("\0")),
    pids: () => listFolder("/proc").map(Number).filter(Number.isInteger),
    sealDescriptors: () => listFolder("/proc/self/fd").map(Number).filter((fd) => fd > 2).forEach(libc.closeOnExec),
    session: libc.sessionLeader,
    detach: libc.startSession,
  };
}

/** Empty when the process is gone, which can happen halfway through the read. */
function readProc(pid: number, file: string): string {
  try {
    return Deno.readTextFileSync(`/proc/${pid}/${file}`);
  } catch {
    return "";
  }
}

function parseStat(pid: number, space: string, stat: string): ProcessInfo | undefined {
  // The name may hold spaces and brackets, so the fields are counted from its last bracket.
  const nameEnd = stat.lastIndexOf(")");
  const fields = stat.slice(nameEnd + 2).split(" ");
  if (nameEnd < 0 || "ZX".includes(fields[0])) return undefined;
  return {
    id: { pid, started: fields[19], space },
    parent: Number(fields[1]),
    name: stat.slice(stat.indexOf("(") + 1, nameEnd),
    hasTerminal: fields[4] !== "0",
  };
}
