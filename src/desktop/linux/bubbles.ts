// Chromium draws "Save password?" and the like inside the window, over the page, where they would get a click.
import { poll } from "../../base/waiting.ts";
import { contains, type Point } from "../input.ts";
import type { Accessible } from "./atspi/accessible.ts";
import { ROLE } from "./atspi/vocabulary.ts";
import { LAG_MS, type Session } from "./session.ts";
import { classesOf } from "./surroundings.ts";

export async function bubbleOver(frame: Accessible, point: Point): Promise<Accessible | undefined> {
  const children = await frame.children();
  const covers = await Promise.all(children.map(async (child) => {
    const [role, isShowing, bounds] = await Promise.all([child.role(), child.is("showing"), child.extents()]);
    return (role === ROLE.alert || role === ROLE.dialog) && isShowing && contains(bounds, point);
  }));
  return children[covers.indexOf(true)];
}

/**
 * Closes "Save password?" if it covers the point. Chromium shows it after every login, and leaves it there. Closing it
 * decides nothing for the person: the key icon brings it back.
 */
export async function closePasswordOffer({ op }: Session, frame: Accessible, point: Point): Promise<void> {
  const bubble = await bubbleOver(frame, point);
  if (await bubble?.role() !== ROLE.alert || (await bubble!.find({ roles: [ROLE.passwordText] })).length === 0) return;
  const buttons = await bubble!.find({ roles: [ROLE.pushButton], states: ["showing"] });
  await buttons[(await classesOf(buttons)).indexOf("ImageButton")]?.doAction();
  await poll(async () => !await bubbleOver(frame, point), { timeoutMs: LAG_MS, op });
}
