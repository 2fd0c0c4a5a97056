import assert from "node:assert/strict";
import { startOperation } from "../../src/base/operation.ts";
import { openLinuxContent } from "../../src/desktop/linux/content.ts";
import { isRecording } from "../../src/desktop/linux/recording.ts";
import { openLinuxScreen } from "../../src/desktop/linux/screen.ts";
import { ON_DESKTOP, testDesktop } from "../support/desktop.ts";
import { testDesk, until } from "../support/hotdesk.ts";

Deno.test("the Linux screen", ON_DESKTOP, async (t) => {
  await using desktop = await testDesktop();
  const [first, second] = [await desktop.openPerson(), await desktop.openPerson()];
  using desk = await desktop.openDesk();
  const screen = await desk.screen(startOperation("test", desk.env));
  const windowOf = ({ id, pid }) => ({ id, pid, app: "person", process: desk.host.process(pid).id });
  const firstWindow = windowOf(first);

  await t.step("names the front window, and brings another forward", async () => {
    assert.deepEqual(await screen.front(), windowOf(second));
    assert.deepEqual(await screen.windowIds(), [second.id, first.id]);
    assert.ok(await screen.activate(firstWindow));
    assert.equal(await desktop.front(), first.id);
    assert.ok(await screen.activateApp(second.pid));
    assert.equal(await desktop.front(), second.id);
    assert.equal(await screen.bundleId(first.pid), "person");
  });

  await t.step("does not activate a window whose number now belongs to another process", async () => {
    assert.equal(await screen.activate({ ...windowOf(second), id: first.id }), false);
    assert.equal(await desktop.front(), second.id);
  });

  await t.step("knows a window that tells neither its process nor its class", async () => {
    const bare = await desktop.openPerson();
    for (const name of ["_NET_WM_PID", "WM_CLASS"]) {
      await desktop.spawn(["xprop", "-id", bare.id.slice(1), "-remove", name]).done;
    }
    assert.deepEqual(await screen.front(), { ...windowOf(bare), pid: 0, app: "" });
    await bare.close();
  });

  await t.step("counts idle time from the last key", async () => {
    await until("some idle time", async () => await screen.idleMs() > 500);
    const typedAfter = performance.now();
    await desktop.type("x");
    assert.ok(await screen.idleMs() <= performance.now() - typedAfter + 1);
  });

  await t.step("takes a locker's screen saver for a lock, but not mere blanking", async () => {
    const [FORCE_SCREEN_SAVER, SET_ATTRIBUTES] = [115, 3];
    using locker = desktop.openDisplay();
    async function lockedWhenSaverIs(on) {
      locker.tell(FORCE_SCREEN_SAVER, Number(on));
      await locker.sync();
      return screen.isLocked();
    }
    assert.deepEqual([await lockedWhenSaverIs(true), await lockedWhenSaverIs(false)], [false, false]);
    locker.tell(await locker.extension("MIT-SCREEN-SAVER"), SET_ATTRIBUTES, locker.root, 0, 0x10001, 0, 0, 0);
    assert.deepEqual([await lockedWhenSaverIs(true), await lockedWhenSaverIs(false)], [true, false]);
  });

  await t.step("knows nothing, and throws nothing, once the server has gone", async () => {
    await desktop.stop();
    assert.deepEqual([await screen.front(), await screen.idleMs(), await screen.activate(firstWindow)], [
      undefined,
      undefined,
      false,
    ]);
    assert.equal(await openLinuxScreen(desk), undefined);
  });
});

Deno.test("with no display there is no screen, and the desktop points to the sandbox", ON_DESKTOP, async () => {
  assert.equal(await openLinuxScreen({ env: new Map() }), undefined);
  await assert.rejects(openLinuxContent({ env: new Map() }), { code: "no_gui_session", hint: /hotdesk sandbox/ });
});

Deno.test("a running capture stream is a call, and playback is not", async () => {
  await using desk = testDesk();
  function setStream(device, status) {
    Deno.mkdirSync(`${desk.folder}/card0/${device}/sub0`, { recursive: true });
    Deno.writeTextFileSync(`${desk.folder}/card0/${device}/sub0/status`, status);
  }
  setStream("pcm0p", "state: RUNNING\n");
  setStream("pcm0c", "closed\n");
  assert.equal(isRecording(desk.folder), false);
  setStream("pcm0c", "state: RUNNING\n");
  assert.equal(isRecording(desk.folder), true);
});
