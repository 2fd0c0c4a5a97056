// What an action has changed, so that the caller's next step needs no `discover`.
import type { BrowserWindow, Content, Element, Page, Tab, Tabs } from "../desktop/content.ts";
import type { Window } from "../desktop/screen.ts";
import type { TurnContext } from "../turns/context.ts";
import { newElements } from "./evidence.ts";
import { nearTexts, needsNearText } from "./nearness.ts";
import { numbered, type NumberedElement } from "./numbering.ts";
import { Outline } from "./outline.ts";
import type { PageState } from "./pages.ts";
import type { Found } from "./targets.ts";

export interface Changed {
  /** What was acted on, as it is now. Absent when it has gone. */
  element?: NumberedElement;
  appeared?: NumberedElement[];
  /** The tab that has opened, or the page that the shown one has gone to. */
  tab?: Tab;
  download?: string;
}

interface Watched {
  browser?: BrowserWindow;
  page?: Page;
  tabs?: Tabs;
  found?: Found;
  reveals?: boolean;
}

const MAX_APPEARED = 10;
/** `read-page` gives the rest. */
const MAX_VALUE_LENGTH = 1000;

function controlsFirst(elements: Element[]): Element[] {
  return elements.toSorted((a, b) => +(a.role === "clickable") - +(b.role === "clickable")).slice(0, MAX_APPEARED);
}

export class ChangeReport {
  private constructor(
    private readonly content: Content,
    private readonly window: Window,
    private readonly watched: Watched,
    private readonly before: { keys?: Set<string>; download?: string },
  ) {}

  /** Call it before the action. */
  static async start(content: Content, window: Window, watched: Watched): Promise<ChangeReport> {
    const { browser, reveals } = watched;
    const [keys, download] = await Promise.all([reveals ? content.keys(window) : undefined, browser?.lastDownload?.()]);
    return new ChangeReport(content, window, watched, { keys, download });
  }

  /** The name of a file whose download the browser has announced since the action began. */
  async download(): Promise<string | undefined> {
    const name = await this.watched.browser?.lastDownload?.();
    return name === this.before.download ? undefined : name;
  }

  /** `tabs` are the window's tabs now, if those from before were given. */
  async finish(context: TurnContext, page?: PageState, tabs?: Tabs): Promise<Changed> {
    const { window, watched: { found }, before: { keys } } = this;
    const content = await context.desk.content(context);
    const [tab, download, now] = await Promise.all([this.#tab(tabs), this.download(), found && content.inspect(found)]);
    // What has appeared is listed only if the page is still the same. On a new page, every element would count.
    const isSamePage = (!page || page === "dialog") && (!tab || !!now);
    const fresh = keys && isSamePage ? controlsFirst(await newElements(content, window, keys, 3 * MAX_APPEARED)) : [];
    const near = needsNearText(fresh).length > 0
      ? nearTexts(new Outline(await content.outline(window)), fresh)
      : undefined;
    const elements = [...now ? [now] : [], ...fresh];
    const appeared = elements.length > 0
      ? await numbered(context, { window, elements, complete: false, isSamePage }, near)
      : [];
    for (const one of appeared) {
      if (one.value && one.value.length > MAX_VALUE_LENGTH) {
        one.value = `${one.value.slice(0, MAX_VALUE_LENGTH).toWellFormed()}…`;
      }
    }
    const element = now && appeared.shift();
    return {
      ...element && { element },
      ...appeared.length > 0 && { appeared },
      ...tab && { tab },
      ...download && { download },
    };
  }

  async #tab(tabs?: Tabs): Promise<Tab | undefined> {
    const { content, window, watched: { browser, page: before, tabs: tabsBefore } } = this;
    const page = await browser?.page();
    const opened = tabs?.all.findIndex((tab) => !tabsBefore!.all.includes(tab)) ?? -1;
    if (opened < 0 && (!page?.url || page.url === before?.url)) return undefined;
    const [details] = await content.details([window]);
    const shown = details.tabs.find(({ url }) => url === details.url) ?? { title: "", url: details.url };
    return details.tabs[opened] ?? shown;
  }
}
