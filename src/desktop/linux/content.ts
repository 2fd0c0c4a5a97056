import { HotdeskError, needsForeground } from "../../base/errors.ts";
import type { Action, Content, Element, Sent } from "../content.ts";
import type { Driver, DriverContext, Window } from "../screen.ts";
import { press, select } from "./actions.ts";
import { Registry } from "./atspi/registry.ts";
import { isBrowser } from "./atspi/toolkits.ts";
import { browserWindow, stalenessOf } from "./browser_window.ts";
import { familyOf, notAccessible } from "./browsers.ts";
import { focusedElement, keysOf, listElements, locate, mustLocate } from "./elements.ts";
import { appOf, askingWindows, frameOf } from "./frames.ts";
import { layoutOf } from "./layout.ts";
import type { NativeWindow } from "./native/widgets.ts";
import { modalOf, outlineOf } from "./outline.ts";
import { boundsOf, catchUp, isHitAt } from "./places.ts";
import type { Session } from "./session.ts";
import { detailsOf } from "./tabs.ts";
import { nodeText, windowText } from "./text.ts";
import { setText } from "./typing.ts";
import { point, pressKeys, takesEvents } from "./window_events.ts";
import { Display } from "./x11/display.ts";
import { endPretence } from "./x11/synthetic.ts";
import { xidOf } from "./x11/window_manager.ts";
import { areaOf } from "./x11/windows.ts";

/** What is inside a window comes from its app, over AT-SPI. Keys and captures go through the X server. */
export function openLinuxContent(context: DriverContext): Promise<Driver<Content>> {
  const display = Display.open(context.env);
  if (!display) return Promise.reject(noDisplay(context.env.get("DISPLAY")));
  const registry = new Registry(context.env, display);
  return Promise.resolve({
    during: (op) => contentOn({ ...context, op, display, registry }),
    [Symbol.dispose](): void {
      registry[Symbol.dispose]();
      display[Symbol.dispose]();
    },
  });
}

// A command starts cold, so what `discover`, `click` and `type` in a page do not need is loaded when it is asked for.
const nativeCode = () => import("./native/content.ts");
const windowCode = () => import("./open_window.ts");
const scrollingCode = () => import("./scrolling.ts");
const navigationCode = () => import("./navigation.ts");
const serviceCode = () => import("./services.ts");

type Native = Awaited<ReturnType<typeof nativeCode>>;

const nothing = (): Promise<undefined> => Promise.resolve(undefined);

function contentOn(session: Session): Content {
  const { display, registry } = session;

  /** Undefined for a browser's window, and for that of an app that is built on one. */
  async function nativeOf(window: Window): Promise<NativeWindow | undefined> {
    const frame = familyOf(window.app) ? undefined : await frameOf(session, window);
    return frame && !isBrowser(frame) ? { ...session, window, frame } : undefined;
  }

  async function byKindOfApp<T>(
    window: Window,
    inApp: (native: Native, app: NativeWindow) => Promise<T>,
    inBrowser: () => Promise<T>,
  ): Promise<T> {
    const app = await nativeOf(window);
    return await (app ? inApp(await nativeCode(), app) : inBrowser());
  }

  return {
    details: (windows) => Promise.all(windows.map((window) => detailsOf(session, window))),
    openWindow: async (options) => (await windowCode()).openWindow(session, options),
    browser: (window) => browserWindow(session, window),
    questions: (window) => askingWindows(session, window),

    elements: (window, query) =>
      byKindOfApp(window, (native, app) => native.listElements(app, query), () => listElements(session, window, query)),
    keys: (window) => byKindOfApp(window, (native, app) => native.keysOf(app), () => keysOf(session, window)),
    outline: (window) =>
      byKindOfApp(window, (native, { frame }) => native.outlineOf(frame), () => outlineOf(session, window)),
    modal: (window) => byKindOfApp(window, nothing, () => modalOf(session, window)),
    staleness: (window) => stalenessOf(session, window),
    catchUp: (window) => catchUp(session, window),
    focused: (window) => byKindOfApp(window, nothing, () => focusedElement(session, window)),
    inspect: async (target) =>
      (await byKindOfApp<{ element: Element } | undefined>(
        target.window,
        (native, app) => native.locate(app, target.locator),
        () => locate(session, target),
      ))?.element,
    menu: (window, menu) => byKindOfApp(window, (native, app) => native.listMenu(app, menu), () => Promise.resolve([])),
    cells: (window, range, table) => byKindOfApp(window, (native, app) => native.listCells(app, range, table), nothing),
    bounds: (target) =>
      byKindOfApp(
        target.window,
        (native, app) => native.boundsOf(app, target.locator),
        () => boundsOf(session, target),
      ),
    isInView: (target) =>
      byKindOfApp(
        target.window,
        (native, app) => native.isInView(app, target.locator),
        async () => (await scrollingCode()).isInView(session, target),
      ),
    isHitAt: (target, point) => byKindOfApp(target.window, nothing, () => isHitAt(session, target, point)),
    area: async (window) => ({ ...await areaOf(display, xidOf(window)), scale: 1 }),
    takesEvents: (window) => takesEvents(session, window),
    text: (window, locator) =>
      byKindOfApp(
        window,
        (native, app) => native.textOf(app, locator),
        async () =>
          locator
            ? nodeText((await mustLocate(session, { window, locator })).node)
            : windowText(await layoutOf(session, window)),
      ),
    screenshot: async (window) => (await import("./x11/screenshot.ts")).screenshot(display, xidOf(window)),
    dump: async (window) => (await import("./dump.ts")).dumpTree(await frameOf(session, window)),
    async changes(window, onChange): Promise<Disposable> {
      const app = await appOf(session, window);
      if (!app) throw notAccessible(window);
      return await registry.subscribe(app, onChange);
    },

    async send(window, action): Promise<Sent> {
      // A window that cannot be read can still be closed.
      const app = action.do === "close" || action.do === "leave" ? undefined : await nativeOf(window);
      return app && await (await nativeCode()).send(app, action) || await send(session, window, action);
    },
    notify: async (text) => (await serviceCode()).notify(session, text),
    diagnose: async () => (await serviceCode()).diagnose(session),
  };
}

async function send(session: Session, window: Window, action: Action): Promise<Sent> {
  switch (action.do) {
    case "press":
      return press(session, { window, ...action });
    case "enter":
      throw needsForeground("only real input does that here");
    case "type":
      return setText(session, { window, ...action }, action.text, action.append);
    case "select":
      return select(session, { window, ...action }, action.option);
    case "scroll":
      return (await scrollingCode()).scrollIntoView(session, { window, ...action });
    case "page":
      return (await scrollingCode()).scrollBy(session, window, action.direction, action.locator);
    case "point":
      return point(session, window, action.gesture, action.at);
    case "keys":
      return pressKeys(session, window, action);
    case "drop":
      return (await import("./dropping.ts")).dropOn(session, { window, ...action }, action.data);
    case "leave":
      return endPretence(session.display, window).then(() => ({}));
    case "navigate":
      return (await navigationCode()).navigate(session, window, action.url);
    case "history":
      return (await navigationCode()).stepInHistory(session, window, action.step);
    case "close":
      return (await windowCode()).closeWindow(session, window);
  }
}

function noDisplay(name: string | undefined): HotdeskError {
  const message = name ? `the X display ${name} cannot be opened` : "DISPLAY is not set";
  const check = name ? "Check XAUTHORITY, and that libxcb1 is installed. " : "";
  return new HotdeskError("no_gui_session", message, {
    hint: `${check}For a private desktop, run: hotdesk sandbox -- COMMAND`,
  });
}
