// Asks an installed app that is no browser for a window, and finds the windows that may be its answer.
import { formatDuration } from "../../base/duration.ts";
import { HotdeskError } from "../../base/errors.ts";
import { oneLine } from "../../base/text.ts";
import { poll } from "../../base/waiting.ts";
import type { OpenOptions } from "../content.ts";
import { sameWindow, type Window } from "../screen.ts";
import { namesDocument } from "../titles.ts";
import { appRequest } from "./app_request.ts";
import type { DesktopEntry } from "./desktop_entry.ts";
import { exclusively, type Session } from "./session.ts";
import { notStarted, startApp, STARTING } from "./start_app.ts";
import { announceLaunch, isFromLaunch, launchVariables, withLaunch } from "./x11/launches.ts";
import { identify, xidOf } from "./x11/window_manager.ts";
import { listWindows } from "./x11/windows.ts";

/** How long a running copy has for its window once it has taken the request, and how long if it is known to open one. */
const [ANSWER_MS, SURE_ANSWER_MS] = [4000, 15_000];
/** A dialog that is still alone after this long waits for an answer, as LibreOffice's "Text Import" does. */
const LONE_DIALOG_MS = 3000;
const PASSING_TYPES = ["SPLASH", "UTILITY", "TOOLBAR", "MENU", "NOTIFICATION"];

export async function openApp(session: Session, entry: DesktopEntry, options: OpenOptions): Promise<Window> {
  const { display, host, env, op } = session;
  const { launchId = crypto.randomUUID(), pickInApp = ([first]) => first } = options;
  using _lock = await exclusively(session, "launch");
  const before = await listWindows(session);
  const running = before.map(({ process }) => host.commandLine(process.pid));
  const request = appRequest(entry, options, { env, running });
  const { name, command, variables, folder = env.get("HOME"), document, classes, isSureToOpen } = request;

  await session.registry.bus(); // An app looks for the bus only as it starts.
  using _announced = await announceLaunch(display, launchId, classes);
  using started = await startApp(session, command, { ...variables, ...launchVariables(launchId) }, folder);
  const mainAmong = mainWindows(session);
  let handedOverAt: number | undefined;

  const opened = await poll(async () => {
    // A command may return at once and leave the app starting. Only when all of it has ended was another copy asked.
    const code = started.exitCode();
    const hasEnded = code !== undefined && !host.pids().some((pid) => isFromLaunch(host, pid, launchId));
    handedOverAt = hasEnded ? handedOverAt ?? host.now() : undefined;

    const windows = await Promise.all((await listWindows(session)).map((one) => withLaunch(display, host, one)));
    const appeared = windows.filter((one) => !before.some((old) => sameWindow(old, one)));
    const marked = appeared.filter((one) => one.launchId === launchId);
    const ofApp = (one: Window): boolean => hasEnded && !code && one.awaitedBy === launchId;
    const candidates = await mainAmong(marked.length > 0 ? marked : appeared.filter(ofApp));
    const picked = pickInApp(candidates, { document, isSureToOpen });
    if (picked) return picked;
    if (code && marked.length === 0) throw notStarted(name, `exited with code ${code}`);
    if (handedOverAt === undefined) return undefined;

    const showing = windows.find((one) => ofApp(one) && !appeared.includes(one) && namesDocument(one, document));
    const hasNewTab = showing && !before.some((old) => sameWindow(old, showing) && namesDocument(old, document));
    const isOverdue = host.now() - handedOverAt > (isSureToOpen ? SURE_ANSWER_MS : ANSWER_MS);
    if (hasNewTab || (isOverdue && !appeared.some((one) => ofApp(one) && !one.parent))) {
      throw noNewWindow(name, showing);
    }
  }, { ...STARTING, op });
  if (!opened) throw notStarted(name, `opened no window in ${formatDuration(STARTING.timeoutMs)}`);
  const [type] = await display.numbers(xidOf(opened), "_NET_WM_WINDOW_TYPE");
  const isDialog = type === await display.atom("_NET_WM_WINDOW_TYPE_DIALOG");
  if (isDialog && request.hasMainWindow && !namesDocument(opened, document)) throw asksFirst(name, opened);
  return opened;
}

/** Leaves out splash screens and palettes, and dialogs while a main window may yet come. The oldest comes first. */
function mainWindows({ display, host }: Session): (windows: Window[]) => Promise<Window[]> {
  const firstSeenAt = new Map<string, number>();
  const typeNamed = (name: string): Promise<number> => display.atom(`_NET_WM_WINDOW_TYPE_${name}`);
  return async (frontToBack) => {
    const windows = frontToBack.filter(({ parent }) => !parent).reverse();
    for (const { id } of windows) firstSeenAt.set(id, firstSeenAt.get(id) ?? host.now());
    windows.sort((a, b) => firstSeenAt.get(a.id)! - firstSeenAt.get(b.id)!);
    const [dialog, ...passing] = await Promise.all(["DIALOG", ...PASSING_TYPES].map(typeNamed));
    const types = await Promise.all(windows.map((one) => display.numbers(xidOf(one), "_NET_WM_WINDOW_TYPE")));
    // A splash screen that has just closed has no type any more.
    const owners = await Promise.all(windows.map((one) => identify(display, xidOf(one))));
    const lasting = windows.filter((_, at) => owners[at] && !passing.includes(types[at][0]));
    const main = lasting.filter((one) => types[windows.indexOf(one)][0] !== dialog);
    return main.length > 0 ? main : lasting.filter(({ id }) => host.now() - firstSeenAt.get(id)! > LONE_DIALOG_MS);
  };
}

/** It may offer to recover, or to discard, what the person had not saved when the app last crashed. */
function asksFirst(name: string, { id }: Window): HotdeskError {
  return new HotdeskError(
    "needs_person",
    `${oneLine(name)} asks something in ${id} first, which may be about the person's work`,
    {
      hint: `Nothing was leased. Read it with \`hotdesk read-page --window ${id}\`, and leave it to them if it is`,
      details: { window: id },
    },
  );
}

function noNewWindow(name: string, showing?: Window): HotdeskError {
  const what = showing ? `shows the document in ${showing.id}, which was already open` : "opened no new window";
  return new HotdeskError("failed", `${oneLine(name)} ${what}, so nothing was leased`, {
    hint: "Its running copy may be the person's. Run `hotdesk windows`, and lease a window only if it is yours to use",
    details: showing && { window: showing.id },
  });
}
