import assert from "node:assert/strict";
import { isDeepStrictEqual } from "node:util";
import { personScene } from "../person/scene.ts";
import { until } from "../support/hotdesk.ts";
import { latest } from "../windows/scene.ts";

export async function becomes(read, expected) {
  let actual;
  await until("the app's state", async () => isDeepStrictEqual(actual = await read(), expected), 20_000).catch(
    () => {},
  );
  assert.deepEqual(actual, expected);
}

/** The commands of a scene, for one window. */
export function commandsIn(scene, window) {
  const run = (...args) => scene.ok(...args, "--window", window);
  return {
    window,
    run,
    fails: (code, ...args) => scene.refused(code, ...args, "--window", window),
    text: async (...args) => (await run("read-page", ...args)).text,
    listed: async (...args) => (await run("discover", ...args)).elements.map(({ role, name }) => `${role} ${name}`),

    /** Runs an action whose effect must be confirmed. */
    async does(...args) {
      const result = await run(...args);
      assert.equal(result.effect, "confirmed", `${args.join(" ")}: ${JSON.stringify(result)}`);
      return result;
    },
  };
}

/** `personScene` with one of tests/apps behind the person's window. `command` may be a function of the desktop. */
export async function nativeScene(step, command) {
  const scene = await personScene({}, { humanQuiet: "200ms" });
  const app = await scene.desktop.openCommand(typeof command === "function" ? await command(scene.desktop) : command);
  await scene.desktop.activate(app.window);
  await scene.desktop.activate(scene.person.id);
  return Object.assign(scene, commandsIn(scene, app.window), {
    received: app.received,
    got: (control, value) => becomes(() => latest(app.received(), control), value),
    /** A step during which the person types, and keeps both their keys and their focus. */
    unnoticed: (name, work) => step(name, () => scene.undisturbed(work)),
  });
}
