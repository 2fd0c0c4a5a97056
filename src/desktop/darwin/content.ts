import { mayRecordScreen } from "../../../ffi/darwin/window_server.ts";
import { HotdeskError, needsForeground } from "../../base/errors.ts";
import { ifExists } from "../../base/files.ts";
import { oneLine } from "../../base/text.ts";
import type { Action, Content, Sent, Target } from "../content.ts";
import type { Driver, DriverContext, Window } from "../screen.ts";
import * as actions from "./actions.ts";
import { windowNumber } from "./ax_windows.ts";
import { browserWindow } from "./browser_window.ts";
import { pressCell, readCells, setCell } from "./cells.ts";
import { diagnose } from "./diagnose.ts";
import { dumpWindow } from "./dump.ts";
import { focusedElement, inspect, listElements } from "./elements.ts";
import { findControl } from "./find.ts";
import { areaOf, boundsOf, isHitAt, isInView } from "./geometry.ts";
import { askForPermissions, missingGrant } from "./grants.ts";
import { isRouteOpen } from "./habits.ts";
import type { Control } from "./locators.ts";
import { connect, type Mac, runProgram, SYSTEM_PATHS, type SystemPaths } from "./mac.ts";
import { listMenu, runMenuItem } from "./menus.ts";
import { navigate, stepHistory } from "./navigate.ts";
import { listKeys, listNodes } from "./nodes.ts";
import { openWindow } from "./open_window.ts";
import { modalKey, staleness } from "./page_state.ts";
import * as posted from "./posted.ts";
import { enter } from "./rows.ts";
import { notify } from "./scripting.ts";
import { windowDetails } from "./tabs.ts";
import { elementText, windowText } from "./text.ts";
import { type Tree, withTree } from "./tree.ts";
import { trialsOn } from "./trials.ts";
import { WindowList } from "./window_list.ts";

const SCREENSHOT_MS = 10_000;
const LOOK_MS = 40;

export function openDarwinContent(context: DriverContext, paths: SystemPaths = SYSTEM_PATHS): Promise<Driver<Content>> {
  const system = connect(context, paths);
  if (system) return Promise.resolve({ during: (op) => contentOn({ ...system, op }), [Symbol.dispose](): void {} });
  const hint = "cron and ssh run outside it. Start the job from a LaunchAgent, like the example in hooks/";
  return Promise.reject(
    new HotdeskError("no_gui_session", "this process is not in a graphical login session", { hint }),
  );
}

function contentOn(mac: Mac): Content {
  const list = new WindowList(mac);
  return {
    details: (windows) => windowDetails(mac, list, windows),
    openWindow: (options) => openWindow(mac, list, options),
    browser: (window) => Promise.resolve(browserWindow(mac, list, window)),

    elements: (window, query) => withTree(mac, window, (tree) => listElements(tree, query)),
    keys: (window) => withTree(mac, window, listKeys),
    outline: (window) => withTree(mac, window, listNodes),
    modal: (window) => withTree(mac, window, modalKey),
    staleness: (window) => withTree(mac, window, staleness),
    focused: (window) => withTree(mac, window, focusedElement),
    inspect: (target) =>
      withControl(mac, target, inspect).catch((error) => {
        if (!["stale_ref", "no_such_window"].includes(HotdeskError.from(error).code)) throw error;
        return undefined;
      }),
    menu: (window, menu) => withTree(mac, window, (tree) => listMenu(tree, menu)),
    cells: (window, range, locator) =>
      locator
        ? withControl(mac, { window, locator }, (tree, table) => readCells(tree, range, table))
        : withTree(mac, window, (tree) => readCells(tree, range)),
    bounds: (target) => withControl(mac, target, (tree, { node }) => boundsOf(tree, node.element)),
    isInView: (target) => withControl(mac, target, isInView),
    isHitAt: (target, point) => withControl(mac, target, (tree, control) => isHitAt(tree, control, point)),
    area: (window) => Promise.try(() => areaOf(mac, window)),
    takesEvents: (window, kind) => Promise.try(() => isRouteOpen(mac, window, kind)),
    prefersActions: true,
    text: (window, locator) =>
      locator
        ? withControl(mac, { window, locator }, (tree, { node }) => elementText(tree, node))
        : withTree(mac, window, windowText),
    screenshot: (window) => screenshot(mac, window),
    dump: (window) => withTree(mac, window, dumpWindow),
    // Hearing an app's notifications takes a run loop, which hotdesk lacks. So the caller is told at every tick that
    // something may have changed.
    changes(_window, onChange): Promise<Disposable> {
      const timer = setInterval(onChange, LOOK_MS);
      return Promise.resolve({ [Symbol.dispose]: () => clearInterval(timer) });
    },

    send: (window, action) => send(mac, list, window, action),
    notify: (text) => notify(mac, text),
    diagnose: () => diagnose(mac),
    askForPermissions: () => Promise.try(() => askForPermissions(mac)),
    trials: trialsOn(mac),
  };
}

