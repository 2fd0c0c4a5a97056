import assert from "node:assert/strict";
import { removeFile } from "../../src/base/files.ts";
import { lockFile } from "../../src/base/file_lock.ts";
import { DEFAULT_CONFIG } from "../../src/config/config.ts";
import { testDesk, until } from "../support/hotdesk.ts";
import { agent, holder, holdingRun, journal, lockFiles, queued } from "../support/turns.ts";

Deno.test("acquire, status and release hand a turn on, with rising tokens", async () => {
  await using desk = testDesk({ config: { ttl: "10m" } });
  const first = await desk.json(["acquire", "--owner", "a", "--reason", "filling the form"]);
  assert.deepEqual(first, { ok: true, resource: "foreground", owner: "a", token: 1, exit: 0 });
  assert.equal((await desk.json(["acquire", "--owner", "a"])).token, 1);

  const waiter = desk.start(["acquire", "--json"], { env: { HOTDESK_OWNER: "b" } });
  await queued(desk, "b");
  const { paused, locks: [lock] } = await desk.json(["status"]);
  assert.deepEqual([paused, lock.owner, lock.token, lock.waiters.map(({ owner }) => owner)], [false, "a", 1, ["b"]]);

  assert.deepEqual((await desk.json(["release", "--owner", "c"])).released, []);
  assert.deepEqual((await desk.json(["release", "--owner", "a"])).released, ["foreground"]);
  assert.equal(JSON.parse((await waiter.done).stdout).token, 2);
  assert.equal(Deno.statSync(desk.home).mode & 0o777, 0o700);
});

Deno.test("a busy error names the holder, its purpose and age, the place in line, and what to do", async () => {
  await using desk = testDesk({ config: { ttl: "10m" } });
  await desk.run(["acquire", "--owner", "a", "--reason", "filling the form"]);
  desk.start(["acquire", "--owner", "b"]);
  await queued(desk, "b");
  const { exit, error } = await desk.json(["acquire", "--owner", "c", "--wait", "0"]);
  assert.deepEqual([exit, error.code, error.retry], [75, "busy", "safe"]);
  assert.match(error.message, /^foreground is held by a \("filling the form", \d+m?s\); you are 2nd in line$/);
  assert.match(error.hint, /Retry.*background window/);
});

Deno.test("asking again keeps the ttl that was first asked for", async () => {
  await using desk = testDesk({ config: { ttl: "1ms" } });
  await desk.run(["acquire", "--owner", "a", "--ttl", "10m"]);
  await desk.run(["acquire", "--owner", "a"]);
  assert.equal(await holder(desk), "a");
});

Deno.test("one that gave up keeps its place", async () => {
  await using desk = testDesk({ config: { ttl: "10m" } });
  await desk.run(["acquire", "--owner", "a"]);
  await desk.run(["acquire", "--owner", "early", "--wait", "50ms"]);
  desk.start(["acquire", "--owner", "late"]);
  await queued(desk, "late");
  assert.equal((await desk.json(["acquire", "--owner", "early", "--wait", "0"])).error.place, 1);
});

Deno.test("an idle holder loses the turn at its ttl, and a dead one at once", async () => {
  await using desk = testDesk({ config: { ttl: "10m" } });
  await desk.run(["acquire", "--owner", "idle", "--ttl", "300ms"]);
  const process = desk.spawn(["sleep", "600"]);
  assert.equal((await desk.json(["acquire", "--owner", "mortal", "--pid", process.pid])).token, 2);
  const successor = desk.start(["acquire", "--owner", "next"]);
  await queued(desk, "next");
  process.kill("SIGKILL");
  assert.equal((await successor.done).code, 0);
  assert.deepEqual(journal(desk, "expired").map(({ owner, cause }) => [owner, cause]), [["idle", "ttl"], [
    "mortal",
    "died",
  ]]);
  assert.ok(journal(desk, "claimed")[2].waitedMs < DEFAULT_CONFIG.wait, "it was served only by its last attempt");
});

