// Reads an app's menu bar, one menu at a time, without opening anything.
import { type AxElement, type AxReply, type AxSession, elementsIn } from "../../../ffi/darwin/accessibility.ts";
import { textIn } from "./values.ts";

/** An item of a menu, or a title on the bar. A separator is an item with no title. */
export interface BarItem {
  element: AxElement;
  title: string;
  /** Unlike the title, this is not translated. Many apps give none. */
  identifier: string;
  /** The key of its shortcut, such as `N`, and the `kAXMenuItemModifier` bits. With no bits, it is Command and the key. */
  key: string;
  modifiers?: number;
  isDisabled: boolean;
  isChecked: boolean;
  /** The menu that it opens. */
  submenu?: AxElement;
}

/** Sends one message to the app. `Tree.ask` is one that retries, and throws if the app stays silent. */
type Ask = <T>(question: () => Promise<AxReply<T>>) => Promise<T>;

const askOnce: Ask = async (question) => (await question()).value;

const ATTRIBUTES = [
  ...["AXTitle", "AXIdentifier", "AXChildren", "AXEnabled"] as const,
  ...["AXMenuItemMarkChar", "AXMenuItemCmdChar", "AXMenuItemCmdModifiers"] as const,
];

export class MenuBar {
  constructor(private readonly session: AxSession, private readonly pid: number, private readonly ask: Ask = askOnce) {}

  /** The titles on the bar, from the app's own menu on. The Apple menu before it is the person's, and is left out. */
  async titles(): Promise<BarItem[]> {
    const [bar] = await this.#under(this.session.application(this.pid), "AXMenuBar");
    return bar ? await this.#read((await this.#under(bar)).slice(1)) : [];
  }

  /** Empty for an item that opens no menu. */
  async itemsOf({ submenu }: BarItem): Promise<BarItem[]> {
    return submenu ? await this.#read(await this.#under(submenu)) : [];
  }

  async #under(element: AxElement, attribute: string = "AXChildren"): Promise<AxElement[]> {
    return elementsIn(await this.ask(() => this.session.attribute(element, attribute)));
  }

  async #read(elements: AxElement[]): Promise<BarItem[]> {
    const items: BarItem[] = [];
    for (const element of elements) {
      const values = await this.ask(() => this.session.attributes(element, ATTRIBUTES));
      items.push({
        element,
        title: textIn(values.AXTitle),
        identifier: textIn(values.AXIdentifier),
        key: textIn(values.AXMenuItemCmdChar),
        modifiers: typeof values.AXMenuItemCmdModifiers === "number" ? values.AXMenuItemCmdModifiers : undefined,
        isDisabled: values.AXEnabled === false,
        isChecked: values.AXMenuItemMarkChar === "✓",
        submenu: elementsIn(values.AXChildren)[0],
      });
    }
    return items;
  }
}
