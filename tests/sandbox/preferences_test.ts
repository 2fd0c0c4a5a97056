import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { furnishPreferences } from "../../src/sandbox/preferences.ts";
import { ON_DESKTOP, testDesktop } from "../support/desktop.ts";
import { testDesk } from "../support/hotdesk.ts";

const KEY = "org.gnome.desktop.interface cursor-size";
const DEFAULT = "24";

const inSandbox = (desk, script) => desk.run(["sandbox", "--", "sh", "-c", script]);

Deno.test("a preference stays for the life of its sandbox, and no longer", ON_DESKTOP, async () => {
  await using desk = testDesk();
  const { stdout, stderr } = await inSandbox(desk, `gsettings set ${KEY} 48; gsettings get ${KEY}`);
  assert.deepEqual([stdout, stderr], ["48\n", ""]);
  assert.equal((await inSandbox(desk, `gsettings get ${KEY}`)).stdout, `${DEFAULT}\n`);
  assert.ok(!existsSync(`${desk.folder}/.config`));
});

Deno.test("a running app hears of a preference that another changed", ON_DESKTOP, async () => {
  await using desktop = await testDesktop();
  const app = desktop.spawn(["gsettings", "monitor", ...KEY.split(" ")]);
  // It does not say when it has begun to listen.
  let size = 30;
  await app.until("it heard of a change", async () => {
    await desktop.sh(`gsettings set ${KEY} ${++size}`);
    return app.stdout.includes("cursor-size: ");
  });
});

Deno.test("the person's own preferences are neither read nor written", ON_DESKTOP, async () => {
  await using desk = testDesk();
  const outside = (backend, command) =>
    desk.spawn(["dbus-run-session", "gsettings", ...command.split(" ")], {
      env: { GSETTINGS_BACKEND: backend, XDG_RUNTIME_DIR: desk.folder },
    }).done;
  for (const backend of ["dconf", "keyfile"]) await outside(backend, `set ${KEY} 32`);
  const files = () =>
    ["dconf/user", "glib-2.0/settings/keyfile"].map((file) => Deno.readFileSync(`${desk.folder}/.config/${file}`));
  const before = files();

  // With no modules, it is like an app that brings its own GLib.
  const script = `gsettings get ${KEY}; gsettings set ${KEY} 48
    GIO_MODULE_DIR=/nowhere gsettings set ${KEY} 64; gsettings get ${KEY}`;
  assert.equal((await inSandbox(desk, script)).stdout, `${DEFAULT}\n64\n`);
  assert.deepEqual(files(), before);
});

Deno.test("without dconf, an app keeps a preference to itself", ON_DESKTOP, async () => {
  await using desk = testDesk();
  const env = { ...furnishPreferences(desk.folder, new Map()), GIO_MODULE_DIR: "/nowhere" };
  const script = `from gi.repository import Gio
open = lambda: Gio.Settings.new("org.gnome.desktop.interface")
open().set_int("cursor-size", 48)
Gio.Settings.sync()
print(open().get_int("cursor-size"))`;
  const { stdout, stderr } = await desk.spawn(["/usr/bin/python3", "-c", script], { env }).done;
  assert.deepEqual([stdout, stderr], ["48\n", ""]);
  assert.ok(!existsSync(`${desk.folder}/.config`));
});
