// Gives a sandbox its own GSettings, which start at their defaults and go with it.
// GLib's keyfile backend needs no service, but only XDG_CONFIG_HOME moves its file, and every other config with it.
import { existsSync } from "node:fs";
import type { Environment } from "../base/environment.ts";
import { makePrivateFolder } from "../base/files.ts";
import { findHelper } from "./programs.ts";

const MODULE = "libdconfsettings.so";
const LIBRARY_FOLDERS = [`/usr/lib/${Deno.build.arch}-linux-gnu`, "/usr/lib64", "/usr/lib"];

/** The paths of dconf's two halves: the service that writes, and the module that GLib loads. */
export interface Dconf {
  service: string;
  module: string;
}

export function findDconf(env: Environment): Dconf | undefined {
  const service = findHelper("dconf-service", env);
  const module = LIBRARY_FOLDERS.map((folder) => `${folder}/gio/modules/${MODULE}`).find(existsSync);
  return service && module ? { service, module } : undefined;
}

/** Returns the variables that lead to them. Without dconf, each app keeps its own until it exits. */
export function furnishPreferences(folder: string, outside: Environment, dconf?: Dconf): Record<string, string> {
  if (!dconf) return { GSETTINGS_BACKEND: "memory" };
  Deno.writeTextFileSync(
    `${folder}/services/ca.desrt.dconf.service`,
    `[D-BUS Service]\nName=ca.desrt.dconf\nExec=${dconf.service}\n`,
  );
  // The stock profile reads the caller's ~/.config/dconf. This database is in the sandbox's XDG_RUNTIME_DIR.
  Deno.writeTextFileSync(`${folder}/dconf.profile`, "service-db:shm/user\n");
  // An app that brings its own GLib, as conda's do, would find no dconf and write to the caller's keyfile instead.
  makePrivateFolder(`${folder}/gio`);
  Deno.symlinkSync(dconf.module, `${folder}/gio/${MODULE}`);
  return {
    GSETTINGS_BACKEND: "dconf",
    DCONF_PROFILE: `${folder}/dconf.profile`,
    GIO_EXTRA_MODULES: [`${folder}/gio`, outside.get("GIO_EXTRA_MODULES")].filter(Boolean).join(":"),
  };
}
