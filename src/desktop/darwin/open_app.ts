// Asks an app that is no browser for a window. macOS does not say which request a window answers, and an app that
// starts brings back the person's own. So a window counts only if it shows the document, or is the one new one.
import { AxSession } from "../../../ffi/darwin/accessibility.ts";
import { surfaces } from "../../../ffi/darwin/window_server.ts";
import { HotdeskError } from "../../base/errors.ts";
import { lockFile } from "../../base/file_lock.ts";
import { makePrivateFolder } from "../../base/files.ts";
import { dropped } from "../../base/operation.ts";
import { oneLine } from "../../base/text.ts";
import { poll } from "../../base/waiting.ts";
import type { OpenOptions } from "../content.ts";
import type { Window, WindowId } from "../screen.ts";
import { namesDocument } from "../titles.ts";
import { findApp, type RunningApp, startApp } from "./apps.ts";
import { windowId } from "./ax_windows.ts";
import { documentFor, isSameFile } from "./documents.ts";
import type { ListedWindow, Mac } from "./mac.ts";
import { fileItems, newWindowItem, pressInFront, savesDocuments } from "./new_window_item.ts";
import { isMain } from "./tabs.ts";
import { withTree } from "./tree.ts";
import { sameFrame, textIn } from "./values.ts";
import type { WindowList } from "./window_list.ts";

/** An app that has been asked for a window. */
interface Request {
  app: RunningApp;
  /** Its windows just before. */
  before: ListedWindow[];
  /** None of these is the answer. */
  oldIds: WindowId[];
  timeoutMs: number;
}

/** How long an app has for its window when it was running, and when it has to start. */
const [ANSWER_MS, START_MS] = [15_000, 60_000];
/** An app whose windows have stayed the same for this long has shown all that it will. */
const SETTLE_MS = 2000;
const LOOK_MS = 100;
const KIND = ["AXSubrole", "AXIdentifier", "AXDocument"] as const;
const LEASE_HINT = "`hotdesk windows`, and take one with `hotdesk window lease` only if it is yours to use";

export async function openApp(mac: Mac, list: WindowList, name: string, options: OpenOptions): Promise<Window> {
  const document = documentFor(name, options);
  makePrivateFolder(`${mac.home}/darwin`);
  using _lock = await lockFile(`${mac.home}/darwin/open_app.lock`, START_MS);
  const request = document ? await askForDocument(mac, list, name, document) : await askForWindow(mac, list, name);
  return await awaitNewWindow(mac, list, request, document, options.pickInApp);
}

async function askForDocument(mac: Mac, list: WindowList, name: string, document: string): Promise<Request> {
  const running = findApp(mac, name);
  const before = running ? await mainWindows(list, running) : [];
  refuseIfShown(before, document);
  // The person may have it in a tab that is not shown, which only the window server lists.
  const oldIds = surfaces(mac.libraries, "all").map(({ number }) => windowId(number));
  return { app: await startApp(mac, name, document), before, oldIds, timeoutMs: running ? ANSWER_MS : START_MS };
}

async function askForWindow(mac: Mac, list: WindowList, name: string): Promise<Request> {
  const running = findApp(mac, name);
  const app = running ?? await startApp(mac, name);
  using session = new AxSession(mac.libraries);
  if (!running) {
    const hasSettled = settleWatcher();
    await poll(async () => {
      const windows = await mainWindows(list, app);
      const isUp = !!(await session.attribute(session.application(app.pid), "AXMenuBar")).value;
      return hasSettled(windows, isUp) && (isUp || windows.length > 0);
    }, { timeoutMs: START_MS, intervalMs: LOOK_MS, op: mac.op });
  }

  const items = await fileItems(session, app.pid);
  const item = newWindowItem(items, app.bundleId);
  const before = await mainWindows(list, app);
  if (item) {
    const oldIds = before.map(({ window }) => window.id);
    const hasOpened = async (): Promise<boolean> =>
      (await mainWindows(list, app)).some(({ window }) => !oldIds.includes(window.id));
    await pressInFront(mac, session, app, item, hasOpened);
    return { app, before, oldIds, timeoutMs: ANSWER_MS };
  }
  if (savesDocuments(items) || (running && before.length > 0)) {
    throw new HotdeskError("unsupported", `${oneLine(app.name)} has no menu item that surely makes an empty window`, {
      hint: `Give it a file's URL. Or run ${LEASE_HINT}`,
    });
  }
  // An app such as Calculator shows its one window as it starts, or when it is opened again.
  if (running) await startApp(mac, name);
  return { app, before: [], oldIds: [], timeoutMs: ANSWER_MS };
}

