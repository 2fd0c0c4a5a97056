import assert from "node:assert/strict";
import { ifExists } from "../../src/base/files.ts";
import { findProgram } from "../../src/base/find_program.ts";
import { openHost } from "../../src/host/open_host.ts";
import { ON_DESKTOP, testDesktop } from "../support/desktop.ts";
import { PROGRAM, testDesk, until } from "../support/hotdesk.ts";
import { BROWSER_TOOL } from "../support/turns.ts";

const host = await openHost();
const WITH_FLOCK = { ignore: !findProgram("flock", Deno.env.get("PATH")) };
const keeperOf = (desk) => JSON.parse(Deno.readTextFileSync(`${desk.home}/screen.json`)).focus.keeper;

/** Runs hotdesk with job.lock locked on a low descriptor and open on a high one, and checks that it ends up free. */
async function assertFreesLock(desk, args, options) {
  const job = `exec 3>job.lock 200>&3; flock 3; BYTES=$'\\xff' exec "$@"`;
  const { code, stderr } = await desk.spawn(["bash", "-c", job, "job", ...PROGRAM, ...args], options).done;
  assert.equal(code, 0, stderr);
  assert.equal((await desk.spawn(["flock", "--nonblock", "job.lock", "true"]).done).code, 0);
}

const hookEvent = { session_id: "s", hook_event_name: "PreToolUse", tool_name: BROWSER_TOOL, tool_use_id: "1" };

for (const [command, options] of [["acquire"], ["hook", { stdin: JSON.stringify(hookEvent) }]]) {
  Deno.test(
    `the keeper and notify command that ${command} starts do not keep its caller's lock`,
    WITH_FLOCK,
    async () => {
      const notify = ["sh", "-c", 'touch "$HOME/notified"; while [ -e "$HOME.open" ]; do sleep 0.1; done'];
      await using desk = testDesk({ config: { ttl: "10m", notify } });
      await assertFreesLock(desk, [command], options);
      await until("the notify command", () => ifExists(() => Deno.statSync(`${desk.folder}/notified`)));
      assert.ok(host.process(keeperOf(desk).process.pid));
    },
  );
}

Deno.test("a browser does not keep the lock of the job that opened it", ON_DESKTOP, async () => {
  await using desktop = await testDesktop();
  await using desk = testDesk({ env: desktop.env });
  await assertFreesLock(desk, ["window", "open", "about:blank"]);
});

Deno.test("a keeper goes on with the defaults when the config breaks during a turn", async () => {
  await using desk = testDesk({ config: { ttl: "10m", notify: ["true"] } });
  await desk.run(["acquire", "db", "--pid", Deno.pid]);
  assert.ok(keeperOf(desk));
  Deno.writeTextFileSync(`${desk.home}/config.json`, "{ torn");
  // The defaults have no notify, which was all that needed it. One that crashed or got stuck would not sign off.
  await until("the keeper to sign off", () => !keeperOf(desk));
});
