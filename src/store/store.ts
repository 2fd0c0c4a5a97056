// The thin shell around the rules: files, the kernel lock, the clock and wake-ups.
import { HotdeskError } from "../base/errors.ts";
import { lockFile } from "../base/file_lock.ts";
import { fileKey, ifExists, listFolder, makePrivateFolder } from "../base/files.ts";
import { BROWSER_PREFIX, type Config, FOREGROUND } from "../config/config.ts";
import type { Host, ProcessId } from "../host/host.ts";
import { lineage, type Liveness, liveness } from "../host/processes.ts";
import { appendEvents, publishEvents } from "../journal/journal.ts";
import { isLease } from "../rules/leases.ts";
import { type Focus, freeLock, type Lock, newFocus, type World } from "../rules/lock.ts";
import { expire, renameOwner } from "../rules/turns.ts";
import {
  raiseTokenFloor,
  readHolder,
  recoverLock,
  siblingName,
  tokenFloor,
  unknownOwner,
  writeHolder,
} from "./holder_file.ts";
import { readQuickly, saveQuickly } from "./state_file.ts";
import { wake } from "./wake.ts";

export interface Store {
  home: string;
  host: Host;
  config: Config;
}

export interface UpdateOptions {
  /** The caller's name, by which it gets back a turn whose files were damaged. */
  owner?: string;
  /** How long to wait for the kernel lock. */
  timeoutMs?: number;
}

/** What is outside the rules may read a lock and hand it to them, but not change it. */
// deno-lint-ignore ban-types
export type View<T> = T extends Function ? T
  : T extends (infer Item)[] ? View<Item>[]
  : { readonly [Field in keyof T]: View<T[Field]> };

export type Decision<T> = (lock: View<Lock>, world: View<World>) => T;

const MUTEX_TIMEOUT_MS = 10_000;

/** One read-decide-write, under the desk's kernel lock. */
export async function updateLock<T>(
  store: Store,
  resource: string,
  decision: Decision<T>,
  options: UpdateOptions = {},
): Promise<T> {
  const { result, world } = await decide(store, resource, decision, options).catch((error) => {
    throw describeFailure(store, error);
  });
  wake(store.host, world.wake);
  await publishEvents(store, world.events);
  return result;
}

async function decide<T>(
  store: Store,
  resource: string,
  decision: Decision<T>,
  { owner, timeoutMs = MUTEX_TIMEOUT_MS }: UpdateOptions,
): Promise<{ result: T; world: World }> {
  const folder = folderOf(store, resource);
  const { boot } = store.host;
  makePrivateFolder(`${store.home}/locks`);
  using _mutex = await lockFile(`${store.home}/locks.mutex`, timeoutMs);

  const { lock, intact } = load(store, resource, folder);
  const world = observeWorld(store, lock);
  const [before, nameBefore] = [intact && JSON.stringify(lock), siblingName(lock, boot)];
  const focusBefore = JSON.stringify(world.focus);
  if (owner) renameOwner(lock, unknownOwner(fileKey(owner)), owner);
  expire(lock, world);
  const result = decision(lock, world);
  expire(lock, world);

  const [isChanged, isFocusChanged] = [JSON.stringify(lock) !== before, JSON.stringify(world.focus) !== focusBefore];
  if (isFocusChanged) saveQuickly(`${store.home}/screen`, { boot, focus: world.focus });
  if (world.focus.keeper && (isChanged || isFocusChanged)) world.wake.push(world.focus.keeper.process);
  if (isSpent(lock)) forget(store, lock);
  else if (isChanged) {
    if (!intact) makePrivateFolder(folder);
    const name = siblingName(lock, boot);
    // The file is checked too: after a save that failed halfway, it has a newer name than the saved state gives.
    const isNamed = intact && name === nameBefore && ifExists(() => Deno.statSync(`${folder}/${name}`));
    if (!isNamed) writeHolder(folder, lock, nameBefore, name);
    // An older hotdesk that is still running expects a `focus` in the lock.
    saveQuickly(`${folder}/state`, { boot, lock: { focus: {}, ...lock } as Lock });
  }
  appendEvents(store.home, world.events);
  return { result, world };
}

/** The lock as it stands, without the kernel lock. Whatever is done to it is not saved. */
export function peekLock(store: Store, resource: string): { lock: View<Lock>; world: View<World> } {
  try {
    const lock = read(store, resource);
    const world = observeWorld(store, lock);
    expire(lock, world);
    return { lock, world };
  } catch (error) {
    throw describeFailure(store, error);
  }
}

/**
 * The lock as it was last saved, before any rule is applied to it. This is the quickest look, and only good for a hint.
 */
export function savedLock(store: Store, resource: string): View<Lock> | undefined {
  return readQuickly<Saved>(`${folderOf(store, resource)}/state`)?.lock;
}

/** What the rules know of the screen and the person, without the kernel lock. */
export function peekWorld(store: Store): View<World> {
  return observeWorld(store);
}

