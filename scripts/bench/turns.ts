// What taking turns costs: the hook, the hand-over, and waiting.
import { ifExists, makePrivateFolder } from "../../src/base/files.ts";
import { delay } from "../../src/base/waiting.ts";
import { type Build, openPage, output, type Rig, send, start, until } from "./rig.ts";
import { atMost, cpuShare, type Line, median, ms, timed } from "./table.ts";

const event = (hook_event_name: string): string =>
  JSON.stringify({ hook_event_name, session_id: "s", tool_name: "mcp__macos-use__click", tool_use_id: "t" });

export async function* hook(rig: Rig): AsyncGenerator<Line> {
  await using _front = await openPage(rig, "");
  makePrivateFolder(rig.env.HOTDESK_HOME);
  Deno.writeTextFileSync(`${rig.env.HOTDESK_HOME}/config.json`, '{"wait":"4m"}');
  for (const [build, limit] of [[rig.compiled, 1.35], [rig.bundled, 1.6]] as const) {
    const times = { before: [] as number[], after: [] as number[], empty: [] as number[] };
    for (let round = 0; round < 40; round++) {
      times.before.push(await timed(() => output(rig, [...build.hotdesk, "hook"], event("PreToolUse"))));
      times.empty.push(await timed(() => output(rig, build.empty, event("PreToolUse"))));
      times.after.push(await timed(() => output(rig, [...build.hotdesk, "hook"], event("PostToolUse"))));
    }
    await output(rig, [...build.hotdesk, "hook"], event("Stop"));
    for (const moment of ["before", "after"] as const) {
      const [ours, empty] = [median(times[moment]), median(times.empty)];
      const what = `\`hook\` ${moment} a tool (${build.name})`;
      yield { what, measured: ms(ours), against: `an empty program, ${ms(empty)}`, ...atMost(limit, ours, empty) };
    }
  }
}

/** Logs its place in the order of arrival, and when it began and ended, in seconds. */
const section = (log: string, place: number): string[] => [
  ...["bash", "-c", 'began=$EPOCHREALTIME; sleep 0.05; echo "$1 $began $EPOCHREALTIME" >>"$0"'],
  ...[log, String(place)],
];

function readSections(log: string): number[][] {
  return Deno.readTextFileSync(log).trim().split("\n").map((line) => line.split(" ").map(Number));
}

/** A way to run a command under a lock. */
interface Locker {
  prefix(owner: string): string[];
  /** Resolves once this owner waits. */
  queued(owner: string): Promise<unknown>;
}

function hotdeskRun(rig: Rig, build: Build): Locker {
  const journal = (): string => ifExists(() => Deno.readTextFileSync(`${rig.env.HOTDESK_HOME}/journal.jsonl`)) ?? "";
  return {
    prefix: (owner) => [...build.hotdesk, "run", "--owner", owner, "--"],
    queued: (owner) => until("a waiter to queue", () => journal().includes(`"${owner}"`)),
  };
}

const FLOCK: Locker = { prefix: () => ["flock", "flock.lock"], queued: () => delay(10) };
const RECIPE: Locker = {
  prefix: () => ["sh", "-c", 'until mkdir "$0"; do sleep 2; done; date +%s >"$0/at"; "$@"; rm -r "$0"', "recipe.lock"],
  queued: () => delay(10),
};

/** A holder, in a process group of its own, that keeps the lock until its stdin is closed. */
async function hold(rig: Rig, locker: Locker): Promise<Deno.ChildProcess> {
  const command = [...locker.prefix("holder"), "sh", "-c", "echo; exec cat"];
  const holder = start(rig, command, { stdin: "piped", stdout: "piped", detached: true });
  if ((await holder.stdout.getReader().read()).done) throw new Error("the first holder did not get the lock");
  return holder;
}

/** Queues waiters one by one behind a holder, and lets `end` end that holder. Returns their sections. */
async function serve(
  rig: Rig,
  locker: Locker,
  waiters: number,
  end: (holder: Deno.ChildProcess) => Promise<void> = (holder) => send(holder, ""),
): Promise<number[][]> {
  const log = Deno.makeTempFileSync({ dir: rig.folder });
  const holder = await hold(rig, locker);
  const exits = [holder.status];
  for (let place = 0; place < waiters; place++) {
    const owner = crypto.randomUUID();
    exits.push(start(rig, [...locker.prefix(owner), ...section(log, place)]).status);
    await locker.queued(owner);
  }
  await end(holder);
  await Promise.all(exits);
  const sections = readSections(log);
  if (sections.length !== waiters) throw new Error(`only ${sections.length} of ${waiters} waiters were served`);
  return sections;
}

