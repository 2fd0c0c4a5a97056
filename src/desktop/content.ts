import type { Range } from "./cells.ts";
import type { Direction, Gesture, KeyCombo, Point, Rect } from "./input.ts";
import type { Window, WindowId } from "./screen.ts";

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
  | "treeitem"
  /** A native sheet, list or tree. A list's rows in view follow it as options. */
  | "table"
  /** It is never listed, and is named by its address, such as B2. */
  | "cell"
  /** It takes a click or the focus, but has none of the roles above. */
  | "clickable"
  /** Part of the outline that is no control. It is never listed, and its name is all the text in it. */
  | "text";

export type ElementState = "disabled" | "checked" | "selected" | "expanded" | "focused" | "readonly" | "required";

/** Finds an element again, in any process. Only its driver reads it, and it never holds a field's value. */
export interface Locator {
  /** The same for one element on every listing, and never that of another element or of a later page's. */
  key: string;
  /** Whatever speeds up the search, such as a child path. It may change between listings. */
  hint?: string;
  /** The node is wanted as text, whatever else it is. Any node of an outline can be found again this way. */
  isText?: boolean;
}

/** What decides how text can be put into a field. */
export interface FieldTraits {
  /**
   * - `line`, `lines`: a plain field of one line, or of several.
   * - `rich`: a rich text editor.
   * - `code`: an editor that is known to indent, such as CodeMirror.
   * - `drawn`: an editor that draws its own text, such as Monaco. It takes keys in a tiny field at its caret, which
   *   shows little or none of that text.
   * - `terminal`: it passes keys on to a program, and keeps none.
   * - `paragraph`: one of many in a native document, where Select All would take the others too.
   */
  kind: "line" | "lines" | "rich" | "code" | "drawn" | "terminal" | "paragraph";
  maxLength?: number;
  /** Where a `drawn` one is, which moves with each key. */
  caret?: Point;
}

export interface Element {
  locator: Locator;
  role: Role;
  name: string;
  /** It has no name of its own, so `name` is what `nameOrFallback` found, or empty. */
  isNameless?: boolean;
  /** Never set for a password. */
  value?: string;
  /** How many bullets a password shows, where the app draws one for each character. It is in no output. */
  maskLength?: number;
  states: ElementState[];
  /** True for a browser's own controls, as opposed to the page's. */
  chrome: boolean;
  /** From `inspect` and `focused` only, where the driver knows. It is in no output. */
  field?: FieldTraits;
  /** From `inspect` only: the action `enter` works on it. */
  takesEnter?: boolean;
  /** What a sheet's cell holds, where it may show that rounded or as a price. A text counts as 0. */
  number?: number;
  /** From `elements` only. */
  isInClosedMenu?: boolean;
  /** A native list's row that is scrolled out of view. `elements` lists it only because the query `matches` it. */
  isOutOfView?: boolean;
}

export interface MenuItem extends Element {
  /** It has items of its own. */
  isMenu?: boolean;
  /** The menu is not drawn in the window, so its items are pressed without opening it, even in the foreground. */
  isUndrawn?: boolean;
}

export interface Target {
  window: Window;
  locator: Locator;
}

export interface ElementQuery {
  limit: number;
  /** Applied before the limit. */
  matches?: (element: Element) => boolean;
  /** Also list the role `clickable`, which takes a look at far more nodes. */
  clickables?: boolean;
  /** Keys that are not wanted, which need not be read. */
  except?: ReadonlySet<string>;
  /** The browser's own controls are not wanted, and need not be read. */
  withoutChrome?: boolean;
}

/**
 * A node of the visible page, or of a native window, under the key that it has as an element. A box that the driver has
 * added, to group a row, has its parent's key.
 */
export interface OutlineNode {
  locator: Locator;
  /** Its parent's index in the outline; -1 at the top. */
  parent: number;
  /** The visible text that it holds itself, apart from its children's. Never a password. */
  text?: string;
  /** A row of a table, or an item of a list. */
  isItem?: boolean;
}

/** Why a tree may not show what the app does: it is still being built, or the app has stopped updating it. */
export type Staleness = "loading" | "frozen";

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
  /** Call it before an action. The function that it returns says whether the browser is waiting for a server's page. */
  watchRequests(): Promise<() => Promise<boolean>>;
  /** The same for whether the browser has begun to make a window, where it tells that before the window is shown. */
  watchWindows?(): Promise<() => Promise<boolean>>;
  /** Being sent to a URL brings the window forward, so the caller holds a turn. */
  readonly comesForwardToLoad?: boolean;
  /** For a tab that a drop has opened. */
  closeShownTab?(): Promise<void>;
  /** The name of the file whose download the window announced last, where the browser tells. */
  lastDownload?(): Promise<string | undefined>;
}

