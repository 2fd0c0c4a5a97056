// Going to another page, through the browser's own address bar and buttons.
import { HotdeskError, needsForeground } from "../../base/errors.ts";
import { poll } from "../../base/waiting.ts";
import type { HistoryStep, Sent } from "../content.ts";
import { keysFor, plainKey } from "../input.ts";
import type { Window } from "../screen.ts";
import type { Accessible } from "./atspi/accessible.ts";
import { DEADLINE_MS } from "./atspi/bus.ts";
import { isFirefox } from "./atspi/toolkits.ts";
import { ROLE } from "./atspi/vocabulary.ts";
import { pageIn } from "./browser_window.ts";
import { selectOrErase } from "./erasing.ts";
import { layoutOf } from "./layout.ts";
import { LAG_MS, type Session } from "./session.ts";
import { classesOf, findAmong, type Layout, surroundings } from "./surroundings.ts";
import { fieldText } from "./text.ts";
import { firefoxTakesKeys, focusField, mustTakeKeys } from "./typing.ts";
import { pretendFocus, sendKeys } from "./x11/synthetic.ts";
import { activeWindow, xidOf } from "./x11/window_manager.ts";

/** Chromium's Back and Forward buttons have one class, and come in that order. */
const TOOLBAR: Record<HistoryStep | "address", [chromium: string, firefox: string]> = {
  address: ["OmniboxViewViews", "urlbar-input"],
  back: ["BackForwardButton", "back-button"],
  forward: ["BackForwardButton", "forward-button"],
  reload: ["ReloadButton", "reload-button"],
};

/** By its class, since a bubble such as "Save password?" has fields and buttons too. */
async function inToolbar(layout: Layout, which: keyof typeof TOOLBAR): Promise<Accessible | undefined> {
  const roles = which === "address" ? [ROLE.entry, ROLE.comboBox] : [ROLE.pushButton];
  const controls = await findAmong(await surroundings(layout), { roles, states: ["showing"] });
  const classes = await classesOf(controls);
  const found = controls.filter((_, at) => classes[at] === TOOLBAR[which][+isFirefox(layout.frame)]);
  return found.at(which === "forward" ? -1 : 0);
}

export async function stepInHistory(session: Session, window: Window, step: HistoryStep): Promise<Sent> {
  const layout = await layoutOf(session, window);
  const button = await inToolbar(layout, step);
  if (!button) throw needsForeground(`${window.id} shows no ${step} button`);
  if (!await button.is("sensitive")) throw new HotdeskError("element_disabled", `there is no page to go ${step} to`);
  const leaving = await pageIn(layout.frame);
  await session.op.fence();
  // Reload focuses the page, for which Chromium would bring the window forward, unless it believes that it is in front.
  await using _focus = isFirefox(button) ? undefined : await pretendFocus(session.display, xidOf(window));
  await button.doAction();
  return { leaving };
}

/** Types the address into the address bar, as no browser takes one through AT-SPI. */
export async function navigate(session: Session, window: Window, url: string): Promise<Sent> {
  const xid = xidOf(window);
  await mustTakeKeys(session.display, xid);
  const layout = await layoutOf(session, window);
  const { frame } = layout;
  const addressBar = await inToolbar(layout, "address");
  if (!addressBar) throw new HotdeskError("unsupported", `window ${window.id} has no address bar`);
  if (isFirefox(frame) && await activeWindow(session.display) !== xid) throw firefoxTakesKeys();

  const { href } = new URL(url);
  await session.op.fence();
  await using _focus = await focusField(session, xid, addressBar);
  // In Firefox this has the foreground, where the selection is the agent's to take.
  if (isFirefox(frame)) await sendKeys(session, xid, [{ key: "a", modifiers: ["ctrl"] }]);
  else await selectOrErase(session, xid, addressBar);
  // Delete removes what the browser has completed the address with.
  await sendKeys(session, xid, [...keysFor(href), plainKey("Delete")]);
  if (!await poll(async () => await fieldText(addressBar) === href, { timeoutMs: DEADLINE_MS, op: session.op })) {
    throw new HotdeskError("failed", "the address bar did not take the address", { retry: "safe" });
  }
  // The old page may have moved on by itself during the typing.
  const leaving = await pageIn(frame);
  await sendKeys(session, xid, [plainKey("Enter")]);
  // Chromium may keep reporting the old address after a jump within the page, so that is not worth a long wait.
  const isJump = href.includes("#") && href.split("#")[0] === leaving?.url.split("#")[0];
  return { leaving, ...isJump && { lagMs: LAG_MS } };
}
