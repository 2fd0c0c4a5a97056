// Says how much happened in a trial, and what came of it.
import { count } from "../observer.ts";
import { KINDS, SUCCESSES } from "./job.ts";
import { APART, type Entry, HARM, type Verdict } from "./observer.ts";
import { ERRANDS } from "./person.ts";
import { PERSONS } from "./site.ts";

const SHOWN_FINDINGS = 10;
const [NATIVE_KEYS, BROWSER_KEYS] = ["keys in native windows", "keys in browser windows"];
export const PERSONS_PART = [NATIVE_KEYS, BROWSER_KEYS, ...Object.values(ERRANDS)];

/** A trial in which one of these never happened has not tried it. */
const REQUIRED = {
  "The person": PERSONS_PART,
  "Actions carried out": KINDS,
  "Faults": ["agents killed", "agents stopped", "browser restarts"],
  "Jobs": ["done"],
  "Answers": ["confirmed"],
  "Refusals": [],
};
type Heading = keyof typeof REQUIRED;

function headingsOf(entry: Entry): [Heading, string][] {
  switch (entry.is) {
    case "typed":
      if (entry.key === "click") return [["The person", "clicks"]];
      return [["The person", entry.window.startsWith(PERSONS) ? BROWSER_KEYS : NATIVE_KEYS]];
    case "did":
      return [["The person", entry.what]];
    case "job":
      return [["Jobs", entry.isDone ? "done" : "given up"]];
    case "killed":
    case "stopped":
      return [["Faults", `agents ${entry.is}`]];
    case "restart":
      return [["Faults", "browser restarts"]];
    case "acted":
      if (entry.outcome === "killed") return [["Faults", "actions cut short"]];
      if (!SUCCESSES.includes(entry.outcome)) return [["Refusals", entry.outcome]];
      return [["Actions carried out", entry.kind], ["Answers", entry.outcome]];
    default:
      return [];
  }
}

function tally(log: Entry[]): Map<string, Map<string, number>> {
  const counts = new Map(
    Object.entries(REQUIRED).map(([heading, names]: [string, string[]]) => {
      return [heading, new Map(names.map((name) => [name, 0]))];
    }),
  );
  for (const [heading, name] of log.flatMap(headingsOf)) count(counts.get(heading)!, name);
  return counts;
}

export function neverHappened(log: Entry[]): string[] {
  return [...tally(log).values()].flatMap((counts) => [...counts].flatMap(([name, times]) => times ? [] : name));
}

export function report(log: Entry[], { harm, apart, longestWaitMs: { native, browser } }: Verdict): string {
  const happened = [...tally(log)].map(([heading, counts]) =>
    `${heading}: ${[...counts].map(([name, times]) => `${times} ${name}`).join(", ") || "none"}`
  );
  const counted = (titles: Record<string, string>, found: Record<string, string[]>, shown: number): string[] =>
    Object.entries(titles).flatMap(([key, title]) => [
      `  ${title}: ${found[key].length}`,
      ...found[key].slice(0, shown).map((finding) => `    ${finding}`),
    ]);
  return [
    ...happened,
    "\nCounted apart",
    ...counted(APART, apart, 0),
    `  the longest that a key was held back, with the app's own lag: ${Math.round(native)} ms in a native window, ` +
    `${Math.round(browser)} ms in the browser`,
    "\nEach must be 0",
    ...counted(HARM, harm, SHOWN_FINDINGS),
  ].join("\n");
}
