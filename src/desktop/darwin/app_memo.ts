import { lockFile } from "../../base/file_lock.ts";
import { fileKey, listFolder, makePrivateFolder, readState, removeFile, writeState } from "../../base/files.ts";
import { type Mac, processStamp } from "./mac.ts";

/**
 * One fact about one run of an app, in a file that every hotdesk process on this desk can read: for example, when
 * Chrome was asked to build its trees. Two copies of Chrome each have their own, and so does the next run.
 */
export class AppMemo<T> {
  readonly #folder: string;
  readonly #path: string;

  constructor(private readonly mac: Mac, pid: number, topic: string) {
    this.#folder = `${mac.home}/darwin/apps`;
    this.#path = `${this.#folder}/${prefixOf(mac, pid)}${topic}`;
  }

  /** Hold it from `read` to `write`. */
  lock(timeoutMs: number): Promise<Disposable> {
    makePrivateFolder(this.#folder);
    return lockFile(`${this.#path}.lock`, timeoutMs);
  }

  read(): T | undefined {
    return readState<{ value: T }>(`${this.#path}.json`)?.value;
  }

  write(value: T): void {
    makePrivateFolder(this.#folder);
    writeState(`${this.#path}.json`, { value });
    // Remove the files of runs that have ended. Their lock files are safe to remove too, since no later run has the
    // same prefix.
    for (const name of listFolder(this.#folder)) {
      if (!name.startsWith(prefixOf(this.mac, parseInt(name) || 0))) removeFile(`${this.#folder}/${name}`);
    }
  }
}

function prefixOf(mac: Mac, pid: number): string {
  return `${pid}-${fileKey(processStamp(mac, pid))}-`;
}
