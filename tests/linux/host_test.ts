import assert from "node:assert/strict";
import { openHost } from "../../src/host/open_host.ts";
import { testDesk } from "../support/hotdesk.ts";

Deno.test("a process's environment is read whatever bytes it holds, and is empty once the process has gone", {
  ignore: Deno.build.os !== "linux",
}, async () => {
  await using desk = testDesk();
  const host = await openHost();
  const script = `exec env -i 'a.b=c=\né' EMPTY= BYTES="$(printf '\\377')" /bin/sleep 600`;
  const { pid, until, kill, done } = desk.spawn(["sh", "-c", script]);
  await until("it had its variables", () => host.environment(pid).has("a.b"));
  assert.deepEqual([...host.environment(pid)], [["a.b", "c=\né"], ["EMPTY", ""], ["BYTES", "\ufffd"]]);
  kill();
  await done;
  assert.equal(host.environment(pid).size, 0);
});
