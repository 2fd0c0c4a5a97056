import { HotdeskError } from "../../base/errors.ts";
import { poll } from "../../base/waiting.ts";
import type { Sent, WindowDetails } from "../content.ts";
import type { Window } from "../screen.ts";
import { DEADLINE_MS } from "./atspi/bus.ts";
import { ROLE } from "./atspi/vocabulary.ts";
import { pageIn, tabsIn } from "./browser_window.ts";
import { familyOf } from "./browsers.ts";
import { tabTitle } from "./controls.ts";
import { frameOf } from "./frames.ts";
import { findAmong, isFirefox, layoutOf, surroundings, visiblePage } from "./layout.ts";
import { LAG_MS, type Session } from "./session.ts";
import { fieldText } from "./text.ts";
import { firefoxTakesKeys, focusField, mustTakeKeys, plainKey, selectOrErase } from "./typing.ts";
import { keysFor } from "./x11/keymap.ts";
import { sendKeys } from "./x11/synthetic.ts";
import { activeWindow, xidOf } from "./x11/window_manager.ts";

/** Nothing for a window that is no browser's, or cannot be read just now. */
export async function detailsOf(session: Session, window: Window): Promise<WindowDetails> {
  try {
    if (familyOf(window.app) && await session.registry.app(window.pid)) return await readTabs(session, window);
  } catch (error) {
    if (!(error instanceof HotdeskError) || session.op.signal.aborted) throw error;
    session.op.log(`reading the tabs of ${window.id} failed: ${error.message}`);
  }
  return { tabs: [] };
}

async function readTabs(session: Session, window: Window): Promise<WindowDetails> {
  const frame = await frameOf(session, window);
  const page = await visiblePage(frame);
  const [url, nodes] = await Promise.all([page?.url(), tabsIn({ frame, page })]);
  // Only Firefox exposes its hidden tabs' documents, and only their titles tell which is which.
  const documents = isFirefox(frame) && nodes.length > 1 ? await frame.find({ roles: [ROLE.documentWeb] }) : [];
  const titles = await Promise.all(documents.map((document) => document.name()));
  const tabs = await Promise.all(nodes.map(async (tab) => {
    const [title, selected] = await Promise.all([tab.name().then(tabTitle), tab.is("selected")]);
    const own = documents.filter((_, i) => titles[i] === title);
    return { title, url: selected ? url : own.length === 1 ? await own[0].url() : undefined };
  }));
  return { url, tabs };
}

/** Types the address into the address bar, as no browser takes one through AT-SPI. */
export async function navigate(session: Session, window: Window, url: string): Promise<Sent> {
  const xid = xidOf(window);
  await mustTakeKeys(session.display, xid);
  const layout = await layoutOf(session, window);
  const { frame, page } = layout;
  const search = { roles: [ROLE.entry, ROLE.comboBox], states: ["editable" as const, "showing" as const] };
  const [addressBar] = page ? await findAmong(await surroundings(layout), search) : [];
  if (!page || !addressBar) throw new HotdeskError("unsupported", `window ${window.id} has no address bar`);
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
