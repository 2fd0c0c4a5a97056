import assert from "node:assert/strict";
import { until } from "../support/hotdesk.ts";
import { startTyping } from "../support/typist.ts";
import { openScene } from "../windows/scene.ts";

function isSubsequence(part, whole) {
  let from = 0;
  return [...part].every((key) => (from = whole.indexOf(key, from) + 1) > 0);
}

/** `openScene` with the default wait for quiet, and with ways to count what the person loses. */
export async function personScene(pages, config) {
  const scene = await openScene(pages, { humanQuiet: "2s", ...config });
  const { desktop, person } = scene;

  /** The keys that `read` shows after this point, once everything typed so far has been delivered. */
  function keysFromNow(read = () => person.text) {
    const before = read().length;
    return async () => {
      await desktop.type(".");
      await until("the person's last key", () => read().slice(before).endsWith("."));
      return read().slice(before, -1);
    };
  }

  return Object.assign(scene, {
    keysFromNow,

    /** Runs `work` while the person types, and returns how many of their keys did not reach their window. */
    async keysLostDuring(work, { read, home = person.id, ...options } = {}) {
      const received = keysFromNow(read);
      const typist = await startTyping(desktop, options);
      const typedMore = (count, from = typist.typed.length) =>
        until("more keys", () => typist.typed.length >= from + count);
      try {
        await typedMore(2);
        await work(typist);
        // Whatever takes the focus late still has its chance.
        await typedMore(6);
        assert.equal(await desktop.front(), home);
      } finally {
        await typist.stop();
      }
      const arrived = await received();
      assert.ok(isSubsequence(arrived, typist.typed), `keys changed order, or others came: ${arrived}`);
      return typist.typed.length - arrived.length;
    },
  });
}
