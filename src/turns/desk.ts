import type { Environment } from "../base/environment.ts";
import { HotdeskError } from "../base/errors.ts";
import { absolutePath } from "../base/files.ts";
import { startHelper } from "../base/helper_process.ts";
import { isDebugging, type Operation } from "../base/operation.ts";
import { ownCommand } from "../base/program.ts";
import type { Config } from "../config/config.ts";
import { loadCachedConfig } from "../config/load.ts";
import type { Content } from "../desktop/content.ts";
import { openContent, openScreen } from "../desktop/drivers.ts";
import type { Driver, DriverContext, Screen } from "../desktop/screen.ts";
import { openHost } from "../host/open_host.ts";

/** One state folder, and the machine and desktop that it governs. Everything above is handed one. */
export interface Desk extends DriverContext, Disposable {
  config: Config;
  /** Undefined with no desktop. Its calls are made under the operation. */
  screen(op: Operation): Promise<Screen | undefined>;
  /** Likewise, but it throws with no desktop. */
  content(op: Operation): Promise<Content>;
  /** Starts a keeper, and returns its pid. */
  startKeeper(): number | undefined;
}

export interface Platform extends Pick<Desk, "startKeeper"> {
  openScreen(): Promise<Driver<Screen> | undefined>;
  openContent(): Promise<Driver<Content>>;
}

export function stateFolder(env: Environment): string {
  const folder = expand(env.get("HOTDESK_HOME") || "~/.hotdesk", env);
  const owner = Deno.uid() === 0 ? ownerOf(folder) : 0;
  if (owner === 0) return folder;
  throw new HotdeskError(
    "state_unavailable",
    `this is running as root, but ${folder} is for user ${owner}, who could not use the files that root would leave`,
    { hint: `Run it as that user, or set HOTDESK_HOME to a folder that root owns`, retry: "never" },
  );
}

/** Nothing else expands a `~` that is in quotes, in a crontab or in a client's settings. */
function expand(path: string, env: Environment): string {
  if (/^~(\/|$)/.test(path)) {
    const home = env.get("HOME");
    if (home) return home + path.slice(1);
    throw new HotdeskError("state_unavailable", `HOME is not set, so ${path} cannot be found`, {
      hint: "Set HOME, or set HOTDESK_HOME to a full path",
    });
  }
  return absolutePath(path);
}

/** Of the path, or else of the nearest folder above it that exists. */
function ownerOf(path: string): number {
  try {
    return Deno.statSync(path).uid ?? 0;
  } catch {
    return path.includes("/") ? ownerOf(path.slice(0, path.lastIndexOf("/"))) : 0;
  }
}

/** `config` stands in for the desk's own, for commands that must work while that one is broken. */
export async function openDesk(env: Environment, config?: Config): Promise<Desk> {
  const context = { env, home: stateFolder(env), host: await openHost() };
  return deskOn(context, config ?? await loadCachedConfig(context.home), {
    openScreen: () => openScreen(context),
    openContent: () => openContent(context),
    startKeeper(): number {
      const keeper = startHelper(context.host, [...ownCommand(), "keeper"], {
        cwd: "/",
        env: { HOTDESK_HOME: context.home },
      });
      keeper.unref();
      return keeper.pid;
    },
  });
}

/** Each driver is opened on first use, and kept. */
export function deskOn(context: DriverContext, config: Config, platform: Platform): Desk {
  const opened: (Disposable | undefined)[] = [];
  const keep = <T extends Disposable | undefined>(driver: T): T => (opened.push(driver), driver);
  const during = <Calls extends object>(op: Operation, driver: Driver<Calls>): Calls =>
    isDebugging(context.env) ? logged(op, driver.during(op)) : driver.during(op);
  let screen: Promise<Driver<Screen> | undefined> | undefined;
  let content: Promise<Driver<Content>> | undefined;
  return {
    ...context,
    config,
    startKeeper: platform.startKeeper,
    screen: (op) => (screen ??= platform.openScreen().then(keep)).then((driver) => driver && during(op, driver)),
    content: (op) =>
      (content ??= platform.openContent().then(keep, (error) => {
        content = undefined;
        throw error;
      })).then((driver) => during(op, driver)),
    [Symbol.dispose]: () => opened.forEach((driver) => driver?.[Symbol.dispose]()),
  };
}

/** Logs each call's name and time, but not its arguments or result, which may hold typed text. */
function logged<Calls extends object>({ log }: Operation, calls: Calls): Calls {
  const wrapped = Object.entries(calls).map((
    [name, call],
  ) => [
    name,
    typeof call !== "function" ? call : (...args: unknown[]) => {
      const startedAt = performance.now();
      return call(...args).finally(() => log(`${name} took ${(performance.now() - startedAt).toFixed(1)}ms`));
    },
  ]);
  return Object.fromEntries(wrapped);
}
