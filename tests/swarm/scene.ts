import assert from "node:assert/strict";
import { ifExists } from "../../src/base/files.ts";
import { testSite } from "../contract/site.ts";
import { testDesktop } from "../support/desktop.ts";
import { testDesk } from "../support/hotdesk.ts";

const SIGNUP = `<title>Sign up</title>
  <script>addEventListener("keydown", ({ key }) => /^F[28]$/.test(key) && fetch("/key" + location.search + "&key=" + key + "&at=" + Date.now()))</script>
  <form action="/thanks"><input type="hidden" name="task"><label>Email <input name="email"></label><button>Join</button></form>
  <button onclick="open('/pop-up', '', 'width=300,height=200')">Terms</button>
  <script>document.forms[0].task.value = new URLSearchParams(location.search).get("task")</script>`;

/**
 * A private desktop with the person's window in front, and a signup site that records what reaches it.
 * `beforeAnswer()` is awaited before a page is served.
 */
export async function signupScene() {
  const desktop = await testDesktop();
  const desk = testDesk({ env: desktop.env, config: { humanQuiet: "100ms" } });
  const gates = [];
  const scene = {
    desktop,
    desk,
    person: await desktop.openPerson(),
    loads: [],
    signups: [],
    keys: [],
    beforeAnswer: () => {},

    task: (name, steps = signupSteps(name)) => ({ name, url: scene.site.url(`/signup?task=${name}`), steps }),

    /** Holds back the pages of these tasks until the returned function is called. */
    hold(...names) {
      const { promise, resolve } = Promise.withResolvers();
      gates.push({ names, promise, resolve });
      return resolve;
    },

    /** As the window manager lists them. */
    async windowIds() {
      const { stdout } = await desktop.spawn(["wmctrl", "-l"]).done;
      return stdout.split("\n").filter(Boolean).map((line) => `w${parseInt(line, 16)}`);
    },

    async [Symbol.asyncDispose]() {
      for (const { resolve } of gates) resolve();
      await desk[Symbol.asyncDispose]();
      await desktop[Symbol.asyncDispose]();
      await scene.site[Symbol.asyncDispose]();
    },
  };
  scene.site = testSite({
    async "/signup"({ searchParams }) {
      const task = searchParams.get("task");
      scene.loads.push(task);
      await gates.find(({ names }) => names.includes(task))?.promise;
      await scene.beforeAnswer();
      return SIGNUP;
    },
    async "/thanks"({ searchParams }) {
      scene.signups.push(Object.fromEntries(searchParams));
      await scene.beforeAnswer();
      return "<p>Thanks for joining";
    },
    "/key": ({ searchParams }) => (scene.keys.push(Object.fromEntries(searchParams)), ""),
  });
  return scene;
}

export function signupSteps(name, between = []) {
  return [
    { do: "type", target: "Email", text: `${name}@example.com` },
    ...between,
    { do: "click", target: "Join" },
    { do: "wait", text: "Thanks" },
  ];
}

export const keyStep = (combo) => ({ do: "key", combo, activate: true, reason: "a shortcut" });

/** Options that give a plan on stdin. */
export const piped = (tasks, { env, ...settings } = {}) => ({ env, stdin: JSON.stringify({ tasks, ...settings }) });

/** Whether any file under the folder holds the text. */
export function anyFileHolds(folder, text) {
  return (ifExists(() => [...Deno.readDirSync(folder)]) ?? []).some(({ name, isDirectory, isFile }) =>
    isDirectory
      ? anyFileHolds(`${folder}/${name}`, text)
      : isFile && ifExists(() => Deno.readTextFileSync(`${folder}/${name}`))?.includes(text)
  );
}

export function assertDone(result) {
  const undone = result.tasks?.filter(({ status }) => status !== "done").map(({ name, error }) => ({ name, error }));
  assert.deepEqual([result.ok, result.exit], [true, 0], JSON.stringify(undone ?? result));
}
