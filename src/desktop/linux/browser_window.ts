// What Chromium and Firefox tell about a window's page and tabs.
import { HotdeskError } from "../../base/errors.ts";
import { fold } from "../../base/text.ts";
import type { BrowserWindow, Page, Staleness, Tabs } from "../content.ts";
import type { Window } from "../screen.ts";
import type { Accessible } from "./atspi/accessible.ts";
import { isFirefox } from "./atspi/toolkits.ts";
import { ROLE } from "./atspi/vocabulary.ts";
import { familyOf } from "./browsers.ts";
import { frameOf } from "./frames.ts";
import { classesOf, findAmong, isPlaceholder, type Layout, showsDialog, surroundings, visiblePage } from "./layout.ts";
import type { Session } from "./session.ts";
import { pretendFocus, sendKeys } from "./x11/synthetic.ts";
import { xidOf } from "./x11/window_manager.ts";
import { isViewable } from "./x11/windows.ts";

const ERROR_PAGE = /^(chrome-error:|about:(net|cert)error)/;

export async function browserWindow(session: Session, window: Window): Promise<BrowserWindow | undefined> {
  if (!familyOf(window.app) || window.parent || !await session.registry.app(window.pid)) return undefined;
  const frame = await frameOf(session, window);
  const layout = async (): Promise<Layout> => ({ frame, page: await visiblePage(frame) });
  return {
    page: () => pageIn(frame),
    async tabs(): Promise<Tabs> {
      const tabs = await tabsIn(await layout());
      const selected = await Promise.all(tabs.map((tab) => tab.is("selected")));
      return { all: tabs.map(({ path }) => path), shown: tabs[selected.indexOf(true)]?.path };
    },
    showsDialog: async () => showsDialog(await layout()),
    async closeShownTab(): Promise<void> {
      await using _focus = await pretendFocus(session.display, xidOf(window));
      await sendKeys(session, xidOf(window), [{ key: "w", modifiers: ["ctrl"] }]);
    },
    lastDownload: () => lastDownload(frame),
    watchRequests: async () =>
      !isFirefox(frame) && await watchStopButton(await layout()) || (() => Promise.resolve(false)),
  };
}

export async function pageIn(frame: Accessible): Promise<Page | undefined> {
  const [isClosed, page] = await Promise.all([frame.is("defunct"), visiblePage(frame)]);
  if (isClosed) return undefined;
  // Between two pages, a tab has no document for a moment.
  if (!page) return { key: "", url: "", state: "loading" };
  const [states, url, isEmpty] = await Promise.all([page.states(), page.url(), isPlaceholder(page, frame)]);
  const isLoading = states.has("busy") || states.has("defunct") || isEmpty;
  return { key: page.path, url, state: isLoading ? "loading" : ERROR_PAGE.test(url) ? "failed" : "loaded" };
}

/** Chromium tells screen readers "Download complete: report.csv.", in the user's language. */
async function lastDownload(frame: Accessible): Promise<string | undefined> {
  const children = await frame.children();
  const roles = await Promise.all(children.map((child) => child.role()));
  const announcement = await children[roles.indexOf(ROLE.notification)]?.name();
  return /^[^:：]+[:：]\s*(.+\.\w+)[.。]$/.exec(announcement ?? "")?.[1];
}

export async function stalenessOf(session: Session, window: Window): Promise<Staleness | undefined> {
  if (!familyOf(window.app) || window.parent) return undefined;
  const frame = await frameOf(session, window);
  const [page, isShown] = await Promise.all([pageIn(frame), isViewable(session.display, xidOf(window))]);
  if (page?.state !== "loading") return isShown ? undefined : "frozen";
  const classes = await classesOf(await frame.find({ roles: [ROLE.panel], states: ["showing"], limit: 100 }));
  if (classes.includes("SadTabView")) {
    throw new HotdeskError("window_unreachable", `the page in ${window.id} has crashed`, {
      hint: `Run \`hotdesk navigate --reload --window ${window.id}\``,
    });
  }
  return await showsDialog({ frame, page: await visiblePage(frame) }) ? undefined : "loading";
}

export async function tabsIn(layout: Layout): Promise<Accessible[]> {
  return findAmong(await surroundings(layout), { roles: [ROLE.pageTab] });
}

/**
 * Until the server answers, Chromium's only sign of a load is that its Reload button's tooltip changes, in the user's
 * language. A tooltip that repeats the button's name is the usual one, should a load have been ending instead.
 */
async function watchStopButton(layout: Layout): Promise<(() => Promise<boolean>) | undefined> {
  const buttons = await findAmong(await surroundings(layout), { roles: [ROLE.pushButton], states: ["showing"] });
  const attributes = await Promise.all(buttons.map((button) => button.attributes()));
  const at = attributes.findIndex((found) => found.get("class") === "ReloadButton");
  if (at < 0) return undefined;
  return async () => {
    const [name, now] = await Promise.all([buttons[at].name(), buttons[at].attributes()]);
    const tooltip = now.get("description") ?? "";
    return tooltip !== (attributes[at].get("description") ?? "") && !fold(tooltip).includes(fold(name));
  };
}
