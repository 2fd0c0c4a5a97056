// What to run for a new window of an installed app, and what to expect of it.
import { HotdeskError } from "../../base/errors.ts";
import { baseName } from "../../base/files.ts";
import { quote } from "../../base/text.ts";
import type { OpenOptions } from "../content.ts";
import { mustExist, pathOf } from "../file_urls.ts";
import { type Circumstances, quirkOf } from "./app_quirks.ts";
import { commandOf, type DesktopEntry, isSet, listed, programName, takesDocument } from "./desktop_entry.ts";

export interface AppRequest {
  name: string;
  command: string[];
  variables?: Record<string, string>;
  /** Where to start it, if the app says. */
  folder?: string;
  /** An absolute path. */
  document?: string;
  /** The classes that its windows may have in a running copy. None, if that copy is never asked. */
  classes: string[];
  /**
   * A running copy answers with a new window, never a tab. The app's quirk says so, or its entry's "new window" action.
   */
  isSureToOpen: boolean;
  /** False where the app may be no more than a dialog, as one for settings is. */
  hasMainWindow: boolean;
}

/** It throws for a request that the app cannot take. */
export function appRequest(
  entry: DesktopEntry,
  options: OpenOptions,
  desktop: Omit<Circumstances, "hasDocument">,
): AppRequest {
  const { id, name, keys, newWindow } = entry;
  if (isSet(entry, "Terminal")) {
    throw refusal(entry, "runs in a terminal, and has no window of its own", "Open a terminal app instead");
  }
  if (options.private) throw refusal(entry, "has no private windows", "Leave out --private");
  if (options.needsBrowser) {
    throw new HotdeskError("no_such_app", `${quote(name)} is not a browser that hotdesk can open`, {
      hint: "Open it with `hotdesk window open --app`, and give the task that `window` instead of a `url`",
    });
  }
  const document = options.url === "about:blank" ? undefined : documentFor(entry, new URL(options.url));

  const program = programName(entry.exec) ?? "";
  const quirk = quirkOf(program, { ...desktop, hasDocument: !!document });
  // An action often leaves the document out, as in `featherpad --win`.
  const action = !quirk && newWindow?.program === entry.exec.program ? newWindow : undefined;
  const exec = action ?? entry.exec;
  const args = [...quirk?.options ?? [], ...exec.args];
  if (document && !takesDocument(exec)) args.push("%f");
  const classes = [keys.get("StartupWMClass"), id, id.split(".").at(-1), program, ...quirk?.classes ?? []];
  const command = commandOf(entry, { ...exec, args }, document);
  return {
    name,
    // hotdesk has long ended by the time that the app quits, so a shell waits for that.
    command: quirk?.scratch ? ["/bin/sh", "-c", '"$@" && rm -rf -- "$0"', quirk.scratch, ...command] : command,
    variables: quirk?.variables,
    folder: keys.get("Path") || undefined,
    document,
    classes: quirk?.isAlone ? [] : classes.flatMap((one) => one?.toLowerCase() || []),
    isSureToOpen: quirk?.isSureToOpen ?? !!action,
    hasMainWindow: !!quirk || !!document,
  };
}

function documentFor(entry: DesktopEntry, url: URL): string {
  if (!takesDocument(entry.exec)) throw refusal(entry, "opens no documents", "Leave out the URL");
  const path = pathOf(url.href);
  if (!path) {
    throw refusal(entry, "opens only this machine's files", "Give a URL such as file:///home/me/notes.txt");
  }
  const info = mustExist(path);
  const [types, categories] = [listed(entry, "MimeType"), listed(entry, "Categories")];
  const takesFolders = types.length === 0 || types.includes("inode/directory") || categories.includes("IDE");
  if (info.isDirectory && !takesFolders) throw refusal(entry, "opens no folders", "Give a file, or use a file manager");
  // Given a file, a file manager starts some other app for it, or runs it.
  if (!info.isDirectory && (categories.includes("FileManager") || types.join() === "inode/directory")) {
    throw refusal(entry, "opens only folders", `Give the folder that holds ${quote(baseName(path))}`);
  }
  return path;
}

function refusal({ name }: DesktopEntry, why: string, hint: string): HotdeskError {
  return new HotdeskError("unsupported", `${quote(name)} ${why}`, { hint });
}
