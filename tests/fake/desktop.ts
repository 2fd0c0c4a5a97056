// A scripted desktop behind the drivers' interfaces, for orders of events that a real one cannot be made to keep.
import { HotdeskError } from "../../src/base/errors.ts";
import { delay } from "../../src/base/waiting.ts";
import { sameWindow } from "../../src/desktop/screen.ts";

const BUTTON = { locator: { key: "go" }, role: "button", name: "Go", states: [], chrome: false };
const MAX_HOLD_MS = 1000;

/** Every window has one button, "Go", which runs `onPress(window)`. */
export class FakeDesktop {
  /** Front to back. Beside what a driver tells, each has its `text` and `url`, and the `keys` that the person sent it. */
  windows = [];
  isLocked = false;
  inputAt = -1e9;
  pointer = { x: 0, y: 0 };
  moves = [];
  activations = [];
  /** In place of the drivers' own methods. Each is given the operation last. */
  overrides = {};
  onPress = (_window) => {};
  /** How long the browser takes to open a window. */
  openMs = 300;
  /** Whether it marks that window with the request's launch id. */
  marksWindows = false;
  /** Each hears of a window: as a key of the person's arrives in it, and as a driver does something to it. */
  onKey = (_window) => {};
  onOpen = (_window) => {};
  onActivate = (_window) => {};
  onClose = (_window) => {};
  onDestroy = (_window) => {};
  /** What subscribers are told of a change; nothing, if it is undefined. */
  report = (change) => change;
  #subscribers = new Set();
  #hold;

  constructor(machine) {
    this.machine = machine;
    this.browser = machine.spawn("chromium");
  }

  get front() {
    return this.windows[0];
  }

  /** A new window takes the focus. It gets the lowest free id, so ids are reused as on X. */
  open(app, fields = {}) {
    let number = 1;
    while (this.windows.some(({ id }) => id === `w${number}`)) number++;
    const id = `w${number}`;
    const window = { id, pid: app.id.pid, app: app.role, process: app.id, title: id, text: "", url: "about:blank" };
    this.windows.push(Object.assign(window, { keys: 0, ...fields }));
    this.#hold?.unborn.add(id);
    this.#announce({ is: "opened", window: told(window) });
    this.raise(window);
    return window;
  }

  close(window) {
    if (!this.windows.includes(window)) return;
    const wasFront = window === this.front;
    this.windows = this.windows.filter((other) => other !== window);
    this.#announce({ is: "closed", window: told(window) });
    if (wasFront) this.#announceFocus("fallback");
  }

  quit(app) {
    this.windows.filter(({ pid }) => pid === app.id.pid).forEach((window) => this.close(window));
    this.machine.kill(app);
  }

  raise(window, cause) {
    if (!this.windows.includes(window)) return false;
    this.windows = [window, ...this.windows.filter((other) => other !== window)];
    this.#announceFocus(cause);
    return true;
  }

  /** `sender` is the process that posted it, if one did. */
  input({ isCommand = false, source, sender } = {}) {
    this.inputAt = this.machine.now;
    this.#announce({ is: "input", isCommand, source }, sender);
  }

  /** One plain key of the person's. */
  type(source) {
    this.input({ source });
    const hold = this.#hold?.process.alive ? this.#hold : undefined;
    const isGuarded = hold && (hold.guarded.includes(this.front?.id) || hold.unborn.has(this.front?.id));
    if (!isGuarded && !hold?.keys) return this.#deliver();
    if (hold.keys++ > 0) return;
    hold.limit = this.machine.after(MAX_HOLD_MS, () => this.#release(hold), null);
    this.machine.after(0, hold.onHold, hold.process);
  }

  #deliver() {
    if (this.front) this.front.keys++, this.onKey(this.front);
  }

