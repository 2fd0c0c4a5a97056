// What the driver tells about nodes that are no controls, and about a page as a whole.
import assert from "node:assert/strict";
import { centreOf } from "../../src/desktop/input.ts";
import { addElectronApp, addPage } from "./scenes.ts";
import { addBrowserWindow, page } from "./stand_in/browsers.ts";
import { macTest, targetIn, windowOf } from "./stand_in/mac.ts";
import { button, field, group, node, text } from "./stand_in/scene.ts";

const addNative = (scene, children) => scene.addWindow(scene.addApp("Editor"), "", children);
const listbox = (...options) => node("AXList", { AXTitle: "Sizes", isFocusable: true }, options.map(text));
const pressable = (children) => node("AXGroup", { onPress() {} }, children);
const password = () => node("AXTextField", { AXSubrole: "AXSecureTextField", AXValue: "secret" }, [text("secret")]);

async function listed(desktop, window, query) {
  const { elements } = await desktop.elements(windowOf(window), { limit: 100, ...query });
  return elements.filter(({ chrome }) => !chrome);
}

const WINDOWS = {
  "Safari": ({ scene }, children) => addPage(scene, "Safari", children),
  "a page with no search": ({ scene }, children) => addPage(scene, "Safari", children, { hasNoQueries: true }),
  "Chrome": ({ scene }, children) => addPage(scene, "Google Chrome", children),
  "a native app": ({ scene }, children) => addNative(scene, children),
};

for (const [app, addWindow] of Object.entries(WINDOWS)) {
  macTest(`in ${app}, every node of the outline is found again as text`, async (mac) => {
    const { desktop } = mac;
    const row = node("AXRow", {}, [node("AXCell", {}, [text("Ada")]), button("Edit"), password()]);
    const list = node("AXList", { AXSubrole: "AXContentList" }, [group(text("Milk"))]);
    const window = windowOf(addWindow(mac, [row, list]));
    const nodes = await desktop.outline(window);
    assert.deepEqual(nodes.map(({ parent }) => parent), [-1, 0, 1, 2, 1, 1, 0, 6, 7]);
    assert.deepEqual(nodes.flatMap(({ text }) => text ?? []), ["Ada", "Edit", "Milk"]);
    assert.deepEqual(nodes.flatMap(({ isItem }, index) => isItem ? index : []), [1, 7]);
    assert.equal(nodes[4].locator.key, (await listed(desktop, row.window))[0].locator.key);

    const targets = nodes.map(({ locator }) => ({ window, locator: { ...locator, isText: true } }));
    const names = [];
    for (const target of targets) {
      const { role, name, locator } = await desktop.inspect(target);
      assert.deepEqual([role, locator], ["text", target.locator]);
      names.push(name);
    }
    assert.deepEqual(names, ["Ada Edit Milk", "Ada Edit", "Ada", "Ada", "Edit", "", "Milk", "Milk", "Milk"]);

    row.parent.children.reverse();
    assert.equal(await desktop.text(window, targets[1].locator), "Ada\tEdit");
    assert.deepEqual([await desktop.bounds(targets[1]), await desktop.isInView(targets[1])], [row.bounds, true]);
    row.remove();
    assert.equal(await desktop.inspect(targets[3]), undefined);
  });

  macTest(`in ${app}, leaving out the keys from before lists just what is new`, async (mac) => {
    const sizes = listbox("Small");
    const window = addWindow(mac, [button("Old"), sizes, pressable([text("Card")])]);
    const except = await mac.desktop.keys(windowOf(window));
    assert.deepEqual(await listed(mac.desktop, window, { except, clickables: true }), []);
    sizes.append(text("Large"));
    sizes.parent.append(button("New"));
    const names = (await listed(mac.desktop, window, { except })).map(({ name }) => name);
    assert.deepEqual(names, sizes.page ? ["Large", "New"] : ["New"]);
  });
}

macTest("an outline goes into frames, and lists an Electron app's page once", async (mac) => {
  const window = addElectronApp(mac, [text("Outer"), page("http://127.0.0.1/frame", [text("Inner")])]);
  const nodes = await mac.desktop.outline(windowOf(window));
  assert.deepEqual(nodes.map(({ text }) => text), [undefined, undefined, "Outer", undefined, "Inner"]);
  const { locator: { key } } = nodes.at(-1);
  assert.equal(await mac.desktop.text(windowOf(window), { key, isText: true }), "Inner");
});

macTest("text is scrolled into view like a control", async ({ scene, desktop }) => {
  const window = windowOf(addPage(scene, "Safari", [Object.assign(text("Far"), { outOfView: true })]));
  const target = { window, locator: { ...(await desktop.outline(window)).at(-1).locator, isText: true } };
  assert.deepEqual([await desktop.isInView(target), await desktop.scrollIntoView(target)], [false, "confirmed"]);
});

