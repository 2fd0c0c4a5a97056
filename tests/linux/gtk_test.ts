import assert from "node:assert/strict";
import { OP } from "../../src/desktop/linux/x11/display.ts";
import { openHost } from "../../src/host/open_host.ts";
import { ON_DESKTOP } from "../support/desktop.ts";
import { until } from "../support/hotdesk.ts";
import { driverRig } from "./support.ts";

Deno.test("a modal dialog that a press opened is a window of its own, and can be answered", ON_DESKTOP, async () => {
  await using rig = await driverRig();
  const { desktop, driver } = rig;
  const app = await desktop.openApp("asks");
  const window = await until("the window", async () => (await driver.windows())[0]);
  await driver.press(await rig.find(window, "Ask"));
  const dialog = await until(
    "the dialog",
    async () => (await driver.windows()).find(({ parent }) => parent === window.id),
  );
  assert.match(await driver.text(dialog), /Really\?/);
  await driver.press(await rig.find(dialog, "Yes"));
  const answer = await until("the answer", () => app.received().find(({ control }) => control === "Really?"));
  assert.equal(answer.value, true);
});

Deno.test("a click is not over until the window manager has passed it on", ON_DESKTOP, async () => {
  await using rig = await driverRig();
  const { desktop, driver } = rig;
  await desktop.openPerson();
  const [window] = await driver.windows();
  const { x, y } = await driver.bounds(await rig.find(window, ""));
  await driver.input.movePointer({ x: x + 5, y: y + 5 }, await driver.input.pointer());
  const host = await openHost();
  const manager = host.pids().map(host.process).find((one) => one?.name === "openbox" && one.parent === Deno.pid);

  Deno.kill(manager.id.pid, "SIGSTOP");
  await driver.input.setButton(true);
  let released = false;
  const releasing = driver.input.setButton(false).then(() => released = true);
  await desktop.front();
  assert.ok(!released);
  Deno.kill(manager.id.pid, "SIGCONT");
  await releasing;
});

Deno.test("a move of the pointer does not wipe out the person's move just before it", ON_DESKTOP, async () => {
  await using rig = await driverRig();
  const { input } = rig.driver;
  await input.movePointer({ x: 400, y: 300 }, await input.pointer());
  assert.deepEqual(await input.pointer(), { x: 400, y: 300 });
  await rig.desktop.xdotool("mousemove", 100, 100);
  await input.movePointer({ x: 390, y: 320 }, { x: 400, y: 300 });
  assert.deepEqual(await input.pointer(), { x: 90, y: 120 });
});

Deno.test("a named key that the layout lacks is still that key, with Shift too", ON_DESKTOP, async () => {
  await using rig = await driverRig();
  const person = await rig.desktop.openPerson();
  using display = rig.desktop.openDisplay();
  const enterKeycode = 36;
  display.tell(OP.changeKeyboardMapping, 1, enterKeycode | 1 << 8, 0);
  await display.sync();
  await rig.driver.input.pressKeys({ key: "Enter", modifiers: ["shift"] });
  await until("the key", () => person.keys.some((key) => !key.startsWith("Shift")));
  assert.equal(person.keys.at(-1), "Return");
});
