import assert from "node:assert/strict";
import { ROTATE_BYTES } from "../../src/journal/journal.ts";
import { drawTimeline } from "../../src/journal/timeline.ts";
import { testDesk, until } from "../support/hotdesk.ts";
import { queued } from "../support/turns.ts";

const lines = (text) => text.split("\n").slice(0, -1).map((line) => JSON.parse(line));
const append = (desk, text) => Deno.writeTextFileSync(`${desk.home}/journal.jsonl`, text, { append: true });

Deno.test("events lists each request, grant, conflict, refusal and release", async () => {
  await using desk = testDesk({ config: { ttl: "10m" } });
  append(desk, '{"format":1,"at":"2020-01-01T00:00:00Z","event":"paused"}\n{"format":1,"at":"torn');
  await desk.run(["acquire", "--owner", "a", "--reason", "the form"]);
  await desk.run(["acquire", "--owner", "b", "--wait", "0"]);
  await desk.run(["release", "--owner", "a"]);
  const { events } = await desk.json(["events", "--since", "1h"]);
  assert.deepEqual(events.map(({ event, owner }) => `${event} ${owner}`), [
    "requested a",
    "claimed a",
    "requested b",
    "conflict b",
    "refused b",
    "released a",
  ]);
  assert.match((await desk.run(["events"])).stdout, /paused\n.*\n\d\d:\d\d:\d\d claimed {3}foreground a "the form"\n/);
  assert.match(
    (await desk.run(["events", "--since", "1h", "--timeline"])).stdout,
    /^foreground\n {2}a ░*█+\n {2}b +░+\n/,
  );
});

Deno.test("the journal rotates by size, and a follower misses nothing across that", async () => {
  await using desk = testDesk({ config: {} });
  await desk.run(["pause"]);
  const follower = desk.start(["events", "--follow", "--json"]);
  await until("the first event", () => follower.stdout);
  append(desk, `${" ".repeat(ROTATE_BYTES)}\n`);
  await desk.run(["resume"]);
  await desk.run(["pause"]);
  await until("the later events", () => lines(follower.stdout).length === 3);
  assert.deepEqual(lines(follower.stdout).map(({ event }) => event), ["paused", "resumed", "paused"]);
  assert.equal(lines(Deno.readTextFileSync(`${desk.home}/journal.jsonl`)).length, 1);
  follower.kill("SIGINT");
  assert.equal((await follower.done).code, 0);
});

Deno.test("status --watch prints each change", async () => {
  await using desk = testDesk({ config: { ttl: "10m" } });
  const watcher = desk.start(["status", "--watch"]);
  await until("the first view", () => watcher.stdout.includes("nothing is held"));
  await desk.run(["acquire", "--owner", "a", "--reason", "the form"]);
  desk.start(["acquire", "--owner", "b"]);
  await until("the queue to show", () => /foreground: a \("the form", \w+\)\n {2}1\. b/.test(watcher.stdout));
  assert.equal(watcher.stdout.split("nothing is held").length, 2);
});

Deno.test("the timeline draws holds and waits to scale", () => {
  const entries = [[0, "claimed", "a"], [2, "requested", "b"], [5, "released", "a"], [5, "claimed", "b"]]
    .map(([second, event, owner]) => ({ at: new Date(second * 1000).toISOString(), event, owner, resource: "db" }));
  const drawn = drawTimeline(entries, { from: 0, now: 10_000, columns: 15, label: (owner) => owner });
  assert.deepEqual(drawn.split("\n").slice(0, 3), ["db", "  a █████", "  b   ░░░█████"]);
});

Deno.test("notify gets each lock event, an expiry included, and a hanging one delays no turn", async () => {
  const notify = 'cat >>"$HOME/mail"; while [ -e "$HOME.open" ]; do sleep 0.2; done';
  await using desk = testDesk({ config: { notify, ttl: "10m" } });
  await desk.run(["acquire", "--owner", "a"]);
  const waiter = desk.start(["acquire", "--owner", "b", "--ttl", "100ms"]);
  await queued(desk, "b");
  await desk.run(["release", "--owner", "a"]);
  assert.equal((await waiter.done).code, 0);
  const mail = () =>
    lines(Deno.readTextFileSync(`${desk.folder}/mail`)).map(({ event, owner, cause = "" }) =>
      `${event} ${owner} ${cause}`.trim()
    );
  await until("seven events", () => mail().length === 7);
  assert.deepEqual(mail().sort(), [
    "claimed a",
    "claimed b",
    "conflict b",
    "released a done",
    "released b ttl",
    "requested a",
    "requested b",
  ]);
});

Deno.test("a notify command that is missing or fails harms no turn", async () => {
  for (const notify of [["/no/such/program"], "exit 1"]) {
    await using desk = testDesk({ config: { notify } });
    assert.deepEqual(await desk.run(["run", "--", "echo", "ran"]), {
      code: 0,
      signal: null,
      stdout: "ran\n",
      stderr: "",
    });
  }
});