export type HistoryStep = "back" | "forward" | "reload";

export type Action =
  /** The element's default action, once. */
  | { do: "press"; locator: Locator }
  /** What Enter does in a native field, or on a row, which it opens. */
  | { do: "enter"; locator: Locator }
  /** Replaces the contents, or adds to their end, so that the page's own handlers see it. */
  | { do: "type"; locator: Locator; text: string; append?: boolean }
  /** Picks one of the element's own options. It throws `unsupported` when the element has none. */
  | { do: "select"; locator: Locator; option: string }
  /** Brings the element into view. */
  | { do: "scroll"; locator: Locator }
  /** Scrolls the box that the element is in, or else the page, by a screenful or to its end. */
  | { do: "page"; direction: Direction; locator?: Locator }
  /** Pointer events for this window alone. It needs `takesEvents`. */
  | { do: "point"; gesture: Gesture; at: Point }
  /**
   * Keys for this window alone, after giving the element the page's focus. It needs `takesEvents`.
   * With `isInField`, the caller has just seen that a text field has the focus.
   */
  | { do: "keys"; keys: KeyCombo[]; locator?: Locator; isInField?: boolean }
  /** Drops text at the end of a field, or files on any element. The window takes the focus, so the caller holds a turn. */
  | { do: "drop"; locator: Locator; data: { text: string } | { files: string[] } }
  /** Takes the page's focus away, which commits a field. Where the driver gave it none, it does nothing. */
  | { do: "leave" }
  /** The caller has checked the scheme. */
  | { do: "navigate"; url: string }
  /** It throws `element_disabled` when there is no such page. */
  | { do: "history"; step: HistoryStep }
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
  /**
   * Set when the driver has sent nothing. The caller must open the list, and press these real keys to pick the option.
   */
  keysInOpenList?: KeyCombo[];
  /** The page that was shown as a navigation began. */
  leaving?: Page;
  /** Something in what was scrolled, and where it was before. */
  landmark?: { locator: Locator; bounds: Rect };
  /** Undoes what was needed only for the sending. Await it once the effect has been looked for. */
  finish?(): Promise<void>;
}

export interface OpenOptions {
  /** The platform's default browser when absent. */
  app?: string;
  /** For an app that is no browser, the `file:` URL of its document, or `about:blank` for none. */
  url: string;
  private: boolean;
  /** Any other app is refused before it starts. */
  needsBrowser?: boolean;
  /** The new window is marked with it, where the platform can. */
  launchId?: string;
  /** Called with a window of a running browser, just before that browser is asked for another. */
  beforeAsking?(window: Window): Promise<void>;
  /**
   * Says which of the browser's new windows, if any so far, is the one that was asked for. It is called where the
   * platform does not tell. Without it, the first is taken.
   */
  pick?(candidates: Window[]): Promise<Window | undefined>;
  /**
   * The same for any other app. The candidates, oldest first, are all marked with the launch id, or else all from a
   * running copy that took the request. `isSureToOpen` says that such a copy always answers with a new window.
   */
  pickInApp?(candidates: Window[], request: { document?: string; isSureToOpen: boolean }): Window | undefined;
}

/** One finding of `doctor`. */
export interface Check {
  name: string;
  status: "ok" | "warn" | "fail";
  detail: string;
  fix?: string;
}

/**
 * How an app may behave on one system and not on another. Each holds when:
 * - `keys`, `pointer`, `hover`, `menu`: that background route reaches the window, and leaves the person's focus, pointer and
 *   order of windows as they were. It stays shut until that has been seen.
 * - `focus`: giving a page's element the focus does not bring its browser forward. That is shut until seen, too.
 * - `covered`: a fully covered window's tree stays current.
 */
export type Habit = "keys" | "pointer" | "hover" | "menu" | "focus" | "covered";

/** What the self-test needs of a driver that has to learn how its system behaves. */
export interface Trials {
  /** The system's version, and whether each private call is there. Nothing in it names the machine or its user. */
  system(): { version: string; privateCalls: Record<string, boolean> };
  /** Opens every route in this one window, for every process, whatever has been recorded. */
  begin(window: Window): void;
  /** Moves and sizes a window, as far as its app lets it. */
  place(window: Window, frame: Rect): Promise<void>;
  /** Whether the person would land in this window on coming back to its app. */
  isKeyWindow(window: Window): Promise<boolean>;
  /** It counts for this machine and this version of its system, in the window's browser or else in native apps. */
  record(window: Window, habits: Partial<Record<Habit, boolean>>): Promise<void>;
}

