import assert from "node:assert/strict";
import { HotdeskError } from "../../src/base/errors.ts";
import { delay } from "../../src/base/waiting.ts";
import { claude } from "../../src/clients/claude.ts";
import { DEFAULT_CONFIG } from "../../src/config/config.ts";
import { parseConfig } from "../../src/config/schema.ts";
import { handleEvent } from "../../src/hooks/handle.ts";
import { FakeDesk } from "../fake/desk.ts";

const ACTIVATE = { activate: true, reason: "a test" };

/** The person is in the terminal. The browser has two windows, `page` and `other`. */
function fakeDesk(options) {
  const desk = new FakeDesk(options);
  const { machine, desktop } = desk;
  const [other, page] = [desktop.open(desktop.browser), desktop.open(desktop.browser)];
  const [editor, terminal] = ["editor", "terminal"].map((name) => desktop.open(machine.spawn(name)));
  const startClick = ({ id }, { owner, ...input } = {}) =>
    desk.start("click", { target: "Go", window: id, ...input }, owner);
  return Object.assign(desk, {
    ...{ other, page, editor, terminal, startClick },
    click: (window, input) => machine.until(startClick(window, input)),
    leaseOn: async ({ id }) => (await desk.run("windows")).windows.find((window) => window.id === id).lease,
    lease: ({ id }) => desk.run("window lease", { window: id }),
    /** The person clicks on a window. */
    switchTo: (window) => (desktop.input({ isCommand: true }), desktop.raise(window)),
    frontAtRest: async () => (await machine.advance(10_000), desktop.front),
  });
}

Deno.test("a locked screen is reported as such, and leases and numbers survive it", async () => {
  using desk = fakeDesk();
  const { desktop, page } = desk;
  const window = page.id;
  await desk.lease(page);
  const [{ ref }] = (await desk.run("discover", { window })).elements;
  desktop.isLocked = true;
  for (
    const [name, input] of Object.entries({
      "windows": {},
      "window open": {},
      "discover": { window },
      "read-page": { window },
      "screenshot": { window },
      "wait": { window, text: "x", gone: true },
      "click": { ref },
    })
  ) await assert.rejects(desk.run(name, input), { code: "screen_locked" }, name);

  desktop.isLocked = false;
  desktop.onPress = () => page.text = "pressed";
  assert.deepEqual(await desk.leaseOn(page), { owner: "agent", named: true });
  assert.equal((await desk.run("click", { ref })).effect, "confirmed");
});

for (const code of ["permission_denied", "window_unreachable", "needs_person"] as const) {
  Deno.test(`a driver's ${code} is passed on, never as an empty list, and costs no lease`, async () => {
    using desk = fakeDesk();
    await desk.lease(desk.page);
    desk.desktop.overrides.elements = () => Promise.reject(new HotdeskError(code, "no"));
    await assert.rejects(desk.run("discover", { window: desk.page.id }), { code });
    await assert.rejects(desk.click(desk.page), { code });
    assert.equal((await desk.leaseOn(desk.page)).owner, "agent");
  });
}

const REFUSALS = {
  activation_refused: ["the window will not come forward", { activate: () => false }],
  on_call: ["the person is on a call", { isOnCall: () => true }],
  unsupported: ["the person cannot be seen", { input: () => Promise.reject(new HotdeskError("unsupported", "blind")) }],
};

for (const [code, [when, overrides]] of Object.entries(REFUSALS)) {
  Deno.test(`no real input is sent when ${when}`, async () => {
    using desk = fakeDesk();
    Object.assign(desk.desktop.overrides, overrides);
    await assert.rejects(desk.click(desk.page, ACTIVATE), { code });
    assert.deepEqual(desk.desktop.moves, []);
  });
}

