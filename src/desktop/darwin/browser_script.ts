// The script that works a browser's dictionary, and its two routes to the browser. Keys are the dictionary's own terms.
import { procNotFound } from "../../../ffi/darwin/constants.ts";

// Windows are always taken by id, since any raise renumbers them. Chrome comes forward for a new window or a URL.
const VERBS = `
function fail(code) {
  throw Object.assign(new Error("an Apple event failed (" + code + ")"), { code });
}

function run([json]) {
  const request = JSON.parse(json);
  const app = connect(request);
  const isSafari = request.dialect === "safari";
  const [SHOWN, TITLE] = isSafari ? ["currentTab", "name"] : ["activeTab", "title"];
  const text = (value) => typeof value === "string" ? value : "";
  const tab = (title, url) => ({ title: text(title), url: text(url) || undefined });

  function describe(id) {
    try {
      const shown = tab(app.get(id, SHOWN, TITLE), app.get(id, SHOWN, "URL"));
      const urls = app.get(id, "tabs", "URL");
      const tabs = app.get(id, "tabs", TITLE).map((title, index) => tab(title, urls[index]));
      return [{ id, frame: app.frame(id), shown, tabs, isLoading: !isSafari && !!app.get(id, SHOWN, "loading") }];
    } catch (error) {
      if (app.isOwnFault(error)) throw error;
      // It has closed, or has no tabs, like the settings window.
      return [];
    }
  }

  const ids = app.ids();
  if (request.verb === "list") return JSON.stringify((request.ids || ids).flatMap(describe));
  if (request.verb === "open") {
    if (isSafari) app.make("Document", "URL", request.url);
    else app.make("Window", "mode", request.incognito ? "incognito" : "normal");
    return JSON.stringify(app.ids().filter((id) => !ids.includes(id)).flatMap(describe));
  }
  if (request.verb === "navigate") app.load(request.id, SHOWN, request.url);
  else app.tell(request.id, SHOWN, { back: "goBack", forward: "goForward", reload: "reload" }[request.step]);
  return "[]";
}`;

/**
 * The script for a browser that has only one copy running. JavaScript for Automation (JXA) cannot choose among several,
 * even when it is given a pid. It would also start a browser that has quit, so each use asks `running()` first, which
 * sends no event.
 */
export const PLAIN_SCRIPT = `function connect({ bundleId }) {
  const app = Application(bundleId);
  const live = () => app.running() ? app : fail(${procNotFound});
  const window = (id) => live().windows.byId(id);
  return {
    ids: () => live().windows.id(),
    frame: (id) => window(id).bounds(),
    get: (id, part, key) => window(id)[part][key.toLowerCase()](),
    load: (id, part, url) => window(id)[part].url = url,
    tell: (id, part, command) => window(id)[part][command](),
    make: (kind, key, value) => live()[kind]({ [key.toLowerCase()]: value }).make(),
    isOwnFault: () => false,
  };
}${VERBS}`;

/**
 * The script for one of several copies of a browser, since Scripting Bridge can address a process by its pid.
 *
 * An event that fails throws nothing, but sets `lastError` on the object that sent it, so `send` looks there. `window`
 * and `tab` only build references, and send no event. This script has no `make` or `tell`, because JXA is reported not
 * to see those methods: with several copies, a window is opened by the menu, and going back or forward needs
 * --activate.
 */
export const BRIDGE_SCRIPT = `function connect({ pid }) {
  ObjC.import("ScriptingBridge");
  const app = $.SBApplication.applicationWithProcessIdentifier(pid);
  if (app.isNil()) fail(${procNotFound});
  function send(sender, event) {
    const result = event(sender);
    const error = sender.lastError;
    return error.isNil() ? result : fail(Number(error.code));
  }
  const window = (id) => app.valueForKey("windows").objectWithID(id);
  const tab = (id, part) => window(id).valueForKey(part);
  const ofEach = (owner, part, key) => send(owner, () => owner.valueForKey(part).valueForKey(key));
  return {
    ids: () => ObjC.deepUnwrap(ofEach(app, "windows", "id")),
    frame(id) {
      const { origin, size } = send(window(id), (one) => one.valueForKey("bounds")).rectValue;
      return { x: origin.x, y: origin.y, width: size.width, height: size.height };
    },
    get: (id, part, key) => ObjC.deepUnwrap(
      part === "tabs" ? ofEach(window(id), part, key) : send(tab(id, part), (one) => one.valueForKey(key))
    ),
    load: (id, part, url) => send(tab(id, part), (one) => one.setValueForKey(url, "URL")),
    isOwnFault: (error) => !error.code,
  };
}${VERBS}`;
