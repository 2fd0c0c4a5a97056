import type { Environment } from "../base/environment.ts";
import { HotdeskError } from "../base/errors.ts";
import { makePrivateFolder } from "../base/files.ts";
import { oneLine } from "../base/text.ts";
import { poll } from "../base/waiting.ts";
import { startJanitor } from "./janitor.ts";
import { findDconf, furnishPreferences } from "./preferences.ts";
import { findPrograms, type Programs } from "./programs.ts";

const SCREEN = "1280x900x24";
const START_TIMEOUT_MS = 60_000;

/** Variables that would lead back to the caller's own desktop, or to a turn on it. */
const NOT_INHERITED = [
  ...["HOTDESK_TOKEN", "WAYLAND_DISPLAY", "AT_SPI_BUS_ADDRESS", "NO_AT_BRIDGE", "SESSION_MANAGER"],
  ...["CHROME_USER_DATA_DIR", "GTK_IM_MODULE", "QT_IM_MODULE", "XMODIFIERS"],
];

/** A private desktop. Disposing of it ends everything that was started with its variables. */
export interface Sandbox extends AsyncDisposable {
  folder: string;
  /** The variables that put a program on this desktop. */
  env: Record<string, string>;
}

/** The whole environment of a program that runs in the sandbox. */
export function environmentInside(sandbox: Sandbox, outside: Record<string, string>): Record<string, string> {
  const kept = Object.entries(outside).filter(([name]) => !NOT_INHERITED.includes(name));
  return { ...Object.fromEntries(kept), ...sandbox.env };
}

/** Starts an X server, a window manager, and a session bus that provides the accessibility bus and dconf. */
export async function openSandbox(outside: Environment, signal?: AbortSignal): Promise<Sandbox> {
  const programs = findPrograms(outside);
  // Not in TMPDIR: the folder holds sockets, whose paths must be short.
  const folder = Deno.makeTempDirSync({ dir: "/tmp", prefix: "hotdesk-sandbox-" });
  const janitor = startJanitor(programs.setsid, folder);
  const services: Promise<unknown>[] = [];
  const sandbox: Sandbox = {
    folder,
    env: variables(folder),
    async [Symbol.asyncDispose](): Promise<void> {
      await janitor[Symbol.asyncDispose]();
      await Promise.all(services);
    },
  };

  /** Starts a service out of reach of the terminal's Ctrl+C, and waits for it to print that it is ready. */
  async function start(name: keyof Programs, ...args: string[]): Promise<void> {
    const output = `${folder}/${name}`;
    Deno.writeTextFileSync(`${output}.out`, "");
    let exited = false;
    const service = new Deno.Command(programs.setsid, {
      args: ["/bin/sh", "-c", 'exec "$@" >"$0.out" 2>"$0.log"', output, programs[name], ...args],
      cwd: "/",
      clearEnv: true,
      env: { ...sandbox.env, HOME: folder, PATH: outside.get("PATH") ?? "", LANG: "C.UTF-8" },
      stdin: "null",
    }).spawn();
    services.push(service.status.then(() => exited = true));
    const ready = (): boolean => Deno.statSync(`${output}.out`).size > 0;
    if (
      await poll(() => exited || ready(), { timeoutMs: START_TIMEOUT_MS, intervalMs: 5, op: { signal } }) && !exited
    ) return;
    const log = oneLine(Deno.readTextFileSync(`${output}.log`), 400);
    throw new HotdeskError("failed", `the sandbox's ${name} did not start: ${log}`, { retry: "safe" });
  }

  async function startDisplay(attemptsLeft: number): Promise<void> {
    // Far from the numbers of real displays. Binding the socket settles who gets one.
    sandbox.env.DISPLAY = `:${1000 + Math.floor(Math.random() * 58_000)}`;
    const screen = ["-screen", "0", SCREEN, "-s", "0", "-noreset"];
    const access = ["-auth", sandbox.env.XAUTHORITY, "-nolisten", "tcp", "-nolisten", "unix"];
    try {
      await start("Xvfb", sandbox.env.DISPLAY, "-displayfd", "1", ...screen, ...access);
    } catch (error) {
      if (attemptsLeft === 0 || signal?.aborted) throw error;
      await startDisplay(attemptsLeft - 1);
    }
  }

  try {
    furnish(folder, programs);
    Object.assign(sandbox.env, furnishPreferences(folder, outside, findDconf(outside)));
    await startDisplay(2);
    await start("dbus-daemon", "--nofork", "--print-address", `--config-file=${folder}/bus.conf`);
    await start("openbox", "--sm-disable", "--startup", "/bin/echo ready");
    // The X server counts its own start as input. The driver reads this file's time, and ignores input from before it.
    Deno.writeTextFileSync(`${folder}/ready`, "");
    return sandbox;
  } catch (error) {
    await sandbox[Symbol.asyncDispose]();
    throw error;
  }
}

function variables(folder: string): Record<string, string> {
  return {
    HOTDESK_SANDBOX: folder,
    HOTDESK_HOME: `${folder}/desk`,
    HOTDESK_ATTENDED: "1",
    HOTDESK_NO_DESKTOP: "0",
    XAUTHORITY: `${folder}/Xauthority`,
    XDG_RUNTIME_DIR: `${folder}/run`,
    XDG_SESSION_TYPE: "x11",
    GDK_BACKEND: "x11",
    DBUS_SESSION_BUS_ADDRESS: `unix:path=${folder}/run/bus`,
    // With the caller's profile, Chromium would hand its window to the copy on the caller's desktop.
    CHROME_CONFIG_HOME: `${folder}/browsers`,
    ACCESSIBILITY_ENABLED: "1",
    GNOME_ACCESSIBILITY: "1",
  };
}

function furnish(folder: string, programs: Programs): void {
  for (const name of ["desk", "run", "browsers", "services"]) makePrivateFolder(`${folder}/${name}`);
  Deno.writeFileSync(`${folder}/Xauthority`, newAuthority());
  Deno.writeTextFileSync(
    `${folder}/services/org.a11y.Bus.service`,
    `[D-BUS Service]\nName=org.a11y.Bus\nExec=${programs["at-spi-bus-launcher"]} --launch-immediately --a11y=1\n`,
  );
  // The stock configuration would also start portals, keyrings and file system mounts on demand.
  Deno.writeTextFileSync(
    `${folder}/bus.conf`,
    `<busconfig>
      <type>session</type>
      <listen>unix:path=${folder}/run/bus</listen>
      <auth>EXTERNAL</auth>
      <servicedir>${folder}/services</servicedir>
      <policy context="default"><allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/></policy>
    </busconfig>`,
  );
}

/** An Xauthority file with one random cookie, valid for any host name and display number. */
function newAuthority(): Uint8Array {
  const field = (bytes: Uint8Array): number[] => [0, bytes.length, ...bytes];
  const [anyFamily, anyHost, anyDisplay] = [[0xff, 0xff], [0, 0], [0, 0]];
  const scheme = field(new TextEncoder().encode("MIT-MAGIC-COOKIE-1"));
  const cookie = field(crypto.getRandomValues(new Uint8Array(16)));
  return Uint8Array.from([anyFamily, anyHost, anyDisplay, scheme, cookie].flat());
}
