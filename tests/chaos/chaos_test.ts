import assert from "node:assert/strict";
import { Crowd } from "../../scripts/chaos/crowd.ts";
import { Observer } from "../../scripts/chaos/observer.ts";
import { ifExists } from "../../src/base/files.ts";
import { QUICK, ROOT, testDesk, until } from "../support/hotdesk.ts";

Deno.test("turns never overlap under kills, stops and damaged state, nor in 200 races for a stale lock", {
  ignore: Deno.build.os !== "linux" || QUICK,
}, async () => {
  await using desk = testDesk();
  const chaos = [Deno.execPath(), "run", "--allow-all", `${ROOT}/scripts/chaos/main.ts`];
  const { code, stdout, stderr } = await desk.spawn([...chaos, "--processes", 6, "--turns", 100]).done;
  assert.equal(code, 0, stdout + stderr);
  assert.match(stdout, /every state file truncated: \d/);
  assert.match(stdout, /disk full: \d|skipped: the full disk/);
  assert.match(stdout, /\b4000 turns, 0 overlaps/);
});

Deno.test("a stopped command is continued even though its `run` was killed meanwhile", async () => {
  await using desk = testDesk();
  const [log, go] = [`${desk.folder}/log`, `${desk.folder}/go`];
  const script = `(echo began >>"$LOG"; until [ -e "$0" ]; do sleep 0.01; done; echo "ended $NAME" >>"$LOG") & wait`;
  await using crowd = new Crowd({ program: ["sh", "-c", script, go], home: desk.home, observer: new Observer(log) }, 1);
  const [victim] = crowd.living.values();
  const logged = (text) => ifExists(() => Deno.readTextFileSync(log))?.includes(text);
  await until("the command", () => logged("began"));
  crowd.signal(victim, "SIGSTOP");
  crowd.signal(victim, "SIGKILL", "leader");
  await until("the kill", () => !crowd.living.has(victim.name));
  crowd.signal(victim, "SIGCONT");
  Deno.writeTextFileSync(go, "");
  await until("the command to end", () => logged(`ended ${victim.name}\n`));
});

function judge(...lines) {
  const observer = new Observer("");
  lines.forEach((line) => observer.judge(line));
  return [observer.overlaps.length, observer.badTokens.length];
}

Deno.test("the observer counts a section that begins inside another", () => {
  assert.deepEqual(judge("enter a.1 1", "leave a.1", "enter b.1 2", "leave b.1"), [0, 0]);
  assert.deepEqual(judge("enter a.1 1", "enter b.1 2", "leave a.1", "leave b.1"), [1, 0]);
});

Deno.test("the observer ends a section at its kill, unless it is heard from again", () => {
  assert.deepEqual(judge("enter a.1 1", "kill a.1", "enter b.1 2"), [0, 0]);
  assert.deepEqual(judge("enter a.1 1", "kill a.1", "enter b.1 2", "leave a.1"), [1, 0]);
});

Deno.test("the observer counts a token that falls or is shared", () => {
  assert.deepEqual(judge("enter a.1 2", "leave a.1", "enter b.1 2", "leave b.1", "enter c.1 1"), [0, 2]);
});

Deno.test("the observer excuses nothing once the desk has recovered from a wipe", () => {
  assert.deepEqual(judge("enter a.1 9", "wipe", "enter b.1 1", "leave a.1", "recovered", "enter c.1 2"), [1, 0]);
});
