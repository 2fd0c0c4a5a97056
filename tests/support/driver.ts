// A desk's two drivers as one object, for tests of a driver itself: no lease is taken, and nobody is waited for.
import { settle } from "../../src/automation/action_loop.ts";
import { chosenEvidence, typedEvidence } from "../../src/automation/evidence.ts";
import { awaitFirstPage } from "../../src/automation/opening.ts";
import { arrival, LOAD_MS } from "../../src/automation/pages.ts";
import { WindowWatch } from "../../src/automation/window_watch.ts";
import { startOperation } from "../../src/base/operation.ts";

/** Each action takes, last, what to change in its operation, such as its `fence`. It returns the effect, as judged. */
export async function driverOf(desk) {
  const contextWith = (changes) => ({ desk, ...startOperation("test", desk.env), ...changes });
  const [screen, content] = [await desk.screen(contextWith()), await desk.content(contextWith())];

  async function act(window, action, changes, evidenceOf) {
    const context = contextWith(changes);
    const content = await desk.content(context);
    await using watch = new WindowWatch(context, window);
    const sent = await content.send(window, action);
    const isSeen = await settle(context, watch, { ...await evidenceOf(sent), ...sent }).catch(() => false);
    await sent.finish?.();
    if (action.do === "type") await content.send(window, { do: "leave" });
    return isSeen ? "confirmed" : "unverified";
  }

  async function actOn(target, action, changes, evidenceOf) {
    const found = { ...target, element: await content.inspect(target) };
    return await act(target.window, { ...target, ...action }, changes, (sent) => evidenceOf(found, sent));
  }

  return {
    ...screen,
    ...content,
    input: await screen.input(),
    inputWith: async (changes) => (await desk.screen(contextWith(changes))).input(),
    awaitFirstPage: (window, url) => awaitFirstPage(contextWith(), window, url),
    press: async (target, changes) =>
      void await (await desk.content(contextWith(changes))).send(target.window, { do: "press", ...target }),
    setText: (target, text, changes) =>
      actOn(target, { do: "type", text }, changes, (found) => typedEvidence(content, found, text)),
    select: (target, option, changes) =>
      actOn(target, { do: "select", option }, changes, (found, sent) => chosenEvidence(content, found, sent.option)),
    scrollIntoView: (target, changes) =>
      actOn(target, { do: "scroll" }, changes, () => ({ isSeen: () => content.isInView(target) })),
    navigate: (window, url, changes) =>
      act(window, { do: "navigate", url }, changes, async ({ leaving }) => (
        { lagMs: LOAD_MS, isSeen: arrival(await content.browser(window), url, leaving) }
      )),
    closeWindow: (window, changes) =>
      act(window, { do: "close" }, changes, () => (
        { isSeen: async () => (await screen.windows()).every(({ id }) => id !== window.id) }
      )),
    [Symbol.dispose]: desk[Symbol.dispose],
  };
}
