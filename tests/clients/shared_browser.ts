// Four Claude Code processes, each with a Playwright MCP server of its own, all driving one tab of one Chromium.
import assert from "node:assert/strict";
import { testDesktop } from "../support/desktop.ts";
import { testDesk, until } from "../support/hotdesk.ts";
import { CLAUDE } from "./claude_code.ts";
import { runClient } from "./client.ts";
import { INSTALLED } from "./install.ts";

const AGENTS = ["ada", "bo", "cy", "di"];

/** `/ada` is Ada's form. Each submission is kept as `form:text`. */
function formServer() {
  const submissions = [];
  const server = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, async (request) => {
    const form = new URL(request.url).pathname.slice(1);
    if (request.method === "POST") submissions.push(`${form}:${(await request.formData()).get("who")}`);
    const page = `<title>Form</title><form method="post"><input name="who"><button>Send</button></form>`;
    return new Response(page, { headers: { "content-type": "text/html", connection: "close" } });
  });
  return { url: `http://127.0.0.1:${server.addr.port}`, submissions, [Symbol.asyncDispose]: () => server.shutdown() };
}

async function startChromium(desktop, profile) {
  const quiet = ["--no-first-run", "--disable-gpu", "--disable-background-networking", "--disable-component-update"];
  const asRoot = Deno.uid() === 0 ? ["--no-sandbox"] : [];
  const debugging = [`--user-data-dir=${profile}`, "--remote-debugging-port=0"];
  const browser = desktop.spawn(["chromium", ...quiet, ...asRoot, ...debugging, "about:blank"]);
  await until("Chromium's window", desktop.front);
  return await until("Chromium to listen", () => /ws:\/\/127\.0\.0\.1\S+(?=\n)/.exec(browser.stderr)?.[0]);
}

/** Each agent opens its form, then waits until `allAreIn`, so that they are sure to contend, then fills it in. */
function fillForms(desk, forms, allAreIn) {
  let opened = 0;
  let contended;
  return Promise.all(AGENTS.map((name) =>
    runClient(CLAUDE, desk, async function* () {
      const navigation = yield ["mcp__playwright__browser_navigate", { url: `${forms.url}/${name}` }];
      opened++;
      await (contended ??= until("all four to arrive", () => allAreIn(opened), 240_000));
      if (navigation.failed) return;
      yield ["mcp__playwright__browser_type", { target: "input", text: name }];
      yield ["mcp__playwright__browser_click", { target: "button" }];
    })
  ));
}

Deno.test({
  name: "four Claude Code processes share one Chromium through Playwright",
  ignore: Deno.build.os !== "linux",
  async fn(test) {
    await using forms = formServer();
    await using desktop = await testDesktop();
    await using desk = testDesk({ env: desktop.env, config: { ttl: "10m", turnLimit: "10m", wait: "10m" } });
    const endpoint = await startChromium(desktop, `${desktop.env.HOTDESK_HOME}/playwright-profile`);
    CLAUDE.configure(desk, { playwright: [...INSTALLED.playwright, "--cdp-endpoint", endpoint] });
    const correct = AGENTS.map((name) => `${name}:${name}`);

    await test.step("without hotdesk they fill in each other's forms", async () => {
      await fillForms(desk, forms, (opened) => opened === AGENTS.length);
      const received = forms.submissions.splice(0).sort();
      console.log(`received: ${received.join(" ")}`);
      assert.ok(received.length > 0);
      assert.notDeepEqual(received, correct);
    });

    await test.step("with it each fills in its own, and the person's window ends up in front", async () => {
      const person = await desktop.openPerson();
      assert.equal((await desk.run(["setup", "claude"])).code, 0);
      const browser = async () =>
        (await desk.json(["status"])).locks.find(({ resource }) => resource === "browser:playwright");
      await fillForms(desk, forms, async () => (await browser()).waiters.length === AGENTS.length - 1);
      assert.deepEqual(forms.submissions.sort(), correct);
      await until("the person's window", async () => await desktop.front() === person.id);
    });
  },
});
