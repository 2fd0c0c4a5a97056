import { HotdeskError, needsForeground } from "../../base/errors.ts";
import { quote } from "../../base/text.ts";
import { delay, poll } from "../../base/waiting.ts";
import type { Sent, Target } from "../content.ts";
import { plainKey } from "../input.ts";
import { pickOption } from "../options.ts";
import type { Window } from "../screen.ts";
import { isFirefox } from "./atspi/toolkits.ts";
import { ROLE } from "./atspi/vocabulary.ts";
import { isDrawnByPage, isSelect } from "./controls.ts";
import { isInDialog, mustReach } from "./elements.ts";
import { focusedIn, layoutOf } from "./layout.ts";
import { LAG_MS, type Session } from "./session.ts";
import { opensList, takesEvents } from "./window_events.ts";
import { endPretence, pretendFocus, sendKeys } from "./x11/synthetic.ts";
import { activeWindow, xidOf } from "./x11/window_manager.ts";

/** Chromium ignores a dialog's buttons for half a second after it appears, against clickjacking. */
const DIALOG_GUARD_MS = 600;

export async function press(session: Session, target: Target): Promise<Sent> {
  // The wait comes first, since the dialog may close during it.
  if (isInDialog(target.locator)) await delay(DIALOG_GUARD_MS, session.op.signal);
  const { node, element: { role, chrome }, states } = await mustReach(session, target);
  if (role === "combobox" && await isSelect(node)) throw opensList();
  // Rule 10.
  if (chrome && states.has("hasPopup")) throw needsForeground("an open menu would take the person's keyboard");
  await session.op.fence();
  // Pressing a button takes the focus from a field, which is what commits that field. A page is told of it only while
  // its window has the focus, so the window is made to believe that it has.
  if (!chrome && await takesEvents(session, target.window)) {
    if ((role === "button" || role === "link") && !isInDialog(target.locator)) await freeToAsk(session, target.window);
    await pretendFocus(session.display, xidOf(target.window));
  }
  if (!await node.doAction()) {
    throw needsForeground(`the app offers no way to press this ${role} in the background`);
  }
  return {};
}

/**
 * Chromium shows a `confirm` only in the window that got the focus last, and one that still believes that it has it
 * cannot get it again. So that belief is ended first, unless the page has a list open which would close.
 */
async function freeToAsk(session: Session, window: Window): Promise<void> {
  const { frame, page } = await layoutOf(session, window);
  if (!page || await frame.is("active")) return;
  const states = await (await focusedIn(page))?.states();
  if (!states?.has("editable") && !states?.has("expanded")) await endPretence(session.display, window);
}

export async function select(session: Session, target: Target, label: string): Promise<Sent> {
  const { node, element } = await mustReach(session, target);
  const isOwn = element.role === "listbox" || !await isDrawnByPage(node);
  const options = isOwn ? await node.find({ roles: [ROLE.menuItem, ROLE.listItem] }) : [];
  const labels = await Promise.all(options.map((option) => option.name()));
  const index = pickOption(labels, label);
  const option = options[index];
  const locator = { ...target.locator, key: option.key };
  const sent = { lagMs: LAG_MS, option: { label: labels[index], locator } };
  if (!await option.is("sensitive")) {
    throw new HotdeskError("element_disabled", `the option ${quote(labels[index])} is disabled`);
  }
  if (await option.is("selected")) return sent;

  await session.op.fence();
  if (!isFirefox(node) || element.role !== "combobox") await option.doAction();
  else {
    // Firefox's drop-down lists answer only to keys, which are safe to send only to the front window.
    const xid = xidOf(target.window);
    if (await activeWindow(session.display) !== xid) throw needsForeground("Firefox picks options only from keys");
    await node.grabFocus();
    if (!await poll(() => node.is("focused"), { timeoutMs: LAG_MS, op: session.op })) return sent;
    const enabled = await Promise.all(options.slice(0, index).map((earlier) => earlier.is("sensitive")));
    const keys = ["Home", ...enabled.filter(Boolean).map(() => "Down")];
    await sendKeys(session, xid, keys.map(plainKey));
  }
  return sent;
}
