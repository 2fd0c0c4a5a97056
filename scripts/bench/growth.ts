// Whether a command's time and memory grow faster than the page.
import { MAX_REFS } from "../../src/automation/refs.ts";
import { ifExists } from "../../src/base/files.ts";
import { controls } from "./discover.ts";
import { openPage, output, type Rig, start, until } from "./rig.ts";
import { atMost, type Line, median, ms } from "./table.ts";

const [USUAL, FACTOR, ROUNDS] = [500, 10, 3];
const ACTED_ON = `<p><input aria-label="Name">
  <button onclick="said.textContent = said.textContent === 'Saved' ? 'Undone' : 'Saved'">Save</button>
  <p id="said">Not saved`;

const COMMANDS: Record<string, (round: number) => string[]> = {
  "discover": () => ["discover", "--limit", String(MAX_REFS)],
  "read-page": () => ["read-page"],
  "click --target": () => ["click", "--target", "Save"],
  "type --target": (round) => ["type", "--target", "Name", `${round}@mail.org`],
};

interface Cost {
  timeMs: number;
  megabytes: number;
}

async function costOf(rig: Rig, args: string[]): Promise<Cost> {
  const began = performance.now();
  const process = start(rig, [...rig.compiled.hotdesk, ...args], { stdout: "piped" });
  let megabytes = 0;
  const sampling = setInterval(() => {
    const status = ifExists(() => Deno.readTextFileSync(`/proc/${process.pid}/status`)) ?? "";
    megabytes = Math.max(megabytes, Number(/VmHWM:\s*(\d+)/.exec(status)?.[1] ?? 0) / 1024);
  }, 10);
  const { success, stdout } = await process.output().finally(() => clearInterval(sampling));
  if (!success || new TextDecoder().decode(stdout).startsWith("unverified")) throw new Error(`${args[0]} failed`);
  return { timeMs: performance.now() - began, megabytes };
}

async function costsAt(rig: Rig, size: number): Promise<Cost[]> {
  await using page = await openPage(rig, ACTED_ON + controls(size));
  const inPage = ["--window", page.id];
  await until(
    "the page to load",
    () => output(rig, [...rig.compiled.hotdesk, "wait", `Control ${size - 1}`, ...inPage]),
  );
  const medians: Cost[] = [];
  for (const command of Object.values(COMMANDS)) {
    const costs: Cost[] = [];
    for (let round = 0; round < ROUNDS; round++) costs.push(await costOf(rig, [...command(round), ...inPage]));
    medians.push({
      timeMs: median(costs.map((one) => one.timeMs)),
      megabytes: median(costs.map((one) => one.megabytes)),
    });
  }
  return medians;
}

export async function* growth(rig: Rig): AsyncGenerator<Line> {
  await using _front = await openPage(rig, "");
  const [usual, large] = [await costsAt(rig, USUAL), await costsAt(rig, USUAL * FACTOR)];
  const units = [["time", "timeMs", ms], ["memory", "megabytes", (size: number) => `${size.toFixed(0)} MB`]] as const;
  for (const [at, name] of Object.keys(COMMANDS).entries()) {
    for (const [what, unit, format] of units) {
      yield {
        what: `\`${name}\`, ${USUAL * FACTOR} controls: ${what}`,
        measured: format(large[at][unit]),
        against: `${USUAL} controls, ${format(usual[at][unit])}`,
        ...atMost(FACTOR, large[at][unit], usual[at][unit]),
      };
    }
  }
}
