// Rules 8, 9 and 10: the person's windows, tabs and selection stay theirs.
import assert from "node:assert/strict";
import { ifExists } from "../../src/base/files.ts";
import { ON_DESKTOP } from "../support/desktop.ts";
import { until } from "../support/hotdesk.ts";
import { agent } from "../support/turns.ts";
import { piped } from "../swarm/scene.ts";
import { ACTIVATE, latest, openScene } from "../windows/scene.ts";

const FIELDS =
  `<p>Fields<input aria-label="Plain" name="Plain" value="old 🙂"><input aria-label="Short" name="Short" value="old">
  <textarea aria-label="Lines" name="Lines">old\n</textarea>
  <div contenteditable role="textbox" aria-label="Rich" oninput="report('Rich', innerText)">old <b>bold</b><p>more</div>
  <form action="/slow"><button>Send</button></form>`;

Deno.test("in a browser that they share, what is the person's stays theirs", ON_DESKTOP, async ({ step }) => {
  const slow = { asked: 0, answer: Promise.withResolvers() };
  await using scene = await openScene({ "/fields": FIELDS, "/slow": () => (slow.asked++, slow.answer.promise) });
  const { desk, desktop, person, site, ok, refused } = scene;
  const { sh } = desktop;
  const ids = async () => (await ok("windows")).windows.map(({ id }) => id);
  const own = await scene.open("/second", "You have arrived");
  await ok("window", "release", "--window", own);
  const window = await scene.open("/fields", "Fields");
  const tabCounts = () => Promise.all([own, window].map(async (id) => (await scene.listed(id)).tabs.length));
  async function openLink() {
    const [mine, agents] = await tabCounts();
    await sh(`chromium ${Deno.uid() === 0 ? "--no-sandbox" : ""} ${site.url("/form?link")}`);
    await until("the link to open", async () => (await tabCounts()).reduce((a, b) => a + b) > mine + agents);
  }

  await step("type and navigate leave their selection and their clipboard", async () => {
    for (const which of ["primary", "clipboard"]) await sh(`printf mine | xclip -selection ${which} >/dev/null 2>&1`);
    for (const name of ["Plain", "Short", "Lines", "Rich"]) {
      assert.equal((await ok("type", "--target", name, "new", "--window", window)).effect, "confirmed", name);
      await until(`${name} to have the text`, () => latest(site.received("/fields"), name)?.trim() === "new");
    }
    assert.equal((await ok("navigate", site.url("/fields?again"), "--window", window)).effect, "confirmed");
    assert.equal(await sh("xclip -o -selection primary; xclip -o -selection clipboard"), "minemine");
  });

  await step("a link that they open after a background type opens in their window", async () => {
    await ok("type", "--target", "Short", "typed", "--window", window);
    await openLink();
    assert.deepEqual(await tabCounts(), [2, 1]);
    await desktop.activate(person.id);
  });

  await step("and after one that keeps the page's focus, which the field then still has", async () => {
    await ok("type", "--target", "Short", "kept", "--keep-focus", "--window", window);
    await openLink();
    assert.deepEqual(await tabCounts(), [3, 1]);
    await desktop.activate(person.id);
    await ok("key", "x", "--window", window);
    await until("the key", () => latest(site.received("/fields?again"), "Short") === "keptx");
  });

  await step("a window that they open during an action is not leased, and a batch does not close it", async () => {
    const before = await ids();
    const task = { name: "sends", url: site.url("/fields?batch"), steps: [{ do: "click", target: "Send" }] };
    const running = desk.json(["batch", "-"], piped([task]));
    await until("the click to be waiting for its page", () => slow.asked > 0);
    const during = await ids();
    await desktop.activate(own);
    await desktop.xdotool("key", "ctrl+n");
    const theirs = await until("their new window", async () => (await ids()).find((id) => !during.includes(id)));
    slow.answer.resolve("<p>Sent");
    const { tasks: [{ status, steps }] } = await running;
    assert.deepEqual([status, steps[0].output.opened], ["done", undefined]);
    assert.deepEqual((await ids()).sort(), [...before, theirs].sort());
    assert.deepEqual([(await scene.listed(theirs)).lease, await desktop.front()], [null, theirs]);
    await sh(`wmctrl -ic ${theirs.slice(1)}`);
    await until("it to close", async () => !(await ids()).includes(theirs));
  });

  await step("a window that they open while window open waits for its own is not the one that it gets", async () => {
    await desktop.activate(own);
    // This browser is slow to start, and meanwhile the person presses Ctrl+N.
    const late = `${desk.folder}/late`;
    Deno.mkdirSync(late);
    const wait = `xdotool key ctrl+n; until [ "$(wmctrl -l | wc -l)" -gt ${
      (await ids()).length
    } ]; do sleep 0.05; done`;
    Deno.writeTextFileSync(`${late}/chromium`, `#!/bin/sh\n${wait}\nsleep 1\nPATH=\${PATH#*:} exec chromium "$@"\n`, {
      mode: 0o755,
    });
    const before = await ids();
    const opened = await desk.json(["window", "open", site.url("/fields?own")], {
      env: { PATH: `${late}:${desk.env.PATH}` },
    });
    const theirs = (await ids()).find((id) => !before.includes(id) && id !== opened.window);
    assert.equal((await scene.listed(opened.window)).url, site.url("/fields?own"));
    assert.deepEqual([(await scene.listed(theirs)).lease, await desktop.front()], [null, theirs]);
    await ok("window", "close", "--window", opened.window);
    await sh(`wmctrl -ic ${theirs.slice(1)}`);
    await until("it to close", async () => !(await ids()).includes(theirs));
  });

  await step(
    "with no window of their own, the link's tab is refused to the agent until it is leased by name",
    async () => {
      await sh(`wmctrl -ic ${own.slice(1)}`);
      await until("their window to close", async () => !(await ids()).includes(own));
      await desktop.activate(person.id);
      await sh(`chromium ${Deno.uid() === 0 ? "--no-sandbox" : ""} ${site.url("/form?link")}`);
      await ok("wait", "Fill in this form", "--window", window);
      await desktop.activate(person.id);
      for (const command of [["click", "--target", "Submit"], ["navigate", "about:blank"], ["window", "close"]]) {
        assert.match((await refused("window_in_use", ...command, "--window", window)).hint, /window lease/);
      }
      assert.deepEqual(site.received("/form?link"), []);
      await ok("window", "lease", "--window", window);
      assert.equal((await ok("click", "--target", "Submit", "--window", window)).effect, "confirmed");
    },
  );
});