macTest("clickables are listed on request, in order, apart from controls and long text", async ({ scene, desktop }) => {
  const card = pressable([pressable([text("Card")])]);
  const window = addPage(scene, "Safari", [
    card,
    pressable([button("Held")]),
    node("AXLink", { AXTitle: "Link" }, [pressable([text("Link")])]),
    node("AXGroup", { isFocusable: true }, [text("Tile")]),
    pressable([text("a".repeat(101))]),
    pressable([pressable([text("One")]), pressable([text("Two")])]),
    node("AXImage", { onPress() {}, AXDescription: "Logo" }),
    group(text("Prose")),
  ]);
  assert.deepEqual((await listed(desktop, window)).map(({ name }) => name), ["Held", "Link"]);
  const elements = await listed(desktop, window, { clickables: true });
  assert.deepEqual(elements.map(({ name }) => name), ["Card", "Held", "Link", "Tile", "One", "Two", "Logo"]);
  assert.deepEqual([elements[0].role, elements[0].isNameless], ["clickable", true]);

  const target = { window: windowOf(window), locator: elements[0].locator };
  assert.deepEqual(await desktop.inspect(target), elements[0]);
  card.parent.children.reverse();
  await desktop.press(target);
  assert.deepEqual(scene.actions, [{ action: "AXPress", target: card }]);
});

macTest("a page's nameless control goes by its tooltip, id or class, never its value", async ({ scene, desktop }) => {
  const dom = { AXDOMIdentifier: "save", AXDOMClassList: ["icon", "disk"] };
  const window = addPage(scene, "Safari", [
    button("Own", dom),
    button("\ue001", { ...dom, AXHelp: "Save it" }),
    field("", { ...dom, AXValue: "typed" }),
    button("", { ...dom, AXDOMIdentifier: "" }),
    button(""),
  ]);
  const elements = await listed(desktop, window);
  assert.deepEqual(elements.map(({ name }) => name), ["Own", "Save it", "save", "icon disk", ""]);
  assert.deepEqual(elements.map(({ isNameless }) => isNameless), [undefined, true, true, true, true]);
});

macTest("a dialog is modal when the browser shows nothing beside it", async ({ scene, desktop }) => {
  const dialog = (...children) => node("AXGroup", { AXSubrole: "AXApplicationDialog" }, children);
  const [prose, outer] = [text("Behind"), dialog(button("Close"))];
  const window = windowOf(addPage(scene, "Safari", [group(), group(outer), prose]));
  const modalText = async () => await desktop.text(window, { key: await desktop.modal(window), isText: true });
  assert.equal(await desktop.modal(window), undefined);
  prose.remove();
  assert.equal(await modalText(), "Close");
  outer.parent.append(dialog(button("Sure")));
  assert.equal(await desktop.modal(window), undefined);
  outer.remove();
  assert.equal(await modalText(), "Sure");
});

macTest("a page is stale until it has loaded", async ({ scene, desktop }) => {
  const window = addPage(scene, "Google Chrome", [], { AXLoaded: false });
  assert.equal(await desktop.staleness(windowOf(window)), "loading");
  window.view.children[0].AXLoaded = true;
  assert.equal(await desktop.staleness(windowOf(window)), undefined);
});

macTest("the focus is told for the app's front window, and not for a browser's own controls", async (mac) => {
  const { scene, desktop } = mac;
  const tile = node("AXGroup", { isFocusable: true }, [text("Tile")]);
  const window = addPage(scene, "Safari", [field("Name"), node("AXTextArea", { AXTitle: "Notes" }), tile]);
  const focusOn = (target) => (window.focus = target, desktop.focused(windowOf(window)));
  for (const [name, kind] of [["Name", "line"], ["Notes", "lines"]]) {
    const focused = await focusOn(window.find(name));
    assert.deepEqual(focused.field, { kind });
    assert.deepEqual(focused, await desktop.inspect(await targetIn(desktop, window, name)));
  }
  const { role, locator } = await focusOn(tile);
  assert.deepEqual([role, await desktop.text(windowOf(window), locator)], ["clickable", "Tile"]);
  for (const other of [undefined, tile.page, window.find("Address")]) assert.equal(await focusOn(other), undefined);

  const front = addBrowserWindow(scene, window.app, {
    url: "http://127.0.0.1/",
    content: { children: [field("Other")] },
  });
  front.focus = front.find("Other");
  assert.equal(await focusOn(tile), undefined);
});

macTest("a hit test tells what covers an element, and is unsure where the app is", async ({ scene, desktop }) => {
  const link = () => node("AXLink", { AXTitle: "Go" }, [text("Go")]);
  const isHit = async (window, at) => desktop.isHitAt(await targetIn(desktop, window, "Go"), centreOf(at.bounds));
  const window = addPage(scene, "Safari", [link()]);
  const go = window.find("Go");
  assert.deepEqual([await isHit(window, go), await isHit(window, go.children[0])], [true, true]);
  assert.equal(await isHit(window, go.page), undefined);
  go.page.append(node("AXGroup", { frame: go.bounds }));
  assert.equal(await isHit(window, go), false);
  addBrowserWindow(scene, window.app, { frame: window.frame });
  assert.equal(await isHit(window, go), undefined);
  const chrome = addPage(scene, "Google Chrome", [link()]);
  assert.equal(await isHit(chrome, chrome.find("Go")), undefined);
});

macTest("a window's area has the scale of its display, or of the main one when it is on none", async (mac) => {
  const { scene, desktop } = mac;
  scene.displays.push({ left: 1440, right: 3000, scale: 1 });
  const window = addNative(scene, []);
  for (const [x, scale] of [[100, 2], [1300, 1], [-5000, 2]]) {
    window.frame.x = x;
    assert.deepEqual(await desktop.area(windowOf(window)), { ...window.frame, scale });
  }
  scene.displays = [];
  assert.equal((await desktop.area(windowOf(window))).scale, 1);
  scene.close(window);
  await assert.rejects(desktop.area(windowOf(window)), { code: "no_such_window" });
});
