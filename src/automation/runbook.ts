import { ifExists, makePrivateFolder, STATE_FORMAT } from "../base/files.ts";
import { oneLine } from "../base/text.ts";

/** One use of the foreground. */
export interface Use {
  kind: "use";
  owner: string;
  app: string;
  command: string;
  reason: string;
}

export interface Note {
  kind: "note";
  owner: string;
  text: string;
}

type Dated<Entry> = Entry & { at: string };

/** The uses that share an app and a reason. */
export interface ReasonCount {
  app: string;
  reason: string;
  count: number;
  commands: string[];
  /** The latest first. */
  owners: string[];
  last: string;
}

export interface Runbook {
  /** The most frequent first. */
  reasons: ReasonCount[];
  uses: Dated<Use>[];
  notes: Dated<Note>[];
}

const OWNERS_SHOWN = 3;

function runbookFile(home: string): string {
  return `${home}/runbook.jsonl`;
}

export function addToRunbook(home: string, entry: Use | Note): void {
  makePrivateFolder(home);
  using file = Deno.openSync(runbookFile(home), { create: true, read: true, append: true, mode: 0o600 });
  const line = JSON.stringify({ format: STATE_FORMAT, at: new Date().toISOString(), ...entry });
  // One write, so that agents' lines never interleave.
  file.writeSync(new TextEncoder().encode(`${endsMidLine(file) ? "\n" : ""}${line}\n`));
}

/**
 * Whether a full disk or a crash has left the last line unfinished. The next entry must then start a line of its own.
 */
function endsMidLine(file: Deno.FsFile): boolean {
  if (file.statSync().size === 0) return false;
  const last = new Uint8Array(1);
  file.seekSync(-1, Deno.SeekMode.End);
  file.readSync(last);
  return last[0] !== 0x0a;
}

export function readRunbook(home: string): Runbook {
  const entries = (ifExists(() => Deno.readTextFileSync(runbookFile(home))) ?? "").split("\n").flatMap(parseLine);
  const uses = entries.filter((entry): entry is Dated<Use> => entry.kind === "use");
  const notes = entries.filter((entry): entry is Dated<Note> => entry.kind === "note");
  return { reasons: countReasons(uses), uses, notes };
}

function parseLine(line: string): Dated<Use | Note>[] {
  try {
    const { format, ...entry } = JSON.parse(line);
    return format === STATE_FORMAT ? [entry] : [];
  } catch {
    return [];
  }
}

function countReasons(uses: Dated<Use>[]): ReasonCount[] {
  const groups = Map.groupBy(uses.toReversed(), ({ app, reason }) => `${app}\n${oneLine(reason)}`.toLowerCase());
  return Array.from(groups.values(), (group) => ({
    app: group[0].app,
    reason: group[0].reason,
    count: group.length,
    commands: [...new Set(group.map(({ command }) => command))],
    owners: [...new Set(group.map(({ owner }) => owner))],
    last: group[0].at,
  })).sort((a, b) => b.count - a.count);
}

export function runbookMarkdown({ reasons, notes }: Runbook): string {
  const lines = ["# Runbook", "", "## Why the foreground was needed", ""];
  if (reasons.length === 0) lines.push("It has not been needed yet.");
  else lines.push("| Times | App | Reason | Commands | Owners | Last |", "|---|---|---|---|---|---|");
  for (const { count, app, reason, commands, owners, last } of reasons) {
    const others = owners.length > OWNERS_SHOWN ? ` and ${owners.length - OWNERS_SHOWN} more` : "";
    const cells = [app, reason, commands.join(", "), owners.slice(0, OWNERS_SHOWN).join(", ") + others];
    lines.push(`| ${count} | ${cells.map(plain).join(" | ")} | ${day(last)} |`);
  }
  if (notes.length > 0) lines.push("", "## Notes", "");
  for (const { at, owner, text } of notes) lines.push(`- ${day(at)}, ${plain(owner)}: ${plain(text)}`);
  return lines.join("\n");
}

/** Text that stays text in Markdown: it starts no cell, link, image or tag. */
function plain(text: string): string {
  return oneLine(text).replace(/[\\|[<]/g, "\\$&");
}

function day(at: string): string {
  return at.slice(0, "YYYY-MM-DD".length);
}
