// Actions in the background, by the accessibility API. An app's "success" proves nothing: WebKit answers as soon as it
// has queued the action. So these report only that it was sent, and the action loop looks for the effect.
import { elementsIn } from "../../../ffi/darwin/accessibility.ts";
import { HotdeskError, needsForeground } from "../../base/errors.ts";
import { fold, quote } from "../../base/text.ts";
import type { Sent } from "../content.ts";
import { pickOption } from "../options.ts";
import { mustBeSent } from "./action_status.ts";
import { giveFocus } from "./field_focus.ts";
import { type Control, controlAt, locatorOf } from "./locators.ts";
import { isChromium, isPage } from "./outline.ts";
import { isListOption, labelOf, roleAt, roleOf, valueOf } from "./roles.ts";
import { isRow, pressRow } from "./rows.ts";
import { ancestryOf, type Node, type Tree } from "./tree.ts";

/** A page that rejects a value puts its own back within a few frames. */
const REVERT_MS = 50;
const UNPRESSABLE = "the app offers no way to press it in the background";

export async function press(tree: Tree, target: Control): Promise<Sent> {
  const { session, mac: { op: { fence } } } = tree;
  const control = target.role === "text" || target.role === "clickable" ? await pressTargetOf(tree, target) : target;
  const { node, role } = control;
  if (await opensNativeMenu(tree, control)) throw menuRefusal();
  const isField = role === "textbox" || role === "password";
  await fence();
  let status = await (isField ? giveFocus(tree, control) : session.perform(node.element, "AXPress"));
  if (status === "unsupported" && isRow(control)) status = await pressRow(tree, control);
  if (status === "unsupported" && isDrawnComboBox(control)) status = await giveFocus(tree, control);
  mustBeSent(tree, status, UNPRESSABLE);
  return {};
}

/** What a click on the node would reach: itself, or the nearest thing around it that is a control or takes a press. */
async function pressTargetOf(tree: Tree, target: Control): Promise<Control> {
  const ownRole = roleOf(target.node, { inPage: target.page !== undefined });
  if (ownRole) return mustBeEnabled({ ...target, role: ownRole });
  for (const visit of ancestryOf(target.visit ?? await tree.climb(target.node.element))) {
    if (isPage(visit) || roleAt(visit) === "table") break;
    const takesPress = roleAt(visit) || await tree.offers(visit.element, "AXPress");
    if (takesPress) return mustBeEnabled(controlAt(visit));
  }
  throw needsForeground(UNPRESSABLE);
}

function mustBeEnabled(control: Control): Control {
  if (control.node.attributes.AXEnabled ?? true) return control;
  throw new HotdeskError("element_disabled", "it is part of a control that is disabled");
}

/**
 * Whether it is a drop-down that a page draws itself. WebKit and Chromium both give the role AXComboBox to an ARIA
 * combobox, editable or not, and never to a `<select>`.
 */
function isDrawnComboBox({ node, page }: Control): boolean {
  return page !== undefined && node.role === "AXComboBox";
}

/**
 * Whether a press would open one of macOS's own menus, which takes the person's keyboard for as long as it is open.
 *
 * In a page, a `<select>` does, and a `<button aria-haspopup>` does not, but both have the role AXPopUpButton. It is
 * taken for a `<select>` if it has a value or options, or if it lacks AXHasPopup.
 */
export async function opensNativeMenu(tree: Tree, { node, page }: Control): Promise<boolean> {
  if (node.role !== "AXPopUpButton") return !page && node.role === "AXMenuButton";
  if (!page || valueOf(node) || (await choicesIn(tree, node)).length > 0) return true;
  return !await tree.attribute(node.element, "AXHasPopup");
}

export function menuRefusal(): HotdeskError {
  return needsForeground("an open menu would take the person's keyboard");
}

export async function setText(tree: Tree, control: Control, text: string): Promise<Sent> {
  const { session, mac: { op } } = tree;
  const { node: { element, attributes, role, children }, page } = control;
  const unsettable = "the app does not let this value be set in the background";
  if (!await tree.ask(() => session.isSettable(element, "AXValue"))) throw needsForeground(unsettable);

  // Most fields must have the focus first. WebKit writes the value wherever the page's selection is, which may be in
  // another field, and a native field tells its app of a change only while it is being edited. Chromium needs no focus,
  // and is given none, since it may raise its window to show it.
  if ((!page || !isChromium(page)) && await giveFocus(tree, control) !== "done" && page) {
    throw needsForeground("the field did not take the focus, so the text could have gone to another");
  }

  const number = text.trim() && Number.isFinite(+text) ? +text : undefined;
  // Write a number where the app gave one, except in Chromium: it would take the number for a range of text.
  const takesNumber = typeof attributes.AXValue === "number" && !(page && isChromium(page));
  await op.fence();
  mustBeSent(tree, await session.set(element, "AXValue", takesNumber ? number ?? text : text), unsettable);
  // Reading the value back proves nothing in two cases. Electron repeats what was set whether or not its page has seen
  // it, and a rich editor may show the text without adding it to the document that it will save.
  const mayEcho = page && ((isChromium(page) && !tree.browser) || (role === "AXTextArea" && children.length > 0));
  return { echoMs: mayEcho ? Infinity : REVERT_MS };
}

