// The file that an app is asked to open, and whether a window shows it.
import { HotdeskError } from "../../base/errors.ts";
import { baseName } from "../../base/files.ts";
import { quote } from "../../base/text.ts";
import type { OpenOptions } from "../content.ts";
import { mustExist, pathOf } from "../file_urls.ts";
import { BROWSER_NAMES } from "./browsers.ts";

/** Apps that would run a file or an .app that they are given, or start some other app for it. They get only folders. */
const RUNS_FILES = /^((com\.apple\.)?(finder|terminal)|(com\.googlecode\.)?iterm2?)(\.app)?$/i;

/** Its absolute path, or undefined for none. It throws for a request that the app cannot take. */
export function documentFor(app: string, { url, private: isPrivate }: OpenOptions): string | undefined {
  const refusal = (why: string, hint: string): HotdeskError =>
    new HotdeskError("unsupported", `${quote(app)} ${why}`, { hint });
  const orBrowser = `or use one of ${BROWSER_NAMES}`;
  if (isPrivate) throw refusal("has no private windows that hotdesk can open", `Leave out --private, ${orBrowser}`);
  if (url === "about:blank") return undefined;
  const path = pathOf(url);
  if (!path) {
    throw refusal("can be given only this machine's files", `Give a URL such as file:///Users/me/a.txt, ${orBrowser}`);
  }
  const info = mustExist(path);
  if (RUNS_FILES.test(app) && (!info.isDirectory || /\.app$/i.test(Deno.realPathSync(path)))) {
    throw refusal("opens only folders", `Give the folder that holds ${quote(baseName(path))}`);
  }
  return path;
}

/** An app may spell the path another way: with links such as /tmp resolved, or with accents apart. */
export function isSameFile(url: string | undefined, path: string): boolean {
  const spelling = (path: string): string => {
    try {
      path = Deno.realPathSync(path);
    } catch {
      // It may be gone, or in a folder that macOS keeps from this process.
    }
    return path.normalize();
  };
  const shown = pathOf(url ?? "");
  return shown !== undefined && spelling(shown) === spelling(path);
}
