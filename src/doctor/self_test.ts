import { formatDuration } from "../base/duration.ts";
import { type ErrorCode, EXIT, HotdeskError } from "../base/errors.ts";
import { poll } from "../base/waiting.ts";
import type { Check } from "../desktop/content.ts";
import type { DeskContext } from "../turns/context.ts";
import type { CommandRunner, RunnerFactory } from "./command_runner.ts";
import { screenshotSize } from "./screenshot_size.ts";
import { PAGE_PASSWORD, PAGE_TITLE, serveTestPage, type TestPage } from "./test_page.ts";

const TYPED = "Zoë 机 🪑";
const SETTLE_TIMEOUT_MS = 10_000;

const DECLINED: ErrorCode[] = ["needs_foreground", "unsupported"];
/** Failures that the user can mend, so that their own hint is the fix. */
const FIXABLE: ErrorCode[] = ["permission_denied", "no_gui_session", "no_such_app", "bad_config", "state_unavailable"];

/** What the steps share. */
interface TestBed {
  hotdesk: CommandRunner;
  stranger: CommandRunner;
  page: TestPage;
  window: string;
  /** Element numbers by name, once discovered. */
  refs: Map<string, number>;
  /** Resolves to a remark once the window that was in front at the start is so again. */
  focusIsBack(): Promise<string>;
}

interface Listing {
  windows: { id: string; title: string }[];
}

/** Each step throws when it fails, and otherwise says what it saw. */
const STEPS: Record<string, (testBed: TestBed) => Promise<string>> = {
  "focus after open": (testBed) => testBed.focusIsBack(),

  async windows({ hotdesk, window }: TestBed): Promise<string> {
    const { windows } = await hotdesk<Listing>("windows");
    ensure(windows.some(({ id, title }) => id === window && title.includes(PAGE_TITLE)), "its title is not listed");
    return "listed with its title";
  },

  async discover({ hotdesk, window, refs }: TestBed): Promise<string> {
    const { elements } = await hotdesk<{ elements: { ref: number; name: string }[] }>("discover", "--window", window);
    for (const { name, ref } of elements.toReversed()) refs.set(name, ref);
    for (const name of ["Visitor", "Passphrase", "Desk", "Book it"]) refOf(refs, name);
    ensure(!JSON.stringify(elements).includes(PAGE_PASSWORD), "the password's value was listed");
    return "found every field, and no password";
  },

  async type({ hotdesk, page, refs }: TestBed): Promise<string> {
    await hotdesk("type", refOf(refs, "Visitor"), TYPED);
    await page.expect(`typed ${TYPED}`);
    return "the page received the text";
  },

  async select({ hotdesk, page, refs }: TestBed): Promise<string> {
    await hotdesk("select", refOf(refs, "Desk"), "Window");
    await page.expect("selected Window");
    return "the page received the choice";
  },

  async click({ hotdesk, page, refs }: TestBed): Promise<string> {
    await hotdesk("click", refOf(refs, "Book it"));
    await page.expect("clicked book");
    return "the page received the click";
  },

  async "read-page"({ hotdesk, window }: TestBed): Promise<string> {
    await hotdesk("wait", "Desk booked", "--window", window, "--timeout", `${SETTLE_TIMEOUT_MS}ms`);
    const { text } = await hotdesk<{ text: string }>("read-page", "--window", window);
    ensure(text.includes("Desk booked"), "the page's new text is missing");
    ensure(!text.includes(PAGE_PASSWORD), "the password's value was read");
    return "read the new text, and no password";
  },

  "focus after work": (testBed) => testBed.focusIsBack(),

  async lease({ stranger, window }: TestBed): Promise<string> {
    await ensureRefused(stranger("window", "lease", "--window", window), "window_leased");
    return "another owner was refused";
  },

  async screenshot({ hotdesk, window }: TestBed): Promise<string> {
    const { width, height } = await screenshotSize(hotdesk, window);
    return `${width} by ${height} pixels`;
  },

  async key({ hotdesk, page, window }: TestBed): Promise<string> {
    await hotdesk("key", "Escape", "--window", window, "--activate", "--reason", "self-test");
    await page.expect("key Escape");
    return "the page received a real key";
  },

  "focus after key": (testBed) => testBed.focusIsBack(),

  async navigate({ hotdesk, page, window, refs }: TestBed): Promise<string> {
    await hotdesk("navigate", `${page.url}second`, "--window", window);
    await page.expect("loaded /second");
    await ensureRefused(hotdesk("click", refOf(refs, "Book it")), "stale_ref");
    return "the page loaded, and an old ref was refused";
  },
};

