import * as z from "zod/mini";
import { formatDuration } from "../../src/base/duration.ts";
import { ERRORS, EXIT } from "../../src/base/errors.ts";
import { loadCatalog } from "../../src/cli/catalog.ts";
import { COMMON_FIELDS } from "../../src/cli/common_fields.ts";
import type { CatalogEntry } from "../../src/commands/command.ts";
import { spell, synopsis } from "../../src/cli/help.ts";
import type { Reach } from "../../src/commands/command.ts";
import { type Field, fieldsOf } from "../../src/commands/fields.ts";
import { DEFAULT_CONFIG } from "../../src/config/config.ts";
import { configSchema, gateSchema } from "../../src/config/schema.ts";
import { ROOT } from "../build/tools.ts";

const EXIT_MEANINGS: Record<keyof typeof EXIT, string> = {
  done: "Done",
  failed: "Failed",
  usage: "Bad usage or input",
  busy: "Busy; try later",
  blocked: 'Blocked; the JSON also has `"decision":"block"` and a `reason`',
};

const REACHES: Record<Reach, string> = {
  reads: "Only reads.",
  background: "Works in the background.",
  foreground: "Takes the foreground.",
  manages: "",
};

/** The text of docs/reference.md, from the declarations of commands, errors and settings. */
export async function reference(): Promise<string> {
  const catalog = await loadCatalog();
  const groups = Map.groupBy(catalog, ({ group }) => group);
  const links = (entries: CatalogEntry[]): string =>
    entries.map(({ name }) => `[${name}](#${name.replace(" ", "-")})`).join(", ");
  return formatted([
    "<!-- Generated from the declarations by `deno task docs`. -->",
    "# Reference",
    Array.from(groups, ([group, entries]) => `- ${group}: ${links(entries)}`).join("\n"),
    "After the commands come the [exit codes](#exit-codes), the [errors](#errors) and the [config](#config).",
    "A duration (`D`) is written `200ms`, `30s` or `2m`; a bare number is seconds. Every command takes these flags:",
    fieldTable(COMMON_FIELDS),
    ...Array.from(groups, ([group, entries]) => [`## ${group}`, ...entries.flatMap(commandSection)]).flat(),
    ...codeSections(),
    ...configSections(),
  ]);
}

function commandSection({ name, command }: CatalogEntry): string[] {
  const fields = fieldsOf(command);
  const offers = (command.offeredTo ?? []).map((way) => ({ plan: "a plan step", mcp: "an MCP tool" })[way]);
  return [
    `### ${name}`,
    [`${command.summary}.`, REACHES[command.reach], offers.length ? `Also ${offers.join(" and ")}.` : ""].join(" "),
    fence("text", synopsis(name, command)),
    fields.length ? fieldTable(fields) : "",
    `Example: ${code(command.example)}`,
  ];
}

function codeSections(): string[] {
  return [
    "## Exit codes",
    table(
      ["Code", "Meaning"],
      Object.entries(EXIT_MEANINGS).map(([name, meaning]) => [EXIT[name as keyof typeof EXIT], meaning]),
    ),
    "A command that wraps another passes on that one's code. `hook` exits 0 to pass and 2 to deny.",
    "## Errors",
    "With `--json`, a failure is:",
    fence("json", '{"ok":false,"error":{"code":"busy","message":"…","hint":"…","retry":"safe"}}'),
    "`retry` says whether sending the request again is harmless (`safe`), may repeat an action (`unsafe`) or cannot " +
    "help (`never`). The table has each code's usual value.",
    table(["Error", "Exit", "Retry", "Meaning"], Object.entries(ERRORS).map(([name, row]) => [code(name), ...row])),
  ];
}

function configSections(): string[] {
  const { gates, ...settings } = DEFAULT_CONFIG;
  const written = (value: unknown): unknown => typeof value === "number" ? formatDuration(value) : value;
  const defaults = new Map(Object.entries(settings).map(([key, value]) => [key, code(written(value))]));
  return [
    "## Config",
    "Settings are in the optional `config.json` of the state folder, which is `HOTDESK_HOME`, or else `~/.hotdesk`.",
    "`HOTDESK_DEBUG=1` makes any command print what it does on stderr, with timings and without typed text.",
    "`HOTDESK_NO_DESKTOP=1` makes hotdesk act as if there were no desktop: it takes turns, but reads and moves no " +
    "window and does not wait for the person. It does not reach inside `hotdesk sandbox`.",
    table(
      ["Key", "Default", "Meaning"],
      keysOf(configSchema).map(([key, about]) => [code(key), defaults.get(key), about]),
    ),
    "### Gates",
    table(["Key", "Meaning"], keysOf(gateSchema).map(([key, about]) => [code(key), about])),
    "The default gates:",
    fence("json", JSON.stringify({ gates }, withoutInternal).replace(/[{,](?="\w+":)/g, "$&\n")),
  ];
}

/** Each key of an object's schema, with its description and any choices. */
function keysOf(schema: z.ZodMiniType): [key: string, about: string][] {
  const { properties } = z.toJSONSchema(schema, { io: "input", unrepresentable: "any" });
  return Object.entries(properties as Record<string, z.core.JSONSchema.JSONSchema>).map(([key, property]) => [
    key,
    [property.description, property.enum?.map(code).join(", ")].filter(Boolean).join(": "),
  ]);
}

function fieldTable(fields: Field[]): string {
  return table(["Argument", "Meaning"], fields.map((field) => [code(spell(field)), field.description]));
}

function table(heads: string[], rows: unknown[][]): string {
  const line = (cells: unknown[]): string =>
    `| ${cells.map((cell) => String(cell ?? "").replaceAll("|", "\\|")).join(" | ")} |`;
  return [heads, heads.map(() => "---"), ...rows].map(line).join("\n");
}

const code = (text: unknown): string => `\`${text}\``;
const fence = (language: string, text: string): string => `\`\`\`${language}\n${text}\n\`\`\``;

async function formatted(paragraphs: string[]): Promise<string> {
  const args = ["fmt", "--ext", "md", "-"];
  const formatter = new Deno.Command(Deno.execPath(), { args, cwd: ROOT, stdin: "piped", stdout: "piped" }).spawn();
  await new Blob([paragraphs.join("\n\n")]).stream().pipeTo(formatter.stdin);
  return formatter.stdout.text();
}

/** Leaves out what a config file cannot set. */
function withoutInternal(key: string, value: unknown): unknown {
  return key === "bySharing" ? undefined : value;
}
