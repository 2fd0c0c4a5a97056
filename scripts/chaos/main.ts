// deno task chaos [--processes 50] [--turns 10000] [--rounds 200] [--program FILE]
// deno task chaos trial [--minutes 10] [--agents 20] [--seed N] [--program FILE]
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { runScript } from "../build/tools.ts";
import { type Arena, KINDS } from "./crowd.ts";
import { fillDisk, SIGNALS, truncate } from "./faults.ts";
import { Observer } from "./observer.ts";
import { programToTry } from "./program.ts";
import { raceForStaleLock, RACERS } from "./stale_lock.ts";
import { storm } from "./storm.ts";
import { runTrial } from "./trial/trial.ts";

const OPTIONS = {
  processes: { type: "string", default: "50" },
  turns: { type: "string", default: "10000" },
  /** Of the race for a stale lock. */
  rounds: { type: "string", default: "200" },
  /** An executable to try, instead of a fresh bundle. */
  program: { type: "string" },
  /** Given by this script to itself, inside the mount namespace. */
  folder: { type: "string" },
} as const;

const stop = new AbortController();
for (const signal of ["SIGINT", "SIGTERM"] as const) {
  Deno.addSignalListener(signal, () => stop.abort(new Error("Interrupted")));
}

await runScript(async () => {
  if (Deno.args[0] === "trial") return await runTrial(Deno.args.slice(1), stop.signal);
  const { values } = parseArgs({ options: OPTIONS });
  for (const name of ["processes", "turns", "rounds"] as const) {
    if (!/^\d+$/.test(values[name])) throw new Error(`--${name} takes a whole number, not "${values[name]}"`);
  }
  const folder = values.folder ?? Deno.makeTempDirSync({ prefix: "hotdesk-chaos-" });
  const disk = `${folder}/disk`;
  Deno.mkdirSync(disk, { recursive: true });
  if (!values.folder && await succeeds([...withSmallDisk(disk), "true"], "null")) {
    const self = [Deno.execPath(), "run", "--allow-all", fileURLToPath(import.meta.url), ...Deno.args];
    if (!await succeeds([...withSmallDisk(disk), ...self, "--folder", folder], "inherit")) Deno.exit(1);
    return Deno.removeSync(folder, { recursive: true });
  }

  const program = await programToTry(values.program, folder);
  const arena = (name: string): Arena => ({
    program,
    home: `${disk}/${name}`,
    observer: new Observer(`${folder}/${name}.log`),
  });
  const [stormy, racing] = [arena("storm"), arena("race")];
  await runStorm(stormy, Number(values.processes), Number(values.turns), values.folder && disk);
  await raceForStaleLock(racing, Number(values.rounds), stop.signal);
  console.log(`\nStale lock: ${values.rounds} rounds of ${RACERS} long-lived processes let go together`);
  printVerdict(racing.observer);

  const findings = [stormy, racing].flatMap(({ observer }) => [...observer.overlaps, ...observer.badTokens]);
  if (stormy.observer.refusals.has("crashed")) findings.push("A long-lived contender crashed");
  if (findings.length > 0) throw new Error(`\n${findings.join("\n")}\nThe logs are in ${folder}`);
  if (!values.folder) Deno.removeSync(folder, { recursive: true });
});

/** A prefix that runs a command where `disk` is a small tmpfs, which no other process sees. */
function withSmallDisk(disk: string): string[] {
  const mount = 'mount -t tmpfs -o size=16m tmpfs "$0" && exec "$@"';
  return ["unshare", "--map-root-user", "--mount", "sh", "-c", mount, disk];
}

async function succeeds([program, ...args]: string[], stderr: "null" | "inherit"): Promise<boolean> {
  try {
    return (await new Deno.Command(program, { args, stderr, signal: stop.signal }).spawn().status).success;
  } catch (error) {
    if (error instanceof Deno.errors.NotFound) return false;
    throw error;
  }
}

async function runStorm(arena: Arena, processes: number, turns: number, smallDisk?: string): Promise<void> {
  const { observer } = arena;
  console.log(`Storm: ${processes} contenders, until ${turns} turns. The observer's log is ${observer.log}`);
  if (!smallDisk) console.log("  skipped: the full disk, because a private tmpfs cannot be mounted here");
  const faults = [...SIGNALS, truncate, ...smallDisk ? [fillDisk(smallDisk)] : []];
  const began = performance.now();
  const result = await storm(arena, { processes, turns, faults, signal: stop.signal });
  observer.catchUp();

  const seconds = (ms: number): string => `${(ms / 1000).toFixed(1)} s`;
  for (const [kind, description] of Object.entries(KINDS)) {
    const counts = [...observer.turns].filter(([owner]) => owner.startsWith(kind)).map(([, turns]) => turns);
    console.log(`  ${counts.length} × ${description}: ${counts.reduce((a, b) => a + b, 0)} turns`);
  }
  for (const [fault, times] of [...result.faults].sort()) console.log(`  ${fault}: ${times}`);
  console.log(`  state folder deleted: everyone served again after ${result.recoveriesMs.map(seconds).join(", ")}`);
  console.log(`  refusals: ${[...observer.refusals].map((entry) => entry.join(" ")).join(", ") || "none"}`);
  console.log(`  files in the state folder after the faults: ${result.filesLeft.length}`);
  console.log(`  time: ${seconds(performance.now() - began)}; longest lull: ${seconds(result.longestLullMs)}`);
  printVerdict(observer);
}

function printVerdict({ total, overlaps, badTokens }: Observer): void {
  console.log(`  ${total} turns, ${overlaps.length} overlaps, ${badTokens.length} tokens out of order`);
}
