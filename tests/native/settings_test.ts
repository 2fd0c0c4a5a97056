// Apps that run at another scale, or walled off as Flatpak does it.
import { ifExists } from "../../src/base/files.ts";
import { appCommand, ON_DESKTOP } from "../support/desktop.ts";
import { until } from "../support/hotdesk.ts";
import { ACTIVATE } from "../windows/scene.ts";
import { nativeScene } from "./scene.ts";

const SCALED = [["form", "GDK_SCALE=2"], ["form_gtk4", "GDK_SCALE=2"], ["form_qt", "QT_SCALE_FACTOR=1.5"]];
const OWN_PIDS = ["unshare", "--map-current-user", "--pid", "--fork", "--kill-child"];

for (const [name, scale] of SCALED) {
  Deno.test(`a real click lands on its control in ${name} with ${scale}`, ON_DESKTOP, async ({ step }) => {
    await using scene = await nativeScene(step, ["env", scale, ...appCommand(name)]);
    await scene.desktop.xdotool("windowmove", "--sync", scene.window.slice(1), 300, 40);
    await scene.does("click", "--target", "Subscribe", ...ACTIVATE, "--fast");
    await scene.got("Subscribe", true);
    await scene.does("click", "--target", "Submit", ...ACTIVATE, "--fast");
    await scene.got("Submit", "pressed");
  });
}

Deno.test("an app in a pid namespace of its own works", ON_DESKTOP, async ({ step }) => {
  await using scene = await nativeScene(step, [...OWN_PIDS, ...appCommand("form")]);
  await scene.undisturbed(() => scene.does("click", "--target", "Submit"));
  await scene.got("Submit", "pressed");
});

Deno.test(
  "so does one that is reached only through a proxy, but its presses are real ones",
  ON_DESKTOP,
  async ({ step }) => {
    await using scene = await nativeScene(step, async (desktop) => {
      const bus = await until("the bus", async () => /"(.+)"/.exec(await desktop.sh("xprop -root AT_SPI_BUS"))?.[1]);
      const socket = `${desktop.env.HOTDESK_SANDBOX}/proxy`;
      desktop.spawn(["xdg-dbus-proxy", bus, socket]);
      await until("the proxy", () => ifExists(() => Deno.statSync(socket)));
      const ownSockets = [
        "--mount",
        "--keep-caps",
        "sh",
        "-c",
        'mount -t tmpfs none "$XDG_RUNTIME_DIR" && exec "$@"',
        "sh",
      ];
      return ["env", `AT_SPI_BUS_ADDRESS=unix:path=${socket}`, ...OWN_PIDS, ...ownSockets, ...appCommand("form")];
    });
    await scene.undisturbed(() => scene.does("type", "--target", "Name", "Ada"));
    await scene.got("Name", "Ada");
    await scene.fails("needs_foreground", "click", "--target", "Submit");
    await scene.does("click", "--target", "Submit", ...ACTIVATE, "--fast");
    await scene.got("Submit", "pressed");
  },
);
