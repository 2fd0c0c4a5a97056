import assert from "node:assert/strict";
import { lockFile } from "../../src/base/file_lock.ts";
import { ifExists } from "../../src/base/files.ts";
import { openHost } from "../../src/host/open_host.ts";
import { HOLD } from "../../src/turns/held_command.ts";
import { PROGRAM, testDesk, until } from "../support/hotdesk.ts";
import { holder, holdingRun, journal, queued } from "../support/turns.ts";

const host = await openHost();

Deno.test("run passes on stdin, output, arguments and the exit code, and exports its token", async () => {
  await using desk = testDesk();
  const script = 'cat; echo "$HOTDESK_TOKEN" "$@" >&2; exit 7';
  const result = await desk.run(["run", "--", "sh", "-c", script, "sh", "--json", "$(id) 'é'"], { stdin: "piped" });
  assert.deepEqual([result.code, result.stdout, result.stderr], [7, "piped", "1 --json $(id) 'é'\n"]);
  assert.deepEqual(journal(desk).map(({ event }) => event), ["requested", "claimed", "released"]);
});

Deno.test("run names a command that does not exist, and frees the turn", async () => {
  await using desk = testDesk();
  const { code, stderr } = await desk.run(["run", "--", "no-such-program"]);
  assert.equal(code, 127);
  assert.match(stderr, /no-such-program.*not found/);
  assert.equal(await holder(desk), undefined);
});

Deno.test("20 runs never overlap and are served in arrival order", async () => {
  await using desk = testDesk();
  await desk.run(["acquire", "--owner", "gate", "--ttl", "10m"]);
  const owners = Array.from({ length: 20 }, (_, n) => `agent${n}`);
  const runs = [];
  for (const owner of owners) {
    runs.push(
      desk.start([
        "run",
        "--owner",
        owner,
        "--",
        "sh",
        "-c",
        'echo "in $0" >>log; sleep 0.02; echo "out $0" >>log',
        owner,
      ]),
    );
    await queued(desk, owner);
  }
  await desk.run(["release", "--owner", "gate"]);
  for (const run of runs) assert.equal((await run.done).code, 0);
  assert.equal(
    Deno.readTextFileSync(`${desk.folder}/log`),
    owners.map((owner) => `in ${owner}\nout ${owner}\n`).join(""),
  );
});

Deno.test("one owner's runs exclude each other, inside an acquired turn too", async () => {
  await using desk = testDesk();
  await desk.run(["acquire", "--ttl", "10m"]);
  const runs = Array.from(
    { length: 6 },
    () => desk.run(["run", "--", "sh", "-c", "echo in >>log; sleep 0.05; echo out >>log"]),
  );
  assert.deepEqual((await Promise.all(runs)).map(({ code }) => code), [0, 0, 0, 0, 0, 0]);
  assert.equal(Deno.readTextFileSync(`${desk.folder}/log`), "in\nout\n".repeat(6));
  assert.match(await holder(desk), /^login:/);
});

Deno.test("what starts inside a run joins it, whoever owns it and even without the token", async () => {
  await using desk = testDesk();
  const inner = [...PROGRAM, "run", "--owner", "inner", "--wait", "0", "--", "sh", "-c", 'echo "$HOTDESK_TOKEN"'];
  assert.equal((await desk.run(["run", "--", ...inner])).stdout, "1\n");
  assert.equal((await desk.run(["run", "--", "env", "-u", "HOTDESK_TOKEN", ...inner])).stdout, "2\n");
});

Deno.test("a token from a run on one resource does not open another", async () => {
  await using desk = testDesk();
  await holdingRun(desk, "a");
  const { code } = await desk.run(["run", "--resource", "db", "--", ...PROGRAM, "run", "--wait", "0", "--", "true"]);
  assert.equal(code, 75);
});

Deno.test("a run keeps its turn past the ttl and past hotdesk's own death, until its command dies", async () => {
  await using desk = testDesk({ config: { ttl: "100ms" } });
  const run = await holdingRun(desk, "a");
  run.kill("SIGKILL");
  await run.exited;
  assert.equal((await desk.json(["acquire", "--owner", "b", "--wait", "500ms"])).error.holder, "a");

  const successor = desk.start(["run", "--owner", "c", "--", "true"]);
  await queued(desk, "c");
  Deno.kill(run.command, "SIGKILL");
  assert.equal((await successor.done).code, 0);
  assert.equal(journal(desk, "expired")[0].cause, "died");
});

Deno.test("a run that is killed while it waits never starts its command", async () => {
  await using desk = testDesk();
  await desk.run(["acquire", "--owner", "a", "--ttl", "10m"]);
  for (const [times, signal] of ["SIGKILL", "SIGINT"].entries()) {
    const run = desk.start(["run", "--owner", "b", "--", "echo", "ran"]);
    await queued(desk, "b", times + 1);
    run.kill(signal);
    const { code, stdout } = await run.done;
    assert.deepEqual([code, stdout], [signal === "SIGINT" ? 130 : 137, ""]);
  }
  assert.deepEqual((await desk.json(["status"])).locks[0].waiters, []);
});

