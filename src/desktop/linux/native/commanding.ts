// Calls that make an app run one of its commands, which may be to show a modal dialog and wait there, inside the call.
import { needsForeground } from "../../../base/errors.ts";
import { dropped } from "../../../base/operation.ts";
import { Accessible } from "../atspi/accessible.ts";
import { Bus } from "../atspi/bus.ts";
import { isGtk4, isQt } from "../atspi/toolkits.ts";
import type { NativeWindow } from "./widgets.ts";

/** Runs the node's first action of this kind, and says whether the app took it. */
export async function runAction(
  app: NativeWindow,
  node: Accessible,
  isWanted: (name: string) => boolean,
): Promise<boolean> {
  const index = (await node.actionNames()).findIndex(isWanted);
  return index >= 0 && await command(app, node, "Action", "DoAction", index);
}

export function selectChild(app: NativeWindow, list: Accessible, index: number): Promise<boolean> {
  return command(app, list, "Selection", "SelectChild", index);
}

/**
 * Qt 5 does not answer such a call while its dialog is open, but does answer the next one.
 *
 * GTK 3.24 answers an action first, and then hears nothing on that connection until the dialog has closed, so the call
 * gets a connection of its own. If anything arrives there meanwhile, even the news that it has closed, the next key
 * that is typed in the app deadlocks it: the accessibility bridge reports the key, and goes back into the connection
 * that it is still in. So the call carries hotdesk's end of the connection, which the app holds until it returns.
 */
async function command(
  { op }: NativeWindow,
  node: Accessible,
  face: string,
  member: string,
  index: number,
): Promise<boolean> {
  if (isGtk4(node)) return await node.act(face, member, [["i", index]]);
  if (isQt(node)) {
    node.act(face, member, [["i", index]]).catch(dropped(op, "waiting for an action's answer"));
    return await node.role().then(() => true);
  }
  using bus = node.peer.address ? Bus.toPeer(node.peer.address) : undefined;
  if (!bus) throw needsForeground("this app has only one connection for accessibility, where a dialog could freeze it");
  const aside = new Accessible({ ...node.peer, bus }, node.path);
  await aside.role(); // A descriptor can be sent only after the handshake.
  return await aside.act(face, member, [["i", index], bus.keepOpen]);
}