export function updateWorld<T>(store: Store, decision: (world: View<World>) => T): Promise<T> {
  return updateLock(store, FOREGROUND, (_, world) => decision(world));
}

/** Every resource that has state, the foreground first. */
export function listResources(store: Store): string[] {
  const names = listFolder(`${store.home}/locks`).flatMap((key) => {
    const folder = `${store.home}/locks/${key}`;
    return readQuickly<Saved>(`${folder}/state`)?.lock?.resource ?? readHolder(folder)?.resource ?? [];
  });
  return [...new Set([FOREGROUND, ...names.sort()])];
}

/** Every lock, after saving what has expired, so that the files of dead owners go. */
export async function sweepLocks(store: Store): Promise<View<Lock>[]> {
  const locks: View<Lock>[] = [];
  for (const resource of listResources(store)) {
    const { lock, world } = peekLock(store, resource);
    locks.push(world.events.length > 0 || isSpent(lock) ? await updateLock(store, resource, (saved) => saved) : lock);
  }
  return locks;
}

function folderOf({ home }: Store, resource: string): string {
  return `${home}/locks/${fileKey(resource)}`;
}

/** The world around one lock. The focus and the other locks are read only if a rule asks for them. */
function observeWorld(store: Store, own?: Lock): World {
  const { host, config } = store;
  let [focus, screenLocks, resources, leases, browsers]: [Focus?, Lock[]?, string[]?, Lock[]?, Lock[]?] = [];
  const lockOf = (resource: string): Lock => {
    if (resource === own?.resource) return own;
    const lock = read(store, resource);
    expire(lock, { ...world, events: [], wake: [] });
    return lock;
  };
  const held = (isWanted: (resource: string) => boolean): Lock[] =>
    (resources ??= listResources(store)).filter(isWanted).map(lockOf).filter(({ turn }) => turn);
  const onScreen = Object.values(config.gates).filter(({ input, restore }) => input || restore !== "never");
  const world: World = {
    now: host.now(),
    timing: config,
    liveness: livenessOnce(host),
    ancestors: ({ pid }) => lineage(host, pid).slice(1).map(({ id }) => id.pid),
    get focus(): Focus {
      return focus ??= readFocus(store);
    },
    isWatched: () => !!world.focus.keeper?.isWatching && world.liveness(world.focus.keeper.process) === "alive",
    screenLocks: () => screenLocks ??= [...new Set([FOREGROUND, ...onScreen.map((gate) => gate.resource)])].map(lockOf),
    leases: () => leases ??= held(isLease),
    browsers: () => browsers ??= held((resource) => resource.startsWith(BROWSER_PREFIX)),
    events: [],
    wake: [],
  };
  return world;
}

/** A decision is made at one instant, so it asks the system about each process only once. */
function livenessOnce(host: Host): World["liveness"] {
  const known: Record<string, Liveness> = {};
  return (id: ProcessId) => known[`${id.pid}-${id.started}-${id.space}`] ??= liveness(host, id);
}

function readFocus({ home, host }: Store): Focus {
  const saved = readQuickly<{ boot: string; focus: Focus }>(`${home}/screen`);
  return { ...newFocus(), ...saved?.boot === host.boot && saved.focus };
}

function read(store: Store, resource: string): Lock {
  // Most looks are at a lock that has no files. Checking for its folder is cheaper than failing to read each of them.
  const folder = folderOf(store, resource);
  return ifExists(() => Deno.statSync(folder)) ? load(store, resource, folder).lock : freeLock(resource, 0);
}

interface Saved {
  boot: string;
  lock?: Lock;
}

function load(store: Store, resource: string, folder: string): { lock: Lock; intact: boolean } {
  const { boot } = store.host;
  const saved = readQuickly<Saved>(`${folder}/state`);
  if (saved?.boot === boot && saved.lock?.resource === resource) return { lock: saved.lock, intact: true };
  const recovered = recoverLock(folder, resource, { boot, now: store.host.now(), config: store.config });
  return { lock: recovered ?? freeLock(resource, tokenFloor(store.home)), intact: false };
}

function isSpent({ resource, turn, queue, seniority, lapsed }: Lock): boolean {
  return resource !== FOREGROUND && !turn && queue.length + seniority.length + lapsed.length === 0;
}

function forget(store: Store, { resource, token }: Lock): void {
  raiseTokenFloor(store.home, token);
  const folder = folderOf(store, resource);
  if (listFolder(folder).length > 0) Deno.removeSync(folder, { recursive: true });
}

export function describeFailure({ home }: Pick<Store, "home">, error: unknown): unknown {
  if (error instanceof HotdeskError) return error;
  return new HotdeskError("state_unavailable", `cannot use the state folder ${home}: ${(error as Error).message}`, {
    hint: "Make it writable. Inside Codex's sandbox, use `hotdesk mcp` or add the folder to writable_roots",
  });
}
