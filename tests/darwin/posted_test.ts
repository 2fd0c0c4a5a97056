// Keys and pointer events for one process.
import assert from "node:assert/strict";
import abi from "./abi.json" with { type: "json" };
import { commandsAs, commandsOn } from "./commands.ts";
import { addElectronApp, addPage } from "./scenes.ts";
import { addBrowser, addBrowserWindow } from "./stand_in/browsers.ts";
import { macTest, macTests, PUBLIC_ONLY, windowOf } from "./stand_in/mac.ts";
import { button, field, group, node, text } from "./stand_in/scene.ts";

const K = abi.constants;
const REFUSED = { code: "needs_foreground" };
const numbers = (windows) => windows.map(({ number }) => number);

/** The agent's page lies under the person's own Safari window, and the person is in Terminal. */
async function start(mac, children, habits = { keys: true, pointer: true, hover: true }) {
  const { scene, desktop } = mac;
  const agents = addPage(scene, "Safari", children);
  const persons = addBrowserWindow(scene, agents.app);
  persons.focus = persons.find("Address");
  await desktop.trials.record(windowOf(agents), habits);
  const [command, order] = [commandsOn(mac), numbers(scene.stack)];
  return {
    ...{ agents, persons },
    run: (name, input) => command(name, { window: windowOf(agents).id, ...input }),
    personLostNothing() {
      assert.deepEqual([scene.events, numbers(scene.stack), persons.focus.AXValue], [[], order, ""]);
      assert.deepEqual(
        numbers([scene.focusedWindow(), scene.focusedWindow(agents.app)]),
        numbers([scene.person, persons]),
      );
      assert.ok(!agents.app.believesActive);
    },
  };
}

macTest("each route is shut until it has been seen to be safe in that app, on that Mac and system", async (mac) => {
  const { scene, desktop } = mac;
  const { agents, run } = await start(mac, [button("Help")], {});
  const opens = (window) => Promise.all(["keys", "pointer"].map((kind) => desktop.takesEvents(windowOf(window), kind)));
  await assert.rejects(run("key", { combo: "Down" }), REFUSED);
  await assert.rejects(run("hover", { target: "Help" }), REFUSED);
  await assert.rejects(run("scroll", { direction: "down" }), { ...REFUSED, hint: /doctor --self-test/ });
  assert.deepEqual(scene.postedEvents, []);

  await desktop.trials.record(windowOf(agents), { keys: true, pointer: false });
  assert.deepEqual(await opens(agents), [true, false]);
  await desktop.trials.record(windowOf(scene.person), { pointer: true });
  for (const other of [addPage(scene, "Google Chrome", []), addElectronApp(mac, [])]) {
    assert.deepEqual(await opens(other), [false, false]);
  }
  assert.deepEqual(await opens(scene.addWindow(scene.addApp("Editor"), "notes")), [false, true]);
  for (const change of [{ build: "24D60" }, { build: "24C101", machine: 2 }]) {
    Object.assign(scene, change);
    assert.deepEqual(await opens(agents), [false, false]);
  }
});

macTest("a trial opens the routes in its own window alone", async (mac) => {
  const { agents, persons } = await start(mac, [], { keys: false });
  mac.desktop.trials.begin(windowOf(agents));
  const other = await mac.openDesktop();
  const opens = (window) => other.takesEvents(windowOf(window), "keys");
  assert.deepEqual([await opens(agents), await opens(persons)], [true, false]);
});

macTests("the self-test is told the system's version, and which private calls there are", async (mac) => {
  const { version, privateCalls } = mac.desktop.trials.system();
  const hasThem = await Deno.stat(mac.libraries.SkyLight).then(() => true, () => false);
  assert.equal(version, "15.2 (24C101)");
  assert.deepEqual([privateCalls._AXUIElementGetWindow, privateCalls.SLEventPostToPid], [hasThem, hasThem]);
});

