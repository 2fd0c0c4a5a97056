import assert from "node:assert/strict";
import { ERRORS } from "../../src/base/errors.ts";
import { DEFAULT_CONFIG } from "../../src/config/config.ts";
import { openHost } from "../../src/host/open_host.ts";
import { peekWorld } from "../../src/store/store.ts";
import { testSite } from "../contract/site.ts";
import { testDesktop } from "../support/desktop.ts";
import { testDesk, until } from "../support/hotdesk.ts";

export const ACTIVATE = ["--activate", "--reason", "a test needs real input"];

/** A private desktop with the person's window in front, a desk on it and a site, for `await using`. */
export async function openScene(pages = {}, config = {}) {
  const desktop = await testDesktop();
  const desk = testDesk({
    env: { ...desktop.env, HOTDESK_OWNER: "agent" },
    config: { humanQuiet: "200ms", ...config },
  });
  const host = await openHost();
  const site = testSite(pages);
  const scene = {
    ...{ desktop, desk, site, host, person: await desktop.openPerson() },

    /** What the desk knows of the screen and the person. */
    world: () => peekWorld({ home: desk.home, host, config: DEFAULT_CONFIG }),
    keeper: () => scene.world().focus.keeper?.process.pid,

    /** Runs a command that must succeed, and returns its JSON. */
    async ok(...args) {
      const result = await desk.json(args);
      assert.equal(result.ok, true, `${args.join(" ")}: ${JSON.stringify(result)}`);
      return result;
    },

    /** Runs a command that must fail with this code, and returns the error. */
    refused: async (code, ...args) => failedWith(code, await desk.json(args)),

    /** Opens a page, and returns its window once the text shows. */
    async open(page, text, ...flags) {
      const { window } = await scene.ok("window", "open", page.startsWith("/") ? site.url(page) : page, ...flags);
      await scene.ok("wait", text, "--window", window);
      await scene.personIsBack();
      return window;
    },

    /** A window's numbers, by name. */
    async refs(window, ...flags) {
      const { elements } = await scene.ok("discover", "--window", window, ...flags);
      return Object.fromEntries(elements.toReversed().map(({ name, ref }) => [name, ref]));
    },

    listed: async (window) => (await scene.ok("windows")).windows.find(({ id }) => id === window),

    personIsBack: () =>
      until("the person's window to be in front", async () => await desktop.front() === scene.person.id),

    /** Types about eight keys a second until `work` is done, then checks that the person noticed nothing. */
    async undisturbed(work) {
      const { person } = scene;
      await until("the person to have the focus", () => person.focusEvents.at(-1) === "in");
      const [keysBefore, focusBefore] = [person.keys.length, person.focusEvents.length];
      let [typed, working] = ["", true];
      const typing = (async () => {
        for (let word = 0; working; word++) {
          await desktop.type(`w${word}x`, { delayMs: 250 });
          typed += `w${word}x`;
        }
      })();
      try {
        await work();
      } finally {
        working = false;
        await typing;
      }
      await desktop.type("z");
      await until("the person's last key", () => person.keys.at(-1) === "z" && person.keys.length > keysBefore);
      assert.equal(person.keys.slice(keysBefore).join(""), `${typed}z`);
      assert.deepEqual(person.focusEvents.slice(focusBefore), []);
    },

    async [Symbol.asyncDispose]() {
      await desktop[Symbol.asyncDispose]();
      await desk[Symbol.asyncDispose]();
      await site[Symbol.asyncDispose]();
    },
  };
  return scene;
}

export function failedWith(code, result) {
  assert.equal(result.error?.code, code, JSON.stringify(result));
  if ("exit" in result) assert.equal(result.exit, ERRORS[code][0]);
  return result.error;
}

/** The latest value that a control has received. */
export function latest(received, control) {
  return received.findLast((event) => event.control === control)?.value;
}
