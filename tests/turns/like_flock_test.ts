// A wrapped command must not be able to tell hotdesk from flock(1), so flock takes the same tests where it is installed.
import assert from "node:assert/strict";
import { findProgram } from "../../src/base/find_program.ts";
import { PROGRAM, testDesk } from "../support/hotdesk.ts";
import { journal, queued } from "../support/turns.ts";

const RUN = [...PROGRAM, "run", "--owner", "job", "--"];
const OURS = { run: RUN, instance: [...PROGRAM, "instance", "job", "--"] };
const WRAPPERS = { ...OURS, ...findProgram("flock", Deno.env.get("PATH")) && { flock: ["flock", "job.lock"] } };
/** Goes on until the test makes the file `end`. */
const WAIT = 'echo started; until [ -e end ] || [ ! -e "$HOME.open" ]; do sleep 0.05; done';

/** Starts a job as a terminal would: in a process group of its own, with no signal ignored. */
function startJob(desk, command) {
  const launcher = '$SIG{$_} = "DEFAULT" for qw(HUP INT QUIT TERM); setpgrp; exec @ARGV';
  const job = desk.spawn(["perl", "-e", launcher, ...command]);
  job.signalGroup = (signal) => Deno.kill(-job.pid, signal);
  job.started = () => job.until("its command started", () => job.stdout.includes("started"));
  return job;
}

const startScript = (desk, script, words) => startJob(desk, ["bash", "-c", script, "script", ...words]);
const finish = (desk) => Deno.writeTextFileSync(`${desk.folder}/end`, "");

for (const [name, wrapper] of Object.entries(WRAPPERS)) {
  Deno.test(`${name}: Ctrl-C stops the script that it is a line of`, async () => {
    await using desk = testDesk();
    const job = startScript(desk, `"$@" sh -c '${WAIT}'; "$@" echo second; "$@" echo third`, wrapper);
    await job.started();
    job.signalGroup("SIGINT");
    const { signal, stdout, stderr } = await job.done;
    assert.deepEqual([signal, stdout, stderr], ["SIGINT", "started\n", ""]);
    assert.equal(journal(desk, "released").length, name === "flock" ? 0 : 1);
  });

  Deno.test(`${name}: under nohup, it and its command survive a hang-up`, async () => {
    await using desk = testDesk();
    const job = startJob(desk, ["nohup", ...wrapper, "sh", "-c", WAIT]);
    await job.started();
    job.signalGroup("SIGHUP");
    finish(desk);
    assert.equal((await job.done).code, 0);
  });

  Deno.test(`${name}: as a script's & job, it and its command ignore SIGINT and SIGQUIT`, async () => {
    await using desk = testDesk();
    const command = ["sh", "-c", "kill -INT $PPID $$; kill -QUIT $PPID $$; echo survived"];
    const { code, stdout } = await startJob(desk, ["sh", "-c", '"$@" & wait $!', "sh", ...wrapper, ...command]).done;
    assert.deepEqual([code, stdout], [0, "survived\n"]);
  });

  Deno.test(`${name}: a command that alone is killed gives an exit code`, async () => {
    await using desk = testDesk();
    const { code, signal } = await startJob(desk, [...wrapper, "sh", "-c", "kill -TERM $$"]).done;
    assert.deepEqual([code, signal], [143, null]);
  });

  Deno.test(`${name}: functions, odd names and bytes reach the command`, async () => {
    await using desk = testDesk();
    const script = `f() { echo "it's" \${1:-\\\\ '#'}; }; export -f f
      set -- env 'a.b=two  words' 1st= IFS=: BYTES=$'\\xff' "$@"
      ln -s "$(command -v env)" a=b
      "$@" bash -c f; "$@" env >plain; "$@" ./a=b >odd; "$@" no-such-program; [ $? -gt 0 ]`;
    const { code, stdout, stderr } = await startScript(desk, script, wrapper).done;
    assert.deepEqual([code, stdout], [0, "it's \\ #\n"]);
    assert.match(stderr, /no-such-program/);
    for (const file of ["plain", "odd"]) {
      const lines = String.fromCharCode(...Deno.readFileSync(`${desk.folder}/${file}`)).split("\n");
      const seen = lines.filter((line) => /^(a\.b|1st|IFS|BYTES|HOTDESK_CARRY\w*)=/.test(line));
      assert.deepEqual(seen.sort(), ["1st=", "BYTES=\xff", "IFS=:", "a.b=two  words"]);
    }
  });

  Deno.test(`${name}: inherited descriptors reach the command, also when a keeper has started`, async () => {
    await using desk = testDesk({ config: { notify: ["true"] } });
    const numbers = [3, 4, 5, 6, 7, 8, 9, 10, 11, 200];
    const script = `exec ${numbers.map((n) => `${n}>fd${n}`).join(" ")}; "$@"`;
    const command = ["bash", "-c", numbers.map((n) => `printf ${n} >&${n}`).join(";")];
    await startScript(desk, script, [...wrapper, ...command]).done;
    assert.deepEqual(numbers.map((n) => Number(Deno.readTextFileSync(`${desk.folder}/fd${n}`))), numbers);
  });
}

for (const [name, wrapper] of Object.entries(OURS)) {
  Deno.test(`${name}: it dies of a signal that it passed on, unless the command traps it`, async () => {
    await using desk = testDesk();
    for (const [signal, code] of [["SIGTERM", 143], ["SIGHUP", 129], ["SIGINT", 130]]) {
      for (const [trap, diesOf] of [["", signal], [`trap "exit ${code}" ${signal.slice(3)};`, null]]) {
        const job = startJob(desk, [...wrapper, "sh", "-c", trap + WAIT]);
        await job.started();
        job.kill(signal);
        const ended = await job.done;
        assert.deepEqual([ended.code, ended.signal, ended.stderr], [code, diesOf, ""]);
      }
    }
  });
}

Deno.test("Ctrl-C stops a script whose run is still queued, and the run leaves the queue", async () => {
  await using desk = testDesk();
  await desk.run(["acquire", "--owner", "a", "--ttl", "10m"]);
  const job = startScript(desk, '"$@" echo first; echo second', RUN);
  await queued(desk, "job");
  job.signalGroup("SIGINT");
  const { signal, stdout } = await job.done;
  assert.deepEqual([signal, stdout], ["SIGINT", ""]);
  assert.deepEqual((await desk.json(["status"])).locks[0].waiters, []);
});

Deno.test("a queued run under nohup keeps its place through a hang-up", async () => {
  await using desk = testDesk();
  await desk.run(["acquire", "--owner", "a", "--ttl", "10m"]);
  const job = startJob(desk, ["nohup", ...RUN, "echo", "ran"]);
  await queued(desk, "job");
  job.signalGroup("SIGHUP");
  await desk.run(["release", "--owner", "a"]);
  const { code, stdout } = await job.done;
  assert.deepEqual([code, stdout, journal(desk, "claimed").at(-1).owner], [0, "ran\n", "job"]);
});
