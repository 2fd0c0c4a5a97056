// What Chromium and Firefox tell about a window's page and tabs.
import { HotdeskError } from "../../base/errors.ts";
import { fold } from "../../base/text.ts";
import type { BrowserWindow, Page, Staleness, Tabs } from "../content.ts";
import type { Window } from "../screen.ts";
import type { Accessible } from "./atspi/accessible.ts";
import { isFirefox } from "./atspi/toolkits.ts";
import { ROLE } from "./atspi/vocabulary.ts";
import { familyOf } from "./browsers.ts";
import { showsDialog } from "./dialogs.ts";
import { frameOf } from "./frames.ts";
import type { Session } from "./session.ts";
import { isPlaceholder, shownPage } from "./shown_page.ts";
import { browserPart, classesOf, findAmong } from "./surroundings.ts";
import { pretendFocus, sendKeys } from "./x11/synthetic.ts";
import { xidOf } from "./x11/window_manager.ts";
import { isViewable } from "./x11/windows.ts";

const ERROR_PAGE = /^(chrome-error:|about:(net|cert)error)/;

export async function browserWindow(session: Session, window: Window): Promise<BrowserWindow | undefined> {
  const app = familyOf(window.app) && !window.parent && await session.registry.app(window.pid);
  if (!app) return undefined;
  const frame = await frameOf(session, window);
  return {
    page: () => pageIn(frame),
    async tabs(): Promise<Tabs> {
      const tabs = await tabsIn(frame);
      const selected = tabs.length === 1 ? [true] : await Promise.all(tabs.map((tab) => tab.is("selected")));
      return { all: tabs.map(({ path }) => path), shown: tabs[selected.indexOf(true)]?.path };
    },
    showsDialog: () => showsDialog(frame),
    async closeShownTab(): Promise<void> {
      await using _focus = await pretendFocus(session.display, xidOf(window));
      await sendKeys(session, xidOf(window), [{ key: "w", modifiers: ["ctrl"] }]);
    },
    lastDownload: () => lastDownload(frame),
    watchRequests: async () => !isFirefox(frame) && await watchStopButton(frame) || (() => Promise.resolve(false)),
    watchWindows: isFirefox(frame) ? undefined : () => watchFrames(app),
  };
}

/** Chromium adds a pop-up's frame to its tree before `window.open` returns to the page. */
async function watchFrames(app: Accessible): Promise<() => Promise<boolean>> {
  const before = new Set((await app.children()).map(({ key }) => key));
  return async () => (await app.children()).some(({ key }) => !before.has(key));
}

export async function pageIn(frame: Accessible): Promise<Page | undefined> {
  const shown = await shownPage(frame);
  // Between two pages, a tab has no document for a moment.
  if (!shown) return await frame.is("defunct") ? undefined : { key: "", url: "", state: "loading" };
  const { page, states, url } = shown;
  const isLoading = states.has("busy") || states.has("defunct") || await isPlaceholder(shown, frame);
  return { key: page.path, url, state: isLoading ? "loading" : ERROR_PAGE.test(url) ? "failed" : "loaded" };
}

/** Chromium tells screen readers "Download complete: report.csv.", in the user's language. */
async function lastDownload(frame: Accessible): Promise<string | undefined> {
  const [announcement] = await frame.find({ roles: [ROLE.notification], isShallow: true });
  return /^[^:：]+[:：]\s*(.+\.\w+)[.。]$/.exec(await announcement?.name() ?? "")?.[1];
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
  return await showsDialog(frame) ? undefined : "loading";
}

export async function tabsIn(frame: Accessible): Promise<Accessible[]> {
  const tab = { roles: [ROLE.pageTab] };
  const strip = await browserPart(frame, "tabs", async (branches) => {
    const tabs = await Promise.all(branches.map((branch) => branch.find({ ...tab, limit: 1 })));
    return branches.find((_, at) => tabs[at].length > 0);
  });
  return await strip?.find(tab) ?? [];
}

/**
 * Until the server answers, Chromium's only sign of a load is that Reload becomes Stop, which changes the button's
 * tooltip. That is in the user's language, so any change counts, except to a tooltip that repeats the button's name:
 * that is Stop turning back into Reload, as an earlier load ends.
 */
async function watchStopButton(frame: Accessible): Promise<(() => Promise<boolean>) | undefined> {
  const button = await browserPart(frame, "reload", async (branches) => {
    const buttons = await findAmong(branches, { roles: [ROLE.pushButton], states: ["showing"] });
    return buttons[(await classesOf(buttons)).indexOf("ReloadButton")];
  });
  if (!button) return undefined;
  const tooltip = async (): Promise<string> => (await button.attributes()).get("description") ?? "";
  const before = await tooltip();
  return async () => {
    const now = await tooltip();
    return now !== before && !fold(now).includes(fold(await button.name()));
  };
}