Deno.test("the cursor glides to the element, or with fast jumps there", async () => {
  for (const fast of [false, true]) {
    using desk = fakeDesk();
    desk.desktop.onPress = (window) => window.text = "pressed";
    assert.equal((await desk.click(desk.page, { ...ACTIVATE, fast })).effect, "confirmed");
    assert.deepEqual(desk.desktop.moves.at(-1), { x: 400, y: 300 });
    assert.equal(desk.desktop.moves.length === 1, fast);
  }
});

Deno.test("a drag is interrupted when the person takes the pointer just before the drop", async () => {
  using desk = fakeDesk();
  // The last move of a drag is one pixel past the centre of its target.
  desk.desktop.overrides.movePointer = (to) => desk.desktop.pointer = to.x === 401 ? { x: 5, y: 5 } : to;
  const [{ ref }] = (await desk.run("discover", { window: desk.page.id })).elements;
  await assert.rejects(desk.run("drag", { ref, toRef: ref, ...ACTIVATE }), { code: "interrupted" });
});

Deno.test("a background action whose lease is revoked before the press sends nothing", async () => {
  using desk = fakeDesk();
  desk.desktop.onPress = () => assert.fail("pressed");
  desk.desktop.overrides.text = () =>
    desk.start("revoke", { resource: `window:${desk.page.id}` }, "person").then(() => "");
  await assert.rejects(desk.click(desk.page), { code: "turn_lost" });
});

Deno.test("a press that fails is not retried, its pop-up is sent back, and focus never moves afterwards", async () => {
  using desk = fakeDesk();
  const { desktop, editor, terminal } = desk;
  desktop.onPress = () => {
    desktop.open(desktop.browser);
    throw new HotdeskError("app_unresponsive", "no answer");
  };
  await assert.rejects(desk.click(desk.page), { code: "app_unresponsive" });
  assert.deepEqual([desktop.windows.length, await desk.frontAtRest()], [5, terminal]);
  desktop.raise(editor);
  assert.deepEqual([await desk.frontAtRest(), desktop.activations], [editor, [terminal.id]]);
});

Deno.test("focus comes back to the window that the person switched to before the pop-up came", async () => {
  using desk = fakeDesk();
  const { desktop } = desk;
  let popUp;
  desktop.onPress = async () => {
    desk.switchTo(desk.editor);
    await delay(20);
    popUp = desktop.open(desktop.browser, { isPopUp: true });
  };
  assert.deepEqual((await desk.click(desk.page)).opened.map(({ id, leased }) => [id, leased]), [[popUp.id, true]]);
  assert.equal(desktop.front, desk.editor);
});

Deno.test("another app's new window is the action's only if the person touched nothing", async () => {
  for (const touched of [false, true]) {
    using desk = fakeDesk();
    const { desktop, machine } = desk;
    let mail;
    desktop.onPress = async () => {
      await delay(5);
      if (touched) desktop.type();
      mail = desktop.open(machine.spawn("mail"));
    };
    const { opened = [] } = await desk.click(desk.page);
    assert.deepEqual(
      [opened.map(({ leased }) => leased), desktop.front],
      touched ? [[], mail] : [[false], desk.terminal],
    );
  }
});

const COMINGS_FORWARD = {
  "an app that activates itself is sent back": { isBack: true },
  "an app that activates itself under a typing person is sent back": { input: {}, isBack: true },
  "an app that asks for the focus is sent back, though the person has just clicked": {
    ...{ input: { isCommand: true }, cause: "app" },
    isBack: true,
  },
  "a switch to the target by pointer stands": { cause: "pointer" },
  "a switch to the target by a click or a shortcut stands": { input: { isCommand: true } },
  "a switch to the target through a pager stands": { cause: "pager" },
};

for (const [name, { input, cause, isBack }] of Object.entries(COMINGS_FORWARD)) {
  Deno.test(name, async () => {
    using desk = fakeDesk();
    const { desktop, page } = desk;
    desktop.onPress = async () => {
      await delay(5);
      if (input) desktop.input(input);
      page.text = "pressed";
      desktop.raise(page, cause);
    };
    await desk.click(page);
    assert.equal(await desk.frontAtRest(), isBack ? desk.terminal : page);
  });
}

