import type { Argument } from "../../../ffi/linux/dbus.ts";
import { HotdeskError } from "../../base/errors.ts";
import { dropped } from "../../base/operation.ts";
import type { Check } from "../content.ts";
import { joinSessionBus } from "./atspi/registry.ts";
import { familyOf, findBrowser, notAccessible } from "./browsers.ts";
import type { Session } from "./session.ts";
import { listWindows } from "./x11/windows.ts";

const NOTIFICATIONS = "org.freedesktop.Notifications";

export async function notify({ env, op }: Session, text: string): Promise<boolean> {
  using bus = await joinSessionBus(env);
  // The text is the summary, in which, unlike the body, markup means nothing.
  const [app, replaces, icon]: Argument[] = [["s", "hotdesk"], ["u", 0], ["s", ""]];
  const [summary, body]: Argument[] = [["s", text], ["s", ""]];
  const [actions, hints, timeout]: Argument[] = [["a", [], "s"], ["a", [], "{sv}"], ["i", -1]];
  const reply = bus?.call({
    destination: NOTIFICATIONS,
    path: "/org/freedesktop/Notifications",
    interface: NOTIFICATIONS,
    member: "Notify",
    args: [app, replaces, icon, summary, body, actions, hints, timeout],
  });
  return await reply?.catch(dropped(op, "notifying")) !== undefined;
}

export async function diagnose(session: Session): Promise<Check[]> {
  const { env, display, registry } = session;
  const checks = [
    check("window manager", "fail", async () => {
      const [window] = await display.numbers(display.root, "_NET_SUPPORTING_WM_CHECK");
      if (!window) throw problem("none is running", "Start one, such as openbox, or use `hotdesk sandbox`");
      return await display.text(window, "_NET_WM_NAME") || "running";
    }),
    check("display", "warn", async () => {
      for (const name of ["XTEST", "Composite", "MIT-SCREEN-SAVER", "XInputExtension"]) {
        if (!await display.extension(name)) throw problem(`the X server lacks ${name}`, "Enable that extension");
      }
      return `X11 on ${env.get("DISPLAY")}`;
    }),
    check("accessibility bus", "fail", () => registry.bus().then(() => "connected")),
    check("browser", "warn", async () => {
      const running = (await listWindows(session)).filter(({ app }) => familyOf(app));
      for (const window of running) if (!await registry.app(window.pid)) throw notAccessible(window);
      return running.length > 0 ? `${running[0].app} can be read` : findBrowser(env).path;
    }),
  ];
  return await Promise.all(checks);
}

const problem = (message: string, hint: string): HotdeskError => new HotdeskError("unsupported", message, { hint });

async function check(name: string, onError: Check["status"], examine: () => Promise<string>): Promise<Check> {
  try {
    return { name, status: "ok", detail: await examine() };
  } catch (error) {
    const { message, hint } = HotdeskError.from(error);
    return { name, status: onError, detail: message, fix: hint };
  }
}
