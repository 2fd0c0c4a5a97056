import { HotdeskError } from "../../base/errors.ts";
import { readState, writeState } from "../../base/files.ts";
import { dropped } from "../../base/operation.ts";
import { delay, poll } from "../../base/waiting.ts";
import type { Rect } from "../input.ts";
import type { Window, WindowId } from "../screen.ts";
import { Accessible } from "./atspi/accessible.ts";
import { isGtk4 } from "./atspi/toolkits.ts";
import { familyOf, notAccessible, STAY_AWAKE } from "./browsers.ts";
import { askingFrames } from "./dialogs.ts";
import { driverFolder, exclusively, type Session } from "./session.ts";
import { unmarkHiddenTab } from "./x11/i3.ts";
import { pretendFocus, pretendUncovered } from "./x11/synthetic.ts";
import { activeWindow, identify, xidOf } from "./x11/window_manager.ts";
import { areaOf, closed, listWindows, titleOf } from "./x11/windows.ts";

/** Each window's frame, as its app's bus name and its path. A match costs a search and sometimes a probe, so it is kept. */
type Matches = Record<WindowId, [app: string, path: string]>;

/** An app joins the bus, and updates its tree, a little after its window appears. */
const APPEARING = { timeoutMs: 3000, intervalMs: 50 };
const WAKING = { timeoutMs: 500 };
const [CATCHING_UP_MS, AWAKE_MS] = [300, 3000];
/** Toolkits differ in whether a frame includes the title bar and shadow. */
const DECORATION_PIXELS = 64;

/** One action asks for its window's frame a dozen times. A Chromium frame that has closed since answers nothing. */
const TRUSTED_MS = 100;
const justFound = new WeakMap<Window, { frame: Accessible; at: number }>();

/** The root of a window's accessibility tree. */
export async function frameOf(session: Session, window: Window): Promise<Accessible> {
  const known = justFound.get(window);
  if (known && performance.now() - known.at < TRUSTED_MS) {
    return new Accessible({ ...known.frame.peer, signal: session.op.signal }, known.frame.path);
  }
  const frame = await findFrame(session, window);
  if (familyOf(window.app) === "chromium") justFound.set(window, { frame, at: performance.now() });
  return frame;
}

/** Nothing links a window to its tree, so that is found by process, title and place. */
async function findFrame(session: Session, window: Window): Promise<Accessible> {
  const { op } = session;
  const found = await poll(async () => {
    const [app, now] = await Promise.all([appOf(session, window), identify(session.display, xidOf(window))]);
    if (now?.pid !== window.pid) throw closed(xidOf(window));
    return app;
  }, { ...APPEARING, op });
  if (!found) throw notAccessible(window);

  const app = new Accessible({ ...found.peer, signal: op.signal }, found.path);
  const frame = await poll(
    async () => await recall(session, app, window) ?? await match(session, app, window),
    { ...APPEARING, op },
  );
  if (frame && familyOf(window.app) === "chromium") await wakeChromium(session, window);
  if (frame) return app.peer.toolkit === "Gecko" ? await awake(session, window, frame) : frame;
  if ((await lookalikes(session, app, window)).length === 0) {
    throw new HotdeskError("window_unreachable", `${window.app} shows nothing of ${window.id} to accessibility`, {
      hint: "A browser's file chooser never does. Use `hotdesk key --activate` there, or `hotdesk ask`",
    });
  }
  throw new HotdeskError(
    "window_unreachable",
    `window ${window.id} cannot be told from ${window.app}'s other windows`,
    {
      hint: "Retry once it has a title of its own, or while the person works in another app",
    },
  );
}

/**
 * An app in a pid namespace of its own claims a pid that means nothing here, but the X server knows the real one. Under
 * Flatpak it is also on the bus only through a proxy, so then it is told by its window's title and place.
 */
