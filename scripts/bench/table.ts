import { listFolder } from "../../src/base/files.ts";
import { delay } from "../../src/base/waiting.ts";

/** One line of the report. */
export interface Line {
  what: string;
  measured: string;
  against?: string;
  ratio?: string;
  target?: string;
  met?: boolean;
}

export function median(values: number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

export const ms = (value: number): string => `${value.toFixed(value < 100 ? 1 : 0)} ms`;

/** `ours` over `theirs`, against the most that it may be. */
export function atMost(limit: number, ours: number, theirs: number): Pick<Line, "ratio" | "target" | "met"> {
  return { ratio: `${(ours / theirs).toFixed(2)}×`, target: `at most ${limit}×`, met: ours / theirs <= limit };
}

export async function timed(work: () => Promise<unknown>): Promise<number> {
  const began = performance.now();
  await work();
  return performance.now() - began;
}

/** What a process uses of one core over the next `forMs`, in percent. */
export async function cpuShare(pid: number, forMs: number): Promise<number> {
  const usedMs = (): Map<string, number> =>
    new Map(
      listFolder(`/proc/${pid}/task`)
        .map((thread) => [thread, parseInt(Deno.readTextFileSync(`/proc/${pid}/task/${thread}/schedstat`)) / 1e6]),
    );
  const before = usedMs();
  const elapsed = await timed(() => delay(forMs));
  // Thread by thread, since an idle one may exit meanwhile and take its count along.
  return [...usedMs()].reduce((sum, [thread, used]) => sum + used - (before.get(thread) ?? 0), 0) / elapsed * 100;
}

export const HEADER = "| What | Measured | Against | Ratio | Target | Met |\n|---|---|---|---|---|---|";

export function markdown({ what, measured, against, ratio, target, met }: Line): string {
  const cells = [what, measured, against, ratio, target, met === undefined ? "" : met ? "yes" : "**no**"];
  return `| ${cells.map((cell = "") => cell.replaceAll("|", "\\|")).join(" | ")} |`;
}
