import * as z from "zod/mini";
import type { Command } from "./command.ts";

/** One field of a command's input, as the command line sees it. */
export interface Field {
  key: string;
  /** `--bundle-id`, or for a field given by position, `RESOURCE`. */
  label: string;
  given: "flag" | "position" | "rest";
  type: "boolean" | "number" | "duration" | "text" | "list";
  required: boolean;
  description: string;
  choices?: string[];
}

type Schema = z.core.$ZodTypes;

const TYPES: Record<string, Field["type"]> = { boolean: "boolean", number: "number", array: "list" };

/** Read from the schemas themselves, since making a JSON Schema of them would cost every command 5 ms. */
export function fieldsOf({ input, positionals = [], rest }: Command<unknown>): Field[] {
  const { shape } = written(input) as z.ZodMiniObject;
  return Object.entries(shape).map(([key, schema]) => {
    const given = key === rest ? "rest" : positionals.includes(key) ? "position" : "flag";
    const dashed = key.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
    return {
      key,
      label: given === "flag" ? `--${dashed}` : dashed.toUpperCase(),
      given,
      type: typeOf(schema),
      required: schema._zod.optin === undefined,
      description: z.globalRegistry.get(schema)?.description ?? "",
      choices: choicesOf(schema),
    };
  });
}

/** The schema of the value as it is written, before any default or conversion. */
function written(schema: z.core.$ZodType): Schema {
  const { def } = (schema as Schema)._zod;
  return "innerType" in def ? written(def.innerType) : def.type === "pipe" ? written(def.in) : schema as Schema;
}

function typeOf(schema: z.core.$ZodType): Field["type"] {
  const { def } = written(schema)._zod;
  if (def.type !== "union") return TYPES[def.type] ?? "text";
  return def.options.some((option) => typeOf(option) === "number") ? "duration" : "text";
}

function choicesOf(schema: z.core.$ZodType): string[] | undefined {
  const { def } = written(schema)._zod;
  if (def.type === "array") return choicesOf(def.element);
  return def.type === "enum" ? Object.values(def.entries).map(String) : undefined;
}
