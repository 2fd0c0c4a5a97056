import SKILL from "../../hooks/skill/SKILL.md" with { type: "text" };
import type { Fields } from "../base/fields.ts";
import type { InstalledClient } from "../clients/mod.ts";
import { hookEntries, type Installation, MARK } from "./hook_entries.ts";
import { checkSyntax } from "./json_text.ts";
import { mergeHooks } from "./merge_hooks.ts";
import { serverEntryIn } from "./merge_server.ts";
import { type FileEdit, readExactly, unusable } from "./user_file.ts";

export type Part = "hooks" | "MCP server" | "skill";

export interface PlannedEdit extends FileEdit {
  /** The parts that this edit changes. */
  parts: Part[];
}

export interface SetupOptions extends Installation {
  /** Registers the MCP server. One that is already registered is kept up to date either way. */
  mcp: boolean;
}

/** Takes a file's text, undefined for no file, to what it should be. */
type Step = [part: Part, path: string, change: (text: string | undefined) => string | undefined];

const BOM = "\ufeff";

/** The edits that would set a client up. None means that it is. */
export function planSetup(client: InstalledClient, options: SetupOptions): PlannedEdit[] {
  const entry = serverEntryIn(client.servers);
  const register = (text: string): string => {
    const current = entry.read(text);
    const flags = ownFlags(current, options.program);
    if (!options.mcp && !flags) return text;
    const [command, ...args] = [...options.program, "mcp", ...flags ?? []];
    const start = client.joinsCommand ? { command: [command, ...args] } : { command, args };
    return entry.write(text, { ...client.serverFields, ...current, ...start });
  };
  const entries = hookEntries(client, options);
  // A client that cannot read past a byte order mark would never see the hooks.
  const readable = (text?: string): string | undefined =>
    client.dialect.byteOrderMark ? text : text?.replace(/^\ufeff/, "");
  const hook = (text?: string): string | undefined =>
    client.wholeFile?.({ entries, mark: MARK }) ??
      editSettings(client, client.hooksFile, readable(text), (source) => mergeHooks(source, entries));
  return plan(client, [
    ["hooks", client.hooksFile, hook],
    serverStep(client, options.mcp, register),
    ["skill", skillFile(client), () => SKILL],
  ]);
}

export function planRemoval(client: InstalledClient, program: string[]): PlannedEdit[] {
  const unhook = (text?: string): string | undefined => {
    if (client.wholeFile) return text?.includes(MARK) ? undefined : text;
    return editSettings(client, client.hooksFile, text, (source) => mergeHooks(source, {}));
  };
  const entry = serverEntryIn(client.servers);
  return plan(client, [
    ["hooks", client.hooksFile, unhook],
    serverStep(client, false, (text) => ownFlags(entry.read(text), program) ? entry.write(text, undefined) : text),
    ["skill", skillFile(client), () => undefined],
  ]);
}

/**
 * The flags after `mcp`, if the entry starts hotdesk itself, from any path. Undefined for any other entry, such as one
 * in which the user has wrapped hotdesk in a script of their own, which is then not taken for ours.
 */
function ownFlags(entry: Fields | undefined, [program]: string[]): unknown[] | undefined {
  const [command, ...args] = [entry?.command, entry?.args ?? []].flat();
  const isFromSource = args[0] === "run" && args[1] === "--allow-all";
  const isOwn = isFromSource || command === program || /(^|\/)hotdesk$/.test(String(command));
  const [verb, ...flags] = args.slice(isFromSource ? 3 : 0);
  return isOwn && verb === "mcp" ? flags : undefined;
}

function plan(client: InstalledClient, steps: Step[]): PlannedEdit[] {
  const edits = new Map<string, PlannedEdit>();
  for (const [part, path, change] of steps) {
    const edit = edits.get(path) ?? unchanged(client, path);
    const after = change(edit.after);
    if (after !== edit.after) edits.set(path, { ...edit, after, parts: [...edit.parts, part] });
  }
  return [...edits.values()];
}

function unchanged(client: InstalledClient, path: string): PlannedEdit {
  const before = readExactly(path);
  const isOwn = before === SKILL || (!!client.wholeFile && path === client.hooksFile && !!before?.includes(MARK));
  return { path, before, after: before, needsBackup: !isOwn, parts: [] };
}

/**
 * Unless the server is being added, a file without the word "hotdesk" is not even parsed, so a mistake in it stops
 * nothing.
 */
function serverStep(client: InstalledClient, adding: boolean, change: (text: string) => string): Step {
  const [path] = client.servers;
  return [
    "MCP server",
    path,
    (text) => adding || text?.includes("hotdesk") ? editSettings(client, path, text, change) : text,
  ];
}

function skillFile(client: InstalledClient): string {
  return `${client.folder}/skills/hotdesk/SKILL.md`;
}

function isToml(path: string): boolean {
  return path.endsWith(".toml");
}

/** Runs a change on a settings file's text, which may be missing, blank, or start with a byte order mark. */
function editSettings(
  client: InstalledClient,
  path: string,
  text: string | undefined,
  change: (text: string) => string,
): string | undefined {
  const mark = text?.startsWith(BOM) ? BOM : "";
  const body = text?.slice(mark.length) ?? "";
  const source = isToml(path) || body.trim() ? body : "{}\n";
  try {
    if (!isToml(path)) checkSyntax(source, client.dialect);
    const changed = change(source);
    return changed === source ? text : mark + changed;
  } catch (error) {
    throw error instanceof SyntaxError ? unusable(path, error.message) : error;
  }
}
