import type { Command } from "../commands/command.ts";
import { type Field, fieldsOf } from "../commands/fields.ts";
import { loadCatalog } from "./catalog.ts";
import { COMMON_FIELDS } from "./common_fields.ts";

type Emphasise = (text: string) => string;

export async function overview(bold: Emphasise): Promise<string> {
  const entries = await loadCatalog();
  const width = Math.max(...entries.map(({ name }) => name.length));
  const sections = [...new Set(entries.map(({ group }) => group))].map((title) => {
    const members = entries.filter(({ group }) => group === title);
    return [bold(title), ...members.map(({ name, command }) => `  ${name.padEnd(width)}  ${command.summary}`)].join(
      "\n",
    );
  });
  return [
    "hotdesk lets many agents and a person share one desktop. Start with `hotdesk setup`.",
    ...sections,
    "Every command takes --json and --help. Exit codes: 0 done, 1 failed, 2 bad usage, 75 busy, 77 blocked.",
  ].join("\n\n");
}

export function commandHelp(name: string, command: Command<unknown>, bold: Emphasise): string {
  const fields = [...fieldsOf(command), ...COMMON_FIELDS];
  const width = Math.max(...fields.map((field) => spell(field).length));
  return [
    command.summary,
    `${bold("Usage")}\n  ${synopsis(name, command)}`,
    fields.map((field) => `  ${spell(field).padEnd(width)}  ${field.description}`).join("\n"),
    `${bold("Example")}\n  ${command.example}`,
  ].join("\n\n");
}

/** `hotdesk acquire [RESOURCE] [--wait D]` */
export function synopsis(name: string, command: Command<unknown>): string {
  const fields = fieldsOf(command);
  const ordered = ["position", "flag", "rest"].flatMap((given) => fields.filter((field) => field.given === given));
  return ["hotdesk", name, ...ordered.map((field) => field.required ? spell(field) : `[${spell(field)}]`)].join(" ");
}

const PLACEHOLDERS: Partial<Record<Field["type"], string>> = { duration: "D", number: "N" };

/** A field as it is typed: `--wait D`, `REF`, `-- COMMAND...`. */
export function spell({ label, given, type, choices }: Field): string {
  if (given === "rest") return `-- ${label}...`;
  if (given === "position") return (choices?.join("|") ?? label) + (type === "list" ? "..." : "");
  return type === "boolean"
    ? label
    : `${label} ${choices?.join("|") ?? PLACEHOLDERS[type] ?? label.slice(2).toUpperCase()}`;
}
