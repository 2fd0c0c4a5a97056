import type { Host, ProcessId, ProcessInfo, StopSignal } from "./host.ts";

/** A process in another pid namespace cannot be seen from here. */
export type Liveness = "alive" | "dead" | "unknown";

export function liveness(host: Host, id: ProcessId): Liveness {
  if (id.space !== host.space) return "unknown";
  return host.process(id.pid)?.id.started === id.started ? "alive" : "dead";
}

export function sameProcess(a: ProcessId | undefined, b: ProcessId | undefined): boolean {
  return !!a && !!b && a.pid === b.pid && a.started === b.started && a.space === b.space;
}

export function includesProcess(ids: ProcessId[], id: ProcessId): boolean {
  return ids.some((one) => sameProcess(one, id));
}

/** The process, then its parent, and so on up. */
export function lineage(host: Host, pid: number): ProcessInfo[] {
  const chain: ProcessInfo[] = [];
  for (let next = host.process(pid); next; next = next.parent > 0 ? host.process(next.parent) : undefined) {
    chain.push(next);
  }
  return chain;
}

/** The living ones among `roots`, and everything that they started. */
export function withDescendants(host: Host, roots: ProcessId[]): ProcessId[] {
  const all = host.pids().flatMap((pid) => host.process(pid) ?? []);
  const found = new Set(all.filter(({ id }) => includesProcess(roots, id)));
  for (const { id } of found) all.filter(({ parent }) => parent === id.pid).forEach((child) => found.add(child));
  return Array.from(found, ({ id }) => id);
}

/** Signals exactly this process, never one that took over its pid. */
export function signalProcess(host: Host, id: ProcessId, signal: Deno.Signal): void {
  if (liveness(host, id) !== "alive") return;
  try {
    host.kill(id.pid, signal);
  } catch {
    // It ended just now, or belongs to another user.
  }
}

/** Passes the signals that would stop this process on to the command that it wraps. */
export function forwardSignals(host: Host, id: ProcessId): void {
  // A terminal sends its Ctrl-C to the command as well, and a second one would mean more than the person did.
  const signals: StopSignal[] = Deno.stdin.isTerminal() ? ["SIGTERM", "SIGHUP"] : ["SIGTERM", "SIGHUP", "SIGINT"];
  for (const signal of signals) if (!host.ignores(signal)) host.onSignal(signal, () => signalProcess(host, id, signal));
}
