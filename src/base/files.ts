/** The result of a file operation, or undefined when its path does not exist. */
export function ifExists<T>(operation: () => T): T | undefined {
  try {
    return operation();
  } catch (error) {
    // By code, since the offline build's Deno 1.41 throws no NotADirectory.
    if (error instanceof Deno.errors.NotFound || (error as { code?: string }).code === "ENOTDIR") return undefined;
    throw error;
  }
}

export function baseName(path: string): string {
  return path.slice(path.lastIndexOf("/") + 1);
}

/** Links and `..` are left as they are. */
export function absolutePath(path: string): string {
  return path.startsWith("/") ? path : `${Deno.cwd()}/${path}`;
}

/** Creates a folder, and its parents, that only this user can enter. */
export function makePrivateFolder(path: string): void {
  Deno.mkdirSync(path, { recursive: true, mode: 0o700 });
}

export function listFolder(path: string): string[] {
  return ifExists(() => Array.from(Deno.readDirSync(path), (entry) => entry.name)) ?? [];
}

export function removeFile(path: string): void {
  ifExists(() => Deno.removeSync(path));
}

/** Text that a person saved: UTF-8, with any byte order mark dropped. */
export function readUserText(path: string): string {
  return new TextDecoder().decode(Deno.readFileSync(path));
}

/** The version that every state file carries. */
export const STATE_FORMAT = 1;

/** A state file's value; undefined when it is missing, torn or of another format. */
export function readState<T>(path: string): T | undefined {
  const text = ifExists(() => Deno.readTextFileSync(path));
  try {
    const value = text && JSON.parse(text);
    return value?.format === STATE_FORMAT ? value : undefined;
  } catch {
    return undefined;
  }
}

/**
 * Replaces a state file in one step, so that a reader sees the old value or the new. Under a lock, pass one
 * fixed `draft`, so that killed writers leave at most one behind.
 */
export function writeState(path: string, value: object, draft: string = `${path}.${Deno.pid}.draft`): void {
  try {
    Deno.writeTextFileSync(draft, JSON.stringify({ format: STATE_FORMAT, ...value }), { mode: 0o600 });
    Deno.renameSync(draft, path);
  } catch (error) {
    removeFile(draft);
    throw error;
  }
}

/** A safe file name for any name (64-bit FNV-1a), so that `../x` is never a path and case always counts. */
export function fileKey(name: string): string {
  let hash = 0xcbf29ce484222325n;
  for (let i = 0; i < name.length; i++) hash = BigInt.asUintN(64, (hash ^ BigInt(name.charCodeAt(i))) * 0x100000001b3n);
  return hash.toString(16).padStart(16, "0");
}