Deno.test("a browser that restores the person's session as it starts keeps their tabs", ON_DESKTOP, async () => {
  await using scene = await openScene({ "/fields": FIELDS });
  const { desk, site, ok, refused } = scene;
  const browsers = async () => (await ok("windows")).windows.filter(({ app }) => app === "chromium");
  const urls = ["/second?1", "/second?2"].map(site.url);
  for (const url of urls) await ok("window", "open", url);
  const search = ["sh", "-c", 'grep -rqF "$0" "$CHROME_CONFIG_HOME"/*/Default/Sessions', urls[1]];
  await until("the session to be saved", async () => (await desk.spawn(search).done).code === 0);
  const [{ pid }] = await browsers();
  Deno.kill(pid, "SIGTERM");
  await until("the browser to quit", () => !ifExists(() => Deno.statSync(`/proc/${pid}/cwd`)));

  Deno.mkdirSync(`${desk.folder}/restoring`);
  const script = '#!/bin/sh\nPATH=${PATH#*:} exec chromium --restore-last-session "$@"\n';
  Deno.writeTextFileSync(`${desk.folder}/restoring/chromium`, script, { mode: 0o755 });
  const env = { PATH: `${desk.folder}/restoring:${desk.env.PATH}` };
  const { window } = await desk.json(["window", "open", site.url("/fields")], { env });
  const leased = (await browsers()).filter(({ lease }) => lease);
  assert.deepEqual(leased.map(({ id, url, tabs }) => [id, url, tabs.length]), [[window, site.url("/fields"), 2]]);
  assert.equal((await ok("type", "--target", "Short", "new", "--window", window)).effect, "confirmed");
  await refused("window_in_use", "window", "close", "--window", window);
  assert.equal((await browsers()).length, 2);
});

