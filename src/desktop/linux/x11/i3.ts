// i3 4.22 has a workspace only while it is shown or has a window. So the numbers of the rest shift, and one that has
// gone can be made again only through i3's own socket.
import type { Display } from "./display.ts";

const MAGIC = "i3-ipc";
const RUN_COMMAND = 0;
const REPLY_TIMEOUT_MS = 2000;

/** Empty under any other window manager. */
export function i3Socket(display: Display): Promise<string> {
  return display.text(display.root, "I3_SOCKET_PATH");
}

export async function makeI3Workspace(display: Display, name: string): Promise<void> {
  const encoder = new TextEncoder();
  const command = encoder.encode(`workspace --no-auto-back-and-forth "${name.replace(/["\\]/g, "\\$&")}"`);
  const header = new Uint8Array(Uint32Array.of(command.length, RUN_COMMAND).buffer);
  using socket = await Deno.connect({ transport: "unix", path: await i3Socket(display) });
  await socket.write(Uint8Array.of(...encoder.encode(MAGIC), ...header, ...command));
  // It replies once it has done so. Closing the socket ends the wait for one that is stuck.
  const limit = setTimeout(() => socket.close(), REPLY_TIMEOUT_MS);
  await socket.read(new Uint8Array(1024)).finally(() => clearTimeout(limit));
}