Deno.test("a holder whose pid now belongs to another process, or who is from another boot, is reclaimed", async () => {
  for (const [from, to] of [[/"started":"\d+"/g, '"started":"1"'], [/(?<="boot":"|turn1_1_)[\w-]{8}/, "00000000"]]) {
    await using desk = testDesk({ config: { ttl: "10m" } });
    await desk.run(["acquire", "--owner", "a", "--pid", Deno.pid]);
    for (const path of lockFiles(desk)) {
      Deno.writeTextFileSync(path, Deno.readTextFileSync(path).replace(from, to));
      Deno.renameSync(path, path.replace(from, to));
    }
    assert.equal((await desk.json(["acquire", "--owner", "b", "--wait", "0"])).token, 2);
  }
});

Deno.test("damaged files neither free a turn nor wedge it", async () => {
  for (const damage of ["", '{"format":1,"bo', '{"format":1}', "\0\0\0"]) {
    await using desk = testDesk({ config: { ttl: "10m" } });
    await desk.run(["acquire", "--owner", "a"]);
    for (const path of lockFiles(desk)) Deno.writeTextFileSync(path, damage);
    assert.equal((await desk.json(["acquire", "--owner", "b", "--wait", "0"])).exit, 75);
    assert.deepEqual((await desk.json(["release", "--owner", "a"])).released, ["foreground"]);
    for (const path of lockFiles(desk)) Deno.writeTextFileSync(path, damage);
    assert.equal((await desk.json(["acquire", "--owner", "b", "--wait", "0"])).token, 2);
  }
});

Deno.test("an open hook call outlives damaged files, and can still be closed", async () => {
  await using desk = testDesk({ config: { ttl: "50ms" } });
  const a = agent(desk, "a");
  await a.before();
  for (const path of lockFiles(desk)) Deno.truncateSync(path);
  assert.equal((await desk.json(["acquire", "--wait", "300ms"])).exit, 75);
  await a.after();
  assert.equal((await desk.json(["acquire", "--wait", "60s"])).token, 2);
});

Deno.test("a run that is killed inside an acquired turn leaves that turn to expire", async () => {
  await using desk = testDesk({ config: { ttl: "10m" } });
  await desk.run(["acquire", "--owner", "a"]);
  const run = await holdingRun(desk, "a");
  await desk.run(["acquire", "--owner", "a", "--ttl", "200ms"]);
  const waiter = desk.start(["acquire", "--owner", "b", "--wait", "60s"]);
  await queued(desk, "b");
  run.kill("SIGKILL");
  Deno.kill(run.command, "SIGKILL");
  assert.equal((await waiter.done).code, 0);
  assert.ok(journal(desk, "claimed")[1].waitedMs < 60_000, "it was served only by its last attempt");
});

Deno.test("a run's turn and its queue outlive damaged files", async () => {
  await using desk = testDesk();
  const run = await holdingRun(desk, "a");
  const waiter = desk.start(["run", "--owner", "b", "--", "echo", "ran"]);
  await queued(desk, "b");
  for (const path of lockFiles(desk)) Deno.truncateSync(path);
  await queued(desk, "b", 2);
  assert.equal(waiter.stdout, "");
  Deno.kill(run.command, "SIGKILL");
  assert.equal((await waiter.done).stdout, "ran\n");
});

Deno.test("any name is just a name", async () => {
  await using desk = testDesk({ config: { ttl: "10m" } });
  const names = ["../x", "a b", "/etc/passwd", "日本語🙂", "Case", "case", "__proto__", "n".repeat(500), "\x1b[2Jx"];
  for (const name of names) assert.equal((await desk.json(["acquire", name, "--owner", name])).resource, name);
  const { locks } = await desk.json(["status"]);
  assert.deepEqual(locks.map(({ resource, owner }) => [resource, owner]), names.toSorted().map((name) => [name, name]));
  assert.deepEqual(Array.from(Deno.readDirSync(desk.folder), ({ name }) => name), [".hotdesk"]);
  assert.ok(!(await desk.run(["status"])).stdout.includes("\x1b"));
});

Deno.test("taking a name that hotdesk uses makes nobody an operator or an app's one copy", async () => {
  await using desk = testDesk({ config: { ttl: "10m" } });
  for (const name of ["operator:serve", "instance:notes"]) await desk.run(["acquire", name, "--pid", Deno.pid]);
  assert.equal((await desk.run(["run", "--", "true"])).code, 0);
  assert.equal((await desk.run(["instance", "notes", "--", "echo", "started"])).stdout, "started\n");
});

Deno.test("run refuses the names of instances and the operator", async () => {
  await using desk = testDesk();
  for (const name of ["instance:notes", "operator:serve"]) {
    const { code, stdout, stderr } = await desk.run(["run", "--resource", name, "--", "echo", "ran"]);
    assert.deepEqual([code, stdout], [2, ""]);
    assert.match(stderr, /reserved/);
  }
});

Deno.test("a resource's files go with its last holder, and its tokens still rise", async () => {
  await using desk = testDesk({ config: { ttl: "10m" } });
  const { token } = await desk.json(["acquire", "db"]);
  await desk.run(["acquire", "cache"]);
  assert.deepEqual((await desk.json(["release", "--all"])).released, ["cache", "db"]);
  assert.deepEqual(lockFiles(desk), []);
  assert.ok((await desk.json(["acquire", "db"])).token > token);
});

Deno.test("pause refuses new and waiting requests until resume", async () => {
  await using desk = testDesk({ config: { ttl: "10m" } });
  await desk.run(["acquire", "--owner", "a"]);
  const waiter = desk.start(["acquire", "--owner", "b"]);
  await queued(desk, "b");
  await desk.run(["pause"]);
  assert.equal((await waiter.done).code, 77);
  const refused = await desk.json(["run", "--resource", "db", "--", "true"]);
  assert.deepEqual([refused.exit, refused.error.code, refused.decision], [77, "paused", "block"]);
  assert.equal((await desk.json(["status"])).paused, true);
  await desk.run(["resume"]);
  assert.equal((await desk.run(["acquire", "--owner", "a"])).code, 0);

  assert.ok((await desk.json(["pause", "--for", "200ms"])).until);
  await until("the pause to end", async () => !(await desk.json(["status"])).paused);
});

Deno.test("a process that sits on the kernel lock costs a deadline, not a hang", async () => {
  await using desk = testDesk({ config: {} });
  {
    using _mutex = await lockFile(`${desk.home}/locks.mutex`, 1000);
    const { exit, error } = await desk.json(["acquire", "--wait", "0"]);
    assert.deepEqual([exit, error.code], [75, "busy"]);
    assert.match(error.message, /locks\.mutex/);
  }
  assert.equal(await holder(desk), undefined);
});

Deno.test("a state folder that cannot be written is named, with the way out of a sandbox", async () => {
  await using desk = testDesk({ env: { HOTDESK_HOME: "/dev/null/desk" } });
  const { exit, error } = await desk.json(["acquire"]);
  assert.deepEqual([exit, error.code], [1, "state_unavailable"]);
  assert.match(`${error.message} ${error.hint}`, /\/dev\/null\/desk.*hotdesk mcp/);
});

Deno.test("a turn whose release could not be saved is still held once its files are torn", async () => {
  await using desk = testDesk({ config: { ttl: "10m" } });
  await desk.run(["acquire", "--owner", "a"]);
  const obstacle = lockFiles(desk)[0].replace(/[^/]*$/, "state.draft");
  Deno.mkdirSync(obstacle);
  assert.equal((await desk.json(["release", "--owner", "a"])).error.code, "state_unavailable");
  removeFile(obstacle);
  assert.equal((await desk.json(["acquire", "--owner", "a"])).token, 1);
  for (const path of lockFiles(desk)) Deno.truncateSync(path);
  assert.equal((await desk.json(["acquire", "--owner", "b", "--wait", 0])).exit, 75);
});

Deno.test("a holder can still release a turn whose files were torn twice", async () => {
  await using desk = testDesk({ config: { ttl: "10m" } });
  await desk.run(["acquire", "--owner", "a"]);
  for (const _ of [1, 2]) {
    for (const path of lockFiles(desk)) Deno.truncateSync(path);
    assert.equal((await desk.json(["acquire", "--owner", "b", "--wait", 0])).exit, 75);
  }
  assert.equal((await desk.json(["acquire", "--owner", "a", "--wait", 0])).token, 1);
  assert.deepEqual((await desk.json(["release", "--owner", "a"])).released, ["foreground"]);
});
