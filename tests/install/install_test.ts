import assert from "node:assert/strict";
import { dirname } from "node:path";
import manifest from "../../deno.json" with { type: "json" };
import { ifExists, listFolder } from "../../src/base/files.ts";
import { openHost } from "../../src/host/open_host.ts";
import { testSite } from "../contract/site.ts";
import { fire, readJson } from "../setup/installed_hooks.ts";
import { testDesktop } from "../support/desktop.ts";
import { QUICK, ROOT, skippedOnMac, testDesk, until } from "../support/hotdesk.ts";
import { BROWSER_TOOL, journal, queued } from "../support/turns.ts";

const SYSTEM_PATH = "/usr/bin:/bin";
/** Whoever downloaded an archive may have no git, and a Mac's stub for it opens a dialog. */
const IN_CLONE = skippedOnMac(!ifExists(() => Deno.statSync(`${ROOT}/.git`)) && "this is not a git clone");

async function succeed(desk, command, options) {
  const { code, stdout, stderr } = await desk.spawn(command, options).done;
  assert.equal(code, 0, `${command.join(" ")}: ${stderr}`);
  return stdout;
}

/** A desk with nothing in its environment but HOME and `env`. */
function bareDesk(env = {}) {
  return testDesk({
    env: { PATH: undefined, DENO_DIR: undefined, NO_COLOR: undefined, HOTDESK_ATTENDED: undefined, ...env },
  });
}

async function setsUpAndQueuesHooks(hotdesk) {
  await using desk = bareDesk();
  await succeed(desk, [hotdesk, "setup", "claude"]);
  const settings = readJson(`${desk.folder}/.claude/settings.json`);
  const send = async (owner, event, tool) =>
    (await fire(desk, settings, event, { tool, env: { HOTDESK_OWNER: owner } })).map(({ code }) => code);
  const claimed = () =>
    journal(desk, "claimed").filter(({ resource }) => resource === "foreground").map(({ owner }) => owner);

  assert.deepEqual(await send("a", "PreToolUse", BROWSER_TOOL), [0]);
  const waiting = send("b", "PreToolUse", BROWSER_TOOL);
  await queued(desk, "b");
  assert.deepEqual(claimed(), ["a"]);
  await send("a", "PostToolUse", BROWSER_TOOL);
  await send("a", "Stop");
  assert.deepEqual(await waiting, [0]);
  assert.deepEqual(claimed(), ["a", "b"]);
}

async function fillsFormInBackground(hotdesk) {
  await using site = testSite();
  await using desktop = await testDesktop();
  // The first folder on the desktop's PATH has its browser.
  await using desk = bareDesk({ ...desktop.env, PATH: `${desktop.env.PATH.split(":")[0]}:${SYSTEM_PATH}` });
  const json = async (...args) => JSON.parse(await succeed(desk, [hotdesk, ...args, "--json", "--owner", "a"]));

  const { window } = await json("window", "open", site.url("/form"));
  await json("wait", "Fill in this form", "--window", window);
  const person = await desktop.openPerson();
  const { elements } = await json("discover", "--window", window);
  const ref = (name) => elements.find((element) => element.name === name).ref;
  await json("type", ref("Name"), "Ada");
  await json("click", ref("Submit"));

  await until("the page to get the press", () => site.received("/form").at(-1)?.control === "Submit");
  assert.deepEqual(site.received("/form").at(-2), { control: "Name", value: "Ada" });
  assert.equal(await desktop.front(), person.id);
}

