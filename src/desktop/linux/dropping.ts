// Putting text or files into a page as a drag from another app would: whole, with no key and no clipboard.
import { pathToFileURL } from "node:url";
import { HotdeskError, needsForeground } from "../../base/errors.ts";
import type { Action, Sent, Target } from "../content.ts";
import { centreOf, type Point } from "../input.ts";
import type { Accessible } from "./atspi/accessible.ts";
import { isFirefox } from "./atspi/toolkits.ts";
import { mustLocate } from "./elements.ts";
import { boundsOf, isHitAt } from "./places.ts";
import { LAG_MS, type Session } from "./session.ts";
import { mustTakeKeys } from "./typing.ts";
import { drop } from "./x11/drop.ts";
import { activeWindow, xidOf } from "./x11/window_manager.ts";

type Data = Extract<Action, { do: "drop" }>["data"];

/** Keeps a point off a field's border, and off its scroll bar and the grip that resizes it. */
const INSET = { x: 20, y: 3 };

export async function dropOn(session: Session, target: Target, data: Data): Promise<Sent> {
  const xid = xidOf(target.window);
  const { node, element } = await mustLocate(session, target);
  if (isFirefox(node) && await activeWindow(session.display) !== xid) {
    throw needsForeground("the app takes no drop in the background");
  }
  await mustTakeKeys(session.display, xid);
  const at = await placeOn(session, target, node, "text" in data && !!element.value?.trim());
  const [type, content] = "text" in data
    ? [isFirefox(node) ? "text/plain;charset=utf-8" : "UTF8_STRING", data.text]
    : ["text/uri-list", data.files.map((file) => `${pathToFileURL(file)}\r\n`).join("")];
  if (!await drop(session, xid, at, type, content)) throw new HotdeskError("unsupported", "the element takes no drop");
  return { lagMs: LAG_MS };
}

/** Text goes in where it is dropped, so in a field that has some, that is past the end of its last line. */
async function placeOn(session: Session, target: Target, node: Accessible, isAtEnd: boolean): Promise<Point> {
  const { x, y, width, height } = await node.extents();
  const corner = { x: x + width - INSET.x, y: y + height - INSET.y };
  // A code editor's field may be far larger than the part of it that is shown.
  const start = { x: x + Math.min(INSET.x, width >> 1), y: y + Math.min(INSET.x, height) / 2 >> 0 };
  const places = isAtEnd ? [corner, await endOfText(node)] : [centreOf(await boundsOf(session, target)), start];
  for (const place of places) if (await isHitAt(session, target, place) !== false) return place;
  throw new HotdeskError("element_covered", "something in the page covers the element, and would get the drop", {
    hint: `Close what is over it, as with \`hotdesk key Escape --window ${target.window.id}\``,
  });
}

async function endOfText(node: Accessible): Promise<Point> {
  const last = (await node.children()).at(-1);
  if (last) return await endOfText(last);
  const { x, y, width, height } = await node.extents();
  return { x: x + width + 1, y: y + height - INSET.y };
}
