import assert from "node:assert/strict";
import { until } from "../support/hotdesk.ts";
import { colourAt, driverRig } from "./support.ts";
import { ON_DESKTOP } from "../support/desktop.ts";

Deno.test("a screenshot of Firefox shows the part that another window covers", ON_DESKTOP, async () => {
  await using rig = await driverRig();
  const { window } = await rig.open(`<body style="background: #1234ab">`, "firefox");
  const person = await rig.desktop.openPerson();
  await rig.desktop.xdotool("windowmove", "--sync", person.id.slice(1), 400, 400);
  await until("the page's colour", async () => colourAt(await rig.driver.screenshot(window), 200, 600) === "1234ab");
  assert.equal(colourAt(await rig.driver.screenshot(window), 500, 420), "1234ab");
});
