// The JSON fields that came after the first release.
import { SAFARI } from "../../src/doctor/assumptions/test_window.ts";
import { commandsOn } from "../darwin/commands.ts";
import { readSaved, selfTestOn } from "../darwin/self_test_runner.ts";
import { macTest } from "../darwin/stand_in/mac.ts";
import { only } from "../doctor/in_process.ts";
import { FakeDesk } from "../fake/desk.ts";
import { mockCompositor } from "../linux/mock_compositor.ts";
import { nativeScene } from "../native/scene.ts";
import { appCommand, ON_DESKTOP } from "../support/desktop.ts";
import { testDesk, until } from "../support/hotdesk.ts";
import { openScene } from "../windows/scene.ts";
import outputs from "./format1/added/outputs.json" with { type: "json" };
import { assertShape, replay } from "./shapes.ts";

const PAGE = `<title>Form</title>
  <p>Pens <button>Remove</button></p><p>Ink <button>Remove</button></p>
  <div onclick="this.append(' now')">Open</div>
  <label><input type="checkbox"> Remember me</label> <label>Email <input></label>
  <button onclick="this.insertAdjacentHTML('afterend', '<button>Confirm</button>')">Join</button>
  <p onmouseenter="this.append(' and its menu')">Account</p>
  <label>Photo <input type="file"></label>
  <a href="data:text/plain,figures" download="totals.txt">Get totals</a> <a href="/second">Next</a>`;

Deno.test("e2e: what is read from a page, and what an action changed there", ON_DESKTOP, async () => {
  const picture = Promise.withResolvers();
  await using scene = await openScene({
    "/page": PAGE,
    "/slow": '<p>Waiting for <img src="/picture">',
    "/picture": () => picture.promise,
  });
  const { desk, desktop, site } = scene;
  const window = await scene.open("/page", "Join");
  Deno.writeTextFileSync(`${desk.folder}/photo.txt`, "a photo");
  await replay(desk, outputs.page, { WINDOW: window });

  async function eventuallyMarked(mark) {
    for (const command of ["discover", "read-page"]) {
      await until(`${command} to say ${mark}`, async () => (await desk.json([command, "--window", window]))[mark]);
      assertShape(await desk.json([command, "--window", window]), outputs[mark], command);
    }
  }
  const going = scene.ok("navigate", site.url("/slow"), "--window", window);
  await eventuallyMarked("loading").finally(() => picture.resolve(""));
  await going;
  await desktop.xdotool("windowminimize", "--sync", window.slice(1));
  await eventuallyMarked("frozen");
});

Deno.test("e2e: a native app's menus and cells", ON_DESKTOP, async ({ step }) => {
  await using scene = await nativeScene(step, appCommand("widgets_gtk3"));
  await replay(scene.desk, outputs.native, { WINDOW: scene.window });
});

Deno.test("a window that is there by the time that a press returns is reported", async () => {
  using desk = new FakeDesk();
  const { desktop, machine } = desk;
  const page = desktop.open(desktop.browser);
  desktop.open(machine.spawn("terminal"));
  desktop.onPress = () => void desktop.open(desktop.browser, { isPopUp: true });
  assertShape(await desk.run("click", { target: "Go", window: page.id }), outputs.opened, "click");
});

Deno.test("what cannot be done under Wayland", { ignore: Deno.build.os !== "linux" }, async () => {
  await using desk = testDesk();
  const noBus = `unix:path=${desk.folder}/no-bus`;
  Object.assign(desk.env, { XDG_RUNTIME_DIR: desk.folder, WAYLAND_DISPLAY: "wayland-1", HOTDESK_NO_DESKTOP: "0" });
  Object.assign(desk.env, { DBUS_SESSION_BUS_ADDRESS: noBus, DBUS_SYSTEM_BUS_ADDRESS: noBus });
  using _compositor = mockCompositor(`${desk.folder}/wayland-1`, { ext_idle_notifier_v1: 2 });
  await replay(desk, outputs.wayland, {});
});

macTest("an accessory window", async (mac) => {
  const { scene } = mac;
  const window = scene.addWindow(scene.addApp("Editor"), "notes", []);
  scene.addWindow(window.app, "find", [], { AXSubrole: "AXUnknown" });
  assertShape(await commandsOn(mac)("windows", { app: "Editor" }), outputs.accessory, "windows");
});

macTest("the self-test's assumptions, and its file", async (mac) => {
  const report = await selfTestOn(mac).whole(only(["keys"], { apps: [SAFARI], covers: ["covered"] }));
  assertShape(report, outputs.selfTest, "doctor --self-test");
  assertShape(readSaved(mac), outputs.selfTestFile, "hotdesk-self-test.json");
});
