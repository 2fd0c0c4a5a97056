// A window that the self-test has opened, and what it has received.
import { poll } from "../../base/waiting.ts";
import type { Content, Element } from "../../desktop/content.ts";
import type { Window } from "../../desktop/screen.ts";
import type { CommandRunner } from "../command_runner.ts";
import type { TestPage } from "../test_page.ts";
import { ensure } from "./verdict.ts";

export const [SAFARI, CHROME, TEXTEDIT] = ["Safari", "Google Chrome", "TextEdit"] as const;
export type App = typeof SAFARI | typeof CHROME | typeof TEXTEDIT;

/** What a document starts with. It reaches past the middle of its window. */
export const FILLER = "desk ".repeat(500);
export const ACTIVATE = ["--activate", "--reason", "self-test", "--fast"];
/** A command has already waited for its effect, so this only has to cover a busy machine. */
const LATE_MS = 4000;

/** A browser's window shows the test page, which has a server of its own. Any other shows a document. */
export class TestWindow {
  #reportsBefore = 0;
  #textBefore = "";

  constructor(
    readonly window: Window,
    readonly page: TestPage | undefined,
    private readonly hotdesk: CommandRunner,
    private readonly content: Content,
    private readonly signal: AbortSignal,
  ) {}

  run<Output>(...args: string[]): Promise<Output> {
    return this.hotdesk<Output>(...args, "--window", this.window.id);
  }

  /** With the real keyboard or pointer. */
  runActivated(...args: string[]): Promise<unknown> {
    return this.run(...args, ...ACTIVATE);
  }

  until<T>(probe: () => T | Promise<T>, timeoutMs: number = LATE_MS): Promise<T | undefined> {
    return poll(probe, { timeoutMs, intervalMs: 40, op: { signal: this.signal } });
  }

  /** From now on, only what it receives next counts. */
  async forgetReceived(): Promise<void> {
    if (this.page) this.#reportsBefore = this.page.reports.length;
    else this.#textBefore = await this.#documentText();
  }

  get reports(): string[] {
    return this.page?.reports.slice(this.#reportsBefore) ?? [];
  }

  /** A page may be told that it has the focus while its window stays behind, so that does not count. */
  async hasReceivedAnything(): Promise<boolean> {
    if (!this.page) return await this.#documentText() !== this.#textBefore;
    return this.reports.some((report) => report !== "focus" && report !== "blur");
  }

  /** Waits for a report of the page's, and returns it. */
  async expect(wanted: string | RegExp): Promise<string> {
    const isWanted = (report: string): boolean => typeof wanted === "string" ? report === wanted : wanted.test(report);
    const report = await this.until(() => this.reports.find(isWanted));
    ensure(report, `the page did not report "${wanted}"`);
    return report;
  }

  async expectDocument(what: string, holds: (now: string, before: string) => boolean): Promise<void> {
    const hasArrived = async (): Promise<boolean> => holds(await this.#documentText(), this.#textBefore);
    ensure(await this.until(hasArrived), `the document did not receive ${what}`);
  }

  /** Waits for one more of this text in the document, or for a field of the page to hold it. */
  async expectText(text: string): Promise<void> {
    if (this.page) await this.expect(new RegExp(`^typed .*${text}`));
    else await this.expectDocument("the text", (now, before) => now.split(text).length > before.split(text).length);
  }

  async expectKey(digit: string): Promise<void> {
    await (this.page ? this.expect(`key ${digit}`) : this.expectText(digit));
  }

  /** The words that name the page's text area, or the document's, in a command. */
  async textArea(): Promise<string[]> {
    return this.page ? ["--target", "Notes"] : [await this.refOf(({ role }) => role === "textbox")];
  }

  async refOf(isWanted: (element: Element) => boolean): Promise<string> {
    const { elements } = await this.run<{ elements: (Element & { ref: number })[] }>("discover");
    const found = elements.find(isWanted);
    ensure(found, "discover did not list the element");
    return String(found.ref);
  }

  /** Loads one of the page's paths, and waits for it. */
  async visit(path: string): Promise<void> {
    await this.forgetReceived();
    await this.run("navigate", new URL(path, this.page!.url).href);
    await this.expect(`loaded ${path}`);
  }

  async element(matches: (element: Element) => boolean): Promise<Element> {
    const { elements: [found] } = await this.content.elements(this.window, { limit: 1, matches, clickables: true });
    ensure(found, "the driver did not list the element");
    return found;
  }

  async #documentText(): Promise<string> {
    return (await this.element(({ role }) => role === "textbox")).value ?? "";
  }
}