export async function appOf(session: Session, window: Window): Promise<Accessible | undefined> {
  const { host, registry } = session;
  const own = await registry.app(window.process.pid);
  if (own || window.pid === window.process.pid) return own;
  const proxies = (await registry.pids()).filter((pid) => host.process(pid)?.name === "xdg-dbus-proxy");
  const showing = await Promise.all(proxies.map(async (pid) => {
    const app = await registry.app(pid);
    const frames = app ? await lookalikes(session, app, window).catch(dropped(session.op, "asking another app")) : [];
    const titles = await Promise.all(frames?.map((frame) => frame.name()) ?? []);
    return titles.includes(await titleOf(session.display, xidOf(window))) ? [app!] : [];
  }));
  return showing.flat().length === 1 ? showing.flat()[0] : undefined;
}

/** Firefox puts a fully covered window to sleep, and calls everything in it hidden. */
async function awake({ display, op }: Session, window: Window, frame: Accessible): Promise<Accessible> {
  const [page = frame] = await frame.related("embeds");
  if (await page.is("showing")) return frame;
  await pretendUncovered(display, xidOf(window));
  await poll(() => page.is("showing"), { ...WAKING, op });
  return frame;
}

/** Until when each window is known to be awake, in this process. Ids are reused, so the key names the browser's run too. */
const awakeUntil = new Map<string, number>();

/** A Chromium that the person started stops updating a covered window's tree, and gives no sign of that or of its waking. */
async function wakeChromium({ display, host, op }: Session, window: Window): Promise<void> {
  await unmarkHiddenTab(display, xidOf(window));
  const key = `${window.id} ${window.pid} ${window.process.started}`;
  if (host.now() < (awakeUntil.get(key) ?? -Infinity)) return;
  if (host.commandLine(window.pid).join(" ").includes(STAY_AWAKE)) return void awakeUntil.set(key, Infinity);
  await pretendUncovered(display, xidOf(window));
  await delay(CATCHING_UP_MS, op.signal);
  awakeUntil.set(key, host.now() + AWAKE_MS);
}

const matchesFile = (session: Session): string => `${driverFolder(session)}/frames.json`;
const readMatches = (session: Session): Matches => readState<{ matches: Matches }>(matchesFile(session))?.matches ?? {};

function windowMatchedWith(matches: Matches, { peer, path }: Accessible): WindowId | undefined {
  return Object.entries(matches).find(([, [name, at]]) => name === peer.name && at === path)?.[0];
}

export async function askingWindows(session: Session, window: Window): Promise<(WindowId | undefined)[]> {
  const app = familyOf(window.app) === "chromium" && await session.registry.app(window.process.pid);
  const frames = app ? await askingFrames(app) : [];
  if (frames.length === 0) return [];
  const matches = readMatches(session);
  return frames.map((frame) => windowMatchedWith(matches, frame));
}

async function recall(session: Session, app: Accessible, window: Window): Promise<Accessible | undefined> {
  const [name, path] = readMatches(session)[window.id] ?? [];
  const frame = name === app.peer.name ? new Accessible(app.peer, path) : undefined;
  return frame && !await frame.is("defunct") ? frame : undefined;
}