Deno.test("a dialog of the person's own window is theirs, also during a browser call", ON_DESKTOP, async () => {
  await using scene = await openScene();
  const { desk, desktop } = scene;
  const app = await desktop.openApp("asks");
  await desktop.activate(app.window);
  const browsing = agent(desk, "browsing", { env: { HOTDESK_OWNER: undefined } });
  assert.equal((await browsing.before()).code, 0);
  await until("the keeper to watch", () => scene.world().focus.keeper?.isWatching);
  // A plain key presses its button.
  await desktop.xdotool("key", "space");
  const { focus } = await until(
    "the keeper to see the dialog",
    () => scene.world().focus.front.window?.parent && scene.world(),
  );
  assert.deepEqual([focus.state, focus.saved.window.id], ["with_person", await desktop.front()]);
  await browsing.after();
  await browsing.stop();
});

Deno.test("a window is its id and its process", ON_DESKTOP, async ({ step }) => {
  await using scene = await openScene();
  const { desktop, ok, refused } = scene;
  const form = await desktop.openApp("form");
  await desktop.activate(form.window);

  /** The X server gives a new client the lowest free ids, and hotdesk's own processes take some for a moment. */
  async function reopen(old) {
    await old.close();
    return await until("the id to be given out again", async () => {
      const next = await desktop.openPerson();
      return next.id === old.id ? next : next.close();
    });
  }

  await step("a lease and its numbers do not pass to the next window with that id", async () => {
    const leased = await desktop.openPerson();
    await desktop.activate(scene.person.id);
    const inWindow = ["--window", leased.id];
    await ok("window", "lease", ...inWindow);
    const [{ ref }] = (await ok("discover", ...inWindow)).elements;
    const theirs = await reopen(leased);
    await desktop.activate(scene.person.id);
    for (const command of [["window", "close"], ["navigate", "about:blank"], ["window", "lease"], ["discover"]]) {
      await refused("no_such_window", ...command, ...inWindow);
    }
    await refused("stale_ref", "type", ref, "intruder");
    // A new listing makes the id mean the new window, which is nobody's.
    assert.equal((await scene.listed(theirs.id)).lease, null);
    await refused("lease_required", "window", "close", ...inWindow);
  });

  await step("the focus goes back to an app of the person's that has restarted with the same id", async () => {
    const press = () => ok("key", "Escape", "--window", form.window, ...ACTIVATE);
    await press();
    const restarted = await reopen(scene.person);
    await press();
    assert.equal(await desktop.front(), restarted.id);
    await desktop.type("mine");
    await until("the keys", () => restarted.text === "mine");
  });
});

Deno.test("a real click lands, though other windows lie on the pointer's way", ON_DESKTOP, async () => {
  await using scene = await openScene();
  const { desktop, person, ok } = scene;
  const between = await desktop.openPerson({ title: "Between" });
  const app = await desktop.openApp("input_log");
  await desktop.activate(app.window);
  await desktop.clickOn(person.id);
  await until("the focus to leave", () => between.focusEvents.at(-1) === "out");
  const focusEvents = between.focusEvents;
  await ok("click", "--target", "Bottom", "--window", app.window, ...ACTIVATE);
  await until("the press", () => latest(app.received(), "Bottom"));
  assert.deepEqual([await desktop.front(), between.focusEvents], [person.id, focusEvents]);
  await desktop.type("mine");
  await until("the keys", () => person.text === "mine");
});
