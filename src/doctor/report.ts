import { oneLine } from "../base/text.ts";
import type { Check } from "../desktop/content.ts";

/** One line a check, and its fix below it. */
export function renderChecks(checks: Check[]): string {
  const width = Math.max(...checks.map(({ name }) => name.length));
  return checks.flatMap(({ status, name, detail, fix }) => [
    `${status.padEnd(4)}  ${name.padEnd(width)}  ${oneLine(detail)}`,
    ...fix && status !== "ok" ? [`${" ".repeat(width + 8)}fix: ${oneLine(fix)}`] : [],
  ]).join("\n");
}

/** With `~` for the user's home folder, so that a report can be posted as it is. */
export function withoutHome(check: Check, home: string | undefined): Check {
  const shorten = (text: string): string => home && home !== "/" ? text.replaceAll(`${home}/`, "~/") : text;
  return { ...check, detail: shorten(check.detail), fix: check.fix && shorten(check.fix) };
}