/**
 * Waits for the window that answers the request. One that says that it shows the document is taken at once. Any other
 * is taken only when the app's new windows have stopped changing, since another may be about to come.
 */
async function awaitNewWindow(
  mac: Mac,
  list: WindowList,
  { app, before, oldIds, timeoutMs }: Request,
  document: string | undefined,
  pick: OpenOptions["pickInApp"] = (windows) => windows.length === 1 ? windows[0] : undefined,
): Promise<Window> {
  const hasSettled = settleWatcher();
  let fresh: ListedWindow[] = [];
  const picked = await poll(async () => {
    const windows = await mainWindows(list, app);
    fresh = windows.filter(({ window }) => !oldIds.includes(window.id)).reverse();
    if (document) refuseIfShown(windows.filter((one) => !fresh.includes(one)), document);
    const { candidates, isSure } = await candidatesAmong(mac, fresh, document);
    // `pick` knows a document by its name in the title, but a title may hide the file's extension. If no title names
    // it, `pick` is not told of the document, since the candidates are known to show it.
    const isNamed = candidates.some((window) => namesDocument(window, document));
    const picked = pick(candidates, isNamed ? { document, isSureToOpen: false } : { isSureToOpen: true });
    return (hasSettled(fresh) || isSure) && picked;
  }, { timeoutMs, intervalMs: LOOK_MS, op: mac.op });

  const failure = (what: string): HotdeskError =>
    new HotdeskError("failed", `${oneLine(app.name)} ${what}, so nothing was leased`, { hint: `Run ${LEASE_HINT}` });
  if (!picked) {
    const seen = fresh.map(({ window }) => `${window.id} is new`).join(", ");
    throw failure(`opened no window that is surely the one asked for${seen && ` (${seen})`}`);
  }
  // To macOS each tab is a window, and a new one takes the place of the tab that was shown. So if an old window with
  // the same frame has just vanished, the app has added a tab to what may be the person's window.
  const [now, { frame }] = [await mainWindows(list, app), fresh.find(({ window }) => window.id === picked.id)!];
  const isReplaced = (old: ListedWindow): boolean =>
    sameFrame(old.frame, frame) && now.every(({ window }) => window.id !== old.window.id);
  if (before.some(isReplaced)) throw failure(`opened ${picked.id} as a tab of a window that was already open`);
  return picked;
}

/**
 * The new windows that may be the answer. `isSure` means that their AXDocument is the file. Failing any such, they are
 * those that are no dialog and name no other file, and that have any document's name in their title.
 */
async function candidatesAmong(
  mac: Mac,
  fresh: ListedWindow[],
  document: string | undefined,
): Promise<{ candidates: Window[]; isSure: boolean }> {
  const [sure, likely]: Window[][] = [[], []];
  for (const { window } of fresh) {
    const kind = await withTree(mac, window, ({ session, root }) => session.attributes(root, KIND))
      .catch(dropped(mac.op, "reading a new window"));
    if (kind?.status !== "done") continue;
    const [subrole, identifier, shown] = KIND.map((name) => textIn(kind.value[name]));
    if (document && isSameFile(shown, document)) sure.push(window);
    if (subrole.endsWith("Dialog") || identifier === "open-panel") continue;
    // A new terminal names its folder, whose URL ends in a slash.
    if (document ? !shown && namesDocument(window, document) : !shown || shown.endsWith("/")) likely.push(window);
  }
  return { candidates: sure.length > 0 ? sure : likely, isSure: sure.length > 0 };
}

function refuseIfShown(windows: ListedWindow[], document: string): void {
  const { window } = windows.find((one) => isSameFile(one.document, document)) ?? {};
  if (!window) return;
  const what = `${oneLine(window.app)} shows the document in ${window.id}, which was already open`;
  throw new HotdeskError("failed", `${what}, so nothing was leased`, {
    hint: `It may be the person's. Open a copy of the file, or run ${LEASE_HINT}`,
    details: { window: window.id },
  });
}

async function mainWindows(list: WindowList, { pid }: RunningApp): Promise<ListedWindow[]> {
  return (await list.of(pid)).filter(isMain);
}

/** Returns a function to call with each listing, which says whether the listings have been the same for `SETTLE_MS`. */
function settleWatcher(): (windows: ListedWindow[], isUp?: boolean) => boolean {
  let [last, since] = ["", 0];
  return (windows, isUp) => {
    const now = `${isUp} ${windows.map(({ window }) => window.id).sort()}`;
    if (now !== last) [last, since] = [now, performance.now()];
    return performance.now() - since >= SETTLE_MS;
  };
}
