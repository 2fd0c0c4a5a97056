// Rule 8 across workspaces.
import assert from "node:assert/strict";
import { appCommand, ON_DESKTOP } from "../support/desktop.ts";
import { PROGRAM, until } from "../support/hotdesk.ts";
import { WINDOW_MANAGER } from "../support/window_manager.ts";
import { workspacesOf } from "../support/workspaces.ts";
import { ACTIVATE, latest, openScene } from "../windows/scene.ts";
import { personScene } from "./scene.ts";

/** i3 has no minimising. */
const MINIMISES = { ignore: ON_DESKTOP.ignore || WINDOW_MANAGER === "i3" };

Deno.test("the focus crosses workspaces in both directions", ON_DESKTOP, async ({ step }) => {
  await using scene = await openScene();
  const { desk, desktop, person, ok } = scene;
  const workspaces = workspacesOf(desktop);
  const first = desk.start(["instance", "far", "--", ...appCommand("person", "Far", 320, 80)]);
  const far = await first.until("it had a window", () => /"(w\d+)"/.exec(first.stdout)?.[1]);
  const near = await desktop.openPerson({ title: "Near" });
  await workspaces.send(far, 2);
  await desktop.activate(person.id);
  const where = async () => [await workspaces.current(), await desktop.front()];
  const raise = (id) => desk.run(["run", "--", "xdotool", "windowactivate", "--sync", id.slice(1)]);
  const isMinimised = async (id) => (await desktop.sh(`xprop -id ${id.slice(1)} _NET_WM_STATE`)).includes("HIDDEN");

  await step("after a run", async () => {
    await raise(far);
    assert.deepEqual(await where(), [0, person.id]);
  });

  await step("for --activate", async () => {
    await ok("key", "a", "--window", far, ...ACTIVATE);
    await until("the key", () => first.stdout.includes('"a"'));
    assert.deepEqual(await where(), [0, person.id]);
  });

  await step({
    name: "a minimised window is minimised again",
    ...MINIMISES,
    async fn() {
      await desktop.xdotool("windowminimize", near.id.slice(1));
      for (const use of [() => raise(near.id), () => ok("key", "a", "--window", near.id, ...ACTIVATE)]) {
        await until("it to be minimised", () => isMinimised(near.id));
        await use();
        assert.deepEqual(await where(), [0, person.id]);
      }
      await until("it to be minimised", () => isMinimised(near.id));
      assert.equal(near.text, "a");
    },
  });

  // One on each side of the far window's, since i3 drops an empty workspace and renumbers those after it.
  for (const empty of [3, 1]) {
    await step(`back to workspace ${empty}, which has no window`, async () => {
      await workspaces.show(empty);
      await until("no window to be in front", async () => !await desktop.front());
      await raise(far);
      await until("the way back", async () => await workspaces.current() === empty);
    });
  }

  await step("for instance, where the person stays", async () => {
    assert.equal((await desk.json(["instance", "far", "--", ...PROGRAM])).activated, true);
    assert.deepEqual(await where(), [2, far]);
  });
});

Deno.test("a window that is on every workspace comes back on the one where the person was", ON_DESKTOP, async () => {
  await using scene = await openScene();
  const { desktop, person, ok } = scene;
  const workspaces = workspacesOf(desktop);
  const far = await desktop.openPerson({ title: "Far" });
  await workspaces.send(far.id, 2);
  const xid = person.id.slice(1);
  await desktop.sh(
    WINDOW_MANAGER === "i3"
      ? `i3-msg '[id=${xid}] floating enable, sticky enable'`
      : `xdotool set_desktop_for_window ${xid} -1`,
  );
  await desktop.activate(person.id);
  await ok("key", "a", "--window", far.id, ...ACTIVATE);
  await until("the key", () => far.text === "a");
  assert.deepEqual([await workspaces.current(), await desktop.front()], [0, person.id]);
});

Deno.test("a person who types loses no key to a leased window on another workspace", ON_DESKTOP, async ({ step }) => {
  await using scene = await personScene();
  const { desktop, person, ok, keysLostDuring } = scene;
  const workspaces = workspacesOf(desktop);
  const app = await desktop.openApp("input_log");
  await desktop.activate(app.window);
  await workspaces.send(app.window, 2);
  await desktop.activate(person.id);
  await ok("window", "lease", "--window", app.window);
  await until("the keeper to watch", () => scene.world().isWatched());
  async function losesNone(work) {
    assert.deepEqual([await keysLostDuring(work), await workspaces.current()], [0, 0]);
    assert.equal(latest(app.received(), "input"), undefined);
  }

  await step("when it asks for the focus", () => losesNone(() => desktop.askForFocus(app.window)));

  await step("when it opens a dialog", () =>
    losesNone(async () => {
      const { opened: [dialog] } = await ok("click", "--target", "Confirm", "--window", app.window);
      await ok("click", "--target", "Yes", "--window", dialog.id);
    }));
});

Deno.test("a window that the person minimises is not brought back for them", MINIMISES, async () => {
  await using scene = await openScene();
  const { desktop, person, ok } = scene;
  const workspaces = workspacesOf(desktop);
  const far = await desktop.openPerson({ title: "Far" });
  await workspaces.send(far.id, 2);
  await desktop.activate(person.id);
  await ok("window", "lease", "--window", far.id);
  await until("the keeper to watch", () => scene.world().isWatched());
  // A shortcut, and what the window manager would do for it.
  await desktop.xdotool("key", "ctrl+F9", "windowminimize", person.id.slice(1));
  await until("no window to be in front", async () => !await desktop.front());
  await ok("key", "a", "--window", far.id, ...ACTIVATE);
  await until("the way back", async () => await workspaces.current() === 0);
  assert.equal(await desktop.front(), undefined);
});
