// Controls as the layers above see them.
import { oneLine } from "../../base/text.ts";
import type { Element, ElementList, ElementQuery, FieldTraits } from "../content.ts";
import { nameOrFallback } from "../names.ts";
import { controls } from "./controls.ts";
import { type Control, controlAt, keyOf, locatorOf } from "./locators.ts";
import { isPage, outline, plainOutline } from "./outline.ts";
import { holdsItsValue, labelOf, nameOf, statesOf, valueOf } from "./roles.ts";
import { walkedText } from "./text.ts";
import type { Tree } from "./tree.ts";
import { textIn } from "./values.ts";

const FIELD_KINDS: Record<string, FieldTraits["kind"] | undefined> = { AXTextField: "line", AXTextArea: "lines" };
const DOM_ATTRIBUTES = ["AXDOMIdentifier", "AXDOMClassList"] as const;

export async function listElements(tree: Tree, query: ElementQuery): Promise<ElementList> {
  const { limit, matches, except } = query;
  const elements: Element[] = [];
  for await (const control of controls(tree, await outline(tree), query)) {
    if (except?.has(keyOf(tree, control.page, control.node.element))) continue;
    const element = await describe(tree, control);
    if (matches && !matches(element)) continue;
    if (elements.length === limit) return { elements, truncated: true };
    elements.push(element);
  }
  return { elements, truncated: tree.isTruncated || tree.hasGaps };
}

export async function inspect(tree: Tree, control: Control): Promise<Element> {
  const { node, role, page, described } = control;
  if (described) return described;
  const kind = page && role !== "text" ? FIELD_KINDS[node.role] : undefined;
  const takesEnter = !page && node.role === "AXTextField" && role === "textbox" && !isBrowsersOwn(tree, control) &&
    await tree.offers(node.element, "AXConfirm");
  return { ...await describe(tree, control), ...kind && { field: { kind } }, ...takesEnter && { takesEnter } };
}

/** An app has one focused element for all its windows, so this is undefined for any window but its key one. */
export async function focusedElement(tree: Tree): Promise<Element | undefined> {
  if (!tree.session.hasTokens) await plainOutline(tree);
  const visit = await tree.focused();
  if (!visit?.parent || isPage(visit)) return undefined;
  const control = controlAt(visit);
  return isBrowsersOwn(tree, control) ? undefined : await inspect(tree, control);
}

async function describe(tree: Tree, control: Control): Promise<Element> {
  const { node, role, page } = control;
  const states = statesOf(node, role, { inPage: page !== undefined });
  // A native field that refuses values, such as a terminal, may still take keys.
  if (page && role === "textbox" && !await tree.ask(() => tree.session.isSettable(node.element, "AXValue"))) {
    states.push("readonly");
  }
  const value = valueOf(node);
  return {
    locator: locatorOf(tree, control),
    role,
    ...await naming(tree, control),
    ...value !== undefined && { value },
    states,
    chrome: isBrowsersOwn(tree, control),
  };
}

function isBrowsersOwn(tree: Tree, { page }: Control): boolean {
  return !page && !tree.window.parent && tree.browser !== undefined;
}

async function naming(tree: Tree, { node, role, page }: Control): Promise<Pick<Element, "name" | "isNameless">> {
  if (role === "text") return { name: oneLine(await walkedText(tree, node)) };
  const own = role === "clickable" ? "" : await nameOf(tree, node, { inPage: page !== undefined });
  return await nameOrFallback(own, async () => {
    if (!page) return {};
    const { AXDOMIdentifier, AXDOMClassList } = await tree.ask(() =>
      tree.session.attributes(node.element, DOM_ATTRIBUTES)
    );
    return {
      // A field's text is its value, which must not become its name.
      text: holdsItsValue(node) ? undefined : await walkedText(tree, node),
      tooltip: (role === "clickable" && labelOf(node)) || textIn(node.attributes.AXHelp),
      id: textIn(AXDOMIdentifier),
      class: [AXDOMClassList].flat().map(textIn).join(" "),
    };
  });
}
