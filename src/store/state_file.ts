// State that is written often, under the kernel lock, and read without it.
import { readState, removeFile, writeState } from "../base/files.ts";

/** A rename over a file makes ext4 write it out, at ten times the cost, and this state need not outlive the boot. */
export function saveQuickly(stem: string, value: object): void {
  writeState(`${stem}.next`, value, `${stem}.draft`);
  removeFile(`${stem}.json`);
  Deno.renameSync(`${stem}.next`, `${stem}.json`);
}

/** In the middle of a save, the state is under its other name, and may move back before that is read. */
export function readQuickly<T>(stem: string): T | undefined {
  return readState(`${stem}.json`) ?? readState(`${stem}.next`) ?? readState(`${stem}.json`);
}