macTest("keys reach the field that was named, and the person loses nothing", async (mac) => {
  const name = field("Name");
  const { run, personLostNothing } = await start(mac, [name]);
  assert.equal((await run("key", { combo: "h shift+i", target: "Name" })).via, "background");
  assert.equal(name.AXValue, "hI");
  await run("type", { target: "Name", text: " there", append: true, submit: true });
  assert.equal(name.AXValue, "hI there\n");
  personLostNothing();
});

macTest("naming the element that has the focus borrows the key window no more than naming none", async (mac) => {
  const name = field("Name");
  const { agents, run } = await start(mac, [name]);
  agents.focus = name;
  async function switchesDuring(input) {
    let switches = 0;
    mac.scene.onPretence = () => switches++;
    await run("key", input);
    return switches;
  }
  const unnamed = await switchesDuring({ combo: "a" });
  assert.ok(unnamed > 0);
  assert.equal(await switchesDuring({ combo: "b", target: "Name" }), unnamed);
  assert.equal(name.AXValue, "ab");
});

macTest("without the private calls, keys go only to a window that is the key one already", async (mac) => {
  const name = field("Name");
  const { persons, run } = await start(mac, [name]);
  await assert.rejects(run("key", { combo: "a", target: "Name" }), REFUSED);
  mac.scene.close(persons);
  await run("key", { combo: "a", target: "Name" });
  assert.equal(name.AXValue, "a");
}, PUBLIC_ONLY);

macTest("keys that a busy app takes late still reach their own window", async (mac) => {
  const name = field("Name");
  const { agents, run, personLostNothing } = await start(mac, [name]);
  agents.app.eventLagMs = 250;
  await run("key", { combo: "x", target: "Name" });
  assert.equal(name.AXValue, "x");
  personLostNothing();
});

macTest("Enter after typing goes to that field, wherever the focus was", async (mac) => {
  const [search, erase] = [field("Search"), button("Delete account")];
  const window = Object.assign(addPage(mac.scene, "Google Chrome", [search, erase]), { focus: erase });
  await mac.desktop.trials.record(windowOf(window), { keys: true });
  const submit = () =>
    commandsOn(mac)("type", { window: windowOf(window).id, target: "Search", text: "pens", submit: true });
  addBrowserWindow(mac.scene, window.app);
  search.refusesFocus = true;
  await assert.rejects(submit(), REFUSED);
  assert.equal(mac.scene.postedEvents.length, 0);
  search.refusesFocus = false;
  await submit();
  assert.deepEqual([search.AXValue, erase.AXValue], ["pens\n", undefined]);
});

macTest("another agent's keys in the same app confirm nothing", async (mac) => {
  const name = field("Name");
  const { agents, persons, run } = await start(mac, [name]);
  mac.scene.raise(Object.assign(agents, { focus: name, onKey: () => (mac.scene.raise(persons), true) }));
  assert.equal((await run("key", { combo: "x" })).effect, "unverified");
});

for (const whose of ["agents", "persons"]) {
  macTest(`a person who clicks the ${whose} window as it is borrowed keeps the keyboard there`, async (mac) => {
    const { scene } = mac;
    const started = await start(mac, []);
    const receivers = new Set();
    scene.onPretence = () => {
      scene.switchTo(started[whose]);
      scene.onMessage = () => receivers.add(scene.focusedWindow().number);
    };
    const keys = [{ key: "a", modifiers: [] }];
    await assert.rejects(mac.desktop.send(windowOf(started.agents), { do: "keys", keys }), { code: "interrupted" });
    assert.deepEqual([...receivers.add(scene.focusedWindow().number)], [started[whose].number]);
  });
}

macTest("posted events do not pass for the person, whose own input still counts", async (mac) => {
  const { run } = await start(mac, []);
  await run("key", { combo: "a" });
  assert.ok(await mac.screen.idleMs() > 60_000);
  await mac.desktop.send(windowOf(mac.scene.stack.at(-1)), { do: "point", gesture: "hover", at: { x: 200, y: 200 } });
  mac.scene.input();
  assert.ok(await mac.screen.idleMs() < 60_000);
});

