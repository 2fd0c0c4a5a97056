// What every real client must do, once `hotdesk setup` has set it up.
import assert from "node:assert/strict";
import { shellQuote } from "../../src/base/text.ts";
import { ON_DESKTOP } from "../support/desktop.ts";
import { PROGRAM, testDesk, until } from "../support/hotdesk.ts";
import { latest, openScene } from "../windows/scene.ts";
import { clicks, foreground, LIKE_CRON, LINUX_ONLY, runClient, setUp } from "./client.ts";

/** Long enough that only a hook can end a call or a turn. */
const NO_EXPIRY = { ttl: "10m", callLimit: "10m", turnLimit: "10m" };
const REFUSAL = /hotdesk: .*nobody is watching/;
const SKILL = /Work in browser and app windows/;

const hotdesk = (...args) => [...PROGRAM, ...args].map(shellQuote).join(" ");

export function testClient(client) {
  const { name, shell, tool } = client;
  const click = [tool("macos-use", "click")];

  Deno.test(`${name} waits for a held turn, closes each call, and releases the turn when it ends`, async () => {
    await using desk = testDesk({ config: NO_EXPIRY });
    await setUp(client, desk);
    await desk.run(["acquire", "--owner", "first"]);
    const callIsClosed = () => until("the call to close", async () => (await foreground(desk)).calls === 0);

    async function releaseOnceQueued() {
      await until(`${name} to queue or click`, async () => clicks(desk) || (await foreground(desk)).waiters.length);
      const early = clicks(desk);
      await desk.run(["release", "--owner", "first"]);
      return early;
    }
    await runClient(client, desk, async function* () {
      const releasing = releaseOnceQueued();
      assert.match((yield click).text, /clicked/);
      assert.equal(await releasing, 0, "it clicked during another's turn");
      assert.match((await foreground(desk)).owner, new RegExp(`^${name}:.`));
      await callIsClosed();
      assert.match((yield [tool("macos-use", "miss")]).text, /no such element/);
      await callIsClosed();
    });

    assert.equal(clicks(desk), 1);
    // Its death would free the turn too, so the journal has to say which it was.
    assert.match((await desk.run(["events"])).stdout, new RegExp(`released.*${name}:`));
    assert.deepEqual((await desk.json(["status"])).locks, []);
    assert.match((await desk.run(["doctor"])).stdout, new RegExp(`${name}.* installed, last seen`, "i"));
  });

  Deno.test(`${name} under cron is refused desktop tools and UI commands, but not others`, LINUX_ONLY, async () => {
    await using desk = testDesk();
    await setUp(client, desk);
    await runClient(client, desk, async function* () {
      assert.match((yield click).text, REFUSAL);
      assert.match((yield shell("xdotool key a")).text, REFUSAL);
      // Some clients repeat the command in its result, so the output must differ from it.
      assert.match((yield shell("expr 4000 + 321")).text, /4321/);
    }, LIKE_CRON);
    assert.equal(clicks(desk), 0);
  });

  Deno.test(`${name} clicks a number that it discovered in an earlier shell call`, ON_DESKTOP, async () => {
    await using scene = await openScene();
    const { desk, site } = scene;
    const window = await scene.open("/form", "Not sent");
    await scene.ok("release", "--all");
    await setUp(client, desk);
    // Numbers belong to an owner, and hotdesk has to work out that both shells have the same one.
    await runClient(client, desk, async function* () {
      const { text } = yield shell(hotdesk("discover", "--window", window));
      const [, ref] = /(\d+) +button "Submit"/.exec(text) ?? assert.fail(text);
      assert.match((yield shell(hotdesk("click", ref, "--window", window))).text, /confirmed/);
    }, { env: { HOTDESK_OWNER: undefined } });
    await until("the page to be clicked", () => latest(site.received("/form"), "Submit") === "pressed");
  });

  Deno.test(`${name} is offered the skill and the MCP server, until they are removed`, async () => {
    await using desk = testDesk();
    await setUp(client, desk, "--mcp");
    await desk.run(["acquire", "--owner", "first", "--ttl", "10m", "--reason", "filling a form"]);
    const status = tool("hotdesk", "status");
    const [offered] = await runClient(client, desk, async function* () {
      assert.match((yield [status]).text, /filling a form/);
    });
    assert.match(JSON.stringify(offered), SKILL);
    assert.match(JSON.stringify(offered), new RegExp(status));

    await desk.run(["setup", "--remove"]);
    const [withdrawn] = await runClient(client, desk, async function* () {});
    assert.doesNotMatch(JSON.stringify(withdrawn), SKILL);
    assert.doesNotMatch(JSON.stringify(withdrawn), new RegExp(status));
  });
}
