import type { Rect } from "./input.ts";
import type { Window } from "./screen.ts";

export interface Tab {
  title: string;
  url?: string;
}

export interface WindowDetails {
  url?: string;
  tabs: Tab[];
}

/** One vocabulary on both platforms. */
export type Role =
  | "button"
  | "link"
  | "textbox"
  | "password"
  | "checkbox"
  | "radio"
  | "switch"
  | "combobox"
  | "listbox"
  | "option"
  | "slider"
  | "spinbutton"
  | "tab"
  | "menuitem"
  | "treeitem";

export type ElementState = "disabled" | "checked" | "selected" | "expanded" | "focused" | "readonly" | "required";

/** Finds an element again, in any process. Only its driver reads it, and it never holds a field's value. */
export interface Locator {
  /** The same for one element on every listing, and never that of another element or of a later page's. */
  key: string;
  /** Whatever speeds up the search, such as a child path. It may change between listings. */
  hint?: string;
}

export interface Element {
  locator: Locator;
  role: Role;
  name: string;
  /** Never set for a password. */
  value?: string;
  /** How many bullets a password shows, where the app draws one for each character. It is in no output. */
  maskLength?: number;
  states: ElementState[];
  /** True for a browser's own controls, as opposed to the page's. */
  chrome: boolean;
}

export interface Target {
  window: Window;
  locator: Locator;
}

export interface ElementQuery {
  limit: number;
  /** Applied before the limit. */
  matches?: (element: Element) => boolean;
}

export interface ElementList {
  elements: Element[];
  /** True when the limit, or the driver's cap on nodes, left some out. */
  truncated: boolean;
}

/** The document in a browser's visible tab. */
export interface Page {
  /** Differs from that of every other document that the window has shown. */
  key: string;
  url: string;
  /** `failed`: it is the browser's error page. */
  state: "loading" | "loaded" | "failed";
}

/** A window's tabs, each by a key that lasts as long as the tab. There are none where no tab bar is shown. */
export interface Tabs {
  all: string[];
  shown?: string;
}

/** What a browser tells about one of its windows. */
export interface BrowserWindow {
  /** Undefined when the window has closed, or is out of reach. */
  page(): Promise<Page | undefined>;
  tabs(): Promise<Tabs>;
  /** Whether the page is held up by an `alert`, or by "Leave site?". */
  showsDialog(): Promise<boolean>;
  /** Call it before an action. The result says whether a server has been asked for a page, and has yet to answer. */
  watchRequests(): Promise<() => Promise<boolean>>;
}

export type Action =
  /** The element's default action, once. */
  | { do: "press"; locator: Locator }
  /** Replaces the contents, so that the page's own handlers see it. */
  | { do: "type"; locator: Locator; text: string }
  | { do: "select"; locator: Locator; option: string }
  | { do: "scroll"; locator: Locator }
  /** The caller has checked the scheme. */
  | { do: "navigate"; url: string }
  /** Like the window's close button: the app may ask first. */
  | { do: "close" };

/** What a driver knows about an action that it has sent. None of it is proof of an effect. */
export interface Sent {
  /** How long the app may take to show the effect, where that is longer than usual. */
  lagMs?: number;
  /** How long the app may show a value that it has not taken. Infinity when it always may. */
  echoMs?: number;
  /** The option that was picked. */
  option?: { label: string; locator?: Locator };
  /** The page that was shown as a navigation began. */
  leaving?: Page;
  /** Undoes what was needed only for the sending. Await it once the effect has been looked for. */
  finish?(): Promise<void>;
}

export interface OpenOptions {
  /** The platform's default browser when absent. */
  app?: string;
  url: string;
  private: boolean;
  /** The new window is marked with it, where the platform can. */
  launchId?: string;
  /**
   * Says which of the browser's new windows, if any so far, is the one that was asked for. It is called where the
   * platform does not tell. Without it, the first is taken.
   */
  pick?(candidates: Window[]): Promise<Window | undefined>;
}

/** One finding of `doctor`. */
export interface Check {
  name: string;
  status: "ok" | "warn" | "fail";
  detail: string;
  fix?: string;
}

/**
 * What is inside windows. A driver reports facts and sends actions: leases, numbers and effects are decided above it.
 * Only `openWindow` may move the focus; an action with no such route throws `needs_foreground`.
 * Failures are `HotdeskError`s. Each call has a deadline, and a slow app stalls neither the event loop nor other apps.
 */
export interface Content {
  /** Each window's URL and tabs, in the order given, as far as its app tells. */
  details(windows: Window[]): Promise<WindowDetails[]>;
  /** Starts the browser if need be, and returns once the new window can be read. The caller holds a turn. */
  openWindow(options: OpenOptions): Promise<Window>;
  /** Undefined for a window that is no browser's, and for a dialog. */
  browser(window: Window): Promise<BrowserWindow | undefined>;

  /** The interactive elements of the visible tab and its frames, in document order, then the browser's own. */
  elements(window: Window, query: ElementQuery): Promise<ElementList>;
  /** The element as it is now; undefined when it is gone or its page was left. */
  inspect(target: Target): Promise<Element | undefined>;
  /** Where the element is on the screen. */
  bounds(target: Target): Promise<Rect>;
  isInView(target: Target): Promise<boolean>;
  /** The visible tab's text, or a native window's, without password values. */
  text(window: Window): Promise<string>;
  /** A PNG of the window, covered or not. */
  screenshot(window: Window): Promise<Uint8Array>;
  /** The window's raw tree without field values, as a scene for the macOS stand-in. */
  dump(window: Window): Promise<unknown>;
  /** Calls `onChange` whenever something in the window may have changed, for a `using` scope. */
  changes(window: Window, onChange: () => void): Promise<Disposable>;

  /** Awaits the operation's fence just before each thing that it does to the app. */
  send(window: Window, action: Action): Promise<Sent>;

  /** Shows the person a notification. False when the desktop cannot. */
  notify(text: string): Promise<boolean>;
  /** Permissions and services that this driver needs, each with a fix. */
  diagnose(): Promise<Check[]>;
}
