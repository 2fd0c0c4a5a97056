// `window open --app` for apps that are no browsers, by desktop entries that each test writes.
import assert from "node:assert/strict";
import { pathToFileURL } from "node:url";
import { ifExists } from "../../src/base/files.ts";
import { personScene } from "../person/scene.ts";
import { appCommand, ON_DESKTOP } from "../support/desktop.ts";
import { until } from "../support/hotdesk.ts";

const exec = (...command) => appCommand(...command).map((word) => word.startsWith("%") ? word : `"${word}"`).join(" ");

async function appScene() {
  const scene = await personScene();
  const { desk, desktop } = scene;
  const { folder } = desk;
  Object.assign(desk.env, { XDG_DATA_HOME: `${folder}/data`, XDG_DATA_DIRS: `${folder}/none` });
  Deno.mkdirSync(`${folder}/data/applications`, { recursive: true });

  return Object.assign(scene, {
    install(id, command, more = "") {
      const text = `[Desktop Entry]\nType=Application\nName=The ${id}\nExec=${command}\n${more}`;
      Deno.writeTextFileSync(`${folder}/data/applications/${id}.desktop`, text);
    },

    /** Makes a file, and returns its URL. */
    file(name) {
      Deno.writeTextFileSync(`${folder}/${name}`, "");
      return pathToFileURL(`${folder}/${name}`).href;
    },

    /** What a copy of notes.py has reported under this heading. */
    reported: (copy, wanted) =>
      (ifExists(() => Deno.readTextFileSync(`${folder}/${copy}.jsonl`)) ?? "").split("\n").slice(0, -1)
        .map((line) => JSON.parse(line)).filter(({ control }) => control === wanted).map(({ value }) => value),

    shown: (copy, title) =>
      until(`"${title}" to show`, () => scene.reported(copy, "shown").findLast((one) => one.title === title)?.id),

    /** The person starts notes.py. */
    async personOpens(copy, title, ...args) {
      desktop.spawn(appCommand("notes", copy, ...args, `/${title}`), { env: { HOME: folder } });
      const id = await scene.shown(copy, title);
      await until("it to be listed", () => scene.listed(id));
      return id;
    },

    openApp: async (...args) => (await scene.ok("window", "open", "--app", ...args)).window,
    leased: async () => (await scene.ok("windows")).windows.filter(({ lease }) => lease).map(({ id }) => id),
    lossless: async (work, options) => assert.equal(await scene.keysLostDuring(work, options), 0),
  });
}

Deno.test("window open starts an installed app", ON_DESKTOP, async ({ step }) => {
  await using scene = await appScene();
  const { desk, desktop, install, file, openApp, lossless, ok } = scene;

  await step("its window is leased, can be worked and closed, and costs the person no key", async () => {
    install("form", exec("form"));
    await lossless(async () => {
      const window = await openApp("the FORM");
      assert.deepEqual(await scene.leased(), [window]);
      assert.equal((await ok("type", "--target", "Name", "Ada", "--window", window)).effect, "confirmed");
      await ok("window", "close", "--window", window);
    });
  });

  await step("also just after the person pressed a shortcut, and when its command returns at once", async () => {
    install("forking", `setsid --fork ${exec("notes", "forking")}`);
    await lossless(async () => {
      await desktop.xdotool("key", "F5");
      assert.equal(await openApp("forking"), await scene.shown("forking", "Untitled"));
    });
  });

  await step("also one with no accessibility, that tells no pid", async () => {
    install("xmessage", "xmessage Hello");
    await lossless(async () => {
      const window = await openApp("xmessage");
      assert.equal((await scene.listed(window)).app, "xmessage");
      await ok("window", "close", "--window", window);
    });
  });

  await step("a slow start's splash screen is passed over, and a later dialog takes no key", async () => {
    install("slow", exec("notes", "slow", "--splash"));
    await lossless(async () => {
      const opening = openApp("slow");
      await scene.shown("slow", "Starting");
      const before = scene.person.text.length;
      await until("the person's keys to arrive meanwhile", () => scene.person.text.length > before + 10);
      file("started");
      assert.equal(await opening, await scene.shown("slow", "Untitled"));
      file("tip");
      const tip = await scene.shown("slow", "Tip");
      await until("the tip", () => scene.listed(tip));
    });
  });

  await step("a dialog that comes before any window is the window", async () => {
    install("asking", exec("notes", "asking", "--ask"));
    await lossless(async () => assert.equal(await openApp("asking"), await scene.shown("asking", "Import")));
  });

  await step("but not if a document was asked for, and the dialog is about something else", async () => {
    install("recovering", exec("notes", "recovering", "--ask", "%f"));
    await lossless(async () => {
      const { window } = await scene.refused("needs_person", "window", "open", file("plan.txt"), "--app", "recovering");
      assert.equal(window, await scene.shown("recovering", "Import"));
      assert.equal((await scene.listed(window)).lease, null);
      await scene.ok("read-page", "--window", window);
    });
  });

  await step("a document's name stays text", async () => {
    const name = `-n "it's" 100% %f $(touch ran) #1 é日.txt`;
    install("named", exec("notes", "named", "%U"));
    await openApp("named", file(name));
    assert.deepEqual(scene.reported("named", "request"), [[`${desk.folder}/${name}`]]);
  });

  await step("it starts in its own folder, with accessibility on and on X11", async () => {
    install("placed", exec("notes", "placed"), "Path=/usr");
    const { pid } = await scene.listed(await openApp("placed"));
    const variables = scene.host.environment(pid);
    assert.equal(Deno.readLinkSync(`/proc/${pid}/cwd`), "/usr");
    assert.deepEqual(
      ["QT_LINUX_ACCESSIBILITY_ALWAYS_ON", "QT_QPA_PLATFORM", "SAL_USE_VCLPLUGIN"].map((name) => variables.get(name)),
      ["1", "xcb", "gtk3"],
    );
  });

  await step("what cannot be opened is refused, and nothing starts", async () => {
    const refused = (code, ...args) => scene.refused(code, "window", "open", "--app", ...args);
    install("unused", exec("notes", "unused", "%f"));
    install("broken", "false");
    assert.match((await refused("no_such_app", "unusde")).hint, /unused \(The unused\)/);
    await refused("no_such_app", "touch", file("a.txt"));
    await refused("usage", "unused", `file://${desk.folder}/absent.txt`);
    await refused("unsupported", "unused", "--private");
    const plan = { app: "unused", tasks: [{ name: "a", url: file("a.txt"), steps: [{ do: "read-page" }] }] };
    assert.equal((await desk.json(["batch", "-"], { stdin: JSON.stringify(plan) })).error.code, "no_such_app");
    assert.deepEqual(scene.reported("unused", "request"), []);
    assert.match((await refused("no_such_app", "broken")).message, /exited with code 1/);
  });

  await step("a browser's entry opens it as its program's name does", async () => {
    install("web", "chromium %U");
    const window = await openApp("The web");
    assert.equal((await scene.listed(window)).url, "about:blank");
  });
});