async function ignoresProjectFilesAndKeepsArguments(hotdesk) {
  await using desk = bareDesk({ PATH: SYSTEM_PATH });
  for (const name of ["deno.json", "package.json", ".env"]) Deno.writeTextFileSync(`${desk.folder}/${name}`, "{ torn");
  const words = ["--version", "--help", "--allow-all", "--", "", "é ü"];
  const result = await desk.spawn([hotdesk, "run", "--resource", "r", "--", "printf", "<%s>", ...words]).done;
  assert.deepEqual([result.stdout, result.stderr], [words.map((word) => `<${word}>`).join(""), ""]);
  assert.match(await succeed(desk, [hotdesk, "--version"]), /^hotdesk \d\S* \(Deno \d/);
  assert.equal(Deno.statSync(hotdesk).mode & 0o022, 0, "only its owner may write to the executable");
}

async function survivesReplacement(hotdesk, replace) {
  // `notify` gives every turn a keeper, and only a keeper notices an expiry when no command is running.
  await using desk = bareDesk({ PATH: SYSTEM_PATH });
  desk.configure({ notify: "true" });
  const host = await openHost();
  const keepers = () => host.pids().filter((pid) => host.commandLine(pid).join() === [hotdesk, "keeper"].join());
  const holder = desk.spawn(["sleep", "3600"]);
  await succeed(desk, [hotdesk, "acquire", "r", "--owner", "a", "--pid", holder.pid, "--ttl", "1h"]);
  const waiter = desk.spawn([hotdesk, "acquire", "r", "--owner", "b", "--ttl", "200ms", "--wait", "1h"]);
  await queued(desk, "b");
  const keeper = await until("a's keeper", () => keepers()[0]);

  const { ino } = Deno.statSync(hotdesk);
  await replace();
  assert.notEqual(Deno.statSync(hotdesk).ino, ino);
  Deno.kill(keeper, "SIGKILL");
  await until("a's keeper to die", () => !host.process(keeper));
  holder.kill();

  assert.equal((await waiter.done).code, 0);
  await until("b's keeper to end b's turn", () => journal(desk, "expired").some(({ owner }) => owner === "b"));
}

Deno.test(
  "hotdesk installs from a clone and from its tarball, and then needs neither",
  { ignore: QUICK || IN_CLONE.ignore },
  async (t) => {
    await using builder = testDesk({ env: { PATH: `${dirname(Deno.execPath())}:${Deno.env.get("PATH")}` } });
    const [clone, prefix] = [`${builder.folder}/a clone`, `${builder.folder}/my tools`];
    const installed = `${prefix}/bin/hotdesk`;
    const name = `hotdesk-${manifest.version}-${Deno.build.target}`;
    const unpacked = `${builder.folder}/${name}`;

    await succeed(builder, ["git", "clone", "--quiet", `file://${ROOT}`, clone]);
    // The clone builds on the runtime that this checkout's build fetched, so that it needs no network.
    const offline = ifExists(() => Deno.statSync(`${ROOT}/.tools/deno-1.41.0`)) ? ["--offline"] : [];
    if (offline.length) Deno.symlinkSync(`${ROOT}/.tools`, `${clone}/.tools`);
    const install = () => succeed(builder, [`${clone}/scripts/install`, "--prefix", "my tools", ...offline]);

    await t.step("scripts/install puts the executable and its completions under the prefix", async () => {
      assert.ok((await install()).includes(`Add ${prefix}/bin to your PATH`));
      assert.deepEqual(listFolder(`${prefix}/bin`), ["hotdesk"]);
      assert.match(Deno.readTextFileSync(`${prefix}/share/zsh/site-functions/_hotdesk`), /^#compdef hotdesk/);
    });

    await t.step("installing again while an agent waits loses nothing", () => survivesReplacement(installed, install));

    await t.step("the bundle for Deno 2, which releases are compiled from, takes turns", async () => {
      const bundled = [Deno.execPath(), "run", "--allow-all", `${clone}/dist/bundle/main.js`];
      assert.equal(await succeed(builder, [...bundled, "run", "--resource", "r", "--", "echo", "in"]), "in\n");
    });

    await t.step("the tarball holds the executable, hooks, completions, manual and licences", async () => {
      await succeed(builder, [Deno.execPath(), "task", "package", ...offline], { cwd: clone, env: { GZIP: "-1" } });
      await succeed(builder, ["tar", "-xzf", `${clone}/dist/${name}.tar.gz`]);
      const top = ["LICENSE", "LICENSE-libraries", "README.md", "completions", "docs", "hooks", "hotdesk"];
      assert.deepEqual(listFolder(unpacked).sort(), top);
      assert.deepEqual(listFolder(`${unpacked}/completions`).sort(), ["_hotdesk", "hotdesk.bash", "hotdesk.fish"]);
      assert.ok(listFolder(`${unpacked}/docs`).includes("demo.png"));
      assert.deepEqual(listFolder(`${unpacked}/hooks`).sort(), listFolder(`${clone}/hooks`).sort());
      assert.match(Deno.readTextFileSync(`${unpacked}/LICENSE-libraries`), /^== zod ==\n\nMIT License/m);
    });

    Deno.removeSync(clone, { recursive: true });
    for (const [origin, hotdesk] of Object.entries({ installed, unpacked: `${unpacked}/hotdesk` })) {
      await t.step(
        `${origin}, it gets every argument and reads no project file`,
        () => ignoresProjectFilesAndKeepsArguments(hotdesk),
      );
      await t.step(`${origin}, its setup writes hooks that queue`, () => setsUpAndQueuesHooks(hotdesk));
      await t.step({
        name: `${origin}, it fills a form in the background`,
        ignore: Deno.build.os !== "linux",
        fn: () => fillsFormInBackground(hotdesk),
      });
    }
  },
);

Deno.test("scripts/install names a bad argument, and installs nothing", async () => {
  await using desk = testDesk();
  for (const [argument, message] of [["--prefx", /Unknown argument: --prefx/], ["--prefix", /needs a folder/]]) {
    const { code, stderr } = await desk.spawn([`${ROOT}/scripts/install`, argument]).done;
    assert.equal(code, 2);
    assert.match(stderr, message);
  }
  assert.deepEqual(listFolder(desk.folder), []);
});

Deno.test("the offline build says so when it has no micromamba to fetch its runtime with", IN_CLONE, async () => {
  await using desk = testDesk();
  await succeed(desk, ["git", "clone", "--quiet", `file://${ROOT}`, "clone"]);
  const build = [Deno.execPath(), "task", "build", "--offline"];
  const { code, stderr } = await desk.spawn(build, { cwd: `${desk.folder}/clone`, env: { PATH: desk.folder } }).done;
  assert.equal(code, 1);
  assert.match(stderr, /needs micromamba on PATH/);
});
