import type { Environment } from "../base/environment.ts";
import { absolutePath } from "../base/files.ts";
import { findProgram } from "../base/find_program.ts";
import { ownCommand } from "../base/program.ts";
import type { Host } from "./host.ts";

/**
 * The command lines that start this same program, best first. Links are kept, since a package manager's link outlives
 * an upgrade and the versioned file behind it does not.
 */
export function invokedCommands(host: Host, env: Environment): string[][] {
  const own = ownCommand();
  if (!Deno.build.standalone) return [own];
  const folders = env.get("PATH")?.split(":") ?? [];
  const paths = [...host.commandLine(host.pid).slice(0, 1), "hotdesk"]
    .flatMap((name) =>
      name.includes("/") ? findProgram(name) ?? [] : folders.flatMap((at) => findProgram(name, at) ?? [])
    )
    .map(tidied)
    .filter((path) => isSameFile(path, own[0]));
  return Array.from(new Set([...paths, own[0]]), (path) => [path]);
}

/** `..` stays, because after a link it does not lead back to the folder before it. */
function tidied(path: string): string {
  return absolutePath(path).replace(/\/(\.?\/)+/g, "/");
}

function isSameFile(a: string, b: string): boolean {
  try {
    return Deno.realPathSync(a) === Deno.realPathSync(b);
  } catch {
    // An upgrade has just removed one of them.
    return false;
  }
}
