import * as z from "zod/mini";
import { about } from "../../base/schema.ts";
import { readPlan } from "../../swarm/plan_source.ts";
import type { Command, Context } from "../command.ts";

/** The commands that can be a plan's steps. */
export type Steps = ReadonlyMap<string, Command<unknown>>;

export const planField = about(
  'A file, `-` for stdin, or the plan itself: {"tasks":[{"name":"a","url":"…","steps":[{"do":"click","target":"Go"}]}]}',
  z.union([z.string().check(z.minLength(1)), z.looseObject({})], "expected a file, `-` or a plan"),
);

export function writtenPlan(source: string | object, { terminal, signal }: Context): Promise<unknown> {
  return readPlan(source, { signal, stdin: terminal && (() => Deno.stdin.readable) });
}
