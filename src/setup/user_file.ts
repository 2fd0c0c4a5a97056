import { dirname, resolve } from "node:path";
import { HotdeskError } from "../base/errors.ts";
import { ifExists, listFolder, removeFile } from "../base/files.ts";

/** A file that belongs to the user, as it is and as it should be. Undefined text means no file. */
export interface FileEdit {
  path: string;
  before: string | undefined;
  after: string | undefined;
  /** Whether `before` holds anything that hotdesk could not write again. */
  needsBackup: boolean;
}

/** Strict, and with any byte order mark kept, because the text will be written back. */
export function readExactly(path: string): string | undefined {
  try {
    return ifExists(() => new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(Deno.readFileSync(path)));
  } catch (error) {
    throw unusable(path, error instanceof TypeError ? "it is not UTF-8 text" : (error as Error).message);
  }
}

export function unusable(path: string, cause: string): HotdeskError {
  return new HotdeskError("bad_settings", `cannot use ${path}: ${cause}`, {
    hint: "Nothing was changed. Mend that file, or name only the other clients",
  });
}

export function backupPath({ path, before, needsBackup }: FileEdit): string | undefined {
  return needsBackup && before !== undefined ? `${path}.hotdesk-backup` : undefined;
}

export function applyEdit(edit: FileEdit): void {
  const { path, before, after } = edit;
  try {
    const mode = ifExists(() => Deno.statSync(path).mode! & 0o777) ?? 0o600;
    const backup = backupPath(edit);
    if (backup) replaceFile(backup, before!, mode);
    if (after !== undefined) return replaceFile(followLinks(path), after, mode);
    removeFile(path);
    if (listFolder(dirname(path)).length === 0) removeFile(dirname(path));
  } catch (error) {
    throw new HotdeskError("failed", `cannot write ${path}: ${(error as Error).message}`, {
      hint: "Make it writable and run setup again. If another tool manages it, see `hotdesk setup --dry-run --json`",
      retry: "safe",
    });
  }
}

/** In one step, since a running client may read the file at any moment. */
function replaceFile(path: string, text: string, mode: number): void {
  const draft = `${path}.${Deno.pid}.draft`;
  Deno.mkdirSync(dirname(path), { recursive: true });
  try {
    Deno.writeTextFileSync(draft, text, { mode });
    Deno.renameSync(draft, path);
  } finally {
    removeFile(draft);
  }
}

/** Unlike `realPath`, this also follows a link to a file that does not exist yet. */
function followLinks(path: string): string {
  if (!ifExists(() => Deno.lstatSync(path).isSymlink)) return path;
  return followLinks(resolve(Deno.realPathSync(dirname(path)), Deno.readLinkSync(path)));
}
