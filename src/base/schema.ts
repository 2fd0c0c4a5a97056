import * as z from "zod/mini";
import { parseDuration } from "./duration.ts";
import { type ErrorCode, HotdeskError } from "./errors.ts";
import { closest } from "./text.ts";

/** Attaches the sentence that help, docs and MCP show for a field. Use it on the outermost schema. */
export function about<Schema extends z.ZodMiniType>(description: string, schema: Schema): Schema {
  const copy = schema.clone();
  z.globalRegistry.add(copy, { description });
  return copy;
}

/** Written `200ms`, `30s`, `2m` or as seconds; parsed to milliseconds. */
export const duration: z.ZodMiniType<number, string | number> = z.pipe(
  z.union([z.string(), z.number()], "expected a duration such as 200ms, 30s or 2m"),
  z.transform((written, payload) => {
    const ms = parseDuration(written);
    if (ms !== undefined) return ms;
    const message = `${JSON.stringify(written)} is not a duration; write 200ms, 30s or 2m, up to 24d`;
    payload.issues.push({ code: "custom", input: written, message });
    return z.NEVER;
  }),
);

const MAX_NAME_LENGTH = 500;

/** A resource, owner or instance name: any text, never a path. */
export const name: z.ZodMiniString<string> = z.string().check(z.minLength(1), z.maxLength(MAX_NAME_LENGTH));

export interface ValidateOptions {
  code: ErrorCode;
  /** Words a field's path for the message, such as `--wait` or `task "a", step 2, text`. */
  where: (path: PropertyKey[]) => string;
}

/** The parsed value, or an error that names the first bad field. It never quotes text, which may be a secret. */
export function validate<Output>(schema: z.ZodMiniType<Output>, value: unknown, options: ValidateOptions): Output {
  const result = schema.safeParse(value, { error: explain });
  if (result.success) return result.data;
  const { issues } = result.error;
  // A misspelt key also makes the right one look missing; the misspelling is the cause.
  const issue = issues.find(({ code }) => code === "unrecognized_keys") ?? issues[0];
  throw new HotdeskError(options.code, `${options.where(issue.path)}: ${issue.message}`);
}

function explain(issue: z.core.$ZodRawIssue): string | undefined {
  const unit = issue.origin === "string" ? " characters" : issue.origin === "array" ? " items" : "";
  switch (issue.code) {
    case "invalid_type":
      return issue.input === undefined ? "is required" : `expected ${KINDS[issue.expected] ?? issue.expected}`;
    case "invalid_value":
      return `expected ${issue.values.join(" or ")}`;
    case "too_small":
      return unit && issue.minimum === 1 ? "must not be empty" : `must be at least ${issue.minimum}${unit}`;
    case "too_big":
      return `must be at most ${issue.maximum}${unit}`;
    case "unrecognized_keys": {
      const known = Object.keys((issue.inst as z.ZodMiniObject).shape);
      const meant = closest(issue.keys[0], known);
      const advice = meant ? `did you mean "${meant}"?` : `the keys are ${known.join(", ")}`;
      return `unknown key ${JSON.stringify(issue.keys[0])}; ${advice}`;
    }
  }
}

const KINDS: Record<string, string> = {
  string: "text",
  number: "a number",
  int: "a whole number",
  boolean: "true or false",
  array: "a list",
  object: "an object",
  record: "an object",
};
