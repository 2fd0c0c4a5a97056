// The source's side of XDND, by messages alone: the real pointer does not move.
import { poll } from "../../../base/waiting.ts";
import type { Point } from "../../input.ts";
import { DEADLINE_MS, unresponsive } from "../atspi/bus.ts";
import { exclusively, type XSession } from "../session.ts";
import { offer } from "./selection.ts";
import { CLIENT_MESSAGE, clientMessage } from "./window_manager.ts";

const VERSION = 5;
/** The browser says no until it has heard from its page, so the offer is repeated for a while. */
const ACCEPTING = { timeoutMs: 3000 };
const ANSWERING = { timeoutMs: DEADLINE_MS };

/** False when the window would not take it at that point of the screen. */
export async function drop(session: XSession, xid: number, at: Point, type: string, content: string): Promise<boolean> {
  const { display, op } = session;
  const names = ["Enter", "Position", "Status", "Leave", "Drop", "Finished", "ActionCopy"];
  const [offered, enter, position, status, leave, dropped, finished, copy] = await Promise.all(
    [type, ...names.map((name) => `Xdnd${name}`)].map((name) => display.atom(name)),
  );
  using _lock = await exclusively(session, "drop");
  using source = await offer(display, "XdndSelection", [type], content);
  const answers = new Map<number, number>();
  using _listening = display.listen(source.xid, 0, (event) => {
    const isMessage = (event.getUint8(0) & 0x7f) === CLIENT_MESSAGE;
    if (isMessage) answers.set(event.getUint32(8, true), event.getUint32(16, true));
  });

  function send(message: number, ...words: number[]): void {
    display.sendEvent(xid, 0, clientMessage(xid, message, [source.xid, ...words]));
  }
  /** The first bit of an answer says yes. */
  async function answerTo(awaited: number): Promise<boolean> {
    answers.delete(awaited);
    if (!await poll(() => display.sync().then(() => answers.has(awaited)), ANSWERING)) throw unresponsive();
    return (answers.get(awaited)! & 1) === 1;
  }

  send(enter, VERSION << 24, offered);
  let isWanted: boolean | undefined;
  try {
    const hover = (): Promise<boolean> => (send(position, 0, at.x << 16 | at.y, 0, copy), answerTo(status));
    const isAccepted = await poll(hover, { ...ACCEPTING, op });
    await op.fence();
    isWanted = isAccepted;
  } finally {
    send(isWanted ? dropped : leave, 0, 0);
    display.flush();
  }
  if (isWanted) await answerTo(finished);
  return !!isWanted;
}
