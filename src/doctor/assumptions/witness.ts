// Whether a background action would have disturbed a person in another app.
import { isNear } from "../../automation/real_input.ts";
import { delay } from "../../base/waiting.ts";
import type { Trials } from "../../desktop/content.ts";
import { sameWindow, type Screen, type WindowId } from "../../desktop/screen.ts";
import type { Stage } from "./stage.ts";
import { ensure, given, need } from "./verdict.ts";

const LOOK_MS = 10;
/** An app may come forward a moment after it has handled an event. */
const AFTERMATH_MS = 300;

/** Whatever `act` finds, it proves nothing if the keyboard or pointer was used meanwhile. */
export async function withoutInput<T>(screen: Screen, act: () => Promise<T>): Promise<T> {
  const startedAt = performance.now();
  const acting = act();
  await Promise.allSettled([acting]);
  const elapsedMs = performance.now() - startedAt;
  need((await screen.idleMs() ?? 0) >= elapsedMs, "the system counted a key or a move of the pointer meanwhile");
  return await acting;
}

/**
 * Runs `act` while the witness, which stands for the person's window, is in front. The trial does not hold if a person
 * would have noticed: the witness lost the focus or was covered, the pointer moved, windows changed their order,
 * another window received something, or the target stayed its app's key window. The focus can be taken and given back
 * within `act`, so the screen is watched throughout.
 */
export async function ensureUnnoticed(
  { screen, stage, trials }: { screen: Screen; stage: Stage; trials: Trials },
  act: () => Promise<unknown>,
  { mayReorder = false }: { mayReorder?: boolean } = {},
): Promise<void> {
  const [target, sibling, witness] = [
    await stage.get("target"),
    await stage.get("sibling"),
    await stage.get("witness"),
  ];
  const input = await given("reading the pointer", screen.input());
  const order = async (): Promise<WindowId[]> => (await screen.windows()).map(({ id }) => id);
  const isInFront = async (): Promise<boolean> => sameWindow(await screen.front(), witness.window);
  // Its page may not yet have heard that it is back in front.
  await witness.until(() => witness.page?.reports.findLast((one) => /^(focus|blur)$/.test(one)) !== "blur", 1000);
  for (const one of [sibling, witness]) await given("reading a window", one.forgetReceived());

  await withoutInput(screen, async () => {
    const [before, idsBefore, pointer] = [await order(), await screen.windowIds(), await input.pointer()];
    need(await isInFront(), "the witness could not be put in front");
    need(before.indexOf(sibling.window.id) < before.indexOf(target.window.id), "the windows could not be put in order");
    const behind = (ids: WindowId[]): WindowId[] => ids.slice(ids.indexOf(witness.window.id));

    let isOver = false;
    const acting = act();
    Promise.allSettled([acting]).then(() => delay(AFTERMATH_MS)).then(() => isOver = true);
    try {
      while (!isOver) {
        // The order is read first, so that an app that comes forward between the two looks is named for the focus.
        const ids = await screen.windowIds();
        ensure(await isInFront(), "the window in front lost the focus");
        const hasOvertaken = (id: WindowId): boolean => ids.includes(id) && !behind(ids).includes(id);
        ensure(!behind(idsBefore).some(hasOvertaken), "a window came over the one in front");
        ensure(isNear(await input.pointer(), pointer), "the real pointer moved");
        await delay(LOOK_MS);
      }
    } finally {
      await Promise.allSettled([acting]);
    }

    const after = await order();
    const kept = (ids: WindowId[], others: WindowId[]): string => ids.filter((id) => others.includes(id)).join();
    ensure(mayReorder || kept(before, after) === kept(after, before), "the order of the windows changed");
    // The target's app may take the keyboard and stay behind, which only the page that loses it can tell.
    ensure(!witness.reports.includes("blur"), "the page in front lost the focus");
    ensure(!await witness.hasReceivedAnything(), "the window in front received something");
    ensure(!await sibling.hasReceivedAnything(), "another window of the app received something");
    await acting;
    ensure(!await trials.isKeyWindow(target.window), "it stayed the window that its app would come back to");
  });
}