Deno.test("window open never leases a window of the person's", ON_DESKTOP, async ({ step }) => {
  await using scene = await appScene();
  const { desktop, install, file, openApp, lossless, leased, personOpens, shown } = scene;
  const refused = (...args) => scene.refused("failed", "window", "open", "--app", ...args);
  const asked = (copy, count) => until("the request", () => scene.reported(copy, "request").length === count);
  const close = (window) => scene.ok("window", "close", "--window", window);
  const theirs = await personOpens("notes", "diary.txt");
  const inTheirs = { home: theirs, read: () => scene.reported("notes", theirs).join("") };
  const action = `Actions=new-window;\n[Desktop Action new-window]\nExec=${exec("notes", "notes", "--new-window")}`;
  install("notes", exec("notes", "notes", "%F"), action);
  install("tabbed", exec("notes", "notes", "%F"), "StartupWMClass=notes");
  await desktop.activate(theirs);

  await step("their running copy is asked for a new window, while they type in it", async () => {
    await lossless(async () => {
      await desktop.xdotool("key", "F5");
      const window = await openApp("notes", file("list.txt"));
      assert.equal(window, await shown("notes", "list.txt"));
      const blank = await openApp("notes");
      assert.equal(blank, await shown("notes", "Untitled"));
      assert.deepEqual((await leased()).sort(), [window, blank].sort());
      await close(window).then(() => close(blank));
    }, inTheirs);
  });

  await step("a copy that takes the document into their window is reported", async () => {
    await desktop.activate(scene.person.id);
    await lossless(async () => {
      assert.equal((await refused("tabbed", file("tab.txt"))).window, theirs);
      assert.match((await refused("tabbed")).message, /opened no new window/);
    });
    assert.deepEqual(await leased(), []);
  });

  await step("their Ctrl+N is not taken for the answer", async () => {
    await desktop.activate(theirs);
    const refusal = refused("tabbed");
    await asked("notes", scene.reported("notes", "request").length + 1);
    await desktop.xdotool("key", "ctrl+n");
    assert.match((await refusal).message, /may be the person's/);
    assert.deepEqual(await leased(), []);
  });

  await step("nor is a copy of the same app that they start while the agent's is slow", async () => {
    install("slow", exec("notes", "slow", "--splash"), "StartupWMClass=twin");
    const opening = openApp("slow");
    await shown("slow", "Starting");
    await personOpens("twin", "mine.txt");
    file("started");
    assert.equal(await opening, await shown("slow", "Untitled"));
    assert.deepEqual(await leased(), [await opening]);
  });
});
