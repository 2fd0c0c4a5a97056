// The plugin that `setup` writes, given what opencode was seen to give one.
import assert from "node:assert/strict";
import { testDesk, until } from "../support/hotdesk.ts";
import { holder, journal } from "../support/turns.ts";
import captured from "./payloads/opencode.json" with { type: "json" };

const { events } = captured;
const { sessionID: SESSION } = events["tool.execute.before"].input;
const FAILING = { input: { ...events["message.part.updated.error"].properties.part, sessionID: SESSION }, output: {} };
const calls = async (desk) => (await desk.json(["status"])).locks.at(-1)?.calls;

/** The plugin starts hotdesk with this process's variables, so they are the desk's for a `using` scope. */
async function loadPlugin(desk) {
  await desk.run(["setup", "opencode"]);
  const saved = Deno.env.toObject();
  const become = (env) => {
    Object.keys(Deno.env.toObject()).forEach((name) => Deno.env.delete(name));
    Object.entries(env).forEach(([name, value]) => Deno.env.set(name, value));
  };
  const source = Deno.readTextFileSync(`${desk.folder}/.config/opencode/plugins/hotdesk.js`);
  const plugin = await (await import(`data:text/javascript,${encodeURIComponent(source)}`)).Hotdesk({
    directory: desk.folder,
  });
  become(desk.env);
  return {
    call: (hook, { input, output } = events[hook]) => plugin[hook](input, output),
    event: (event) => plugin.event({ event }),
    dispose: plugin.dispose,
    [Symbol.dispose]: () => become(saved),
  };
}

Deno.test("a call takes a turn, a success or a failure closes it, and an idle session releases it", async () => {
  await using desk = testDesk();
  using plugin = await loadPlugin(desk);
  await plugin.call("tool.execute.before", events["tool.execute.before.shell"]);
  assert.equal(await calls(desk), undefined);
  await plugin.call("tool.execute.before");
  assert.deepEqual([await holder(desk), await calls(desk)], [`opencode:${SESSION}`, 1]);
  await plugin.call("tool.execute.after", events["tool.execute.before"]);
  assert.equal(await calls(desk), 0);
  await plugin.event(events["session.idle"]);
  await plugin.call("tool.execute.before", FAILING);
  await plugin.event(events["message.part.updated.error"]);
  assert.equal(await calls(desk), 0);
  await plugin.dispose();
  assert.equal(await calls(desk), undefined);
});

Deno.test("a subagent is one owner in its tools and its shell", async () => {
  await using desk = testDesk();
  using plugin = await loadPlugin(desk);
  await plugin.event(events["session.created.subagent"]);
  await plugin.call("tool.execute.before", events["tool.execute.before.subagent"]);
  const env = {};
  await plugin.call("shell.env", { ...events["shell.env.subagent"], output: { env } });
  const { owner } = await desk.json(["acquire", "--wait", "0"], { env });
  assert.deepEqual([owner.split("/").length, await holder(desk)], [2, owner]);
  await plugin.event(events["session.idle.subagent"]);
  assert.equal(await holder(desk), undefined);
});

Deno.test("a denial is thrown with its reason, and Esc takes a waiting call out of the queue", async () => {
  await using desk = testDesk();
  using plugin = await loadPlugin(desk);
  await desk.run(["acquire", "--owner", "other", "--ttl", "10m"]);
  const waiting = assert.rejects(plugin.call("tool.execute.before", FAILING));
  await until("the call to queue", () => journal(desk, "conflict").length > 0);
  await plugin.event(events["message.part.updated.error"]);
  await waiting;
  await desk.run(["release", "--owner", "other"]);
  await desk.run(["pause"]);
  await assert.rejects(plugin.call("tool.execute.before", FAILING), /hotdesk: the person has paused this desk/);
  assert.equal(await holder(desk), undefined);
});
