import assert from "node:assert/strict";
import { PROGRAM, until } from "../support/hotdesk.ts";
import { agent, DESKTOP_TOOL, holdingRun, queued } from "../support/turns.ts";
import { gnomeDesk, swayDesk } from "./wayland_desktops.ts";

const QUIET_MS = 2000;
/** Enough to outlast `humanQuiet` one and a half times. */
const KEYS = 24;
const NO_X = { DISPLAY: undefined };
const SANDBOX = /hotdesk sandbox/;

/** Runs `act` while the person types, and checks that their window got every key and nothing else. */
async function whileTyping(desk, person, act) {
  const before = person.text();
  await using typist = desk.startTyping();
  await until("the person's first key", () => person.text() !== before);
  await act(typist);
  const typed = await typist.stop();
  await until("the person's last key", () => person.text().length >= (before + typed).length);
  assert.equal(person.text(), before + typed);
}

async function moreKeys(typist) {
  const count = typist.typed.length + KEYS;
  await until("more keys", () => typist.typed.length >= count);
}

async function openForm(desk) {
  const form = desk.openApp("x11", "form");
  const id = await form.process.until("it had a window", () => form.got("id")[0]);
  await until("the form to be in front", async () => (await desk.json(["focus"])).window === id);
  return { ...form, id };
}

