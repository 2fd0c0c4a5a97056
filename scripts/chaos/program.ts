import { resolve } from "node:path";
import { bundle } from "../build/bundle.ts";

/** The command line that starts hotdesk: the executable that was given, or else a fresh bundle in the folder. */
export async function programToTry(given: string | undefined, folder: string): Promise<string[]> {
  if (given) return [given.includes("/") ? resolve(given) : given];
  await bundle(`${folder}/bundle`, Deno.build.os);
  return [Deno.execPath(), "run", "--allow-all", "--no-config", `${folder}/bundle/main.js`];
}
