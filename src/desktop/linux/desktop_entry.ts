// One .desktop file, read by the freedesktop.org Desktop Entry Specification.
import { baseName } from "../../base/files.ts";

export interface DesktopEntry {
  /** Its path under `applications`, with dashes for slashes and without `.desktop`. */
  id: string;
  path: string;
  name: string;
  /** The values of its main group, by key. A translation has a key such as `Name[de]`. */
  keys: Map<string, string>;
  exec: Exec;
  /** Its action that opens another window. */
  newWindow?: Exec;
}

/** A command line whose quoting is undone, and whose field codes are still in place. */
export interface Exec {
  /** `env NAME=VALUE`, where it starts so. */
  prefix: string[];
  program: string;
  args: string[];
}

const ESCAPES: Record<string, string> = { s: " ", n: "\n", t: "\t", r: "\r", "\\": "\\" };
/** The specification has only double quotes. GLib also takes single ones and backslashes, and entries rely on that. */
const PIECE = /"((?:\\.|[^"\\])*)"|'([^']*)'|\\(.)|[^\s"'\\]+/gs;
const WORD = new RegExp(`(?:${PIECE.source})+`, "gs");
const FIELD_CODE = /%(.)/g;
const NEW_WINDOW = /^new-?(empty-)?window$/i;

/** Undefined for what is no app: a link, a broken entry, or one that `Hidden` marks as deleted. */
export function parseEntry(id: string, path: string, text: string): DesktopEntry | undefined {
  const groups = parseGroups(text);
  const keys = groups.get("Desktop Entry");
  const [name, exec] = [keys?.get("Name"), parseExec(keys?.get("Exec"))];
  if (keys?.get("Type") !== "Application" || !name || !exec || isSet({ keys }, "Hidden")) return undefined;
  const action = listed({ keys }, "Actions").find((action) => NEW_WINDOW.test(action));
  return { id, path, name, keys, exec, newWindow: parseExec(groups.get(`Desktop Action ${action}`)?.get("Exec")) };
}

export function isSet({ keys }: Pick<DesktopEntry, "keys">, key: string): boolean {
  return /^(true|1)$/i.test(keys.get(key) ?? "");
}

export function listed({ keys }: Pick<DesktopEntry, "keys">, key: string): string[] {
  return keys.get(key)?.split(";").map((item) => item.trim()).filter(Boolean) ?? [];
}

export function takesDocument({ args }: Exec): boolean {
  return args.some((arg) => /%[fu]/i.test(arg.replaceAll("%%", "")));
}

/** Undefined where the program only runs the app, as in `python3 app.py`, `sh -c …` and `flatpak run …`. */
export function programName({ program, args }: Exec): string | undefined {
  return args.every((arg) => /^[-%]/.test(arg)) ? baseName(program) : undefined;
}

/** `document` is an absolute path, so no app can take it for an option. */
export function commandOf(entry: DesktopEntry, { prefix, program, args }: Exec, document: string = ""): string[] {
  const icon = entry.keys.get("Icon");
  const values: Record<string, string> = { f: document, u: document, c: entry.name, k: entry.path, "%": "%" };
  return [...prefix, program, ...args].flatMap((word) => {
    if (word === "%i") return icon ? ["--icon", icon] : [];
    const expanded = word.replace(FIELD_CODE, (_, code) => values[code.toLowerCase()] ?? "");
    return expanded || !word ? [expanded] : [];
  });
}

function parseGroups(text: string): Map<string, Map<string, string>> {
  const groups = new Map<string, Map<string, string>>();
  let keys: Map<string, string> | undefined;
  for (const line of text.split(/[\r\n]/).map((line) => line.trim())) {
    const [, group, key, value] = line.match(/^\[(.*)\]$|^([^#=]+?)\s*=\s*(.*)$/) ?? [];
    if (group) groups.set(group, keys = groups.get(group) ?? new Map());
    else if (key) keys?.set(key, value.replace(/\\(.)/g, (escape, letter) => ESCAPES[letter] ?? escape));
  }
  return groups;
}

function parseExec(line: string = ""): Exec | undefined {
  const hasOpenQuote = line.replace(PIECE, "").trim() !== "";
  const words = hasOpenQuote ? [] : Array.from(line.match(WORD) ?? [], unquote);
  const isEnv = baseName(words[0] ?? "") === "env";
  const at = isEnv ? Math.max(0, words.findIndex((word, at) => at > 0 && !word.includes("="))) : 0;
  const start = words[at]?.startsWith("-") ? 0 : at;
  const [program, ...args] = words.slice(start);
  return program ? { prefix: words.slice(0, start), program, args } : undefined;
}

/**
 * Undoes a word's quoting. A word with spaces may be a script, as in `sh -c "edit %f"`, where a file's name would be
 * run as code. So such a word loses its `%f` and `%u`.
 */
function unquote(word: string): string {
  const text = word.replace(
    PIECE,
    (piece, double, single, escaped) => double?.replace(/\\(["`$\\])/g, "$1") ?? single ?? escaped ?? piece,
  );
  return /\s/.test(text) ? text.replace(FIELD_CODE, (code) => /[fu]/i.test(code) ? "" : code) : text;
}
