// Putting a text or a number into a native widget so that its app has it.
import { HotdeskError, needsForeground } from "../../../base/errors.ts";
import { isPlainNumber } from "../../cells.ts";
import type { Locator, Sent } from "../../content.ts";
import type { Accessible } from "../atspi/accessible.ts";
import { isQt } from "../atspi/toolkits.ts";
import { LAG_MS } from "../session.ts";
import { pretendFocus } from "../x11/synthetic.ts";
import { activeWindow, identify, xidOf } from "../x11/window_manager.ts";
import { runAction } from "./run_action.ts";
import { type Located, mustLocate } from "./elements.ts";
import { isSheet } from "./tables.ts";
import type { NativeWindow } from "./widgets.ts";

export async function setText(app: NativeWindow, locator: Locator, text: string, append?: boolean): Promise<Sent> {
  const located = await mustLocate(app, locator);
  const { node, states, element: { role, field, value = "" } } = located;
  if (role === "cell") return await setCell(app, located, text);
  if (field?.kind === "terminal") throw needsForeground("a terminal takes only real keys");
  // A spin button would show a text that is set, and keep its value.
  if (role === "slider" || role === "spinbutton" && await node.offers("Value")) {
    const number = append ? value + text : text;
    if (!number.trim() || !Number.isFinite(+number)) throw new HotdeskError("usage", "this element takes a number");
    await app.op.fence();
    await node.setNumber(+number);
    return { lagMs: LAG_MS };
  }
  if (!states.has("editable")) throw new HotdeskError("unsupported", `this ${role} does not take text`);
  if (/[\r\n]/.test(text) && !states.has("multiLine")) {
    throw new HotdeskError("usage", "the text has a line break, and the field takes one line");
  }
  // In LibreOffice, only a carriage return starts another paragraph.
  const written = field?.kind === "paragraph" ? text.replaceAll("\n", "\r") : text;
  await app.op.fence();
  await using _focus = isQt(node) ? await focusInQt(app, node) : undefined;
  // Setting all of it again would lose a document's formatting.
  if (!await (append ? node.appendText(written) : node.setContents(written))) {
    throw needsForeground("the app does not accept text in the background");
  }
  return { lagMs: LAG_MS };
}

/**
 * Gives a Qt 5 field the focus until the result is disposed of. Qt needs that twice over. It commits a field only as
 * that loses the focus. And its file dialog heeds a name only from a field that has the focus: otherwise it would save
 * over the file that was selected.
 */
async function focusInQt(app: NativeWindow, field: Accessible): Promise<AsyncDisposable | undefined> {
  const { display, window } = app;
  const front = await activeWindow(display);
  const isElsewhere = front !== xidOf(window);
  // An app has one focus for all its windows, which the person's keys would follow.
  if (front && isElsewhere && (await identify(display, front))?.pid === window.pid) {
    if (window.parent) throw needsForeground("the person is in another window of this app");
    return undefined;
  }
  await runAction(app, field, (name) => name === "SetFocus");
  return isElsewhere ? await pretendFocus(display, xidOf(window)) : undefined;
}

/**
 * A cell in LibreOffice 7.4 takes only a number. The formula bar takes any text, but setting it there brings the window
 * forward, and a formula can crash the app.
 */
async function setCell({ op }: NativeWindow, { node, element, within }: Located, text: string): Promise<Sent> {
  if (!isSheet(within!.table)) {
    throw new HotdeskError("unsupported", "only a spreadsheet's cells can be set", {
      hint: "Edit it as a person would, with `hotdesk key KEYS --target CELL --activate`",
    });
  }
  const box = await node.is("showing") ? await node.extents() : undefined;
  const drawn = box && await (await within!.table.node.nodeAt({ x: box.x + 1, y: box.y + 1 }))?.name();
  if (drawn && drawn !== element.name) {
    throw new HotdeskError("element_covered", `${element.name} is merged into ${drawn}`, {
      hint: `Set ${drawn} instead`,
    });
  }
  if (!isPlainNumber(text)) throw needsForeground("a cell takes only a plain number in the background");
  await op.fence();
  await node.setNumber(+text);
  return { lagMs: LAG_MS };
}
