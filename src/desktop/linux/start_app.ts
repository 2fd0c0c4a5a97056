// Starts an app so that it outlives hotdesk, and shows its windows on X11 and to accessibility.
import { HotdeskError } from "../../base/errors.ts";
import { removeFile } from "../../base/files.ts";
import { startHelper } from "../../base/helper_process.ts";
import { oneLine } from "../../base/text.ts";
import { driverFolder, type Session } from "./session.ts";

export const STARTING = { timeoutMs: 60_000, intervalMs: 25 };

/** The variables that decide which desktop, profile and desk an app belongs to. */
const FROM_THE_DESK = [
  ...["DISPLAY", "XAUTHORITY", "DBUS_SESSION_BUS_ADDRESS", "AT_SPI_BUS_ADDRESS", "XDG_RUNTIME_DIR", "HOME", "PATH"],
  ...["LANG", "CHROME_CONFIG_HOME", "GSETTINGS_BACKEND", "DCONF_PROFILE", "GIO_EXTRA_MODULES", "HOTDESK_SANDBOX"],
];
const WITHIN_REACH = {
  ...{ ACCESSIBILITY_ENABLED: "1", GNOME_ACCESSIBILITY: "1", QT_LINUX_ACCESSIBILITY_ALWAYS_ON: "1" },
  ...{ NO_AT_BRIDGE: undefined, GTK_A11Y: undefined, SAL_USE_VCLPLUGIN: "gtk3" },
  ...{ GDK_BACKEND: "x11", MOZ_ENABLE_WAYLAND: "0", QT_QPA_PLATFORM: "xcb" },
};

export interface Started extends Disposable {
  /** Undefined while the command runs. */
  exitCode(): number | undefined;
}

/** The app gets none of this process's pipes, signals or turn. A variable that is undefined is unset. */
export async function startApp(
  session: Session,
  command: string[],
  extra: Record<string, string | undefined>,
  cwd: string = "/",
): Promise<Started> {
  const { env, host } = session;
  const sandbox = env.get("HOTDESK_SANDBOX");
  const variables = Object.entries({
    ...Object.fromEntries(FROM_THE_DESK.map((name) => [name, env.get(name)])),
    ...{ ...WITHIN_REACH, HOTDESK_TOKEN: undefined, ...extra },
    ...sandbox && { TMPDIR: sandbox },
  });
  // Each start has its own file, and only while it is waited for: an app that was started earlier may exit meanwhile.
  const exit = Deno.makeTempFileSync({ dir: driverFolder(session), prefix: "exit-" });
  // The rest is inherited, not copied: Deno 1.41 crashes on listing an environment that is not all UTF-8.
  const unset = variables.flatMap(([name, value]) => value ? [] : name).join(" ");
  const script = `unset ${unset}; cd "$1" && shift && "$@"; code=$?; [ -e "$0" ] && echo $code >>"$0"`;
  await startHelper(host, ["setsid", "--fork", "/bin/sh", "-c", script, exit, cwd, ...command], {
    cwd: "/",
    env: Object.fromEntries(variables.filter((entry): entry is [string, string] => !!entry[1])),
  }).status;
  return {
    exitCode(): number | undefined {
      const code = Deno.readTextFileSync(exit);
      return code ? Number(code) : undefined;
    },
    [Symbol.dispose]: () => removeFile(exit),
  };
}

export function notStarted(program: string, what: string): HotdeskError {
  return new HotdeskError("no_such_app", `${oneLine(program)} ${what}`, { hint: "Run it in a terminal to see why" });
}
