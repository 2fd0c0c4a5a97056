// A drop-down that a page draws itself. Its options may have no role, so its list is whatever has appeared since it opened.
import { HotdeskError } from "../base/errors.ts";
import { dropped } from "../base/operation.ts";
import { fold, quote } from "../base/text.ts";
import type { Element, Role, Sent } from "../desktop/content.ts";
import { plainKey } from "../desktop/input.ts";
import { saysSomething } from "../desktop/names.ts";
import { noSuchOption, twinOptions } from "../desktop/options.ts";
import type { Means } from "./action_loop.ts";
import { type Evidence, shows } from "./evidence.ts";
import { tapKeys } from "./keys.ts";
import { textElement } from "./matching.ts";
import { closest } from "./nearness.ts";
import { type Branch, lineage, Outline } from "./outline.ts";
import { clickOn, reach, scrollBy } from "./pointing.ts";
import { MAX_REFS } from "./refs.ts";
import type { Found } from "./targets.ts";
import { fill } from "./typing.ts";

const OPTIONS: Role[] = ["option", "menuitem", "treeitem"];
/** How long a list is given to open, to answer a search, to scroll, and to close by itself. */
const [OPEN_MS, SEARCH_MS, SCROLL_MS, CLOSE_MS] = [2000, 3000, 700, 300];
/** How far up the tree a drop-down's own parts are, such as the text that shows its choice. */
const WIDGET_DEPTH = 3;
/** A step of scrolling has ended when nothing has moved for this long, or after so many moves. */
const [STILL_MS, MAX_MOVES] = [80, 10];
/** A search that no list has an option for. */
const NO_MATCH = "zqzq";

const isChosen = ({ states }: Element): boolean => states.includes("selected") || states.includes("checked");

export class DrawnList {
  /** The keys of all that has been seen in the list. */
  readonly #seen = new Set<string>();
  readonly #labels = new Set<string>();
  #outline: Outline;
  /** Set once something has been typed into its search. From then on it may show "No results", which is no option. */
  #isFiltered = false;

  private constructor(
    private readonly means: Means,
    private readonly box: Found,
    private readonly beforeOpening: Outline,
  ) {
    this.#outline = beforeOpening;
  }

