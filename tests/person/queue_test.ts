// Rules 4 and 7: the person wins against a queue, and slow agents still finish.
import assert from "node:assert/strict";
import { listFolder } from "../../src/base/files.ts";
import { ON_DESKTOP } from "../support/desktop.ts";
import { until } from "../support/hotdesk.ts";
import { agent, DESKTOP_TOOL, journal } from "../support/turns.ts";
import { startTyping } from "../support/typist.ts";
import { piped } from "../swarm/scene.ts";
import { personScene } from "./scene.ts";

const turnsOn = (desk) => journal(desk, "claimed").filter(({ resource }) => resource === "foreground").length;

for (const physical of [false, true]) {
  Deno.test(
    `a person who starts typing${physical ? " on a physical keyboard" : ""} stops a queue`,
    ON_DESKTOP,
    async () => {
      await using scene = await personScene();
      const { desk, desktop, person } = scene;
      const target = await desktop.openPerson({ title: "Target" });
      await desktop.activate(person.id);
      let isLooping = true;
      const script =
        'xdotool windowactivate --sync "$0"; sleep 0.5; while [ -e stay ]; do touch staying; sleep 0.05; done';
      const command = ["sh", "-c", script, target.id.slice(1)];
      const loops = ["a", "b", "c"].map(async (owner) => {
        while (isLooping) assert.equal((await desk.run(["run", "--owner", owner, "--", ...command])).code, 0);
      });
      await until("the queue to be going round", () => turnsOn(desk) >= 4);

      // They begin during a call. Between two, their window may be back for a moment, with the next call already let in.
      Deno.writeTextFileSync(`${desk.folder}/stay`, "");
      await until("a call to stay open", () => listFolder(desk.folder).includes("staying"));
      const typist = await startTyping(desktop, { physical });
      const turnsBefore = turnsOn(desk);
      await until("their first key", () => target.text);
      Deno.removeSync(`${desk.folder}/stay`);
      await until("the person's window to get a key", () => person.text);
      // For twice as long as agents wait for quiet.
      await until("more keys", () => person.text.length > 32);
      const [turns, { locks }] = [turnsOn(desk) - turnsBefore, await desk.json(["status"])];
      await typist.stop();
      isLooping = false;
      assert.ok(turns <= 2, `${turns} more turns`);
      assert.deepEqual([locks[0].owner, locks[0].waiters.length], [null, 3]);
      await until("the person's last key", () => typist.typed.endsWith(person.text));
      assert.equal(target.text + person.text, typist.typed, "once their window was back, it got every key");
      await Promise.all(loops);
      await scene.personIsBack();
    },
  );
}

Deno.test("a person who starts typing stops a batch's real keys, and the rest wait", ON_DESKTOP, async () => {
  const page = `<input autofocus aria-label="Field" onkeydown="report('key', event.key)">`;
  await using scene = await personScene({ "/keys": page });
  const { desk, desktop, person, site } = scene;
  const names = Array.from({ length: 12 }, (_, at) => `t${at}`);
  const press = { do: "key", combo: "0", activate: true, reason: "a test" };
  const tasks = names.map((name) => ({
    name,
    url: site.url(`/keys?${name}`),
    steps: [press, press, { do: "read-page" }],
  }));
  const keysIn = (name) =>
    site.received(`/keys?${name}`).filter(({ control }) => control === "key").map(({ value }) => value);
  const running = desk.json(["batch", "-", "--jobs", 4], piped(tasks));
  await until("a task to be halfway", () => names.some((name) => keysIn(name).length === 1));

  const typist = await startTyping(desktop);
  await until("the person's window to get a key", () => person.text);
  const turnsBefore = turnsOn(desk);
  await until("more keys", () => person.text.length > 32);
  const turns = turnsOn(desk) - turnsBefore;
  await typist.stop();
  const result = await running;

  const touched = names.filter((name) => keysIn(name).some((key) => key !== "0"));
  const failed = result.tasks.filter(({ status }) => status !== "done");
  assert.ok(touched.length <= 1 && typist.typed.endsWith(person.text) && turns === 0, `${touched}, ${turns} turns`);
  assert.ok(failed.length <= 1 && failed.every(({ error }) => error.code === "interrupted"), JSON.stringify(failed));
  for (const name of touched) assert.ok(failed.some((task) => task.name === name), `${name} has the person's keys`);
});

Deno.test("an action stops at input that it did not send, and the person's window comes back", ON_DESKTOP, async () => {
  await using scene = await personScene();
  const { desk, desktop, person } = scene;
  const app = await desktop.openApp("input_log");
  await desktop.activate(app.window);
  await desktop.activate(person.id);
  const keys = () => app.received().filter(({ value }) => value === "key").length;
  const text = "0123456789".repeat(2000);
  const typing = desk.json([
    "type",
    "--target",
    "Field",
    text,
    "--window",
    app.window,
    "--activate",
    "--reason",
    "a test",
  ]);
  await until("the action's first keys", () => keys() > 0);
  await desktop.type("x");
  assert.match((await typing).error.message, /the person used the keyboard/);
  assert.equal(await desktop.front(), person.id);
  assert.ok(keys() < text.length);
});

Deno.test("two agents that think for longer than the ttl both finish", ON_DESKTOP, async () => {
  await using scene = await personScene({}, { ttl: "200ms" });
  const { desk, desktop, person } = scene;
  const windows = [await desktop.openPerson({ title: "A" }), await desktop.openPerson({ title: "B" })];
  await desktop.activate(person.id);
  const CALLS = 5;
  const denials = await Promise.all(windows.map(async (window, at) => {
    const slow = agent(desk, `slow${at}`, { env: { HOTDESK_OWNER: undefined } });
    let denied = 0;
    while (window.text.length < CALLS && denied <= CALLS) {
      const { code, stderr } = await slow.before(DESKTOP_TOOL);
      if (code === 0) {
        const before = window.text;
        await desktop.activate(window.id);
        await desktop.type("k");
        await until("the key", () => window.text !== before);
        await slow.after();
      } else assert.match(stderr, /Look again/), denied++;
      await new Promise((thought) => setTimeout(thought, 700));
    }
    await slow.stop();
    return denied;
  }));
  assert.deepEqual([...windows, person].map(({ text }) => text), ["k".repeat(CALLS), "k".repeat(CALLS), ""]);
  assert.ok(denials.some(Boolean) && denials.every((denied) => denied <= CALLS / 2), `denials: ${denials}`);
  await scene.personIsBack();
});
