import assert from "node:assert/strict";
import { ON_DESKTOP, testDesktop } from "../support/desktop.ts";
import { testDesk, until } from "../support/hotdesk.ts";
import { agent, DESKTOP_TOOL, queued } from "../support/turns.ts";

const ROUNDS = 20;

Deno.test(
  "a menu that one call opens is still open for the next, while another agent clicks in a loop",
  ON_DESKTOP,
  async () => {
    await using desktop = await testDesktop();
    await using desk = testDesk({ env: desktop.env, config: { ttl: "10m", humanQuiet: 0 } });
    const { window, received } = await desktop.openApp("menu");
    const count = (word) => received().filter(({ value }) => value === word).length;
    const a = agent(desk, "a");
    async function call(work) {
      assert.equal((await a.before(DESKTOP_TOOL)).code, 0);
      await work();
      await a.after();
    }

    for (let round = 1; round <= ROUNDS; round++) {
      await call(async () => {
        await desktop.activate(window);
        await desktop.xdotool("key", "F10");
        await until("the menu to open", () => count("open") === round);
      });
      const click = desk.run(["run", "--owner", "b", "--", "xdotool", "mousemove", 5, 5, "click", 1]);
      await queued(desk, "b", round);
      await call(() => desktop.xdotool("key", "Down", "Return"));
      await until("the item to be picked", () => count("picked") === round);
      await a.stop();
      assert.equal((await click).code, 0);
    }
  },
);