for (const shell of ["sh", "bash"]) {
  Deno.test(`under ${shell}, a held command keeps its input and descriptors, or ends when hotdesk has gone`, async () => {
    await using desk = testDesk();
    async function hold(line) {
      const fifo = `${desk.folder}/fifo`;
      await desk.spawn(["mkfifo", fifo]).done;
      using gate = Deno.openSync(fifo, { read: true, write: true });
      const held = [shell, "-c", HOLD, "hotdesk", fifo, "sh", "-c", "cat >&9"];
      const process = desk.spawn(["sh", "-c", 'exec "$@" 9>&1', "sh", ...held], { stdin: "piped" });
      await until("it to wait", () => !ifExists(() => Deno.statSync(fifo)));
      gate.writeSync(new TextEncoder().encode(line));
      return process;
    }
    for (const [line, expected] of [["7\n", [0, "piped"]], ["", [1, ""]]]) {
      const { code, stdout } = await (await hold(line)).done;
      assert.deepEqual([code, stdout], expected);
    }
  });
}

Deno.test("a run that is paused while it waits for the kernel lock never starts its command", {
  ignore: Deno.build.os !== "linux",
}, async () => {
  await using desk = testDesk({ config: {} });
  const mutex = await lockFile(`${desk.home}/locks.mutex`, 1000);
  const run = desk.start(["run", "--", "echo", "ran"]);
  await until("it to wait", () => new RegExp(`-> FLOCK.* ${run.pid} `).test(Deno.readTextFileSync("/proc/locks")));
  await desk.run(["pause"]);
  mutex[Symbol.dispose]();
  assert.deepEqual([(await run.done).code, run.stdout], [77, ""]);
});

Deno.test("run hands a termination signal to its command", async () => {
  await using desk = testDesk();
  const run = await holdingRun(desk, "a");
  run.kill("SIGTERM");
  assert.equal((await run.done).code, 143);
  assert.equal(await holder(desk), undefined);
});

Deno.test("revoke ends a run's command and its children before the next is let in", async () => {
  await using desk = testDesk();
  const stubborn = 'trap "" TERM; while [ -e "$HOME.open" ]; do echo a >>log; sleep 0.01; done & echo $!; wait';
  const run = desk.start(["run", "--owner", "a", "--", "sh", "-c", stubborn]);
  const child = Number(await until("the command to start", () => run.stdout));
  const next = desk.start(["run", "--owner", "b", "--", "sh", "-c", "echo b >>log"]);
  await queued(desk, "b");

  assert.equal((await desk.json(["revoke"])).revoked, "a");
  assert.equal((await next.done).code, 0);
  assert.equal(host.process(child), undefined);
  assert.match(Deno.readTextFileSync(`${desk.folder}/log`), /^(a\n)+b\n$/);
  assert.equal(journal(desk, "revoked")[0].owner, "a");
});

Deno.test("a stopped waiter is passed over, and keeps its seniority", async () => {
  await using desk = testDesk();
  await desk.run(["acquire", "--owner", "gate", "--ttl", "10m"]);
  const start = async (owner, ...command) => {
    const process = desk.start([...command.slice(0, 1), "--owner", owner, ...command.slice(1)]);
    await queued(desk, owner);
    return process;
  };
  const stopped = await start("stopped", "run", "--", "true");
  const second = await start("second", "acquire", "--ttl", "10m");
  const third = await start("third", "run", "--", "true");
  stopped.kill("SIGSTOP");
  await desk.run(["release", "--owner", "gate"]);
  assert.equal((await second.done).code, 0);

  stopped.kill("SIGCONT");
  await queued(desk, "stopped", 2);
  await desk.run(["release", "--owner", "second"]);
  await Promise.all([stopped.done, third.done]);
  assert.deepEqual(journal(desk, "claimed").map(({ owner }) => owner), ["gate", "second", "stopped", "third"]);
});

Deno.test("a run releases its turn itself when the next in line is stopped", async () => {
  await using desk = testDesk();
  const first = await holdingRun(desk, "first");
  const next = desk.start(["run", "--owner", "next", "--", "true"]);
  await queued(desk, "next");
  // Under the kernel lock, or it might be stopped while it has that.
  {
    using _mutex = await lockFile(`${desk.home}/locks.mutex`, 60_000);
    Deno.kill(next.pid, "SIGSTOP");
    await until(
      "it to stop",
      async () => /^T/.test((await desk.spawn(["ps", "-o", "stat=", "-p", `${next.pid}`]).done).stdout),
    );
  }
  Deno.kill(first.command, "SIGKILL");
  await first.done;
  assert.deepEqual(journal(desk, "released").map(({ owner }) => owner), ["first"]);
  Deno.kill(next.pid, "SIGCONT");
  assert.equal((await next.done).code, 0);
});

Deno.test("a pause refuses every waiter, however far back", async () => {
  await using desk = testDesk();
  await holdingRun(desk, "holder");
  const waiters = [];
  for (const owner of ["a", "b", "c"]) {
    waiters.push(desk.start(["run", "--owner", owner, "--wait", "1m", "--", "true"]));
    await queued(desk, owner);
  }
  await desk.run(["pause"]);
  await until("all to be refused", () => journal(desk, "refused").length === 3, 30_000);
  for (const waiter of waiters) assert.equal((await waiter.done).code, 77);
});
