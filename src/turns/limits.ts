// What hotdesk cannot see or do on this desktop.
import type { Limit } from "../desktop/screen.ts";
import type { DeskContext } from "./context.ts";

export async function limitsOf(context: DeskContext): Promise<Limit[]> {
  return await (await context.desk.screen(context))?.limits?.() ?? [];
}

/** A line for each, and then each fix once. */
export function limitLines(limits: Limit[] = []): string[] {
  return [...limits.map(({ detail }) => `note: ${detail}`), ...new Set(limits.map(({ fix }) => fix))];
}
