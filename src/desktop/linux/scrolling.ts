import { HotdeskError } from "../../base/errors.ts";
import { poll } from "../../base/waiting.ts";
import type { Sent, Target } from "../content.ts";
import { centreOf } from "../input.ts";
import type { Accessible } from "./atspi/accessible.ts";
import { ROLE } from "./atspi/vocabulary.ts";
import { mustLocate } from "./elements.ts";
import { isBrowser } from "./layout.ts";
import { LAG_MS, type Session } from "./session.ts";
import { xidOf } from "./x11/window_manager.ts";
import { areaOf } from "./x11/windows.ts";

export async function scrollIntoView(session: Session, target: Target): Promise<Sent> {
  const { node, states } = await mustLocate(session, target);
  await session.op.fence();
  if (isBrowser(node)) await scrollPage(session, node, xidOf(target.window));
  else if (!await node.scrollTo() && !states.has("showing")) await pageThrough(session, node);
  return { lagMs: LAG_MS };
}

export async function isInView(session: Session, target: Target): Promise<boolean> {
  return await (await mustLocate(session, target)).node.is("showing");
}

/** A browser stops at the page's edge, where a fixed header may cover the element, and a drag scrolls the page. */
async function scrollPage({ display, op }: Session, node: Accessible, xid: number): Promise<void> {
  if (await showsCentre(node)) return;
  await node.scrollTo();
  if (!await poll(() => node.is("showing"), { timeoutMs: LAG_MS, op })) return;
  await node.scrollToPoint({ x: (await node.extents()).x, y: centreOf(await areaOf(display, xid)).y });
}

/** An element is called showing as soon as its edge is, so its centre is checked against all that could clip it. */
async function showsCentre(node: Accessible): Promise<boolean> {
  if (!await node.is("showing")) return false;
  const centre = centreOf(await node.extents());
  for (let outer = await node.parent(); outer; outer = await outer.parent()) {
    const { x, y, width, height } = await outer.extents();
    const isInside = centre.x >= x && centre.x <= x + width && centre.y >= y && centre.y <= y + height;
    if (width > 0 && height > 0 && !isInside) return false;
  }
  return true;
}

/** GTK 3 neither scrolls to a widget nor tells where a hidden one is, so its scroll bar is moved until it shows. */
async function pageThrough({ op }: Session, node: Accessible): Promise<void> {
  let pane = await node.parent();
  while (pane && await pane.role() !== ROLE.scrollPane) pane = await pane.parent();
  const bar = (await pane?.find({ roles: [ROLE.scrollBar], states: ["vertical"] }))?.at(-1);
  if (!pane || !bar) throw new HotdeskError("unsupported", "the app offers no way to scroll to this element");
  const step = Math.max(1, (await pane.extents()).height / 2);
  for (let position = 0;; position += step) {
    await op.fence();
    await bar.setNumber(position);
    const reached = await bar.number() ?? 0;
    // So far only its edge may show.
    if (await node.is("showing")) return void await bar.setNumber(position + step / 2);
    if (reached < position - 1) return;
  }
}
