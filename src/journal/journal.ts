import { lockFile } from "../base/file_lock.ts";
import { makePrivateFolder, STATE_FORMAT } from "../base/files.ts";
import type { HelperHost } from "../base/helper_process.ts";
import type { Config } from "../config/config.ts";
import type { DeskEvent, JournalEntry } from "./event.ts";

/** At this size the journal becomes the one older file that is kept. */
export const ROTATE_BYTES = 4 * 1024 * 1024;

export interface Journal {
  home: string;
  host: HelperHost;
  config: Pick<Config, "notify">;
}

export function journalPaths(home: string): { current: string; older: string } {
  return { current: `${home}/journal.jsonl`, older: `${home}/journal.1.jsonl` };
}

function stamp(event: DeskEvent): JournalEntry {
  return { format: STATE_FORMAT, at: new Date().toISOString(), ...event };
}

/** Journals an event that changes no lock. */
export async function recordEvent(journal: Journal, event: DeskEvent): Promise<void> {
  try {
    makePrivateFolder(journal.home);
  } catch {
    return;
  }
  appendEvents(journal.home, [event]);
  await publishEvents(journal, [event]);
}

/** The quick half of journalling, done under the kernel lock so that entries are in the order of their decisions. */
export function appendEvents(home: string, events: DeskEvent[]): void {
  if (events.length === 0) return;
  const lines = events.map((event) => `${JSON.stringify(stamp(event))}\n`).join("");
  try {
    Deno.writeTextFileSync(journalPaths(home).current, lines, { append: true, mode: 0o600 });
  } catch {
    // The decision is already saved, and stands without its entry.
  }
}

/** The other half: rotation and broadcasts. Neither may fail a turn. */
export async function publishEvents({ home, host, config }: Journal, events: DeskEvent[]): Promise<void> {
  if (events.length === 0) return;
  await rotate(home).catch(() => {});
  if (config.notify) await (await import("./broadcast.ts")).broadcast(host, config.notify, events.map(stamp));
}

async function rotate(home: string): Promise<void> {
  const { current, older } = journalPaths(home);
  const isFull = (): boolean => Deno.statSync(current).size >= ROTATE_BYTES;
  if (!isFull()) return;
  using _mutex = await lockFile(`${home}/journal.mutex`, 100);
  if (isFull()) Deno.renameSync(current, older);
}
