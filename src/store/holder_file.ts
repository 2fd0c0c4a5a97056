// A turn on disk, apart from the state file: `holder`, created with O_EXCL, and a sibling whose name says who holds it.
// A name cannot be torn, so damaged contents cannot free a lock or reset its token.
import { fileKey, listFolder, makePrivateFolder, readState, removeFile, STATE_FORMAT } from "../base/files.ts";
import { type Config, DEFAULT_CALL_LIMIT_MS } from "../config/config.ts";
import type { ProcessId } from "../host/host.ts";
import { type Call, freeLock, type Lock } from "../rules/lock.ts";

const PREFIX = `turn${STATE_FORMAT}_`;
/** Keeps the name within a file system's 255 bytes. */
const MAX_NAMED_CALLS = 3;
const KINDS = ["run", "hook", "action"] as const;

/** The sibling's name: the token, then for a turn its boot, owner, ttl, agent and open calls, runs first. */
export function siblingName({ token, turn }: Lock, boot: string): string {
  if (!turn) return PREFIX + token;
  const calls = turn.calls.flatMap(({ kind, id, processes }) =>
    (processes.length > 0 ? processes : [undefined]).map((process) =>
      [KINDS.indexOf(kind), id, processName(process)].join(".")
    )
  );
  const ttl = turn.kept ? turn.ttl : 0;
  const fields = [token, fileKey(boot), keyOf(turn.owner), ttl, processName(turn.agent)];
  return PREFIX + [...fields, ...calls.sort().slice(0, MAX_NAMED_CALLS)].join("_");
}

/** Brings the files in line with the lock. `before` is the sibling's name as the lock was loaded. */
export function writeHolder(folder: string, lock: Lock, before: string, after: string): void {
  const { resource, turn } = lock;
  const holder = `${folder}/holder`;
  const [token, boot] = before.slice(PREFIX.length).split("_");
  if (!turn || !boot || Number(token) !== turn.token) {
    removeFile(holder);
    const contents = turn && { format: STATE_FORMAT, resource, owner: turn.owner, token: turn.token };
    if (contents) Deno.writeTextFileSync(holder, JSON.stringify(contents), { createNew: true, mode: 0o600 });
  }
  try {
    Deno.renameSync(`${folder}/${before}`, `${folder}/${after}`);
  } catch {
    const leftovers = listFolder(folder).filter((name) => name.startsWith(PREFIX) && name !== after);
    Deno.writeTextFileSync(`${folder}/${after}`, "", { mode: 0o600 });
    leftovers.forEach((name) => removeFile(`${folder}/${name}`));
  }
}

export function readHolder(folder: string): { resource: string; owner: string } | undefined {
  return readState(`${folder}/holder`);
}

/** Stands for an owner that is known only from the sibling's name. */
export function unknownOwner(key: string): string {
  return `unknown:${key}`;
}

/** The hash of an owner's name. `unknown:KEY` gives KEY again, so that the real owner is still recognised by it. */
function keyOf(owner: string): string {
  return /^unknown:([0-9a-f]{16})$/.exec(owner)?.[1] ?? fileKey(owner);
}

export interface Recovery {
  boot: string;
  now: number;
  config: Config;
}

/** The lock as the sibling's name tells it. Waiters put themselves back. */
export function recoverLock(
  folder: string,
  resource: string,
  { boot: currentBoot, now, config }: Recovery,
): Lock | undefined {
  const names = listFolder(folder).filter((name) => name.startsWith(PREFIX));
  const [fields] = names.map((name) => name.slice(PREFIX.length).split("_")).sort((a, b) => +b[0] - +a[0]);
  if (!fields) return undefined;
  const [token, boot, ownerKey, ttl, agent, ...named] = fields;
  const lock = freeLock(resource, Number(token));
  if (boot !== fileKey(currentBoot)) return lock;

  const written = String(readHolder(folder)?.owner);
  const owner = fileKey(written) === ownerKey ? written : unknownOwner(ownerKey);
  const calls = named.map((name): Call => {
    const [index, id, process] = name.split(".");
    const kind = KINDS[Number(index)];
    const until = now + (kind === "hook" ? config.callLimit ?? DEFAULT_CALL_LIMIT_MS : config.ttl);
    return { id, kind, owner, until, input: false, processes: process ? [parseProcess(process)!] : [] };
  });
  lock.turn = {
    owner,
    token: lock.token,
    agent: parseProcess(agent),
    reason: "",
    since: now,
    refreshedAt: now,
    ttl: Number(ttl) || config.ttl,
    kept: Number(ttl) > 0,
    restore: "never",
    calls,
  };
  return lock;
}

function processName(id: ProcessId | undefined): string {
  return id ? `${id.pid}-${id.started}-${id.space}` : "";
}

function parseProcess(name: string): ProcessId | undefined {
  const [pid, started, space] = name.split("-");
  return pid ? { pid: Number(pid), started, space } : undefined;
}

/** The highest token of any resource whose files are gone, so that tokens rise all the same. It too is a name. */
export function tokenFloor(home: string): number {
  return Math.max(0, ...listFolder(`${home}/tokens`).map((name) => Number(name) || 0));
}

export function raiseTokenFloor(home: string, token: number): void {
  const floor = tokenFloor(home);
  if (token <= floor) return;
  makePrivateFolder(`${home}/tokens`);
  Deno.writeTextFileSync(`${home}/tokens/${token}`, "");
  removeFile(`${home}/tokens/${floor}`);
}