macTest("no key is posted while secure input is on", async (mac) => {
  const { run } = await start(mac, []);
  mac.scene.secureInput = true;
  await assert.rejects(run("key", { combo: "a" }), { code: "needs_person" });
  assert.equal(mac.scene.postedEvents.length, 0);
});

macTest("the wheel is not turned for an element that is out of view", async (mac) => {
  const { run } = await start(mac, [button("Far", { outOfView: true })]);
  await assert.rejects(run("scroll", { direction: "down", target: "Far" }), { hint: /into view/ });
  await run("scroll", { target: "Far" });
  await run("scroll", { direction: "down", target: "Far" });
  assert.equal(mac.scene.postedEvents.length, 1);
});

macTest("two agents' keys in one app never cross", async (mac) => {
  const { scene, desktop, openDesktop } = mac;
  const app = scene.addApp("Editor");
  const windows = ["a", "b"].map((title) => scene.addWindow(app, title, [], { focus: field("Text") }));
  await desktop.trials.record(windowOf(windows[0]), { keys: true });
  await Promise.all(windows.map(async (window) => {
    const keys = Array(20).fill({ key: window.AXTitle, modifiers: [] });
    await (await openDesktop()).send(windowOf(window), { do: "keys", keys });
  }));
  assert.deepEqual(windows.map(({ focus }) => focus.AXValue), ["a".repeat(20), "b".repeat(20)]);
});

macTest("three agents fill in and send forms in one Safari while the person types on", async (mac) => {
  const { scene, desktop } = mac;
  const [app, sent] = [addBrowser(scene, "Safari"), []];
  const windows = ["a", "b", "c"].map((title) => {
    const name = field("Name", { onValue: (value) => value.endsWith("\n") && sent.push(value.trim()) });
    return addBrowserWindow(scene, app, { url: "http://127.0.0.1/", content: { title, children: [name] } });
  });
  await desktop.trials.record(windowOf(windows[0]), { keys: true });
  const receivers = new Set();
  scene.onMessage = () => (scene.input(), receivers.add(scene.focusedWindow().number));
  const desk = mac.openDesk();
  await Promise.all(windows.map((window) => {
    const input = { window: windowOf(window).id, target: "Name", text: window.AXTitle, submit: true };
    return commandsAs(desk, window.AXTitle)("type", input);
  }));
  assert.deepEqual([sent.sort(), [...receivers]], [["a", "b", "c"], [scene.person.number]]);
});

macTests("no key is posted while it could reach another window of the app", async (mac) => {
  const { scene } = mac;
  const { agents, persons, run } = await start(mac, []);
  agents.app.keepsKeyWindow = true;
  await assert.rejects(run("key", { combo: "a" }), REFUSED);
  agents.app.keepsKeyWindow = false;
  scene.switchTo(persons);
  await assert.rejects(run("key", { combo: "a" }), REFUSED);
  assert.deepEqual(scene.postedEvents, []);
});

macTest("keys stop when the person comes to another window of the app, which keeps the focus", async (mac) => {
  const { scene } = mac;
  const { agents, persons, run } = await start(mac, []);
  agents.onKey = () => scene.switchTo(persons);
  await assert.rejects(run("key", { combo: "a b c" }), { code: "interrupted" });
  assert.deepEqual([scene.focusedWindow(), persons.focus.AXValue], [persons, ""]);
});

macTest(
  "shortcuts that reach beyond the window, and keys that open a native menu, need the foreground",
  async (mac) => {
    const { agents, run } = await start(mac, [
      node("AXPopUpButton", { AXTitle: "Size", AXValue: "Small" }),
      field("Name"),
    ]);
    await mac.desktop.trials.record(windowOf(agents), { focus: true });
    for (const combo of ["cmd+q", "cmd+w", "cmd+v", "cmd+n", "ctrl+Tab", "F11", "cmd+alt+shift+Backspace", "cmd+z"]) {
      await assert.rejects(run("key", { combo }), REFUSED, combo);
    }
    await assert.rejects(run("key", { combo: "Down", target: "Size" }), REFUSED);
    assert.deepEqual(mac.scene.postedEvents, []);
    await assert.rejects(run("key", { combo: "cmd+a", target: "Name" }), REFUSED);

    const native = mac.scene.addWindow(mac.scene.addApp("Editor"), "notes", [field("Name")]);
    await mac.desktop.trials.record(windowOf(native), { keys: true });
    await run("key", { combo: "cmd+a", target: "Name", window: windowOf(native).id });
    assert.deepEqual(native.shortcuts, ["a"]);
  },
);

