// Giving an element the focus within its window.
import type { AxStatus } from "../../../ffi/darwin/accessibility.ts";
import { needsForeground } from "../../base/errors.ts";
import { poll } from "../../base/waiting.ts";
import { requireRoute, trialFlagOf } from "./habits.ts";
import { isAppInFront, keepingKeyWindow } from "./key_window.ts";
import type { Control } from "./locators.ts";
import { isChromium } from "./outline.ts";
import type { Tree } from "./tree.ts";

const PRESS_MS = 500;
const FOCUS_MS = 1500;

const isInWebKit = ({ page }: Control): boolean => !!page && !isChromium(page);

export async function giveFocus(tree: Tree, control: Control): Promise<AxStatus> {
  if (control.node.attributes.AXFocused) return "done";
  const move = (): Promise<AxStatus> => moveFocus(tree, control);
  return await (isInWebKit(control) ? keepingKeyWindow(tree, move) : move());
}

/**
 * Call it inside `keepingKeyWindow` or `asKeyWindow`. Setting AXFocused in a page makes WebKit ask Safari for the
 * focus, which may bring Safari forward. So a field is pressed first, and AXFocused is set in the background only where
 * the self-test has seen that to be safe.
 */
export async function moveFocus(tree: Tree, control: Control): Promise<AxStatus> {
  const { mac, session, window } = tree;
  const { node: { element }, role } = control;
  await mac.op.fence();
  if (!isInWebKit(control)) return await session.set(element, "AXFocused", true);

  // A press focuses a field from within the page, and asks Safari for nothing. The self-test's own window skips it,
  // since the self-test is there to see what setting AXFocused does.
  const mayPress = (role === "textbox" || role === "password") && !trialFlagOf(mac, window).read();
  if (mayPress && await session.perform(element, "AXPress") === "done" && await hasFocus(tree, control, PRESS_MS)) {
    return "done";
  }
  if (!await isAppInFront(tree)) requireRoute(mac, window, "focus");
  await mac.op.fence();
  const status = await session.set(element, "AXFocused", true);
  if (status === "done") await mustHaveFocus(tree, control);
  return status;
}

export async function mustHaveFocus(tree: Tree, control: Control): Promise<void> {
  if (await hasFocus(tree, control, FOCUS_MS)) return;
  throw needsForeground("it did not take the focus, so what followed could have gone to another element");
}

function hasFocus(tree: Tree, { node }: Control, timeoutMs: number): Promise<unknown> {
  return poll(() => tree.attribute(node.element, "AXFocused"), { timeoutMs, op: tree.mac.op });
}
