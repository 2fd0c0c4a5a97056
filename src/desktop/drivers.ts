import type { Content } from "./content.ts";
import type { Driver, DriverContext, Screen } from "./screen.ts";

/** Undefined when this process has no desktop. It loads little, since every hook opens one. */
export async function openScreen(context: DriverContext): Promise<Driver<Screen> | undefined> {
  if (Deno.build.os === "darwin") return (await import("./darwin/screen.ts")).openDarwinScreen(context);
  return (await import("./linux/screen.ts")).openLinuxScreen(context);
}

/** Throws `no_gui_session` when this process has no desktop. */
export async function openContent(context: DriverContext): Promise<Driver<Content>> {
  if (Deno.build.os === "darwin") return (await import("./darwin/content.ts")).openDarwinContent(context);
  return (await import("./linux/content.ts")).openLinuxContent(context);
}
