import type { Display } from "./display.ts";

const QUERY_INFO = 1;
const ON = 1;
const EXTERNAL = 2;

/**
 * X has no notion of a lock. A locker such as xss-lock registers as the external screen saver, so that
 * counts; the server's own blanking, which any input ends, does not.
 */
export async function screenSaver(display: Display): Promise<{ idleMs: number; locked: boolean } | undefined> {
  const opcode = await display.extension("MIT-SCREEN-SAVER");
  const info = opcode === undefined ? undefined : await display.ask(opcode, QUERY_INFO, display.root);
  return info && {
    idleMs: info.getUint32(16, true),
    locked: info.getUint8(1) === ON && info.getUint8(24) === EXTERNAL,
  };
}
