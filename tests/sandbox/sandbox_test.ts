import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { openHost } from "../../src/host/open_host.ts";
import { liveness, withDescendants } from "../../src/host/processes.ts";
import { PROGRAM, testDesk, until } from "../support/hotdesk.ts";
import { ON_DESKTOP } from "../support/desktop.ts";

const shell = (script) => ["sandbox", "--", "sh", "-c", script];

/** A sandbox whose command waits, with a child that ignores SIGTERM. */
async function waitingSandbox(desk) {
  const running = desk.start(
    shell(`(trap '' TERM; exec sleep 600) & echo "$HOTDESK_SANDBOX $DISPLAY"; exec sleep 600`),
  );
  await until("the sandbox to start", () => running.stdout.endsWith("\n"));
  const [folder, display] = running.stdout.trim().split(" ");
  return { running, folder, display };
}

Deno.test("sandbox runs a command on a desk of its own, and passes on its exit code", ON_DESKTOP, async () => {
  await using desk = testDesk({ env: { HOTDESK_ATTENDED: "0", HOTDESK_TOKEN: "7" } });
  const script =
    `xdotool get_desktop; echo "$HOME $HOTDESK_ATTENDED \${HOTDESK_TOKEN-none}"; echo "$HOTDESK_HOME"; exit 42`;
  const { code, stdout, stderr } = await desk.run(shell(script));
  const [workspace, variables, home] = stdout.split("\n");
  assert.deepEqual([code, stderr, workspace, variables], [42, "", "0", `${desk.folder} 1 none`]);
  assert.match(home, /^\/tmp\/hotdesk-sandbox-/);
  assert.ok(!existsSync(home));
});

Deno.test("a command that does not exist exits 127", ON_DESKTOP, async () => {
  await using desk = testDesk();
  const { code, stderr } = await desk.run(["sandbox", "--", "no-such-program"]);
  assert.equal(code, 127);
  assert.match(stderr, /no-such-program/);
});

Deno.test("sandboxes side by side keep each other out, and leave nothing after any signal", ON_DESKTOP, async () => {
  await using desk = testDesk();
  const host = await openHost();
  const signals = ["SIGTERM", "SIGINT", "SIGHUP", "SIGKILL"];
  const sandboxes = await Promise.all(signals.map(() => waitingSandbox(desk)));
  assert.equal(new Set(sandboxes.map(({ display }) => display)).size, signals.length);

  const connect = async (to, cookieOf) => {
    const env = { DISPLAY: to.display, XAUTHORITY: `${cookieOf.folder}/Xauthority` };
    return (await desk.spawn(["xdotool", "get_desktop"], { env }).done).code === 0;
  };
  assert.deepEqual([await connect(sandboxes[0], sandboxes[0]), await connect(sandboxes[0], sandboxes[1])], [
    true,
    false,
  ]);
  assert.equal(Deno.statSync(sandboxes[0].folder).mode & 0o077, 0);

  await Promise.all(sandboxes.map(async ({ running, folder }, i) => {
    const started = withDescendants(host, [host.process(running.pid).id]);
    assert.ok(started.length >= 6);
    running.kill(signals[i]);
    const gone = () => !existsSync(folder) && started.every((id) => liveness(host, id) === "dead");
    await until(`everything to go after ${signals[i]}`, gone);
  }));
});

Deno.test("missing programs are named with their packages", ON_DESKTOP, async () => {
  await using desk = testDesk({ env: { PATH: "/nowhere" } });
  const { code, stderr } = await desk.run(["sandbox", "--", "true"]);
  assert.equal(code, 1);
  assert.match(stderr, /needs Xvfb, openbox, dbus-daemon[^]*apt-get install xvfb openbox dbus/);
});

Deno.test("on macOS, sandbox says what to use instead", { ignore: Deno.build.os !== "darwin" }, async () => {
  await using desk = testDesk();
  const { code, stderr } = await desk.run(["sandbox", "--", "true"]);
  assert.equal(code, 1);
  assert.match(stderr, /background windows/);
});

Deno.test("a new sandbox has no person to wait for, until there is input", ON_DESKTOP, async () => {
  await using desk = testDesk();
  const script = `for desk in untouched touched; do
    mkdir $desk; echo '{"humanQuiet":"1h"}' >$desk/config.json
    HOTDESK_HOME=$desk "$@" run --wait 0 -- true; echo $?
    xdotool key a
  done`;
  assert.equal((await desk.run([...shell(script), "sh", ...PROGRAM])).stdout, "0\n75\n");
});