function handOvers(rounds: number[][][]): { gap: number; mean: number; disorder: number } {
  const gaps = rounds.flatMap((all) => all.slice(1).map(([, began], at) => (began - all[at][2]) * 1000));
  const overtaken = rounds.flatMap((all) => all.flatMap(([a], at) => all.slice(at).filter(([b]) => b < a)));
  return { gap: median(gaps), mean: gaps.reduce((a, b) => a + b) / gaps.length, disorder: overtaken.length };
}

export async function* gap(rig: Rig): AsyncGenerator<Line> {
  await using _front = await openPage(rig, "");
  const builds = [rig.compiled, rig.bundled];
  const lockers = [FLOCK, ...builds.map((build) => hotdeskRun(rig, build))];
  const rounds: number[][][][] = lockers.map(() => []);
  for (let round = 0; round < 3; round++) {
    for (const [at, locker] of lockers.entries()) rounds[at].push(await serve(rig, locker, 20));
  }
  const [flock, ...ours] = rounds.map(handOvers);
  const describe = (value: number, disorder: number): string => `${ms(value)}, ${disorder} pairs out of order`;
  for (const [at, { gap, disorder }] of ours.entries()) {
    const { met, ratio, target } = atMost(3, gap, flock.gap);
    yield {
      what: `gap between holders, 20 waiters (${builds[at].name})`,
      measured: describe(gap, disorder),
      against: `flock(1), ${describe(flock.gap, flock.disorder)}`,
      ...{ ratio, target: `${target}, all in order`, met: met && disorder === 0 },
    };
  }

  const recipe = handOvers([await serve(rig, RECIPE, 20)]);
  yield {
    what: "the mean of that gap (compiled)",
    measured: ms(ours[0].mean),
    against: `mkdir and a 2 s poll, ${describe(recipe.mean, recipe.disorder)}`,
    ratio: `${(recipe.mean / ours[0].mean).toFixed(0)}× faster`,
  };

  const crowd = handOvers([await serve(rig, lockers[1], 200)]);
  yield {
    what: "gap between holders, 200 waiters (compiled)",
    measured: describe(crowd.gap, crowd.disorder),
    against: `20 waiters, ${ms(ours[0].gap)}`,
    ...atMost(2, crowd.gap, ours[0].gap),
  };
}

export async function* kill(rig: Rig): AsyncGenerator<Line> {
  const delays = [];
  for (let round = 0; round < 9; round++) {
    let killedAt = 0;
    const [[, began]] = await serve(rig, hotdeskRun(rig, rig.compiled), 1, async (holder) => {
      await delay(100 + Math.random() * 200);
      killedAt = Date.now();
      Deno.kill(-holder.pid, "SIGKILL");
    });
    delays.push(began * 1000 - killedAt);
  }
  const worst = Math.max(...delays);
  const measured = `${ms(median(delays))}, at worst ${ms(worst)}`;
  yield { what: "from a holder's SIGKILL to its successor", measured, target: "within 250 ms", met: worst <= 250 };
}

function residentMb(pid: number): number {
  return Number(/VmRSS:\s*(\d+)/.exec(Deno.readTextFileSync(`/proc/${pid}/status`))![1]) / 1024;
}

/** The first in line, which watches the holder most closely. */
export async function* waiting(rig: Rig): AsyncGenerator<Line> {
  for (const build of [rig.compiled, rig.bundled]) {
    const [locker, owner] = [hotdeskRun(rig, build), crypto.randomUUID()];
    const holder = await hold(rig, locker);
    const waiter = start(rig, [...locker.prefix(owner), "true"]);
    const empty = start(rig, [...build.empty, "idle"]);
    await locker.queued(owner);
    await delay(1000);
    const share = await cpuShare(waiter.pid, 4000);
    const [ours, theirs] = [residentMb(waiter.pid), residentMb(empty.pid)];
    empty.kill();
    await Promise.all([send(holder, ""), waiter.status, empty.status]);

    const measured = `${share.toFixed(2)}% of a core`;
    yield { what: `a waiting \`run\`'s CPU (${build.name})`, measured, target: "under 1%", met: share < 1 };
    yield {
      what: `a waiting \`run\`'s memory (${build.name})`,
      measured: `${ours.toFixed(0)} MB`,
      against: `an empty program, ${theirs.toFixed(0)} MB`,
      ...atMost(1.3, ours, theirs),
    };
  }
}
