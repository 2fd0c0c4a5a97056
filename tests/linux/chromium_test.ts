import assert from "node:assert/strict";
import { driverOf } from "../support/driver.ts";
import { until } from "../support/hotdesk.ts";
import { colourAt, driverRig } from "./support.ts";
import { ON_DESKTOP } from "../support/desktop.ts";

const FIELD = `<title>Twin</title><input aria-label="Field" onchange="report(this.value)">`;

Deno.test("the Linux driver in Chromium", ON_DESKTOP, async (t) => {
  await using rig = await driverRig();
  const { desktop, driver } = rig;
  const twins = [await rig.open(FIELD), await rig.open(FIELD), await rig.open(FIELD)];
  const { window } = await rig.open("<title>Scratch</title>");
  const person = await desktop.openPerson({ width: 1280, height: 880 });
  const keymap = async () => (await desktop.spawn(["xkbcomp", desktop.env.DISPLAY, "-"]).done).stdout;
  async function show(html) {
    const page = rig.serve(html);
    assert.equal(await driver.navigate(window, page.url), "confirmed");
    return page;
  }

  await t.step("windows with one title and place are told apart, and typed into at once in any script", async () => {
    for (const twin of twins) await desktop.xdotool("windowmove", twin.window.id.slice(1), 20, 20);
    Deno.removeSync(`${desktop.env.HOTDESK_HOME}/linux/frames.json`);
    const texts = [
      "Zoë Ångström ÉÈ 🙂",
      "Съешь же ещё этих мягких французских булок, да выпей чаю",
      '山田太郎 <&> "A"',
    ];
    await desktop.type("-");
    const keysBefore = (await keymap()).match(/key\s+<.*/g);
    const effects = Promise.all(twins.map(async ({ window }, i) => {
      using own = await driverOf(await desktop.openDesk());
      return await own.setText(await rig.find(window, "Field"), texts[i]);
    }));
    await desktop.type("The person types on", { delayMs: 80 });
    assert.deepEqual(await effects, ["confirmed", "confirmed", "confirmed"]);
    await until("the pages' reports", () => twins.every(({ reports }) => reports.length > 0));
    assert.deepEqual(twins.map(({ reports }) => reports), texts.map((text) => [text]));
    await until("the person's last key", () => person.text.endsWith(" on"));
    assert.deepEqual([person.text, person.focusEvents], ["-The person types on", ["in"]]);
    assert.ok(keysBefore.length > 100);
    assert.deepEqual((await keymap()).match(/key\s+<.*/g), keysBefore);
  });

  await t.step("a line break or a tab that would leave the field is refused", async () => {
    const field = await rig.find(twins[0].window, "Field");
    await assert.rejects(driver.setText(field, "a\nb"), { code: "usage" });
    await assert.rejects(driver.setText(field, "a\tb"), { code: "unsupported" });
  });

  await t.step("a minimised window can be read, but is not typed into", async () => {
    const hidden = twins[2].window;
    await desktop.xdotool("windowminimize", hidden.id.slice(1));
    const info = async () => (await desktop.spawn(["xwininfo", "-id", hidden.id.slice(1)]).done).stdout;
    await until("the window to be minimised", async () => (await info()).includes("IsUnMapped"));
    await assert.rejects(driver.setText(await rig.find(hidden, "Field"), "x"), { code: "needs_foreground" });
    await assert.rejects(driver.screenshot(hidden), { code: "window_unreachable" });
  });

  await t.step("a blank window opens, and takes an address", async () => {
    const blank = await driver.openWindow({ url: "about:blank", private: true });
    await driver.awaitFirstPage(blank, "about:blank");
    assert.equal((await driver.details([blank]))[0].url, "about:blank");
    assert.equal(await driver.navigate(blank, rig.serve("Arrived").url), "confirmed");
    assert.equal(await driver.text(blank), "Arrived");
    await desktop.activate(person.id);
    assert.equal(await driver.closeWindow(blank), "confirmed");
  });

  await t.step("a frame's controls are listed in place, and can be typed into", async () => {
    const inner = rig.serve(FIELD);
    await show(
      `<button>Before</button><iframe src="${
        inner.url.replace("127.0.0.1", "localhost")
      }"></iframe><button>After</button>`,
    );
    assert.equal(await driver.setText(await rig.find(window, "Field"), "framed"), "confirmed");
    assert.equal(await until("the frame's report", () => inner.reports[0]), "framed");
    const { elements } = await driver.elements(window, { limit: 3 });
    assert.deepEqual(elements.map(({ name }) => name), ["Before", "Field", "After"]);
  });

  await t.step("a capped listing of a long page is its beginning, and a filter reaches its end", async () => {
    await show(Array.from({ length: 400 }, (_, i) => `<div id="d${i}"><button>B${i}</button></div>`).join(""));
    await rig.find(window, "B399");
    const { elements, truncated } = await driver.elements(window, { limit: 3 });
    assert.deepEqual([elements.map(({ name }) => name), truncated], [["B0", "B1", "B2"], true]);
    const all = await driver.elements(window, { limit: 1000 });
    assert.deepEqual([all.elements.filter(({ chrome }) => !chrome).length, all.truncated], [400, false]);
  });

  await t.step("a screenshot of a covered window shows the window, not its cover", async () => {
    await show(`<body style="background: #1234ab">`);
    await until("the page's colour", async () => colourAt(await driver.screenshot(window), 500, 420) === "1234ab");
    assert.equal(await desktop.front(), person.id);
  });

  await t.step("a page's dialog comes first, and can be answered", async () => {
    const page = await show(`<button onclick="alert('Look here'); report(prompt('Your name?'))">Ask</button>`);
    await driver.press(await rig.find(window, "Ask"));
    await until("the alert's text", async () => (await driver.text(window)).includes("Look here"));
    assert.equal((await driver.elements(window, { limit: 1 })).elements[0].name, "OK");
    await driver.press(await rig.find(window, "OK"));
    await driver.setText(await rig.find(window, "Your name?"), "Ada");
    await driver.press(await rig.find(window, "OK"));
    assert.equal(await until("the answer", () => page.reports[0]), "Ada");
  });

  await t.step("real keys follow the layout, whatever it lacks, and ignore Caps Lock", async () => {
    const page = await show(
      `<script>onkeydown = (e) => void (e.key.length === 1 && report([e.key, e.code, e.ctrlKey]))</script>`,
    );
    await desktop.activate(window.id);
    async function pressed(key, modifiers = []) {
      const count = page.reports.length;
      await driver.input.pressKeys({ key, modifiers });
      return await until(`the key ${key}`, () => page.reports[count]);
    }
    const setLayout = async (layout) => assert.equal((await desktop.spawn(["setxkbmap", layout]).done).code, 0);
    await setLayout("de");
    assert.deepEqual(await pressed("z"), ["z", "KeyY", false]);
    assert.deepEqual(await pressed("/"), ["/", "Digit7", false]);
    assert.deepEqual(await pressed("@"), ["@", "KeyQ", false]);
    await setLayout("ru");
    assert.deepEqual((await pressed("a", ["ctrl"])).slice(1), ["KeyA", true]);
    assert.equal(await driver.setText(await rig.find(twins[0].window, "Field"), "Latin"), "confirmed");
    assert.equal(await until("the report", () => twins[0].reports[1]), "Latin");
    await setLayout("us");
    await desktop.xdotool("key", "Caps_Lock");
    assert.equal((await pressed("q"))[0], "q");
    await desktop.xdotool("key", "Caps_Lock");
  });

  await t.step("a stopped browser costs its caller one deadline, and nobody else anything", async () => {
    Deno.kill(window.pid, "SIGSTOP");
    let waiting = true;
    const stalled = driver.elements(window, { limit: 5 }).finally(() => waiting = false);
    const other = (await driver.windows()).find(({ id }) => id === person.id);
    assert.equal((await driver.elements(other, { limit: 5 })).elements[0].role, "textbox");
    assert.ok(waiting);
    await assert.rejects(stalled, { code: "app_unresponsive" });
    Deno.kill(window.pid, "SIGCONT");
    await rig.find(twins[0].window, "Field");
  });
});

Deno.test("a browser that runs without accessibility is named, with the fix", ON_DESKTOP, async () => {
  await using rig = await driverRig();
  const flags = ["--no-first-run", "--disable-gpu", ...Deno.uid() === 0 ? ["--no-sandbox"] : []];
  const env = { ACCESSIBILITY_ENABLED: "0", GNOME_ACCESSIBILITY: undefined, NO_AT_BRIDGE: "1" };
  rig.desktop.spawn(["chromium", ...flags, "about:blank"], { env });
  const window = await until("the browser", async () => (await rig.driver.windows())[0]);
  const refusal = { code: "permission_denied", hint: /--force-renderer-accessibility/ };
  await assert.rejects(rig.driver.elements(window, { limit: 5 }), refusal);
  await assert.rejects(rig.open(""), refusal);
  assert.equal((await rig.driver.windows()).length, 1);
  assert.equal((await rig.driver.diagnose()).find(({ name }) => name === "browser").status, "warn");
  await assert.rejects(rig.open("", "/bin/sh"), { code: "no_such_app" });
});
