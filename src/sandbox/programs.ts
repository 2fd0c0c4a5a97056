import type { Environment } from "../base/environment.ts";
import { HotdeskError } from "../base/errors.ts";
import { findProgram } from "../base/find_program.ts";

/** What a sandbox is made of, and the Debian package of each. */
const PACKAGES = {
  "Xvfb": "xvfb",
  "openbox": "openbox",
  "dbus-daemon": "dbus",
  "at-spi-bus-launcher": "at-spi2-core",
  "setsid": "util-linux",
};

export type Programs = Record<keyof typeof PACKAGES, string>;

/** Where distributions keep the programs that are on nobody's PATH. */
const HELPER_FOLDERS = "/usr/libexec:/usr/libexec/at-spi2:/usr/lib/at-spi2-core:/usr/lib/dconf:/usr/lib";

export function findHelper(name: string, env: Environment): string | undefined {
  return findProgram(name, `${env.get("PATH")}:${HELPER_FOLDERS}`);
}

/** Each program's path. The error names all that are missing at once. */
export function findPrograms(env: Environment): Programs {
  const found = Object.entries(PACKAGES).map(([name, from]) => ({ name, from, path: findHelper(name, env) }));
  const missing = found.filter(({ path }) => !path);
  if (missing.length === 0) return Object.fromEntries(found.map(({ name, path }) => [name, path])) as Programs;
  throw new HotdeskError("unsupported", `a sandbox needs ${missing.map(({ name }) => name).join(", ")}`, {
    hint: `On Debian or Ubuntu: sudo apt-get install ${missing.map(({ from }) => from).join(" ")}`,
  });
}
