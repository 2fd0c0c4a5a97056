// `menu`: listing an app's menus, and running an item by its path.
import { HotdeskError, needsForeground } from "../base/errors.ts";
import { dropped } from "../base/operation.ts";
import { closest, fold, oneLine, quote } from "../base/text.ts";
import type { Content, ElementState, MenuItem } from "../desktop/content.ts";
import { plainKey } from "../desktop/input.ts";
import type { Window } from "../desktop/screen.ts";
import type { TurnContext } from "../turns/context.ts";
import { type ActionResult, type Means, perform } from "./action_loop.ts";
import { type Evidence, pressEvidence, textEvidence } from "./evidence.ts";
import type { Activation } from "./foreground.ts";
import { READ_BACK_MS } from "./keys.ts";
import { clickOn } from "./pointing.ts";
import type { Found } from "./targets.ts";

export interface ListedItem {
  name: string;
  states: ElementState[];
  /** Present for a menu. A submenu's is left empty: its items are listed when its own path is given. */
  items?: ListedItem[];
}

export type MenuResult = { menus: ListedItem[] } | ActionResult;

/** The name without the "…" that an app adds to say that a dialog follows. */
const plain = (name: string): string => fold(name).replace(/\s*(\.\.\.|…)$/, "");
const written = (path: MenuItem[]): string => path.map(({ name }) => oneLine(name, 60)).join(" > ");

/** A path that ends at a menu lists it, and needs no lease. */
export async function menu(
  context: TurnContext,
  window: Window,
  path: string[],
  activation?: Activation,
): Promise<MenuResult> {
  const content = await context.desk.content(context);
  const reached = await follow(content, window, path);
  const last = reached.at(-1);
  if (reached.length === path.length && (!last || last.isMenu)) {
    const menus = await Promise.all((last ? [last] : await itemsOf(content, window)).map(async (one) => {
      return listed(one, one.isMenu ? await itemsOf(content, window, one) : undefined);
    }));
    return { menus };
  }
  return await perform(context, {
    window,
    activation,
    presses: true,
    async check(context): Promise<Found | undefined> {
      const now = await follow(await context.desk.content(context), window, path);
      // An app may fill a menu, or enable its items, only as it opens.
      if (activation && !now[0].isUndrawn) return undefined;
      if (now.length < path.length) throw needsForeground(`the app fills ${quote(written(now))} only as it opens`);
      return { window, locator: now.at(-1)!.locator, element: mustBeEnabled(now) };
    },
    async act(found, means) {
      if (!found) return await clickThrough(means, path);
      const evidence = await pressEvidence(means.content, found);
      return { ...await means.content.send(window, { do: "press", locator: found.locator }), ...evidence };
    },
  });
}

function listed({ name, states, isMenu }: MenuItem, items: MenuItem[] = []): ListedItem {
  const told = states.filter((state) => state === "disabled" || state === "checked");
  return { name, states: told, ...isMenu && { items: items.map((item) => listed(item)) } };
}

async function itemsOf(content: Content, window: Window, within?: MenuItem): Promise<MenuItem[]> {
  const items = await content.menu?.(window, within?.locator) ?? [];
  if (within || items.length > 0) return items;
  throw new HotdeskError("unsupported", `${window.id} has no menus that can be read`, {
    hint: "A menu that a page draws is worked with `hotdesk click`",
  });
}

/** The items along the path. It stops short at a menu that is empty. */
async function follow(content: Content, window: Window, path: string[]): Promise<MenuItem[]> {
  const reached: MenuItem[] = [];
  for (const name of path) {
    if (reached.length > 0 && !reached.at(-1)!.isMenu) {
      throw new HotdeskError("no_such_element", `${quote(written(reached))} is an item, not a menu`);
    }
    const items = await itemsOf(content, window, reached.at(-1));
    if (items.length === 0) break;
    reached.push(pick(items, name, reached));
  }
  return reached;
}

/** Only a whole name will do: "Save" must never run "Save All". */
function pick(items: MenuItem[], name: string, within: MenuItem[]): MenuItem {
  const exact = items.filter((item) => item.name === name);
  const found = exact.length > 0 ? exact : items.filter((item) => plain(item.name) === plain(name));
  if (found.length === 1) return found[0];
  const where = within.length > 0 ? `the menu ${quote(written(within))}` : "the window";
  if (found.length > 1) {
    throw new HotdeskError("ambiguous_target", `${where} has ${found.length} items called ${quote(name)}`, {
      hint: "Click one by its number from `hotdesk discover`",
    });
  }
  const candidates = items.map((item) => oneLine(item.name, 60));
  const likely = closest(name, candidates);
  throw new HotdeskError("no_such_element", `${where} has no ${within.length > 0 ? "item" : "menu"} ${quote(name)}`, {
    hint: likely ? `Did you mean ${quote(likely)}?` : `It has ${candidates.join(", ") || "none that can be read"}`,
    details: { candidates },
  });
}

function mustBeEnabled(path: MenuItem[]): MenuItem {
  const off = path.findIndex(({ states }) => states.includes("disabled"));
  if (off < 0) return path.at(-1)!;
  throw new HotdeskError("element_disabled", `${quote(written(path.slice(0, off + 1)))} is disabled`, {
    hint: "It may not apply now. Some apps enable an item only as its menu opens, which takes --activate",
  });
}

/** Opens each menu with the real pointer, and leaves none open if the path leads to no item. */
async function clickThrough(means: Means, path: string[]): Promise<Evidence> {
  const { content, context, input, watch, window } = means;
  // The window's text is the evidence. The item itself may vanish when its menu closes, even if it did nothing.
  const evidence = await textEvidence(content, window);
  const reached: MenuItem[] = [];
  let open = 0;
  async function filled(): Promise<MenuItem[] | false> {
    const items = await itemsOf(content, window, reached.at(-1));
    return items.length > 0 && items;
  }
  try {
    for (const name of path) {
      reached.push(pick(await watch.until(filled, READ_BACK_MS, context) ?? [], name, reached));
      const element = mustBeEnabled(reached);
      if (!!element.isMenu === (reached.length === path.length)) {
        const what = element.isMenu ? "a menu, not an item" : "an item, not a menu";
        throw new HotdeskError("no_such_element", `${quote(written(reached))} is ${what}`);
      }
      await clickOn(means, { window, locator: element.locator, element });
      open++;
    }
    // The open menu's own text would pass for an effect.
    const item = { window, locator: reached.at(-1)!.locator };
    const isOpen = async (): Promise<boolean> => !!await content.inspect(item) && await content.isInView(item);
    return { ...evidence, isSeen: async () => !await isOpen() && await evidence.isSeen!() };
  } catch (error) {
    await input!.press(...Array(open).fill(plainKey("Escape"))).catch(dropped(context, "closing the menu"));
    throw error;
  }
}