/** Works a form in a window of its own with the real commands, and believes only what the page reports. */
export async function runSelfTest(context: DeskContext, commandRunner: RunnerFactory): Promise<Check[]> {
  const { signal } = context;
  await using page = serveTestPage(signal);
  const owner = `self-test:${Deno.pid}`;
  // Opening and closing ignore the signal, so that stopping leaves no window behind.
  const unstoppable = commandRunner(owner);
  const screen = await context.desk.screen(context);
  const original = await screen?.front();
  const testBed: TestBed = {
    hotdesk: commandRunner(owner, signal),
    stranger: commandRunner(`${owner}:stranger`, signal),
    page,
    window: "",
    refs: new Map(),
    async focusIsBack(): Promise<string> {
      if (!original) throw new HotdeskError("unsupported", "no window was in front at the start");
      const isBack = async (): Promise<boolean> => (await screen?.front())?.id === original.id;
      ensure(await poll(isBack, { timeoutMs: SETTLE_TIMEOUT_MS, op: { signal } }), "your window is no longer in front");
      return "your window is in front";
    },
  };

  const opened = await attempt("window open", async () => {
    testBed.window = (await unstoppable<{ window: string }>("window", "open", page.url)).window;
    await page.expect("loaded /");
    return "the page loaded";
  });
  if (!testBed.window) return [{ ...opened, status: "fail" }];

  const checks = [opened];
  for (const [name, step] of Object.entries(STEPS)) {
    if (opened.status === "ok" && !signal.aborted) checks.push(await attempt(name, () => step(testBed)));
  }
  checks.push(await attempt("window close", () => closeWindow(unstoppable, testBed.window)));
  signal.throwIfAborted();
  return checks;
}

async function closeWindow(hotdesk: CommandRunner, window: string): Promise<string> {
  await hotdesk("window", "close", "--window", window);
  const isGone = async (): Promise<boolean> =>
    (await hotdesk<Listing>("windows")).windows.every(({ id }) => id !== window);
  ensure(await poll(isGone, { timeoutMs: SETTLE_TIMEOUT_MS }), "the window is still listed");
  return "the window is gone";
}

/** A step that hotdesk rightly declined, as with nobody watching or no background route, is only a warning. */
async function attempt(name: string, step: () => Promise<string>): Promise<Check> {
  const started = performance.now();
  try {
    const seen = await step();
    return { name, status: "ok", detail: `${seen} (${formatDuration(performance.now() - started)})` };
  } catch (error) {
    const { code, exitCode, message, hint } = HotdeskError.from(error);
    const detail = code === "failed" ? message : `${code}: ${message}`;
    if (exitCode === EXIT.blocked || DECLINED.includes(code)) return { name, status: "warn", detail };
    const fix = FIXABLE.includes(code) ? hint : "Please report this, with the whole output";
    return { name, status: "fail", detail, fix };
  }
}

function refOf(refs: Map<string, number>, name: string): string {
  ensure(refs.has(name), `"${name}" was not discovered`);
  return String(refs.get(name));
}

async function ensureRefused(action: Promise<unknown>, code: ErrorCode): Promise<void> {
  const outcome = await action.then(() => "success", (error) => HotdeskError.from(error).code);
  ensure(outcome === code, `expected ${code}, but got ${outcome}`);
}

function ensure(holds: boolean | undefined, otherwise: string): void {
  if (!holds) throw new Error(otherwise);
}
