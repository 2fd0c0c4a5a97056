import assert from "node:assert/strict";
import { ON_DESKTOP } from "../support/desktop.ts";
import { openScene } from "../windows/scene.ts";

Deno.test("a desk that is in use on one display refuses another, and its hint works", ON_DESKTOP, async () => {
  await using first = await openScene({});
  await using second = await openScene({});
  await first.ok("acquire", "--ttl", "10m");
  const run = (env) => second.desk.json(["acquire", "--wait", "0", "--owner", "second"], { env });
  const { error } = await run({ HOTDESK_HOME: first.desk.home });
  assert.match(
    `${error.code}: ${error.message}. ${error.hint}`,
    /^state_unavailable: .* on display :\d+, and you .*HOTDESK_HOME/,
  );
  assert.equal((await run({ HOTDESK_HOME: `${second.desk.folder}/own` })).exit, 0);
  const sameScreen = { DISPLAY: `${first.desktop.env.DISPLAY}.0` };
  assert.equal((await first.desk.json(["acquire"], { env: sameScreen })).exit, 0);
});
