// An app is installed if it has a desktop entry. No other program is ever started by its name.
import type { Environment } from "../../base/environment.ts";
import { HotdeskError } from "../../base/errors.ts";
import { ifExists, listFolder, readUserText } from "../../base/files.ts";
import { findProgram } from "../../base/find_program.ts";
import { dropped, type Operation } from "../../base/operation.ts";
import { closest, fold, oneLine, quote } from "../../base/text.ts";
import { type DesktopEntry, isSet, parseEntry, programName, takesDocument } from "./desktop_entry.ts";

const MAX_SUGGESTED = 5;

export function installedApps(env: Environment, op: Operation): DesktopEntry[] {
  const paths = new Map<string, string>();
  const searched = new Set<string>();
  const unlessUnreadable = <T>(path: string, read: (path: string) => T): T | undefined => {
    try {
      return read(path);
    } catch (error) {
      return dropped(op, `reading ${path}`)(error);
    }
  };
  // Of the files with one id, the first that is found counts, even if it only says `Hidden=true` to hide the others.
  const search = (folder: string, parents: string[]): void => {
    // Links may lead to one folder twice, or round in a loop.
    const real = unlessUnreadable(folder, (path) => ifExists(() => Deno.realPathSync(path)));
    if (!real || searched.has(real)) return;
    searched.add(real);
    for (const name of unlessUnreadable(folder, listFolder) ?? []) {
      const id = [...parents, name.replace(/\.desktop$/, "")].join("-");
      if (name.endsWith(".desktop")) paths.set(id, paths.get(id) ?? `${folder}/${name}`);
      else search(`${folder}/${name}`, [...parents, name]);
    }
  };
  for (const folder of dataFolders(env)) search(`${folder}/applications`, []);

  const exists = (program?: string): boolean => !program || !!findProgram(program, env.get("PATH"));
  return [...paths]
    .flatMap(([id, path]) => parseEntry(id, path, unlessUnreadable(path, readUserText) ?? "") ?? [])
    .filter(({ keys, exec }) => exists(keys.get("TryExec")) && exists(exec.program))
    // What is in no menu and opens no document is a part of the desktop, such as its window manager.
    .filter((entry) => !isSet(entry, "NoDisplay") || takesDocument(entry.exec));
}

function dataFolders(env: Environment): string[] {
  const own = env.get("XDG_DATA_HOME") || `${env.get("HOME")}/.local/share`;
  const shared = env.get("XDG_DATA_DIRS") || "/usr/local/share:/usr/share";
  return [own, ...shared.split(":")].filter((folder) => folder.startsWith("/"));
}

/** The one app that goes by this name, in any case. */
export function appNamed(apps: DesktopEntry[], name: string): DesktopEntry {
  const wanted = fold(name).replace(/\.desktop$/, "");
  const ranks = apps.map((app) => {
    const at = namesOf(app).findIndex((names) => names.some((one) => fold(one) === wanted));
    // An id is unique. By any other name, an app that is in the menus comes first.
    return at < 0 ? Infinity : at > 0 && isSet(app, "NoDisplay") ? at + 100 : at;
  });
  const best = Math.min(...ranks);
  if (best === Infinity) throw notInstalled(apps, name);
  const found = apps.filter((_, at) => ranks[at] === best);
  if (found.length === 1) return found[0];
  throw new HotdeskError("ambiguous_target", `${found.length} installed apps go by ${quote(name)}`, {
    hint: `Give one of these ids: ${found.map(describe).sort().join(", ")}`,
    details: { apps: found.map(({ id, name }) => ({ id, name })) },
  });
}

/**
 * The names that an app goes by, best kind first: its id, its name, its program if it runs that with no options, its
 * program, the last part of an id such as `org.gnome.Calculator`, and its translated names. So `libreoffice` means the
 * entry that runs it plain, and not the one that runs `libreoffice --calc`.
 */
function namesOf({ id, name, keys, exec }: DesktopEntry): string[][] {
  const program = [programName(exec) ?? []].flat();
  const isPlain = exec.args.every((arg) => arg.startsWith("%"));
  const translations = [...keys].flatMap(([key, value]) => key.startsWith("Name[") ? value : []);
  return [[id], [name], isPlain ? program : [], program, id.match(/(?<=\..+\.)[^.]+$/) ?? [], translations];
}

function notInstalled(apps: DesktopEntry[], name: string): HotdeskError {
  const wanted = fold(name);
  const isNear = (app: DesktopEntry): boolean => {
    const names = [...namesOf(app).slice(0, -1).flat(), app.keys.get("GenericName") ?? ""].map(fold);
    return names.some((one) => ` ${one}`.replace(/[-.]/g, " ").includes(` ${wanted}`)) || !!closest(wanted, names);
  };
  const near = apps.filter((app) => !isSet(app, "NoDisplay") && isNear(app)).map(describe).sort();
  return new HotdeskError("no_such_app", `${quote(name)} is not an installed app`, {
    hint: near.length > 0
      ? `Did you mean ${near.slice(0, MAX_SUGGESTED).join(", ")}?`
      : "Give its name as the applications menu shows it. A program with no desktop entry cannot be opened",
  });
}

const describe = ({ id, name }: DesktopEntry): string => oneLine(`${id} (${name})`, 120);