for (const [name, open] of [["sway", swayDesk], ["GNOME Shell", gnomeDesk]]) {
  Deno.test(`under ${name}`, async (t) => {
    await using desk = await open();

    await t.step("`windows`, `status` and `doctor` say what is missing, and point to the sandbox", async () => {
      assert.match((await desk.run(["windows"])).stdout, /^no windows\nnote: .*Xwayland[^]*hotdesk sandbox/);
      assert.match((await desk.run(["status"])).stdout, /^nothing is held\nnote: .*Xwayland[^]*hotdesk sandbox/);
      const { limits } = await desk.json(["windows"], { env: { WAYLAND_DISPLAY: undefined } });
      assert.match(limits[0].detail, /Xwayland/);
      const { checks } = await desk.json(["doctor"]);
      const pointing = checks.filter(({ status, fix }) => status === "warn" && SANDBOX.test(fix));
      assert.deepEqual(pointing.map(({ name }) => name), ["windows", "focus", "lock"]);
      const { error } = await desk.json(["windows"], { env: NO_X });
      assert.match(`${error.code} ${error.message} ${error.hint}`, /^no_gui_session .*Wayland.*hotdesk sandbox/);
    });

    const form = await openForm(desk);
    const person = await desk.openPerson("wayland");

    for (const [how, env] of [["with Xwayland", {}], ["with no DISPLAY", NO_X]]) {
      await t.step(`${how}, \`run\` waits while the person types in a native window, and then goes ahead`, async () => {
        await whileTyping(desk, person, async (typist) => {
          const run = desk.start(["run", "--owner", how, "--", "date", "+%s%3N"], { env });
          await queued(desk, how);
          await moreKeys(typist);
          assert.equal(run.stdout, "");
          await typist.stop();
          const { code, stdout, stderr } = await run.done;
          assert.equal(code, 0, stderr);
          assert.ok(Number(stdout) >= typist.lastKeyAt + QUIET_MS - 50);
        });
      });
    }

    await t.step("a hook that cannot wait is denied while they type, and not at an empty desk", async () => {
      const claude = agent(desk, "hurried");
      await whileTyping(desk, person, async () => {
        const { code, stderr } = await claude.before(DESKTOP_TOOL, { wait: "1s" });
        assert.deepEqual([code, /in use by the person/.test(stderr)], [2, true]);
      });
      assert.equal((await claude.before(DESKTOP_TOOL, { wait: "5s" })).code, 0);
      await claude.after();
      await claude.stop();
    });

    await t.step("`type --activate` sends nothing while they type, and says why", async () => {
      await whileTyping(desk, person, async () => {
        const flags = ["--target", "Name", "--window", form.id, "--activate", "--reason", "a test", "--wait", "1s"];
        const { exit, error } = await desk.json(["type", "agent", ...flags]);
        assert.deepEqual([exit, error.code], [1, "unsupported"]);
        assert.match(`${error.message} ${error.hint}`, /Wayland.*no real input.*hotdesk sandbox/);
      });
      assert.deepEqual(form.got("Name"), []);
    });

    await t.step("background work in an Xwayland window goes on while they type", async () => {
      await whileTyping(desk, person, async () => {
        const { effect, error } = await desk.json(["type", "agent", "--target", "Name", "--window", form.id]);
        assert.equal(effect, "confirmed", error?.message);
      });
      assert.equal(form.got("Name").at(-1), "agent");
    });

    await t.step("an Xwayland window that they have left for a native one is not taken to be in use", async () => {
      const visited = await desk.openPerson("x11", "Visited");
      const { window } = await desk.json(["focus"]);
      await whileTyping(desk, await desk.openPerson("wayland"), async () => {
        assert.equal((await desk.json(["window", "lease", "--window", window])).error, undefined);
      });
      assert.equal(visited.text(), "");
    });

    await t.step("`window open` is refused, and works in the sandbox that its hint names", async () => {
      await whileTyping(desk, await desk.openPerson("wayland"), async () => {
        const { error } = await desk.json(["window", "open"]);
        assert.match(`${error?.code} ${error?.hint}`, /^unsupported .*hotdesk sandbox/);
        const { code, stderr } = await desk.run(["sandbox", "--", ...PROGRAM, "window", "open"]);
        assert.equal(code, 0, stderr);
      });
    });

    await t.step(
      "a drop would take the focus, so two lines go into a page by keys, and a file is refused",
      async () => {
        const page = `${desk.folder}/page.html`;
        Deno.writeTextFileSync(
          page,
          '<textarea aria-label="Notes" oninput="document.title=this.value.split(`\\n`)">old</textarea>',
        );
        const flags = [
          "--ozone-platform=x11",
          "--force-renderer-accessibility",
          "--disable-gpu",
          "--no-sandbox",
          "--no-first-run",
        ];
        desk.spawn(["chromium", ...flags, page], { env: { ACCESSIBILITY_ENABLED: "1" } });
        const titled = (title) =>
          until(title, async () => (await desk.json(["windows"])).windows.find((one) => one.title.startsWith(title)));
        const { id } = await titled("page.html");
        const native = await desk.openPerson("wayland");
        // Nobody types meanwhile, because each wtype leaves Xwayland with a keymap of one key.
        await desk.spawn(["setxkbmap", "us"]).done;
        const { effect, error } = await desk.json(["type", "one\ntwo", "--target", "Notes", "--window", id]);
        assert.equal(effect, "confirmed", error?.message);
        await titled("one,two");
        const refused = await desk.json(["upload", "--target", "Notes", "--window", id, page]);
        assert.match(refused.error.message, /takes the focus/);
        assert.deepEqual(native.got("focus"), ["in"]);
      },
    );

    await t.step("a turn's end puts no Xwayland window over the native one that the person went to", async () => {
      const left = await desk.openPerson("x11", "Left");
      const run = await holdingRun(desk, "script");
      await desk.openPerson("x11", "The script's");
      const native = await desk.openPerson("wayland", "Native");
      Deno.kill(run.command);
      await run.done;
      await whileTyping(desk, native, moreKeys);
      assert.equal(left.text(), "");
    });

    await t.step("`window open` goes ahead with the setting that its hint names", async () => {
      assert.match((await desk.json(["window", "open"])).error.hint, /gates\.browser\.restore to "never"/);
      desk.configure({ gates: { browser: { restore: "never" } } });
      const { window, error } = await desk.json(["window", "open"]);
      assert.match(window ?? error.message, /^w\d+$/);
    });
  });
}

Deno.test("under sway, an app that keeps the screen awake holds up no turn for good, and `status` tells", async () => {
  await using desk = await swayDesk();
  await desk.openPerson("wayland");
  await desk.swaymsg("[title=Person] inhibit_idle open");
  assert.match((await desk.run(["status"])).stdout, /do not wait for the person while an app keeps the screen awake/);
  assert.equal((await desk.run(["run", "--wait", "0s", "--", "echo", "ran"])).stdout, "ran\n");
});

Deno.test("under sway, an agent's own keys are not taken for the person's", async () => {
  await using desk = await swayDesk();
  const window = await desk.openPerson("wayland");
  const claude = agent(desk, "typist");
  for (const key of "abc") {
    const { code, stderr } = await claude.before(DESKTOP_TOOL);
    assert.equal(code, 0, stderr);
    await desk.press(key);
    await claude.after();
  }
  assert.equal(window.text(), "abc");
});
