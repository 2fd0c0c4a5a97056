import { HotdeskError } from "../../base/errors.ts";
import type { WindowDetails } from "../content.ts";
import type { Window } from "../screen.ts";
import { isFirefox } from "./atspi/toolkits.ts";
import { ROLE } from "./atspi/vocabulary.ts";
import { tabsIn } from "./browser_window.ts";
import { familyOf } from "./browsers.ts";
import { tabTitle } from "./controls.ts";
import { frameOf } from "./frames.ts";
import type { Session } from "./session.ts";
import { shownPage } from "./shown_page.ts";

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
  const [shown, nodes] = await Promise.all([shownPage(frame), tabsIn(frame)]);
  const url = shown?.url;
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