/**
 * Plain text is appended by setting the old value with the new text at its end. That would strip a document of its
 * styles, so a native text area gets the text at its caret instead, and a page's rich editor is refused.
 */
export async function appendText(tree: Tree, control: Control, text: string): Promise<Sent> {
  const { node, page } = control;
  const old = valueOf(node);
  if (old === undefined) throw needsForeground("the field's contents cannot be read, so only keys can add to them");
  if (old === "" || node.role !== "AXTextArea") return await setText(tree, control, old + text);
  if (!page) return await insertAt(tree, node, old.length, text);
  // A rich editor has the role of a `<textarea>`, but shows its paragraphs as children.
  if (node.children.length > 0) throw needsForeground("the editor would lose its formatting in the background");
  return await setText(tree, control, old + text);
}

async function insertAt(tree: Tree, { element }: Node, offset: number, text: string): Promise<Sent> {
  const { session, mac: { op } } = tree;
  const refused = "the app does not let text be added in the background";
  // A terminal would accept the write below and ignore it. It shows itself by a value that cannot be set.
  if (!await tree.ask(() => session.isSettable(element, "AXValue"))) throw needsForeground(refused);
  await op.fence();
  // Were the caret not moved, the text would replace whatever is selected.
  if (await session.setCaret(element, offset) !== "done") throw needsForeground(refused);
  await op.fence();
  mustBeSent(tree, await session.set(element, "AXSelectedText", text), refused);
  return { echoMs: REVERT_MS };
}

export async function select(tree: Tree, control: Control, label: string): Promise<Sent> {
  const { node } = control;
  if (isDrawnComboBox(control) || (node.role === "AXPopUpButton" && !await opensNativeMenu(tree, control))) {
    throw new HotdeskError("unsupported", "the page draws this drop-down itself, so it has no options of its own");
  }
  // A native combo box is a field with suggestions.
  if (node.role === "AXComboBox") return { ...await setText(tree, control, label), option: { label } };
  const choices = await choicesIn(tree, node);
  // While a `<select>` is closed, Safari lists none of its options and Chromium only the chosen one. So a list of one
  // may be incomplete, and a label that is not in it may exist all the same.
  const isPagePopUp = control.page !== undefined && node.role === "AXPopUpButton";
  const labels = choices.map(labelOf);
  const canPick = choices.length > (isPagePopUp ? 1 : 0) || labels.some((other) => fold(other) === fold(label));
  const choice = canPick ? choices[pickOption(labels, label)] : undefined;
  // While the native menu is open, a press on the page's option would leave that menu on the screen.
  if (!choice || (isPagePopUp && node.attributes.AXExpanded)) {
    throw needsForeground("the options can be picked only while their menu has the keyboard");
  }
  if (choice.attributes.AXEnabled === false) {
    throw new HotdeskError("element_disabled", `the option ${quote(labelOf(choice))} is disabled`);
  }
  const option: Control = { ...control, node: choice, role: "option" };
  const locator = locatorOf(tree, option);
  await press(tree, option);
  return { option: { label: labelOf(choice), locator: control.role === "listbox" ? locator : undefined } };
}

async function choicesIn(tree: Tree, { element, role }: Node): Promise<Node[]> {
  const isChoice = (node: Node): boolean => role === "AXList" ? isListOption(node) : node.role === "AXMenuItem";
  const choices: Node[] = [];
  for await (const found of tree.walk(element, (found) => !isChoice(found))) {
    if (isChoice(found)) choices.push(found);
  }
  return choices;
}

/** Most native controls cannot scroll to themselves. They are then in view already, or the effect is unverified. */
export async function scrollIntoView(tree: Tree, { node }: Control): Promise<Sent> {
  await tree.mac.op.fence();
  return await tree.session.perform(node.element, "AXScrollToVisible") === "done" ? {} : { lagMs: 0 };
}

export async function closeWindow(tree: Tree): Promise<Sent> {
  const { mac, session, root, window } = tree;
  const { AXCloseButton, AXCancelButton } = await tree.ask(() =>
    session.attributes(root, ["AXCloseButton", "AXCancelButton"])
  );
  const [button] = elementsIn([AXCloseButton, AXCancelButton]);
  if (!button) {
    throw new HotdeskError("unsupported", `${window.id} has no close button`, { hint: "Click one of its own buttons" });
  }
  await mac.op.fence();
  mustBeSent(tree, await session.perform(button, "AXPress"), "the window's close button cannot be pressed");
  return {};
}
