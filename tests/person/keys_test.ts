// What takes the focus must not take the keys of a person who types without a pause.
import assert from "node:assert/strict";
import { delay } from "../../src/base/waiting.ts";
import { Registry } from "../../src/desktop/linux/atspi/registry.ts";
import { ON_DESKTOP } from "../support/desktop.ts";
import { until } from "../support/hotdesk.ts";
import { agent } from "../support/turns.ts";
import { startTyping } from "../support/typist.ts";
import { WINDOW_MANAGER } from "../support/window_manager.ts";
import { assertDone, piped } from "../swarm/scene.ts";
import { latest } from "../windows/scene.ts";
import { personScene } from "./scene.ts";

const REPORTS_KEYS = `<script>addEventListener("keydown", ({ key }) => report("key", key))</script>`;
const PAGES = {
  "/plain": `${REPORTS_KEYS}<p>Plain page<input aria-label="Name" name="Name" autofocus>`,
  "/slow": () => delay(1500).then(() => "<p>Slow page"),
  "/opener": `${REPORTS_KEYS}<p>Opener<button onclick="open('/plain', '', 'width=300,height=200')">Pop up</button>
    <a target="_blank" href="/plain">New tab</a>
    <button onclick="report('answer', confirm('Delete?'))">Delete</button>
    <button onclick="setTimeout(() => (alert('Done'), report('alert', 'answered')), 1500)">Later</button>`,
};

Deno.test("a person who types loses no key to Chromium's windows", ON_DESKTOP, async ({ step }) => {
  await using scene = await personScene(PAGES);
  const { desk, desktop, site, ok, keysLostDuring } = scene;
  const open = async (owner = "agent") => (await ok("window", "open", site.url("/plain"), "--owner", owner)).window;
  const losesNone = async (work, options) => assert.equal(await keysLostDuring(work, options), 0);
  let window;
  const click = (name) => ok("click", "--target", name, "--window", window);

  await step("window open, which starts the browser", () => losesNone(async () => window = await open()));

  await step("five opens at once", () =>
    losesNone(async () => {
      const owners = ["a", "b", "c", "d", "e"];
      const opened = await Promise.all(owners.map(open));
      assert.equal(new Set(opened).size, 5);
      for (const [at, id] of opened.entries()) await ok("window", "close", "--window", id, "--owner", owners[at]);
    }));

  await step("a batch of eight windows, whose every task is done", () =>
    losesNone(async () => {
      const steps = (text) => [{ do: "type", target: "Name", text }, { do: "read-page" }];
      const tasks = [..."12345678"].map((name) => ({ name, url: site.url(`/plain?${name}`), steps: steps(name) }));
      const result = await desk.json(["batch", "-", "--jobs", 8], piped(tasks));
      assertDone(result);
      assert.deepEqual([new Set(result.tasks.map(({ window }) => window)).size, result.leftOpen], [8, []]);
      for (const { name } of tasks) assert.equal(latest(site.received(`/plain?${name}`), "Name"), name);
    }));

  await ok("navigate", site.url("/opener"), "--window", window);

  await step("a pop-up, which is leased all the same", () =>
    losesNone(async () => {
      const { opened: [popUp] } = await click("Pop up");
      assert.equal(popUp.leased, true);
      await ok("window", "close", "--window", popUp.id);
    }));

  await step("a dialog, as it comes and as it goes", () =>
    losesNone(async () => {
      assert.equal((await click("Delete")).page, "dialog");
      await click("Cancel");
      await until("the answer", () => latest(site.received("/opener"), "answer") === false);
    }));

  await step("an alert long after its click, with keys from a physical keyboard", () =>
    losesNone(async () => {
      await click("Later");
      await ok("wait", "Done", "--window", window);
      await click("OK");
      await until("the answer", () => latest(site.received("/opener"), "alert"));
    }, { physical: true }));

  await step("a new tab, which the lease then covers", () =>
    losesNone(async () => {
      await click("New tab");
      await ok("wait", "Plain page", "--window", window);
      assert.equal((await ok("type", "--target", "Name", "0", "--window", window)).effect, "confirmed");
    }));

  await step("another tool's browser call, which gives the focus back while it is still open", async () => {
    await ok("window", "release", "--window", window);
    await until("the keeper to go with the last lease", () => !scene.keeper());
    const browsing = agent(desk, "browsing", { env: { HOTDESK_OWNER: undefined } });
    await losesNone(async () => {
      assert.equal((await browsing.before()).code, 0);
      const losses = scene.person.focusEvents.length;
      await desktop.xdotool("windowactivate", window.slice(1));
      await until("the focus to go and come back", () => scene.person.focusEvents.length >= losses + 2);
      await delay(500);
      await browsing.after();
    });
    await browsing.stop();
  });

  await step("no page got a key of the person's", () => {
    const keys = ["/plain", "/opener"].flatMap(site.received).filter(({ control }) => control === "key");
    assert.deepEqual(keys.map(({ value }) => value), ["0"]);
  });

  await step("a person who types in a window of the same browser loses none either", async () => {
    await desktop.activate(window);
    await desktop.xdotool("key", "ctrl+l");
    // The page is offered the shortcut first, and gets whatever is typed until it has passed that on.
    await until("the address bar to take the focus", async () => {
      const { elements } = await ok("discover", "--window", window, "--filter", "Address and search bar");
      return elements[0].states.includes("focused");
    });
    await desktop.type(`${site.url("/plain?person")}\n`);
    await until("the person's page", async () => (await scene.listed(window)).url?.endsWith("?person"));
    const read = () => latest(site.received("/plain?person"), "Name") ?? "";
    await until("the field to take keys", async () => (await desktop.type("-"), read()));
    await scene.keysFromNow(read)();
    const first = await open();
    // After their Enter, any new window of this browser could be one that they asked for.
    await desktop.xdotool("key", "Return");
    await losesNone(async () => {
      const { window: second } = await ok("window", "open", site.url("/slow"), "--owner", "agent");
      assert.equal(new Set([window, first, second]).size, 3);
      // The browser's own menu would open over their window, and take their keys.
      await scene.refused("needs_foreground", "click", "--right", "--at", "300,500", "--window", first);
      for (const id of [first, second]) await ok("window", "close", "--window", id);
    }, { read, home: window });
  });
});