  /**
   * Clicks the box, and waits for its list. A list that is open already is closed first, or none of it would be new.
   */
  static async open(means: Means, box: Found): Promise<DrawnList> {
    const { content, context, watch, window } = means;
    if (await close(means, box, 0)) await watch.until(() => false, CLOSE_MS, context);
    const list = new DrawnList(means, box, new Outline(await content.outline(window)));
    await clickOn(means, box);
    await watch.until(async () => (await list.#read()).length > 0, OPEN_MS, context);
    return list;
  }

  async pick(label: string): Promise<Sent & Evidence> {
    const { means, box } = this;
    try {
      const option = await this.#named(label) ?? await this.#search(label);
      if (!option) throw noSuchOption(label, [...this.#labels]);
      if (option.element.states.includes("disabled")) {
        throw new HotdeskError("element_disabled", `the option ${quote(label)} is disabled`);
      }
      // If the option is chosen already, do not click it: where several can be chosen, that would take the choice back.
      // An option that is not marked as selected is surely not chosen. One that is marked may only be under the arrow
      // keys, so then the closed box has to show the label too.
      const isUnmarked = OPTIONS.includes(option.element.role) && !isChosen(option.element);
      if (!isUnmarked && await this.#showsChoice(label)) return { isSeen: () => Promise.resolve(true) };
      await clickOn(means, option);
      // Some lists mark the choice while they are open, and others show it only once they have closed.
      const isTaken = await means.watch.until(() => this.#hasTaken(option, label), CLOSE_MS, means.context);
      return { isSeen: async () => isTaken || await this.#hasTaken(option, label), lagMs: SEARCH_MS };
    } finally {
      await close(means, box, CLOSE_MS);
      // A list that is still fading away would be taken for part of the page by the next command.
      await means.watch.until(async () => (await this.#read()).length < 2, OPEN_MS / 4, means.context);
    }
  }

  /** What the list shows now: elements with an option's role, and texts outside those. */
  async #read(): Promise<Element[]> {
    const { content, window } = this.means;
    const matches = ({ role, chrome }: Element): boolean => OPTIONS.includes(role) && !chrome;
    const [nodes, { elements }] = await Promise.all([
      content.outline(window),
      content.elements(window, { limit: MAX_REFS, matches }),
    ]);
    this.#outline = new Outline(nodes);
    const isNew = ({ locator }: Element | Branch): boolean => !this.beforeOpening.get(locator.key);
    const optionKeys = new Set(elements.map(({ locator }) => locator.key));
    const texts = this.#outline.branches.filter((branch) =>
      isNew(branch) && saysSomething(branch.text) && !lineage(branch).some(({ locator }) => optionKeys.has(locator.key))
    );
    const options = elements.filter(isNew);
    const shown = [...options, ...texts.map(textElement)];
    for (const { locator } of shown) this.#seen.add(locator.key);
    for (const { name } of this.#isFiltered ? options : shown) if (name.trim()) this.#labels.add(name.trim());
    return shown;
  }

  /** The option with this label, among those that the list shows now. It throws if there are several. */
  async #named(label: string): Promise<Found | undefined> {
    const { window } = this.means;
    const shown = await this.#read();
    // If no option has the label as its whole name, a text inside one may do, as when an option has a description
    // beside its label. In a filtered list a single piece of text will not do: a search for "India" may show "Indiana"
    // as a bold "India" and a plain "na".
    const split = this.#outline.find(label).alike
      .filter(({ text, locator }) => !(text && this.#isFiltered) && !this.beforeOpening.get(locator.key));
    const alike = shown.filter(({ name }) => fold(name) === fold(label));
    const exact = alike.filter(({ name }) => name.trim() === label);
    const named = (exact.length > 0 ? exact : alike.length > 0 ? alike : split.map(textElement))
      .map((element): Found => ({ window, locator: element.locator, element }));
    if (named.length < 2) return named[0];
    // Several have this label. Only those that a click can reach count, since Ant Design hides a second list for screen
    // readers behind the first. Then an option goes before a plain text, which may be a group's heading.
    const reachable: Found[] = [];
    for (const found of named) {
      if (await reach(this.means, found).catch(dropped(this.means.context, "reaching an option"))) {
        reachable.push(found);
      }
    }
    const options = reachable.filter(({ element }) => element.role !== "text");
    const best = options.length > 0 ? options : reachable;
    if (best.length > 1) throw twinOptions(label, best.length);
    return best[0];
  }

  /** Looks for an option that is not shown: by typing its label into the list's search field, or else by scrolling. */
  async #search(label: string): Promise<Found | undefined> {
    const { means } = this;
    const { content, context, watch, window } = means;
    const field = await content.focused(window);
    if (field?.field && this.#isSearchField(field)) {
      const search = { window, locator: field.locator, element: field };
      this.#isFiltered = true;
      await fill(means, search, { text: label });
      const found = await watch.until(async () => await this.#named(label) ?? false, SEARCH_MS, context);
      // The option is not there. Some lists take whatever a search left highlighted as their choice when they close, so
      // first search for something that matches nothing, and then put the field's old text back.
      if (!found) { for (const text of [NO_MATCH, field.value ?? ""]) await fill(means, search, { text }); }
      return found;
    }
    return await this.#scrollThrough(label);
  }

  /** A virtual list draws only the rows that are in view. Each step must have ended before the next, or rows are missed. */
  async #scrollThrough(label: string): Promise<Found | undefined> {
    const { means } = this;
    const { watch, window } = means;
    // A hidden list for screen readers may come before the real one, and does not scroll with it. So only the rows that
    // have the same role as the last are watched.
    const rows = async (): Promise<Element[]> =>
      (await this.#read()).filter(({ role }, _, all) => role === all.at(-1)!.role);
    const labels = async (): Promise<string> => (await rows()).map(({ name }) => name).join();
    let idleSteps = 0;
    for (let direction: "top" | "down" = "top"; idleSteps < 2; direction = "down") {
      const shown = await rows();
      const middle = shown[shown.length >> 1];
      if (!middle) return undefined;
      let last = shown.map(({ name }) => name).join();
      // A list that is still moving may have dropped that row by now.
      await scrollBy(means, direction, { window, locator: middle.locator, element: middle })
        .catch((error) => error.code === "stale_ref" || Promise.reject(error));
      const hasMoved = async (): Promise<boolean> => last !== (last = await labels());
      idleSteps = await watch.until(hasMoved, SCROLL_MS) || direction === "top" ? 0 : idleSteps + 1;
      for (let moves = 0; moves < MAX_MOVES && await watch.until(hasMoved, STILL_MS);) moves++;
      const found = await this.#named(label);
      if (found) return found;
    }
  }

  /**
   * Whether the focused field is this list's search: it appeared with the list, or is inside the box. A list that takes
   * no focus leaves it in some other field of the page, which must not be typed into.
   */
  #isSearchField({ locator: { key } }: Element): boolean {
    return !this.beforeOpening.get(key) || this.beforeOpening.holds(this.box.locator.key, key);
  }

  /**
   * Whether the box already showed this label as its choice before it was opened. Such a text is often beside the box's
   * field rather than in it, so it counts if it is near the box, and nearer to it than to any other drop-down. A text
   * that is wholly above the box is its heading, and no choice.
   */
  async #showsChoice(label: string): Promise<boolean> {
    const { beforeOpening, box, means: { content, context, window } } = this;
    const widget = lineage(beforeOpening.get(box.locator.key)).slice(0, -1).slice(0, WIDGET_DEPTH).at(-1);
    const places = beforeOpening.find(label).alike.filter(({ locator }) =>
      widget && beforeOpening.holds(widget.locator.key, locator.key)
    );
    if (places.length === 0) return false;
    const { elements } = await content.elements(window, {
      limit: MAX_REFS,
      matches: ({ role }) => role === "combobox",
    });
    const { y: top } = await content.bounds(box);
    for (const place of fold(box.element.name) === fold(label) ? [] : places) {
      if (closest(beforeOpening, [place], elements).map(({ locator }) => locator.key).join() !== box.locator.key) {
        continue;
      }
      const bounds = await content.bounds({ window, locator: textElement(place).locator })
        .catch(dropped(context, "finding where the label is"));
      // Choices may wrap, so that the first are a line above the box's field. They then come in a row of siblings.
      const isOneOfMany = (place.parent?.parent?.children.length ?? 0) > 2 &&
        place.depth === beforeOpening.get(box.locator.key)!.depth;
      if (bounds && (bounds.y + bounds.height > top || isOneOfMany)) return true;
    }
    return false;
  }

  /** The label shows as the box's value, or in a place outside the list where it was not before. */
  async #hasTaken(option: Found, label: string): Promise<boolean> {
    const { content, window } = this.means;
    const [box, picked, nodes] = await Promise.all([
      content.inspect(this.box),
      content.inspect(option),
      content.outline(window),
    ]);
    // While the list is open, the value may be no more than what was searched for.
    if (!picked && fold(box?.value ?? "") === fold(label)) return true;
    if (picked && isChosen(picked) && !isChosen(option.element)) return true;
    return nodes.some(({ text = "", locator: { key } }) =>
      fold(text) === fold(label) && !this.#seen.has(key) && this.beforeOpening.get(key)?.text !== text &&
      !this.#outline.holds(option.locator.key, key)
    );
  }
}

/**
 * Closes the list if it is still open after `patienceMs`: by Escape, or failing that by a click on the box. Says
 * whether it had to.
 */
async function close(means: Means, box: Found, patienceMs: number): Promise<boolean> {
  const { content, context, input, watch, window } = means;
  const isOpen = shows(content, box, ({ states }) => states.includes("expanded"));
  if (!await watch.lasts(isOpen, patienceMs) || !(input || await content.takesEvents(window, "keys"))) return false;
  await tapKeys(means, [plainKey("Escape")]);
  const hasClosed = (): Promise<unknown> => watch.until(async () => !await isOpen(), OPEN_MS / 2, context);
  if (!await hasClosed()) await clickOn(means, box).then(hasClosed);
  return true;
}