/**
 * What is inside windows. A driver reports facts and sends actions: leases, numbers and effects are decided above it.
 * Only `openWindow`, a drop and a load that says so may move the focus; an action with no such route throws `needs_foreground`.
 * Failures are `HotdeskError`s. Each call has a deadline, and a slow app stalls neither the event loop nor other apps.
 */
export interface Content {
  /** Each window's URL and tabs, in the order given, as far as its app tells. */
  details(windows: Window[]): Promise<WindowDetails[]>;
  /** Starts the app if need be, and returns its new window: a browser's once it can be read. The caller holds a turn. */
  openWindow(options: OpenOptions): Promise<Window>;
  /** Undefined for a window that is no browser's, and for a dialog. */
  browser(window: Window): Promise<BrowserWindow | undefined>;

  /**
   * The windows of this one's app that show a question which the use of any other would cancel. One that has never been
   * read has no id here, since finding it out would be such a use.
   */
  questions?(window: Window): Promise<(WindowId | undefined)[]>;

  /** The interactive elements of the visible tab and its frames, in document order, then the browser's own. */
  elements(window: Window, query: ElementQuery): Promise<ElementList>;
  /** The keys of all that `elements` could list from the page or the native window, and maybe more, at little cost. */
  keys(window: Window): Promise<Set<string>>;
  /** Every node of the page or the native window, in document order. */
  outline(window: Window): Promise<OutlineNode[]>;
  /** The key of the topmost modal dialog that the page itself has drawn. */
  modal(window: Window): Promise<string | undefined>;
  /** Undefined when the tree is current. It throws `window_unreachable` for a page that has crashed. */
  staleness(window: Window): Promise<Staleness | undefined>;
  /** Asks an app that may have stopped updating the window's tree to do so once. A later read sees the result. */
  catchUp?(window: Window): Promise<void>;
  /** What has the page's focus, as an element of any role. Undefined when nothing has, or the driver cannot tell. */
  focused(window: Window): Promise<Element | undefined>;
  /** The element as it is now; undefined when it is gone or its page was left. */
  inspect(target: Target): Promise<Element | undefined>;
  /** A menu's items, or without one the window's menus. An app may leave a menu empty until it opens. */
  menu?(window: Window, menu?: Locator): Promise<MenuItem[]>;
  /** Row by row, as far as the table goes. Without a locator it is the window's largest. Undefined where there is none. */
  cells?(window: Window, range: Range, table?: Locator): Promise<Element[][] | undefined>;
  /** Where the element is on the screen. */
  bounds(target: Target): Promise<Rect>;
  isInView(target: Target): Promise<boolean>;
  /** Whether the app would give a click at this point of the screen to the element. Undefined when it cannot tell. */
  isHitAt(target: Target, point: Point): Promise<boolean | undefined>;
  /** The part of the screen that `screenshot` shows, and how many of its pixels there are to one of the screen's units. */
  area(window: Window): Promise<Rect & { scale: number }>;
  /** Whether the window takes such events of its own, in the background, as it is now. */
  takesEvents(window: Window, kind: "keys" | "pointer" | "hover"): Promise<boolean>;
  /**
   * Set by a driver whose background windows lose the focus between events. A click is then an accessibility action,
   * and typing sets a value, wherever that works.
   */
  readonly prefersActions?: boolean;
  /** The text of the visible tab, of a native window or of one element in it, without password values. */
  text(window: Window, locator?: Locator): Promise<string>;
  /** A PNG of the window, covered or not. */
  screenshot(window: Window): Promise<Uint8Array>;
  /** The window's raw tree without field values, as a scene for the macOS stand-in. */
  dump(window: Window): Promise<unknown>;
  /** Calls `onChange` whenever something in the window may have changed, for a `using` scope. */
  changes(window: Window, onChange: () => void): Promise<Disposable>;

  /** Awaits the operation's fence just before each thing that it does to the app. */
  send(window: Window, action: Action): Promise<Sent>;

  /** Shows the person a notification. False when the desktop cannot, or does not tell. */
  notify(text: string): Promise<boolean>;
  /** Permissions and services that this driver needs, each with a fix. */
  diagnose(): Promise<Check[]>;
  /** Has the system ask the person for each permission that is missing. Call it only when someone is there. */
  askForPermissions?(): Promise<void>;
  trials?: Trials;
}
