// Scrolling a native window, by its scroll bars.
import { HotdeskError, needsForeground } from "../../../base/errors.ts";
import { poll } from "../../../base/waiting.ts";
import type { Locator, Sent } from "../../content.ts";
import { centreOf, type Direction } from "../../input.ts";
import type { Accessible } from "../atspi/accessible.ts";
import { isGtk4, isQt } from "../atspi/toolkits.ts";
import { ROLE } from "../atspi/vocabulary.ts";
import { LAG_MS } from "../session.ts";
import { runAction } from "./run_action.ts";
import { mustLocate } from "./elements.ts";
import { isInView } from "./places.ts";
import { isSheet } from "./tables.ts";
import { type Branch, branchOf, flatten, type NativeWindow } from "./widgets.ts";

/** An app lays its window out again with its next frame. */
const LAYOUT = { timeoutMs: 1000, intervalMs: 15 };
const PAGING: Partial<Record<Direction, [action: string, isToEnd: boolean]>> = {
  ...{ up: ["decrementBlock", false], top: ["decrementBlock", true] },
  ...{ down: ["incrementBlock", false], bottom: ["incrementBlock", true] },
};

export async function scrollIntoView(app: NativeWindow, locator: Locator): Promise<Sent> {
  const { node, within } = await mustLocate(app, locator);
  const isShown = (): Promise<boolean> => isInView(app, locator);
  if (await isShown()) return {};
  if (within && isSheet(within.table)) {
    throw new HotdeskError("unsupported", "a sheet cannot be scrolled to a cell", {
      hint: "A cell that is out of view can be read with --range, and set with `hotdesk type`",
    });
  }
  await app.op.fence();
  const { pane, bar } = await scrollerAround(app.frame, within?.table.node ?? node);
  const box = await pane.extents();
  if (within) {
    const { table, cells: [{ row }] } = within;
    const end = await bar.property("Value", "MaximumValue", 0);
    await bar.setNumber(end * row / Math.max(1, table.rows - 1));
  } else if (isQt(node) || isGtk4(node)) {
    await bar.setNumber((await bar.number() ?? 0) + centreOf(await node.extents()).y - centreOf(box).y);
  } else await pageThrough(app, node, bar, Math.max(1, box.height / 2));
  await poll(isShown, { ...LAYOUT, op: app.op });
  return { lagMs: LAG_MS };
}

/** The innermost box around the node that has a vertical scroll bar, and what takes that bar's value. */
async function scrollerAround(frame: Accessible, node: Accessible): Promise<{ pane: Accessible; bar: Accessible }> {
  const widgets = flatten(await branchOf(frame));
  // Qt puts the bar in a box of its own.
  const barsOf = ({ children }: Branch): Branch[] =>
    children.flatMap((child) => isQt(node) ? child.children : child).filter(({ role }) => role === ROLE.scrollBar);
  for (let pane = widgets.find((one) => one.node.key === node.key); pane; pane = pane.parent) {
    // GTK shows an overlay bar only under the pointer, so it is not among what is shown.
    const bars = pane.role === ROLE.scrollPane && !isQt(node)
      ? (await pane.node.find({ roles: [ROLE.scrollBar], states: ["vertical"] })).slice(-1)
      : barsOf(pane).map((bar) => bar.node);
    for (const bar of bars) {
      const { width, height } = await bar.extents();
      if (isQt(bar) && width > height) continue;
      // In GTK 4.8 the value is that of the bar's child.
      return { pane: pane.node, bar: await bar.offers("Value") ? bar : (await bar.children())[0] };
    }
  }
  throw new HotdeskError("unsupported", "the app offers no way to scroll to this element", {
    hint: "Bring it into view with `hotdesk scroll --direction down --activate`, aimed at the box that it is in",
  });
}

/** GTK 3 neither scrolls to a widget nor tells where a hidden one is, so its scroll bar is moved until it shows. */
async function pageThrough({ op }: NativeWindow, node: Accessible, bar: Accessible, step: number): Promise<void> {
  for (let position = 0;; position += step) {
    await op.fence();
    await bar.setNumber(position);
    const reached = await bar.number() ?? 0;
    // So far only its edge may show.
    if (await node.is("showing")) return void await bar.setNumber(position + step / 2);
    if (reached < position - 1) return;
  }
}

/**
 * Works only in a LibreOffice document. No other app's scroll bars offer to move by a screenful, and no other app needs
 * it: only LibreOffice leaves what is out of view out of its tree.
 */
export async function scrollBy(app: NativeWindow, direction: Direction, locator?: Locator): Promise<Sent> {
  const [action, isToEnd] = PAGING[direction] ?? [];
  const widgets = flatten(await branchOf(app.frame));
  const document = widgets.find(({ role }) => role === ROLE.documentText);
  const isAimedAt = !locator || document && flatten(document).some(({ node }) => node.key === locator.key);
  const bar = document?.parent?.children.find(({ role, states }) => role === ROLE.scrollBar && states.has("vertical"));
  if (!action || !bar || !isAimedAt) throw needsForeground("the app scrolls only by the real wheel");
  for (let before, now = await bar.node.number(); now !== before; [before, now] = [now, await bar.node.number()]) {
    await app.op.fence();
    await runAction(app, bar.node, (name) => name === action);
    if (!isToEnd) break;
  }
  return {};
}