  #release(hold) {
    clearTimeout(hold.limit);
    for (; hold.keys > 0; hold.keys--) this.#deliver();
  }

  #announceFocus(cause) {
    this.#announce({ is: "focused", place: { window: this.front && told(this.front) }, cause });
  }

  #announce(change, sender) {
    for (const { process, queue, onChange } of this.#subscribers) {
      const seen = this.report({
        ...change,
        at: this.machine.clock(this.machine),
        ...sender === process && { source: "own" },
      });
      if (!seen || !process.alive) continue;
      queue.push(seen);
      this.machine.after(0, onChange, process);
    }
  }

  /** The drivers, as one process has them. */
  platformOf(process) {
    const driver = (calls) => () =>
      Promise.resolve({ during: (op) => promising(calls(op), this.overrides, op), [Symbol.dispose]() {} });
    return { openScreen: driver((op) => this.#screen(process, op)), openContent: driver((op) => this.#content(op)) };
  }

  #visible() {
    return this.isLocked ? [] : this.windows;
  }

  #find(wanted) {
    const window = this.windows.find((window) => sameWindow(window, wanted));
    if (window) return window;
    throw new HotdeskError("no_such_window", `${wanted.id} has closed`);
  }

  #screen(process, op) {
    return {
      // The answer takes a moment, so it can be out of date by the time that it is used.
      front: (front = this.#visible()[0]) => delay(1).then(() => front && told(front)),
      workspace: () => undefined,
      windowIds: () => this.#visible().map(({ id }) => id),
      windows: () => this.#visible().map((window) => ({ ...told(window), title: window.title })),
      minimised: () => [],
      minimise: () => {},
      changes: (onChange) => this.#subscribe({ process, onChange, queue: [] }),
      holdKeys: (onHold) => this.#holdKeys({ process, onHold, guarded: [], unborn: new Set(), keys: 0 }),
      activate: async (wanted) => {
        await delay(1);
        const window = this.windows.find((window) => sameWindow(window, wanted));
        this.activations.push(wanted.id);
        this.onActivate(window);
        return this.raise(window, "pager");
      },
      idleMs: () => this.machine.now - this.inputAt,
      isLocked: () => this.isLocked,
      isOnCall: () => false,
      input: () =>
        promising(
          {
            pointer: () => this.pointer,
            movePointer: (to) => void this.moves.push(this.pointer = to),
            coveringApp: () => undefined,
            setButton: (down) => (this.input({ isCommand: true, sender: process }), down || this.onPress(this.front)),
            click: () => (this.input({ isCommand: true, sender: process }), this.onPress(this.front)),
            pressKeys: () => op.fence().then(() => this.input({ sender: process })),
          },
          this.overrides,
          op,
        ),
    };
  }

  #subscribe(subscriber) {
    this.#subscribers.add(subscriber);
    return {
      // As from a real driver: input, then windows, then where the focus is now.
      take() {
        const changes = subscriber.queue.splice(0);
        const [inputs, focused] = ["input", "focused"].map((kind) => changes.filter(({ is }) => is === kind));
        return Promise.resolve([...inputs, ...changes.filter(({ window }) => window), ...focused.slice(-1)]);
      },
      [Symbol.dispose]: () => this.#subscribers.delete(subscriber),
    };
  }

  #holdKeys(hold) {
    this.#hold = hold;
    return {
      guard(windows, known) {
        hold.guarded = windows;
        for (const id of known) hold.unborn.delete(id);
      },
      isHolding: () => Promise.resolve(hold.keys > 0),
      release: () => this.#release(hold),
      [Symbol.dispose]: () => (this.#release(hold), this.#hold === hold && (this.#hold = undefined)),
    };
  }

  #content(op) {
    return {
      details: (windows) => windows.map(() => ({ tabs: [] })),
      openWindow: async ({ url, pick, launchId }) => {
        const before = [...this.windows];
        const fields = { url, isAgents: true, ...this.marksWindows && { launchId } };
        this.machine.after(this.openMs, () => this.onOpen(this.open(this.browser, fields)), null);
        for (let waitedMs = 0; waitedMs < 20_000; waitedMs += 100) {
          await delay(100);
          const appeared = this.windows.filter((one) =>
            one.pid === this.browser.id.pid && !one.isPopUp && !before.includes(one)
          );
          const picked = appeared.length > 0 && await pick(appeared.map(told));
          if (picked) return picked;
        }
        throw new HotdeskError("failed", "none was picked");
      },
      browser: (wanted) =>
        wanted.app !== "chromium" ? undefined : promising({
          page: () => {
            const { url } = this.windows.find((window) => sameWindow(window, wanted)) ?? {};
            return url && { key: url, url, state: "loaded" };
          },
          tabs: () => ({ all: ["tab"], shown: "tab" }),
          showsDialog: () => false,
          watchRequests: () => () => false,
        }),
      elements: (_, { except }) => ({ elements: this.isLocked || except ? [] : [BUTTON], truncated: false }),
      keys: () => new Set([BUTTON.locator.key]),
      outline: () => [{ locator: BUTTON.locator, parent: -1 }],
      modal: () => undefined,
      staleness: () => undefined,
      focused: () => undefined,
      takesEvents: () => false,
      area: () => ({ x: 0, y: 0, width: 800, height: 600, scale: 1 }),
      inspect: () => BUTTON,
      bounds: () => ({ x: 390, y: 290, width: 20, height: 20 }),
      isInView: () => true,
      text: (window) => this.#find(window).text,
      changes: () => ({ [Symbol.dispose]() {} }),
      send: async (wanted, action) => {
        await op.fence();
        const window = this.#find(wanted);
        if (action.do === "press") await this.onPress(window);
        if (action.do === "close" || action.do === "navigate") this.onDestroy(window);
        if (action.do === "close") this.onClose(window), this.close(window);
        if (action.do === "navigate") window.url = action.url;
        return {};
      },
    };
  }
}

function told({ id, pid, app, process, parent, isPopUp, launchId }) {
  return { id, pid, app, process, parent, isPopUp, launchId };
}

function promising(methods, overrides = {}, op) {
  const call = (name, args) => overrides[name] ? overrides[name](...args, op) : methods[name](...args);
  const entries = Object.keys(methods).map((
    name,
  ) => [name, (...args) => Promise.resolve().then(() => call(name, args))]);
  return Object.fromEntries(entries);
}
