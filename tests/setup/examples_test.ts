import assert from "node:assert/strict";
import { ERRORS } from "../../src/base/errors.ts";
import { listFolder } from "../../src/base/files.ts";
import { shellQuote } from "../../src/base/text.ts";
import { DEFAULT_CONFIG } from "../../src/config/config.ts";
import { describeClient } from "../../src/clients/mod.ts";
import { hookEntries } from "../../src/setup/hook_entries.ts";
import { PROGRAM, ROOT, testDesk, until } from "../support/hotdesk.ts";
import { exampleSettings, fire, matchingHandlers, writeFile } from "./installed_hooks.ts";

const DESKTOP_TOOL = { tool: "mcp__macos-use__click" };
const UNATTENDED = { HOTDESK_ATTENDED: "0" };
const script = (body) => `#!/bin/sh\n${body}\n`;

/** A desk with cron's PATH, laid out as the examples ask. */
function installedDesk() {
  const desk = testDesk({ env: { PATH: "/usr/bin:/bin" } });
  desk.program = `${desk.folder}/.local/bin/hotdesk`;
  writeFile(desk.program, script(`exec ${PROGRAM.map(shellQuote).join(" ")} "$@"`), { mode: 0o755 });
  desk.configure({});
  Deno.symlinkSync(`${ROOT}/hooks`, `${desk.home}/hooks`);
  desk.owners = async () => (await desk.json(["status"])).locks.map(({ owner }) => owner);
  return desk;
}

Deno.test("the example settings take a turn through hook.sh, and release it at turn end", async () => {
  await using desk = installedDesk();
  const settings = exampleSettings("claude-settings.json");
  assert.equal((await fire(desk, settings, "PreToolUse", DESKTOP_TOOL))[0].code, 0);
  assert.deepEqual(await desk.owners(), ["claude:s1"]);
  await fire(desk, settings, "Stop");
  assert.deepEqual(await desk.owners(), []);
});

Deno.test("the example settings cover the events and default gates that setup does", () => {
  const settings = exampleSettings("claude-settings.json");
  const written = hookEntries(describeClient("claude", new Map([["HOME", "/h"]])), {
    program: ["/x"],
    config: DEFAULT_CONFIG,
  });
  assert.deepEqual(Object.keys(settings.hooks), Object.keys(written));
  for (const server of Object.values(DEFAULT_CONFIG.gates).flatMap(({ servers }) => servers)) {
    assert.equal(matchingHandlers(settings, "PreToolUse", `mcp__${server}__click`).length, 1, server);
  }
});

Deno.test("guard.sh denies an unattended agent, passes an attended one, and takes no turn", async () => {
  await using desk = installedDesk();
  const settings = exampleSettings("guard-settings.json");
  const [denied] = await fire(desk, settings, "PreToolUse", { ...DESKTOP_TOOL, env: UNATTENDED });
  assert.deepEqual([denied.code, JSON.parse(denied.stdout).decision], [2, "block"]);
  const [passed] = await fire(desk, settings, "PreToolUse", DESKTOP_TOOL);
  assert.deepEqual([passed.code, passed.stdout], [0, ""]);
  assert.deepEqual(await desk.owners(), []);
});

Deno.test("with-turn.sh holds the foreground while its command runs, and passes on its exit code", async () => {
  await using desk = installedDesk();
  const command = [`${ROOT}/hooks/with-turn.sh`, "/bin/sh", "-c", "hotdesk status; exit 7"];
  const { code, stdout } = await desk.spawn(command).done;
  assert.equal(code, 7);
  assert.match(stdout, /foreground.*running sh/);
  assert.equal((await desk.spawn(command, { env: UNATTENDED }).done).code, 77);
});

Deno.test("cron-job.sh skips a job whose last run is still going", async () => {
  await using desk = installedDesk();
  const job = (command) => desk.spawn([`${ROOT}/hooks/cron-job.sh`, "nightly", "/bin/sh", "-c", command]);
  const first = job("echo started; until [ -e finish ]; do sleep 0.1; done");
  await until("the first run", () => first.stdout.includes("started"));
  const second = await job("touch second").done;
  writeFile(`${desk.folder}/finish`, "");
  await first.done;
  assert.equal(second.code, 0);
  assert.ok(!listFolder(desk.folder).includes("second"));
});

const cronCommands = Deno.readTextFileSync(`${ROOT}/hooks/crontab`).split("\n")
  .flatMap((line) => /^(?:[\d*]+ ){5}(.*)/.exec(line)?.[1] ?? []);
const plist = Deno.readTextFileSync(`${ROOT}/hooks/local.hotdesk.digest.plist`);
const agentArguments = [.../<array>([^]*)<\/array>/.exec(plist)[1].matchAll(/<string>(.*)<\/string>/g)]
  .map(([, word]) => word.replaceAll("&amp;", "&"));

for (const [example, command] of [["crontab", ["/bin/sh", "-c", cronCommands[0]]], ["LaunchAgent", agentArguments]]) {
  Deno.test(`the ${example} example runs its agent unattended`, async () => {
    await using desk = installedDesk();
    writeFile(`${desk.folder}/.local/bin/claude`, script("exec hotdesk guard"), { mode: 0o755 });
    assert.equal((await desk.spawn(command).done).code, 77);
    assert.equal(JSON.parse(Deno.readTextFileSync(`${desk.folder}/digest.log`)).code, "unattended");
  });
}

Deno.test({
  name: "the crontab example gives a job that must type a private desktop",
  ignore: Deno.build.os !== "linux",
  async fn() {
    await using desk = installedDesk();
    writeFile(`${desk.folder}/bin/export.sh`, script("exec hotdesk run -- xdotool getmouselocation"), { mode: 0o755 });
    const { code } = await desk.spawn(["/bin/sh", "-c", cronCommands[1]]).done;
    assert.match(Deno.readTextFileSync(`${desk.folder}/export.log`), /^x:\d+ y:\d+/m);
    assert.equal(code, 0);
  },
});

Deno.test("every command and flag in the skill exists, and so does every error code", async () => {
  await using desk = testDesk();
  const skill = Deno.readTextFileSync(`${ROOT}/hooks/skill/SKILL.md`);
  const uses = [...skill.matchAll(/(?:^|`)hotdesk ((?:window )?[a-z-]+)([^`\n]*)/gm)];
  assert.ok(uses.length > 10);
  for (const [, command, rest] of uses) {
    const { code, stdout } = await desk.run([...command.split(" "), "--help"]);
    assert.equal(code, 0, command);
    for (const flag of rest.match(/--[a-z-]+/g) ?? []) assert.ok(stdout.includes(flag), `${command} ${flag}`);
  }
  const codes = skill.match(/^\| `.*?\|/gm).flatMap((cell) => cell.match(/\w+/g));
  assert.deepEqual(codes.filter((code) => !(code in ERRORS)), []);
});
