// Where a trial takes place: a private desktop, the site, and the log of all that is seen there.
import { createInterface } from "node:readline";
import { Readable } from "node:stream";
import { findProgram } from "../../../src/base/find_program.ts";
import { shellQuote } from "../../../src/base/text.ts";
import { readJournal } from "../../../src/journal/read.ts";
import { openSandbox, type Sandbox } from "../../../src/sandbox/sandbox.ts";
import type { Entry, Fact } from "./observer.ts";
import { NEW_TAB, serveSite, type Site, urlOf } from "./site.ts";

/** Chromium 156 preloads pages for each window's address bar, which triples what a window costs to open. */
const COSTLY_FEATURES = "WebUIOmniboxPopup,WebUIOmniboxAimPopup,WebUIOmniboxFullPopup,PreloadTopChromeWebUI";

export interface Listed {
  id: string;
  pid: number;
  title: string;
}

export class Stage implements AsyncDisposable {
  readonly entries: Entry[] = [];
  readonly site: Site = serveSite((fact) => this.note(fact));
  readonly env: Record<string, string>;
  /** The windows that an agent has asked to have in front, each with its owner. */
  readonly borrowed = new Map<string, string>();
  /** What the X server shows now. */
  front = "";
  windows = new Set<string>();
  /** The time is up: there are no more faults, and agents hurry to finish. */
  isClosing = false;

  /** `folder` is for the logs, and outlives the desktop. `signal` ends every actor. */
  private constructor(
    private readonly sandbox: Sandbox,
    private readonly folder: string,
    readonly program: string[],
    readonly signal: AbortSignal,
  ) {
    const inherited = Object.entries(Deno.env.toObject()).filter(([key]) =>
      ["DENO_DIR", "HOTDESK_DEBUG"].includes(key)
    );
    const own = { HOME: sandbox.folder, PATH: watchedBrowserPath(folder, this.site.port), LANG: "C.UTF-8" };
    this.env = { ...Object.fromEntries(inherited), ...sandbox.env, ...own };
    // Offline, the browser's own new tab fails over to another page, which takes the focus from the address bar.
    const profile = `${this.env.CHROME_CONFIG_HOME}/chromium/Default`;
    Deno.mkdirSync(profile, { recursive: true });
    Deno.writeTextFileSync(`${profile}/Preferences`, JSON.stringify({ newtab_page_location_override: urlOf(NEW_TAB) }));
    this.#watchScreen();
  }

  static async open(folder: string, program: string[], signal: AbortSignal): Promise<Stage> {
    return new Stage(await openSandbox(Deno.env, signal), folder, program, signal);
  }

  note(fact: Fact & { at?: number }): void {
    this.entries.push({ at: Date.now(), ...fact });
  }

  /** The desktop's end is also its end. */
  start([program, ...args]: string[], options: Deno.CommandOptions = {}): Deno.ChildProcess {
    this.signal.throwIfAborted();
    const stdio = { stdin: "null", stdout: "null", stderr: "null" } as const;
    const env = { ...this.env, ...options.env };
    return new Deno.Command(program, { args, cwd: "/", clearEnv: true, ...stdio, ...options, env })
      .spawn();
  }

  /** Starts a program, and passes on each line that it prints. */
  follow(command: string[], hear: (line: string) => void): void {
    const { stdout } = this.start(command, { stdout: "piped" });
    createInterface({ input: Readable.from(stdout) }).on("line", hear);
  }

  /** Notes whose each window is, too. */
  async list(): Promise<Listed[]> {
    const at = Date.now();
    const { stdout } = await this.start(["wmctrl", "-lp"], { stdout: "piped" }).output();
    const listed = [...new TextDecoder().decode(stdout).matchAll(/^(0x\w+) +\S+ +(\d+) +\S+ ?(.*)$/gm)]
      .map(([, xid, pid, title]) => ({ id: `w${Number(xid)}`, pid: Number(pid), title }));
    for (const { id, pid } of listed) {
      if (this.#pids.get(id) !== pid) this.note({ is: "shown", id, pid, at });
      this.#pids.set(id, pid);
    }
    return listed;
  }

  readonly #pids = new Map<string, number>();

  #watchScreen(): void {
    this.follow(["xprop", "-root", "-spy", "_NET_CLIENT_LIST", "_NET_ACTIVE_WINDOW"], (line) => {
      const ids = (line.match(/0x\w+/g) ?? []).map((xid) => `w${Number(xid)}`);
      if (line.startsWith("_NET_ACTIVE_WINDOW")) {
        if (ids[0] !== this.front) this.note({ is: "front", id: this.front = ids[0] });
        return;
      }
      const before = this.windows;
      this.windows = new Set(ids);
      for (const id of before.difference(this.windows)) this.note({ is: "gone", id });
      if (!this.windows.isSubsetOf(before)) this.list().catch(() => "the trial is over");
    });
  }

  /** Completes the log with what others have written down, before the desktop's end closes everything. */
  async collect(): Promise<Entry[]> {
    const home = this.env.HOTDESK_HOME;
    const journal = readJournal(home).map((entry): Entry => ({ is: "journal", ...entry, at: Date.parse(entry.at) }));
    const exits = Deno.readTextFileSync(`${this.folder}/exits`).split("\n").slice(0, -1).map((line) =>
      JSON.parse(line)
    );
    const log = [...this.entries, ...journal, ...exits].sort((a, b) => a.at - b.at);
    Deno.writeTextFileSync(`${this.folder}/log.jsonl`, log.map((entry) => `${JSON.stringify(entry)}\n`).join(""));
    await Deno.copyFile(`${home}/keeper.log`, `${this.folder}/keeper.log`).catch(() => "it needs HOTDESK_DEBUG=1");
    return log;
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await this.sandbox[Symbol.asyncDispose]();
    await this.site[Symbol.asyncDispose]();
  }
}

/** A PATH whose Chromium reaches only the site, and leaves its messages and its exit code in the folder. */
function watchedBrowserPath(folder: string, port: number): string {
  const path = Deno.env.get("PATH") ?? "";
  const [chromium, logs] = [findProgram("chromium", path), shellQuote(folder)];
  if (!chromium) throw new Error("The trial needs chromium, which scripts/test installs");
  const script = `#!/bin/sh
${shellQuote(chromium)} --no-proxy-server '--host-resolver-rules=MAP localhost 127.0.0.1:${port}, MAP * ~NOTFOUND' \\
  --disable-features=${COSTLY_FEATURES} "$@" >>${logs}/browser.log 2>&1 &
wait $!
code=$?
printf '{"is":"exit","pid":%s,"code":%s,"at":%s}\\n' $! $code "$(date +%s%3N)" >>${logs}/exits
exit $code
`;
  Deno.mkdirSync(`${folder}/bin`);
  Deno.writeTextFileSync(`${folder}/bin/chromium`, script, { mode: 0o755 });
  Deno.writeTextFileSync(`${folder}/exits`, "");
  return `${folder}/bin:${path}`;
}
