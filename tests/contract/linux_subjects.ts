import { testDesktop } from "../support/desktop.ts";
import { testSite } from "./site.ts";
import type { Exceptions, Form, Subject } from "./subject.ts";

/** A private desktop with the person's window in front, and a desk on it in this process. */
async function openScene(settings) {
  const desktop = await testDesktop();
  const person = await desktop.openPerson();
  const desk = await desktop.openDesk({ humanQuiet: "100ms", ...settings });
  return {
    desktop,
    desk,
    person: person.id,
    async [Symbol.asyncDispose]() {
      desk[Symbol.dispose]();
      await desktop[Symbol.asyncDispose]();
    },
  };
}

export async function browserSubject(browser: string, exceptions: Exceptions): Promise<Subject> {
  const [scene, site] = [await openScene({ browser }), testSite()];
  return {
    ...scene,
    exceptions,
    secondPage: site.url("/second"),
    async openForm(run) {
      const { window } = await run("window open", { url: site.url("/form") });
      await run("wait", { window, text: "Not sent" });
      return { window, received: () => site.received("/form") };
    },
    async [Symbol.asyncDispose]() {
      await scene[Symbol.asyncDispose]();
      await site[Symbol.asyncDispose]();
    },
  };
}

/** `start` opens the standard form on a desktop, as `openApp` does. */
export async function nativeSubject(start, exceptions: Exceptions): Promise<Subject> {
  const scene = await openScene({});
  return {
    ...scene,
    exceptions,
    async openForm() {
      const form = await start(scene.desktop);
      await scene.desktop.activate(form.window);
      await scene.desktop.activate(scene.person);
      return form;
    },
  };
}

/** Opens the standard form in GTK, and leaves it in front. */
export async function openGtkForm(desktop): Promise<Form & { process: object }> {
  const form = await desktop.openApp("form");
  await desktop.activate(form.window);
  return form;
}

/** Its check boxes and drop-downs offer no action. */
export const GTK4_EXCEPTIONS: Exceptions = { needsForeground: ["click checkbox", "select"] };