Deno.test("a leased window that comes forward long after its action is back within 100 ms, and gets no key", async () => {
  using desk = fakeDesk();
  const { desktop, machine, page, terminal } = desk;
  await desk.click(page);
  await machine.advance(300_000);
  desktop.raise(page, "app");
  desktop.type();
  await machine.advance(100);
  assert.deepEqual([desktop.front, terminal.keys, page.keys], [terminal, 1, 0]);
});

Deno.test("under a desktop tool, a leased window that comes forward gives way to the tool's window", async () => {
  using desk = fakeDesk();
  const { desktop, editor, page } = desk;
  await desk.lease(page);
  await desk.run("acquire", {}, "tool");
  desktop.raise(editor, "pager");
  await desk.machine.advance(1000);
  desktop.raise(page, "app");
  assert.equal(await desk.frontAtRest(), editor);
  await desk.run("release", {}, "tool");
  assert.equal(desktop.front, desk.terminal);
});

Deno.test("a desktop tool's late window is given back though its turn ends before a slow keeper has seen it", async () => {
  using desk = fakeDesk();
  const { desktop, machine } = desk;
  desktop.overrides.holdKeys = () => ({ guard() {}, isHolding: () => delay(400), [Symbol.dispose]() {} });
  const use = { id: "call", purpose: "a test", matches: [{ gate: DEFAULT_CONFIG.gates.desktop }] };
  const send = (moment) =>
    desk.spawn("hook", { owner: "tool" }, (context) => handleEvent(context, { moment, client: claude }, [use], 0));
  for (const moment of ["before", "after"]) send(moment), await machine.advance(2000);
  desktop.open(machine.spawn("viewer"));
  send("turn_end");
  assert.equal((await desk.frontAtRest()).app, "terminal");
});

for (const effect of ["", "saved"]) {
  Deno.test(`a pop-up that either of two clicks may have opened is leased to neither (${effect || "no"} effect)`, async () => {
    using desk = fakeDesk();
    const { desktop, page, other } = desk;
    let popUp;
    desktop.onPress = async (window) => {
      await delay(50);
      if (window === other) other.text = effect;
      else popUp = desktop.open(desktop.browser, { isPopUp: true });
    };
    const clicks = [desk.startClick(page, { owner: "a" }), desk.startClick(other, { owner: "b" })];
    const results = await desk.machine.until(Promise.all(clicks));
    assert.deepEqual(results.map(({ effect, opened: [{ id, leased }] }) => [effect, id, leased]), [
      ["unverified", popUp.id, false],
      [effect ? "confirmed" : "unverified", popUp.id, false],
    ]);
    assert.deepEqual([await desk.leaseOn(popUp), desktop.front], [null, desk.terminal]);
  });
}

Deno.test("a window that another agent is opening is not taken for a pop-up", async () => {
  using desk = fakeDesk();
  const { desktop, page } = desk;
  let opening;
  desktop.onPress = async () => {
    opening = desk.start("window open", { url: "http://127.0.0.1/" }, "other");
    await delay(400);
    page.text = "pressed";
  };
  assert.equal((await desk.click(page)).opened, undefined);
  const { window } = await desk.machine.until(opening);
  assert.deepEqual([(await desk.leaseOn({ id: window })).owner, desktop.front], ["other", desk.terminal]);
});

Deno.test("window open takes back a window that came just after the person's shortcut in the same browser", async () => {
  using desk = fakeDesk();
  const { desktop, machine, other } = desk;
  desk.switchTo(other);
  machine.after(200, () => desktop.input({ isCommand: true }));
  const { window } = await desk.run("window open", { url: "http://127.0.0.1/" });
  assert.deepEqual([desktop.windows.find(({ id }) => id === window).isAgents, desktop.front], [true, other]);
});