async function match(session: Session, app: Accessible, window: Window): Promise<Accessible | undefined> {
  const candidates = await lookalikes(session, app, window);
  using _lock = await exclusively(session, "frames");
  const windows = await listWindows(session);
  const matches: Matches = Object.fromEntries(
    Object.entries(readMatches(session)).filter(([id]) => id !== window.id && windows.some((open) => open.id === id)),
  );
  const unmatched = (): Accessible[] => candidates.filter((frame) => !windowMatchedWith(matches, frame));

  function remember(frame: Accessible): Accessible {
    writeState(matchesFile(session), { matches: { ...matches, [window.id]: [app.peer.name, frame.path] } });
    return frame;
  }

  // A probe would cancel a page's question, so while one is open, titles have to do.
  const [asking] = familyOf(window.app) === "chromium" ? await askingFrames(app) : [];
  if (asking) {
    const frame = await byTitle(window, windows, unmatched(), asking);
    return frame && remember(frame);
  }

  const activeXid = await activeWindow(session.display);
  const front = windows.find((open) => xidOf(open) === activeXid);
  // Firefox has one focus for all its windows: a probe would take the person's keys.
  const mayProbe = app.peer.toolkit !== "Gecko" || front?.pid !== window.pid;
  let frames = unmatched();
  if (frames.length > 1 && front?.id !== window.id) {
    frames = mayProbe ? await probe(session, window, frames) : [];
  } else if (frames.length > 1) {
    frames = await activeAmong(frames);
    if (frames.length !== 1 && mayProbe) {
      // Chromium marks only the frame that was focused last, which may be an agent's. Rule the others out.
      for (const twin of windows.filter(({ id, pid }) => pid === window.pid && id !== window.id && !matches[id])) {
        const [frame] = await probe(session, twin, unmatched());
        if (frame) matches[twin.id] = [app.peer.name, frame.path];
      }
      frames = unmatched();
    }
  }
  if (frames.length !== 1) return undefined;
  // A new window of Chromium's has the place of every other, and for a while the title of any that is loading. And the
  // frame that turned active in a probe may be one that the person has just opened. So the window is asked once more.
  if (familyOf(window.app) === "chromium") {
    const taken = Object.values(matches).flatMap(([name, path]) => name === app.peer.name ? path : []);
    const rivals = (await app.children()).filter(({ path }) => path !== frames[0].path && !taken.includes(path));
    await using _focus = rivals.length > 0 ? await pretendFocus(session.display, xidOf(window)) : undefined;
    if ((await activeAmong(rivals)).length > 0 && !await frames[0].is("active")) return undefined;
  }
  return await activeWindow(session.display) === activeXid ? remember(frames[0]) : undefined;
}

/** The one frame whose name is no other window's title, if that is this window's title or the asking dialog's. */
async function byTitle(
  window: Window,
  windows: Window[],
  frames: Accessible[],
  asking: Accessible,
): Promise<Accessible | undefined> {
  const named = await Promise.all(frames.map(async (frame) => ({ frame, name: await frame.name() })));
  const titled = (name: string): Window[] => windows.filter(({ title }) => title === name);
  const [only, ...others] = named.filter(({ name }) => titled(name).every(({ id }) => id === window.id));
  if (!only || others.length > 0) return undefined;
  return only.frame.path === asking.path || titled(only.name).length > 0 ? only.frame : undefined;
}

/** The app's frames that have the window's title and place, or failing that, one of the two. */
async function lookalikes(session: Session, app: Accessible, window: Window): Promise<Accessible[]> {
  const [title, area, children] = await Promise.all([
    titleOf(session.display, xidOf(window)),
    areaOf(session.display, xidOf(window)),
    app.children(),
  ]);
  const frames = await Promise.all(children.map(async (frame) => {
    const [name, extents] = await Promise.all([frame.name(), frame.extents()]);
    return {
      frame,
      titled: name === title,
      placed: isNear(isGtk4(app) ? { ...extents, x: area.x, y: area.y } : extents, area),
    };
  }));
  const [placed, titled] = [frames.filter(({ placed }) => placed), frames.filter(({ titled }) => titled)];
  // GTK 4 tells only a frame's size, which many have in common.
  const likely = placed.length > 0 && !(isGtk4(app) && titled.length > 0) ? placed : titled;
  const named = likely.filter(({ titled }) => titled);
  return (named.length > 0 ? named : likely).map(({ frame }) => frame);
}

function isNear(a: Rect, b: Rect): boolean {
  return (["x", "y", "width", "height"] as const).every((side) => Math.abs(a[side] - b[side]) <= DECORATION_PIXELS);
}

/** The frames that turn active when the window is told that it has the focus. */
async function probe(session: Session, window: Window, frames: Accessible[]): Promise<Accessible[]> {
  const before = await activeAmong(frames);
  await using _focus = await pretendFocus(session.display, xidOf(window));
  return (await activeAmong(frames)).filter((frame) => !before.includes(frame));
}

async function activeAmong(frames: Accessible[]): Promise<Accessible[]> {
  const active = await Promise.all(frames.map((frame) => frame.is("active")));
  return frames.filter((_, i) => active[i]);
}