macTest("a hover, a double click, a point and the wheel reach a covered window", async (mac) => {
  const status = text("idle");
  const say = (word) => () => status.AXValue = word;
  const card = button("Card", { onHover: say("hovered"), onDoubleClick: say("doubled") });
  const { agents, run, personLostNothing } = await start(mac, [
    card,
    button("Go", { onPress: say("went") }),
    group(status),
  ]);
  agents.onWheel = (up) => status.AXValue = up < 0 ? "down" : "up";
  const { x, y } = agents.find("Go").bounds;
  const steps = [
    ["hover", { target: "Card" }, "hovered"],
    ["click", { target: "Card", double: true }, "doubled"],
    ["click", { at: `${2 * (x + 5 - agents.frame.x)},${2 * (y + 5 - agents.frame.y)}` }, "went"],
    ["scroll", { direction: "down" }, "down"],
    ["scroll", { direction: "top", target: "Card" }, "up"],
  ];
  for (const [name, input, shown] of steps) {
    const { via, effect } = await run(name, input);
    assert.deepEqual([via, effect, status.AXValue], ["background", "confirmed", shown]);
  }
  personLostNothing();
});

macTest("a click is a press where it can be, and an event only on what offers none", async (mac) => {
  const { scene } = mac;
  const { run } = await start(mac, [node("AXGroup", { onPress() {} }, [text("Card")]), group(text("Prose"))]);
  await run("click", { target: "Card" });
  assert.deepEqual(scene.postedEvents, []);
  await run("click", { target: "Prose" });
  assert.deepEqual(scene.postedEvents.map(({ code }) => code), [
    K.kCGEventMouseMoved,
    K.kCGEventLeftMouseDown,
    K.kCGEventLeftMouseUp,
  ]);
});

macTest("no click is posted that would open a native menu, or land outside the page", async (mac) => {
  const { run } = await start(mac, [node("AXPopUpButton", { AXTitle: "Size", AXValue: "Small" }), button("Go")]);
  for (const input of [{ target: "Go", right: true }, { target: "Size", double: true }, { at: "30,30" }]) {
    await assert.rejects(run("click", input), REFUSED, JSON.stringify(input));
  }
  assert.deepEqual(mac.scene.postedEvents, []);
});

macTest("no click is posted on a native window's own buttons", async (mac) => {
  const { scene, desktop } = mac;
  const window = scene.addWindow(scene.addApp("Editor"), "notes");
  await desktop.trials.record(windowOf(window), { pointer: true });
  const at = window.AXCloseButton.bounds;
  await assert.rejects(desktop.send(windowOf(window), { do: "point", gesture: "click", at }), REFUSED);
  assert.deepEqual(scene.postedEvents, []);
});

macTest("a menu that a press opens after all is closed again", async (mac) => {
  const { scene } = mac;
  let menu;
  const window = scene.addWindow(scene.addApp("Editor"), "notes", [button("More", { onPress: showMenu })]);
  function showMenu() {
    const frame = { x: 1000, y: 100, width: 200, height: 60 };
    const actions = { AXCancel: () => scene.close(menu) };
    menu = scene.addWindow(window.app, "", [], { AXRole: "AXMenu", isMenu: true, layer: 101, frame, actions });
    menu.append(node("AXMenuItem", { frame }));
  }
  const click = commandsOn(mac)("click", { target: "More", window: windowOf(window).id });
  await assert.rejects(click, { ...REFUSED, retry: "unsafe" });
  assert.ok(!scene.stack.includes(menu));
});
