import assert from "node:assert/strict";
import { ON_DESKTOP } from "../support/desktop.ts";
import { until } from "../support/hotdesk.ts";
import { latest, openScene } from "../windows/scene.ts";

Deno.test("a Chromium that puts covered windows to sleep is read as it is now", ON_DESKTOP, async () => {
  await using scene = await openScene({
    "/status": `<p id="line">Running</p><button onclick="line.textContent = 'Pressed'">Go</button>
      <script>document.onvisibilitychange = () => {
        if (document.hidden) line.innerHTML = "<b>Finished</b>";
        report("hidden", document.hidden);
      }</script>`,
  });
  const { desk, desktop, site, ok } = scene;
  desktop.spawn([
    ...["chromium", "--no-sandbox", "--no-first-run", "--disable-gpu", "--force-renderer-accessibility"],
    ...["--disable-background-networking", `--user-data-dir=${desk.folder}/profile`, site.url("/status")],
  ], { env: { ACCESSIBILITY_ENABLED: "1" } });
  const { id } = await until("its window", async () => (await ok("windows")).windows.find(({ url }) => url));
  await ok("wait", "Running", "--window", id);
  await desktop.openPerson({ title: "Cover", width: 3000, height: 3000 });
  await until("the page to be put to sleep", () => latest(site.received("/status"), "hidden"));
  await ok("wait", "Finished", "--window", id);
  assert.doesNotMatch((await ok("read-page", "--window", id)).text, /Running/);
  await ok("click", "--target", "Go", "--window", id);
  await ok("wait", "Pressed", "--window", id);
});
