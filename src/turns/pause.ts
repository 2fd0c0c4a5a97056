import { makePrivateFolder, readState, removeFile, writeState } from "../base/files.ts";
import { recordEvent } from "../journal/journal.ts";
import { listResources, peekLock } from "../store/store.ts";
import { wake } from "../store/wake.ts";
import type { Desk } from "./desk.ts";

export interface Pause {
  /** Wall-clock milliseconds, because a person means the time on their watch. Absent: until `resume`. */
  until?: number;
}

const pausePath = ({ home }: Desk): string => `${home}/paused.json`;

export function currentPause(desk: Desk): Pause | undefined {
  const pause = readState<Pause>(pausePath(desk));
  return pause && (pause.until ?? Infinity) > Date.now() ? pause : undefined;
}

export async function pause(desk: Desk, forMs?: number): Promise<Pause> {
  const state = { until: forMs === undefined ? undefined : Date.now() + forMs };
  makePrivateFolder(desk.home);
  writeState(pausePath(desk), state);
  for (const resource of listResources(desk)) {
    wake(desk.host, peekLock(desk, resource).lock.queue.map(({ process }) => process));
  }
  await recordEvent(desk, { event: "paused" });
  return state;
}

export async function resume(desk: Desk): Promise<void> {
  removeFile(pausePath(desk));
  await recordEvent(desk, { event: "resumed" });
}
