// What i3 4.22 does differently from other window managers.
import { type Display, OP } from "./display.ts";

const [ATOM, REPLACE] = [4, 0];
const MAGIC = "i3-ipc";
const RUN_COMMAND = 0;
const REPLY_TIMEOUT_MS = 2000;

/** Empty under any other window manager. */
export function i3Socket(display: Display): Promise<string> {
  return display.text(display.root, "I3_SOCKET_PATH");
}

/** i3 marks a window that is behind another's tab as hidden. Chromium takes that for minimised, and stops its page. */
export async function unmarkHiddenTab(display: Display, xid: number): Promise<void> {
  if (!await i3Socket(display)) return;
  const [states, property, hidden] = await Promise.all([
    display.numbers(xid, "_NET_WM_STATE"),
    display.atom("_NET_WM_STATE"),
    display.atom("_NET_WM_STATE_HIDDEN"),
  ]);
  if (!states.includes(hidden)) return;
  const rest = states.filter((state) => state !== hidden);
  display.tell(OP.changeProperty, REPLACE, xid, property, ATOM, 32, rest.length, ...rest);
  await display.sync();
}

/** i3 drops a workspace that is left empty, and only its own socket can ask for that one again. */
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
