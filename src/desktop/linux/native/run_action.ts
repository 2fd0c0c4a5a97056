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
  return index >= 0 && await callSafely(app, node, "Action", "DoAction", index);
}

export function selectChild(app: NativeWindow, list: Accessible, index: number): Promise<boolean> {
  return callSafely(app, list, "Selection", "SelectChild", index);
}

/**
 * Makes the call without freezing the app or hotdesk, should it open a modal dialog. Says whether the app took it.
 *
 * GTK 4 needs no care. Qt 5 does not answer the call while the dialog is open, but does answer the next one, so hotdesk
 * asks for the node's role and takes that answer instead.
 *
 * GTK 3.24 answers an action first, and then hears nothing on that connection until the dialog has closed, so the call
 * gets a connection of its own. If anything arrives there meanwhile, even the news that hotdesk has closed it, the next
 * key that is typed in the app deadlocks it: the accessibility bridge reports the key, and re-enters the connection
 * that it is still in. So hotdesk passes its own end of the connection as an argument (`keepOpen`). The app holds that
 * until the call returns, and so sees no close when hotdesk exits.
 */
async function callSafely(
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