/** Only i3 puts windows in tabs. */
const WITH_TABS = { ignore: ON_DESKTOP.ignore || WINDOW_MANAGER !== "i3" };

Deno.test("a window behind the person's tab is worked there, and they lose no key", WITH_TABS, async () => {
  await using scene = await personScene(PAGES);
  const { desktop, site, ok } = scene;
  await desktop.sh("i3-msg layout tabbed");
  const lost = await scene.keysLostDuring(async () => {
    const window = await scene.open("/plain", "Plain page");
    assert.equal((await ok("type", "--target", "Name", "0", "--window", window)).effect, "confirmed");
    await until("the text", () => latest(site.received("/plain"), "Name") === "0");
  });
  assert.equal(lost, 0);
});

Deno.test("Chromium survives commands that come and go while the person types in it", ON_DESKTOP, async () => {
  await using scene = await personScene();
  const { desk, desktop, ok } = scene;
  const window = await scene.open("/second", "You have arrived");
  await ok("window", "release", "--window", window);
  await desktop.activate(window);
  const { pid } = await scene.listed(window);
  using display = desktop.openDisplay();
  const typist = await startTyping(desktop, { intervalMs: 5 });
  try {
    // Each is one command's connection, without the cost of its process.
    for (let round = 0; round < 150; round++) {
      const registry = new Registry(new Map(Object.entries(desk.env)), display);
      assert.ok(await registry.app(pid), `it was gone after ${round} connections`);
      const typed = typist.typed.length;
      registry[Symbol.dispose]();
      await until("another key", () => typist.typed.length > typed);
    }
  } finally {
    await typist.stop();
  }
});

Deno.test("a person who types loses no key to a native app's dialogs and menus", ON_DESKTOP, async ({ step }) => {
  await using scene = await personScene();
  const { desktop, ok, refused, keysLostDuring } = scene;
  const apps = {};
  for (const name of ["input_log", "menus_gtk3", "menus_gtk4", "menus_qt"]) apps[name] = await desktop.openApp(name);
  for (const { window } of Object.values(apps)) await desktop.activate(window);
  await desktop.activate(scene.person.id);
  const clickIn = (app, name) => ["click", "--target", name, "--window", apps[app].window];

  await step("a dialog that a click opens", async () => {
    const lost = await keysLostDuring(async () => {
      const { opened: [dialog] } = await ok(...clickIn("input_log", "Confirm"));
      await ok("click", "--target", "Yes", "--window", dialog.id);
    });
    assert.deepEqual([lost, latest(apps.input_log.received(), "input")], [0, undefined]);
  });

  const MENUS = {
    menus_qt: ["File", "More"],
    menus_gtk3: ["More"],
    menus_gtk4: ["GtkDropDown", "More"],
  };
  for (const [app, names] of Object.entries(MENUS)) {
    await step(`what opens a menu in ${app} is refused`, async () => {
      const lost = await keysLostDuring(async () => {
        for (const name of names) await refused("needs_foreground", ...clickIn(app, name));
      });
      assert.deepEqual([lost, apps[app].received().length], [0, 1]);
    });
  }

  await step("a toggle button that opens none is pressed", async () => {
    assert.equal((await ok(...clickIn("menus_gtk3", "Bold"))).effect, "confirmed");
  });

  await step("a menu that nothing announced is closed again, and the keyboard is the person's", async () => {
    assert.equal((await refused("needs_foreground", ...clickIn("menus_gtk3", "Plain"))).retry, "unsafe");
    const received = scene.keysFromNow();
    await desktop.type("x");
    assert.deepEqual([await received(), latest(apps.menus_gtk3.received(), "Export")], ["x", undefined]);
  });
});