function send(mac: Mac, list: WindowList, window: Window, action: Action): Promise<Sent> {
  switch (action.do) {
    case "navigate":
      return navigate(mac, list, window, action.url);
    case "history":
      return stepHistory(mac, list, window, action.step);
    case "close":
      return withTree(mac, window, actions.closeWindow);
    case "leave":
      return Promise.resolve({});
    case "drop":
      return Promise.reject(needsForeground("on macOS, files go through the Open panel, which takes real keys"));
    case "point":
      return withTree(mac, window, (tree) => posted.point(tree, action.gesture, action.at));
  }
  const { locator } = action;
  if (action.do === "keys" || action.do === "page") {
    const post = (tree: Tree, control?: Control): Promise<Sent> =>
      action.do === "keys"
        ? posted.pressKeys(tree, action.keys, control)
        : posted.scroll(tree, action.direction, control);
    return locator ? withControl(mac, { window, locator }, post) : withTree(mac, window, post);
  }
  return withControl(mac, { window, locator: action.locator }, (tree, control) => {
    const { role, described } = control;
    switch (action.do) {
      case "type":
        return (role === "cell" ? setCell : action.append ? actions.appendText : actions.setText)(
          tree,
          control,
          action.text,
        );
      case "select":
        return actions.select(tree, control, action.option);
      case "enter":
        return enter(tree, control);
      case "scroll":
        return actions.scrollIntoView(tree, control);
      case "press":
        return (role === "cell" ? pressCell : described ? runMenuItem : actions.press)(tree, control);
    }
  });
}

function withControl<T>(mac: Mac, target: Target, use: (tree: Tree, control: Control) => Promise<T>): Promise<T> {
  return withTree(mac, target.window, async (tree) => {
    const control = await findControl(tree, target.locator);
    if (control) return await use(tree, control);
    throw new HotdeskError("stale_ref", "the element is gone, or its page was left", {
      hint: "Run `hotdesk discover` to see what is there now",
    });
  });
}

/** macOS 15 withdrew the calls that capture a window from C, so the system's own program does it. */
async function screenshot(mac: Mac, window: Window): Promise<Uint8Array> {
  if (!mayRecordScreen(mac.libraries)) throw missingGrant(mac, "Screen Recording");
  const folder = Deno.makeTempDirSync({ prefix: "hotdesk-" });
  using _folder = { [Symbol.dispose]: (): void => Deno.removeSync(folder, { recursive: true }) };
  const file = `${folder}/window.png`;
  // No sound, and no shadow.
  const args = ["-x", "-o", "-t", "png", "-l", String(windowNumber(window.id)), file];
  const { stderr } = await runProgram(mac, mac.programs.screencapture, args, SCREENSHOT_MS);
  const png = ifExists(() => Deno.readFileSync(file));
  if (png) return png;
  throw new HotdeskError("window_unreachable", `${window.id} could not be captured: ${oneLine(stderr, 200)}`, {
    hint: "It may be minimised, or have closed",
  });
}
