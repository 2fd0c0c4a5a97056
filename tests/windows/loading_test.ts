import assert from "node:assert/strict";
import { delay } from "../../src/base/waiting.ts";
import { until } from "../support/hotdesk.ts";
import { ACTIVATE, openScene } from "./scene.ts";
import { ON_DESKTOP } from "../support/desktop.ts";

/** Longer than an action waits for an effect. */
const SLOW_SERVER_MS = 3000;

for (const browser of ["chromium", "firefox"]) {
  Deno.test(`in ${browser}, what sends a form returns on the next page`, ON_DESKTOP, async () => {
    const page = (number) =>
      `<p>Page ${number}<form action="/step"><input type="hidden" name="from" value="${number}">
      <input aria-label="Name" autofocus><button>Next</button></form>`;
    const sentFrom = [];
    await using scene = await openScene({
      "/start": page(1),
      async "/step"({ searchParams }) {
        const from = Number(searchParams.get("from"));
        sentFrom.push(from);
        await delay(SLOW_SERVER_MS);
        return page(from + 1);
      },
    }, { browser });
    const inWindow = ["--window", await scene.open("/start", "Page 1")];
    const shown = async () => (await scene.ok("read-page", ...inWindow)).text;

    assert.equal((await scene.ok("click", "--target", "Next", ...inWindow)).effect, "confirmed");
    assert.match(await shown(), /Page 2/);
    await scene.ok("click", "--target", "Name", ...inWindow, ...ACTIVATE);
    assert.equal((await scene.ok("key", "Enter", ...inWindow, ...ACTIVATE)).effect, "confirmed");
    assert.match(await shown(), /Page 3/);
    assert.deepEqual(sentFrom, [1, 2]);
  });
}

Deno.test("in Chromium, an action says what became of its page", ON_DESKTOP, async ({ step }) => {
  const posted = [];
  const slowly = (page) => async (url) => (posted.push(url.search), await delay(SLOW_SERVER_MS), page);
  const form = (action) =>
    `<p>Start<form action="${action}"><input aria-label="Name" name="n"><button>Send</button>
    <select aria-label="Size" name="s" onchange="form.submit()"><option>S<option>L</select></form>`;
  const gone = Deno.listen({ hostname: "127.0.0.1", port: 0 });
  gone.close();
  await using scene = await openScene({
    "/plain": form("/done"),
    "/telling": `${form("/done")}<script>onsubmit = () => document.body.append("Sending")</script>`,
    "/done": slowly("<p>Done"),
    "/alerting": form("/alert"),
    "/alert": slowly('<script>alert("Saved")</script><p>After'),
    "/failing": form(`http://127.0.0.1:${gone.addr.port}/`),
    "/clinging": `${form("/done")}<script>onbeforeunload = (event) => event.preventDefault()</script>`,
  });
  const inWindow = ["--window", await scene.open("/plain", "Start")];
  const run = (...args) => scene.ok(...args, ...inWindow);
  const visit = (page) => run("navigate", scene.site.url(page));

  await step("a second click waits for the first one's page, and so sends nothing twice", async () => {
    const first = run("click", "--target", "Send");
    await until("the form to be sent", () => posted.length > 0);
    await scene.refused("no_such_element", "click", "--target", "Send", ...inWindow);
    assert.deepEqual([(await first).page, posted.length], ["loaded", 1]);
  });

  await step("select waits too", async () => {
    await visit("/plain");
    assert.equal((await run("select", "--target", "Size", "L")).page, "loaded");
    assert.equal((await run("read-page")).text, "Done");
  });

  await step("as does a click whose page changes before the load begins", async () => {
    await visit("/telling");
    assert.equal((await run("click", "--target", "Send")).page, "loaded");
  });

  await step("an alert during the load ends the wait, and the person keeps the focus", async () => {
    await visit("/alerting");
    assert.equal((await run("click", "--target", "Send")).page, "dialog");
    await scene.personIsBack();
    assert.notEqual((await run("click", "--target", "OK")).page, "loading");
    await run("wait", "After");
    await scene.personIsBack();
  });

  await step("the browser's error page confirms nothing", async () => {
    await visit("/failing");
    const { effect, page } = await run("click", "--target", "Send");
    assert.deepEqual([effect, page], ["unverified", "failed"]);
  });

  await step("a page that asks before it is closed is reported", async () => {
    await visit("/clinging");
    await run("type", "--target", "Name", "unsaved");
    const { effect, page } = await run("window", "close");
    assert.deepEqual([effect, page], ["unverified", "dialog"]);
    await scene.personIsBack();
  });
});

Deno.test("Firefox opens again just after its last window was closed", ON_DESKTOP, async () => {
  await using scene = await openScene({}, { browser: "firefox" });
  await scene.ok("window", "close", "--window", await scene.open("/second", "You have arrived"));
  await scene.open("/second", "You have arrived");
});