Deno.test("window open does not take the person's new window for showing another page of the same site", async () => {
  using desk = fakeDesk();
  const { desktop, machine, other } = desk;
  desk.switchTo(other);
  desktop.openMs = 8000;
  machine.after(500, () => desktop.input({ isCommand: true }));
  machine.after(700, () => desktop.open(desktop.browser, { url: "http://127.0.0.1/theirs" }));
  const { window } = await desk.run("window open", { url: "http://127.0.0.1/" });
  assert.equal(desktop.windows.find(({ id }) => id === window).isAgents, true);
});

Deno.test("a moment with no window in front, just after the person's Enter, does not lose their window", async () => {
  using desk = fakeDesk();
  const { desktop, machine, page, terminal } = desk;
  await desk.lease(page);
  desktop.onPress = async () => {
    desktop.input({ isCommand: true });
    desktop.report = (change) => ({ ...change, place: {} });
    desktop.raise(terminal);
    desktop.report = (change) => change;
    await delay(5);
    desktop.raise(page, "app");
  };
  await machine.until(desk.startClick(page));
  assert.equal(await desk.frontAtRest(), terminal);
});

Deno.test("a browser window whose tabs cannot be read is worked in, but not closed", async () => {
  using desk = fakeDesk();
  const { desktop, page } = desk;
  await desk.lease(page);
  desktop.overrides.browser = () => Promise.reject(new HotdeskError("window_unreachable", "it does not answer"));
  desktop.onPress = () => page.text = "pressed";
  assert.equal((await desk.click(page)).effect, "confirmed");
  await assert.rejects(desk.run("window close", { window: page.id }), { code: "window_unreachable" });
  assert.ok(desktop.windows.includes(page));
});

Deno.test("window open gives focus back even when the browser gate is on a resource of its own", async () => {
  using desk = fakeDesk({ config: parseConfig('{"gates":{"browser":{"resource":"headless"}}}', "config.json") });
  await desk.run("window open");
  assert.equal(desk.desktop.front, desk.terminal);
});

Deno.test("a window that comes after its opener was killed does not keep the focus", async () => {
  using desk = fakeDesk();
  desk.desktop.openMs = 1500;
  const { process } = desk.start("window open");
  desk.machine.after(300, () => desk.machine.kill(process));
  assert.deepEqual([await desk.frontAtRest(), desk.desktop.windows.length], [desk.terminal, 5]);
});

Deno.test("a window that opens just as the desk is paused is closed again", async () => {
  using desk = fakeDesk();
  const closed = [];
  desk.desktop.onDestroy = (window) => closed.push(window.isAgents);
  desk.machine.after(200, () => desk.start("pause"));
  await assert.rejects(desk.run("window open"), { code: "paused" });
  assert.deepEqual(closed, [true]);
});

Deno.test("the front window is in use while the person types or pauses, but not once they are away", async () => {
  using desk = fakeDesk();
  async function leaseAfter(idleMs) {
    desk.desktop.type();
    await desk.machine.advance(idleMs);
    return desk.lease(desk.terminal);
  }
  await assert.rejects(leaseAfter(0), { code: "window_in_use" });
  await assert.rejects(leaseAfter(10_000), { code: "window_in_use" });
  await leaseAfter(60_000);
  await assert.rejects(leaseAfter(0), { code: "window_in_use" });
});

Deno.test("the only window is in use only while the person types", async () => {
  using desk = fakeDesk();
  desk.desktop.windows.length = 1;
  desk.desktop.type();
  await assert.rejects(desk.lease(desk.terminal), { code: "window_in_use" });
  await desk.machine.advance(3000);
  await desk.lease(desk.terminal);
});

Deno.test("a window that the agent's own turn put in front is not in use", async () => {
  using desk = fakeDesk();
  const { desktop, page } = desk;
  desktop.onPress = (window) => window.text += "x";
  await desk.run("acquire");
  await desk.click(page, { ...ACTIVATE, fast: true });
  await desk.run("window release", { window: page.id });
  assert.equal(desktop.front, page);
  assert.equal((await desk.click(page)).effect, "confirmed");
});
