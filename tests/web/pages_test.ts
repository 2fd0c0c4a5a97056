import assert from "node:assert/strict";
import { ON_DESKTOP } from "../support/desktop.ts";
import { until } from "../support/hotdesk.ts";
import { ACTIVATE } from "../windows/scene.ts";
import { webScene } from "./scene.ts";

const LINKS = Array.from({ length: 6000 }, (_, at) => `<li><a href="#${at}">Entry ${at}</a>`).join("");

Deno.test("pages, tabs and files", ON_DESKTOP, async ({ step }) => {
  const [hung, picture] = [Promise.withResolvers(), Promise.withResolvers()];
  let isAsked = false;
  await using scene = await webScene(step, {
    "/links": `<title>Links</title><img src="/picture"><ul>${LINKS}</ul>`,
    "/picture": () => picture.promise,
    "/hung": () => (isAsked = true, hung.promise),
  });
  const { desk, site, show, does, run, fails, said, unnoticed, lossless } = scene;
  const shownUrl = async () => (await scene.listed(scene.window)).url;

  await unnoticed("back, forward and reload", async () => {
    await show("<script>onpageshow = () => say('shown')</script>");
    await fails("element_disabled", "navigate", "--forward");
    assert.equal((await does("navigate", "--back")).tab.url, site.url("/start"));
    await does("navigate", "--forward");
    await does("navigate", "--reload");
    await said("shown", "shown", "shown");
  });

  await step("a page that arrives with a modal of its own is not taken for one that the browser holds up", async () => {
    scene.pages["/modal"] =
      `<section role="dialog" aria-modal="true" aria-label="Welcome"><button>Start</button></section>`;
    // The page has to arrive just as the browser is being asked, so one load would prove little.
    for (let load = 0; load < 15; load++) await does("navigate", site.url(`/modal?${load}`));
  });

  await lossless("navigate works after a login, while the browser offers to save the password", async () => {
    await show(`<form action="/second"><label>Login <input name="login" autocomplete="username"></label>
      <label>Secret <input name="secret" type="password"></label><button>Enter</button></form>`);
    await does("type", "--target", "Login", "tester");
    await does("type", "--target", "Secret", "not-a-secret", "--submit");
    await until("the offer", async () => (await run("discover")).elements.some(({ name }) => name === "Never"));
    await does("navigate", site.url("/start"));
    assert.equal(await shownUrl(), site.url("/start"));
  });

  await lossless("the offer is closed when it covers a target", async () => {
    await show(`<p style="text-align: right; padding-right: 250px" onclick="say('reached')">Under the offer`);
    await run("click", "--target", "Under the offer");
    await said("reached");
  });

  await lossless("navigate says at once that the page asks whether to leave", async () => {
    await show(`<input aria-label="Draft" oninput="onbeforeunload = () => true">`);
    await does("type", "--target", "Draft", "unsaved");
    const { effect, page } = await run("navigate", site.url("/start"));
    assert.deepEqual([effect, page], ["unverified", "dialog"]);
    await run("click", "--target", "Leave");
    await run("wait", "Start");
  });

  const files = ["a b.txt", "ü.csv"];
  for (const name of files) Deno.writeTextFileSync(`${desk.folder}/${name}`, `in ${name}`);

  await lossless("upload is one command, for a file input and for a drop zone", async () => {
    await show(`<script>const read = async (files) => { for (const file of [...files]) say(await file.text()) }</script>
      <label>Photos <input type="file" multiple onchange="read(files)"></label>
      <p ondragover="return false" ondrop="read(event.dataTransfer.files); return false">Drop here</p>`);
    await fails("usage", "upload", "--target", "Photos", "absent.txt");
    await does("upload", "--target", "Photos", ...files);
    await does("upload", "--target", "Drop here", files[0]);
    await said("in a b.txt", "in ü.csv", "in a b.txt");
  });

  await step("a button that only opens the chooser says so, and --activate works it", async () => {
    await show(
      `<input id="file" type="file" hidden onchange="say(files[0].name)"><button onclick="file.click()">Attach</button>`,
    );
    assert.equal(
      await scene.keysLostDuring(() => fails("needs_foreground", "upload", "--target", "Attach", files[0])),
      0,
    );
    assert.equal((await scene.listed(scene.window)).tabs.length, 1);
    await does("upload", "--target", "Attach", files[0], ...ACTIVATE);
    await said(files[0]);
    await scene.personIsBack();
  });

  await lossless("a download is confirmed by its name", async () => {
    await show(`<a href="data:text/plain,figures" download="totals.txt">Get totals</a>`);
    assert.equal((await does("click", "--target", "Get totals")).download, "totals.txt");
  });

  await lossless("a new tab is named", async () => {
    await show(`<a href="/second" target="_blank">Help</a>`);
    assert.equal((await does("click", "--target", "Help")).tab.url, site.url("/second"));
  });

  await unnoticed("a page that is still being built says so", async () => {
    const going = run("navigate", site.url("/links"));
    await until("the page to show", async () => await shownUrl() === site.url("/links"));
    assert.equal((await run("discover", "--limit", 5)).loading, true);
    picture.resolve("");
    await going;
    // Whatever it is that is not marked as loading is complete.
    const found = await until("the whole page", async () => {
      const found = await run("discover", "--filter", "Entry 5999");
      return !found.loading && found;
    });
    assert.deepEqual(found.elements.map(({ name }) => name), ["Entry 5999"]);
  });

  await unnoticed("a load that is cancelled is not confirmed", async () => {
    await show(`<form action="/hung"><button>Send</button></form>
      <script>setInterval(async () => (await fetch("/cancel")).ok && stop(), 50)</script>`);
    const sending = run("click", "--target", "Send");
    await until("the request", () => isAsked);
    scene.pages["/cancel"] = "";
    const { effect, page } = await sending;
    hung.resolve("");
    assert.deepEqual([effect, page], ["unverified", undefined]);
  });

  await step("wait --gone fails when the browser crashes", async () => {
    await show("<p>Working");
    const waiting = desk.start(["wait", "Working", "--gone", "--window", scene.window, "--json"], {
      env: { HOTDESK_DEBUG: "1" },
    });
    await waiting.until("it has looked", () => waiting.stderr);
    Deno.kill((await scene.listed(scene.window)).pid, "SIGKILL");
    assert.equal(JSON.parse((await waiting.done).stdout).error?.code, "no_such_window");
  });
});
