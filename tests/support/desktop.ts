import { shellQuote } from "../../src/base/text.ts";
import { findProgram } from "../../src/base/find_program.ts";
import { centreOf } from "../../src/desktop/input.ts";
import { Display } from "../../src/desktop/linux/x11/display.ts";
import { clientMessage, xidOf } from "../../src/desktop/linux/x11/window_manager.ts";
import { areaOf, coveringApp } from "../../src/desktop/linux/x11/windows.ts";
import { openSandbox } from "../../src/sandbox/sandbox.ts";
import { openDesk } from "../../src/turns/desk.ts";
import { QUICK, ROOT, testDesk, until } from "./hotdesk.ts";
import { withWindowManager } from "./window_manager.ts";

/** The system's own Python, which is the one that has GTK. */
const PYTHON = "/usr/bin/python3";
const [FROM_APP, FROM_PAGER] = [1, 2];

/** The options of a test that needs a desktop. */
export const ON_DESKTOP = { ignore: Deno.build.os !== "linux" || QUICK };

/** The command that starts one of the small apps in tests/apps. */
export const appCommand = (name, ...args) => [PYTHON, "-B", `${ROOT}/tests/apps/${name}.py`, ...args];

/** A PATH on which Chromium can look up no name but localhost. */
export function loopbackOnlyPath(folder) {
  const path = Deno.env.get("PATH");
  const chromium = findProgram("chromium", path);
  if (!chromium) return path;
  const rules = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost";
  const script = `#!/bin/sh\nexec ${shellQuote(chromium)} --no-proxy-server ${shellQuote(rules)} "$@"\n`;
  Deno.mkdirSync(`${folder}/bin`);
  Deno.writeTextFileSync(`${folder}/bin/chromium`, script, { mode: 0o755 });
  return `${folder}/bin:${path}`;
}

function keepFirefoxOnLoopback(folder) {
  Deno.mkdirSync(`${folder}/browsers/firefox`);
  const prefs = 'user_pref("network.dns.disabled", true);\nuser_pref("network.proxy.type", 0);\n';
  Deno.writeTextFileSync(`${folder}/browsers/firefox/prefs.js`, prefs);
}

/**
 * A private Linux desktop, for `await using`. Pass its `env` to `testDesk({ env })`.
 * Desks made that way share the desktop's state folder; add `HOTDESK_HOME: undefined` to give one its own.
 * Windows are named as hotdesk names them (`w91`), but are read and moved by xdotool.
 */
export async function testDesktop() {
  if (QUICK) throw new Error("a test that needs a desktop takes the options ON_DESKTOP");
  const sandbox = await openSandbox(withWindowManager());
  keepFirefoxOnLoopback(sandbox.folder);
  const env = { ...sandbox.env, PATH: loopbackOnlyPath(sandbox.folder), LANG: "C.UTF-8" };
  const programs = testDesk({ env });
  const variables = new Map(Object.entries(programs.env));

  async function askWindowManager(id, request, from) {
    using display = desktop.openDisplay();
    display.sendEvent(display.root, 3 << 19, clientMessage(xidOf({ id }), await display.atom(request), [from]));
    await display.sync();
  }

  const desktop = {
    env,

    /** Starts any program on this desktop, as `testDesk().spawn` does. */
    spawn: programs.spawn,

    /** A desk on this desktop, inside the test's own process. Its keeper is the real program. */
    async openDesk(settings = {}) {
      programs.configure(settings);
      return { ...await openDesk(variables), startKeeper: () => programs.start(["keeper"]).pid };
    },

    /** A connection of the test's own to the X server. */
    openDisplay: () => Display.open(variables),

    /** Runs a shell script, and returns what it printed. */
    sh: async (script) => (await desktop.spawn(["sh", "-c", script]).done).stdout,

    /** Runs xdotool, and returns what it printed. */
    async xdotool(...args) {
      const { code, stdout, stderr } = await desktop.spawn(["xdotool", ...args]).done;
      if (code !== 0) throw new Error(`xdotool ${args.join(" ")} failed: ${stderr}`);
      return stdout.trim();
    },

    /** The id of the front window; undefined when there is none. */
    front: () => desktop.xdotool("getactivewindow").then((number) => `w${number}`, () => undefined),

    /** Brings a window to the front, as a click on its title bar would, but without any input. */
    async activate(id) {
      await desktop.xdotool("windowactivate", id.slice(1));
      await until(`${id} to come to the front`, async () => await desktop.front() === id);
    },

    /** As a window's app does when it wants the focus. */
    askForFocus: (id) => askWindowManager(id, "_NET_ACTIVE_WINDOW", FROM_APP),

    /** Switches to a window as a person does, with a real click. It is put on top first, which moves no focus. */
    async clickOn(id) {
      // Mutter 43 refuses an app's own request, which is what `xdotool windowraise` makes.
      await askWindowManager(id, "_NET_RESTACK_WINDOW", FROM_PAGER);
      using display = desktop.openDisplay();
      const point = centreOf(await areaOf(display, xidOf({ id })));
      await until(`${id} to be on top`, async () => await coveringApp(display, { id }, point) === undefined);
      await desktop.xdotool("mousemove", Math.round(point.x), Math.round(point.y), "click", 1);
      await until(`${id} to come to the front`, async () => await desktop.front() === id);
    },

    /** Types real keys into whichever window has the focus. */
    type: (text, { delayMs = 12 } = {}) => desktop.xdotool("type", "--delay", delayMs, "--", text),

    /** Starts one of tests/apps, and returns once its `window` is open. `received()` lists what it has reported. */
    openApp: (name, ...args) => desktop.openCommand(appCommand(name, ...args), name),

    /** The same, for a whole command line. */
    async openCommand(command, name = "the app") {
      const process = desktop.spawn(command);
      const received = () => process.stdout.split("\n").slice(0, -1).map((line) => JSON.parse(line));
      const opened = await process.until(
        `${name} had a window`,
        () => received().find(({ control }) => control === "id"),
      );
      return { process, window: opened.value, received };
    },

    /**
     * Opens a person's window, in front. As it receives events, `keys` (names such as "a" and "Return"), `text` (what
     * they spell) and `focusEvents` ("in" and "out"; the first is the "in" of opening) grow.
     */
    async openPerson({ title = "Person", width = 320, height = 80 } = {}) {
      const { process, window, received } = await desktop.openApp("person", title, width, height);
      const reported = (wanted) => received().filter(({ control }) => control === wanted).map(({ value }) => value);
      const person = {
        id: window,
        pid: process.pid,
        get keys() {
          return reported("key");
        },
        get text() {
          return reported("text").join("");
        },
        get focusEvents() {
          return reported("focus");
        },
        async close() {
          process.kill();
          await process.done;
        },
      };
      await desktop.activate(person.id);
      await until(`the window "${title}" to get the focus`, () => person.focusEvents.at(-1) === "in");
      return person;
    },

    /** Ends the desktop and everything on it, as logging out does. */
    stop: () => sandbox[Symbol.asyncDispose](),

    async [Symbol.asyncDispose]() {
      await desktop.stop();
      await programs[Symbol.asyncDispose]();
    },
  };
  return desktop;
}
