// The only module that reads a command line.
import { parseArgs } from "node:util";
import { HotdeskError } from "../base/errors.ts";
import * as schema from "../base/schema.ts";
import { closest } from "../base/text.ts";
import type { Command } from "../commands/command.ts";
import { type Field, fieldsOf } from "../commands/fields.ts";
import { CATALOG } from "./catalog.ts";
import { COMMON_FIELDS } from "./common_fields.ts";

export interface Found {
  name: string;
  command: Command<unknown>;
  args: string[];
}

/** The command that the words name, and the words that are left for it. */
export async function findCommand(words: string[]): Promise<Found> {
  const loaders = new Map(Object.values(CATALOG).flatMap((group) => Object.entries(group)));
  for (const length of [2, 1]) {
    const name = words.slice(0, length).join(" ");
    const load = loaders.get(name);
    if (load) return { name, command: await load(), args: words.slice(length) };
  }
  const names = [...loaders.keys()];
  const family = names.filter((name) => name.startsWith(`${words[0]} `));
  const typed = words.slice(0, family.length > 0 ? 2 : 1).filter((word, at) => at === 0 || !word.startsWith("-")).join(
    " ",
  );
  const meant = typed === words[0] && family.length > 0
    ? undefined
    : closest(typed, names) ?? closest(words.slice(0, 2).join(" "), names);
  const choices = family.length > 0 ? `Use one of: ${family.join(", ")}` : "See `hotdesk --help`";
  throw new HotdeskError("usage", `unknown command ${JSON.stringify(typed)}`, {
    hint: meant ? `Did you mean \`hotdesk ${meant}\`?` : choices,
  });
}

export interface Arguments {
  input: unknown;
  owner?: string;
}

export function parseArguments({ name, command, args }: Found): Arguments {
  const fields = [...fieldsOf(command), ...COMMON_FIELDS];
  const flags = new Map(fields.filter(({ given }) => given === "flag").map((field) => [field.label, field]));
  const options = Object.fromEntries(
    Array.from(
      flags,
      ([label, { type }]) => [label.slice(2), { type: type === "boolean" ? "boolean" as const : "string" as const }],
    ),
  );
  const usage = (message: string, hint = `See \`hotdesk ${name} --help\``): HotdeskError =>
    new HotdeskError("usage", message, { hint });

  const values: Record<string, unknown> = {};
  const words: string[] = [];
  for (const token of parseArgs({ args, options, strict: false, tokens: true }).tokens) {
    if (token.kind === "option-terminator" && command.rest) {
      values[command.rest] = args.slice(token.index + 1);
      break;
    }
    if (token.kind === "positional") words.push(token.value);
    if (token.kind !== "option") continue;
    const field = flags.get(token.rawName);
    if (!field) {
      const meant = closest(token.rawName, [...flags.keys()]);
      const dashed = command.positionals?.length ? "Put `--` before text that starts with a dash" : undefined;
      const mayBeSecret = !meant && command.positionals?.includes("text");
      throw usage(
        `${name} has no ${mayBeSecret ? "such flag" : `flag ${token.rawName}`}`,
        meant && token.rawName.length > 2 ? `Did you mean ${meant}?` : dashed,
      );
    }
    const lacksValue = token.value === undefined ||
      (!token.inlineValue && (token.value === "--" || flags.has(token.value)));
    if (field.type === "boolean" ? token.inlineValue : lacksValue) {
      throw usage(`${field.label} ${field.type === "boolean" ? "takes no" : "needs a"} value`);
    }
    values[field.key] = field.type === "list"
      ? [...values[field.key] as string[] ?? [], token.value]
      : convert(field, token.value);
  }

  const slots = (command.positionals ?? []).filter((key) => !command.standIns?.[key]?.some((field) => field in values))
    .map((key) => fields.find((field) => field.key === key)!);
  for (const [at, field] of slots.entries()) {
    // An optional word gives way to a required one after it.
    const skipped = !field.required && words.length <= slots.slice(at + 1).filter(({ required }) => required).length;
    if (words.length === 0 || skipped) continue;
    values[field.key] = field.type === "list" ? words.splice(0) : convert(field, words.shift());
  }
  // The extra words are not quoted: they may be a secret that was meant for `type`.
  if (words.length > 0) {
    throw usage(
      `${name} was given too many words`,
      command.rest ? "Put `--` before the command" : "Quote text that has spaces in it",
    );
  }

  const { owner, json: _json, help: _help, ...input } = values;
  const where = ([key]: PropertyKey[]): string => fields.find((field) => field.key === key)?.label ?? name;
  return {
    input: schema.validate(command.input, input, { code: "usage", where }),
    owner: owner === undefined
      ? undefined
      : schema.validate(schema.name, owner, { code: "usage", where: () => "--owner" }),
  };
}

function convert({ type }: Field, value: string | undefined): unknown {
  if (type === "boolean") return true;
  return type === "number" && /^-?\d+(\.\d+)?$/.test(value!) ? Number(value) : value;
}
