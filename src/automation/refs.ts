import { HotdeskError } from "../base/errors.ts";
import { lockFile } from "../base/file_lock.ts";
import { fileKey, ifExists, listFolder, makePrivateFolder, readState, removeFile, writeState } from "../base/files.ts";
import type { Element, Locator } from "../desktop/content.ts";
import { sameWindow, type Window, type WindowId, type WindowKey } from "../desktop/screen.ts";

/** The most elements that one `discover` lists, and that one owner can have numbered in one window. */
export const MAX_REFS = 10_000;

/** The most files kept, over all owners: one for each window discovered, and up to two for its owner. */
export const MAX_FILES = 256;

/** The most windows that an owner is known to have seen. */
const MAX_KNOWN = 500;
const LOCK_TIMEOUT_MS = 10_000;

/** An element as it was numbered. Its name is kept only as a hash, since a page may put typed text there. */
export interface Ref {
  ref: number;
  locator: Locator;
  label: string;
}

interface RefFile {
  /** Absent in the first files of format 1. */
  window?: WindowKey;
  title: string;
  /** The latest listing first. */
  refs: Ref[];
}

export type FoundRef = Ref & { window: WindowId; windowKey?: WindowKey };

export interface Discovery {
  window: Window;
  elements: Element[];
  /** Whether these are all of the window's elements. */
  complete: boolean;
  /** It is known that the window has not moved on to another page, whatever its title. */
  isSamePage?: boolean;
}

export function labelOf({ role, name }: Element): string {
  return fileKey(`${role} ${name}`);
}

/** What one owner's numbers mean: its refs, its windows' ids, and the indexes of its last `windows` listing. */
export class Refs {
  readonly #folder: string;
  readonly #prefix: string;

  constructor(home: string, owner: string) {
    this.#folder = `${home}/refs`;
    this.#prefix = `${fileKey(owner)}.`;
  }

  /** Each element's number. One counter serves the whole desk, so no number ever means two things. */
  async number({ window, elements, complete, isSamePage }: Discovery): Promise<number[]> {
    makePrivateFolder(this.#folder);
    using _lock = await lockFile(`${this.#folder}/lock`, LOCK_TIMEOUT_MS);
    const saved = readState<RefFile>(this.#path(window.id));
    const before = saved?.window && !sameWindow(saved.window, window) ? undefined : saved;
    const unlisted = new Map(before?.refs.map((known) => [known.locator.key, known]));
    const first = this.#next();
    let next = first;
    let samePage = isSamePage || before?.title === fileKey(window.title);

    const listed = elements.map((element): Ref => {
      const { locator } = element;
      const label = labelOf(element);
      const known = unlisted.get(locator.key);
      unlisted.delete(locator.key);
      samePage ||= known !== undefined && !element.chrome;
      return { ref: known?.label === label ? known.ref : next++, locator, label };
    });
    // What a partial listing left out may still be there, unless the window has moved on to another page.
    const kept = complete || (!samePage && elements.length > 0) ? [] : unlisted.values();

    if (next > first) writeState(`${this.#folder}/next`, { next });
    const refs = [...listed, ...kept].slice(0, MAX_REFS);
    writeState(this.#path(window.id), { window: keyOf(window), title: fileKey(window.title), refs });
    return listed.map(({ ref }) => ref);
  }

  find(ref: number): FoundRef {
    const mine = this.#search(ref, this.#prefix);
    if (mine) return mine;
    const hint = "Run `hotdesk discover` and use a number from its answer";
    if (ref >= this.#next()) throw new HotdeskError("no_such_element", `no element has the number ${ref}`, { hint });
    if (!this.#search(ref, "")) throw new HotdeskError("stale_ref", `element ${ref} is gone`, { hint });
    throw new HotdeskError("no_such_element", `element ${ref} was numbered for another owner`, {
      hint: `${hint}, with the same --owner each time`,
    });
  }

  saveListing(windows: Pick<Window, "id" | "app">[]): void {
    makePrivateFolder(this.#folder);
    writeState(this.#path("listing"), { windows: windows.map(({ id, app }) => ({ id, app })) });
  }

  listing(): Pick<Window, "id" | "app">[] {
    return readState<{ windows: Window[] }>(this.#path("listing"))?.windows ?? [];
  }

  /** Rule 9: remembers which windows the owner means by these ids, also after they have closed. */
  learn(windows: WindowKey[]): void {
    const known = this.#known();
    const fresh = windows.filter((window) => !known.some((old) => sameWindow(old, window))).map(keyOf);
    if (fresh.length === 0) return;
    const kept = known.filter(({ id }) => !fresh.some((window) => window.id === id));
    makePrivateFolder(this.#folder);
    writeState(this.#path("known"), { windows: [...fresh, ...kept].slice(0, MAX_KNOWN) });
  }

  /** Whether this window has reused the id of another, now closed, that the owner still means by it. */
  knewAnother(window: WindowKey): boolean {
    return this.#known().some((old) => old.id === window.id && !sameWindow(old, window));
  }

  #known(): WindowKey[] {
    return readState<{ windows: WindowKey[] }>(this.#path("known"))?.windows ?? [];
  }

  /** Drops every owner's refs to windows that were closed by `listedAt`, then the least recently used files. */
  prune(open: Window[], listedAt: number): void {
    const wanted = new Set(["listing", "known", ...open.map(({ id }) => id)]);
    const files = this.#files("").map(({ path, subject }) => {
      const used = ifExists(() => Deno.statSync(path))?.mtime?.getTime() ?? 0;
      return { path, used, closed: !wanted.has(subject) && used < listedAt };
    });
    const surplus = files.filter(({ closed }) => !closed).sort((a, b) => b.used - a.used).slice(MAX_FILES);
    for (const { path } of [...files.filter(({ closed }) => closed), ...surplus]) removeFile(path);
  }

  #next(): number {
    const counter = readState<{ next: number }>(`${this.#folder}/next`);
    if (counter) return counter.next;
    const inUse = this.#files("").flatMap(({ path }) => readState<RefFile>(path)?.refs ?? []);
    return inUse.reduce((highest, { ref }) => Math.max(highest, ref), 0) + 1;
  }

  #search(ref: number, prefix: string): FoundRef | undefined {
    for (const { path, subject } of this.#files(prefix)) {
      const file = readState<RefFile>(path);
      const found = file?.refs?.find((known) => known.ref === ref);
      if (found) return { ...found, window: subject, windowKey: file!.window };
    }
  }

  #path(subject: WindowId | "listing" | "known"): string {
    return `${this.#folder}/${this.#prefix}${subject}.json`;
  }

  #files(prefix: string): { path: string; subject: string }[] {
    return listFolder(this.#folder)
      .filter((name) => name.startsWith(prefix) && name.endsWith(".json"))
      .map((name) => ({ path: `${this.#folder}/${name}`, subject: name.split(".")[1] }));
  }
}

function keyOf({ id, process }: WindowKey): WindowKey {
  return { id, process };
}
