import { shellQuote } from "../base/text.ts";
import type { Handler, HookEntries, HookGroup } from "../clients/client.ts";
import type { InstalledClient } from "../clients/mod.ts";
import { CALL_FLAGS, type Config } from "../config/config.ts";
import { serverToolPattern } from "../gates/server_names.ts";

/** What hook entries are made from. */
export interface Installation {
  /** The command line that starts hotdesk. */
  program: string[];
  config: Config;
}

/** A shell comment with these words ends each command, and tells our entries from the user's. */
export const MARK = "added by hotdesk setup";

/** What a hook may take on top of its wait. A client runs the tool when a hook times out. */
const MARGIN_MS = 30_000;
const MISSING = "hotdesk is missing. Reinstall it and run hotdesk setup, or delete its hooks";

export function isOwnHandler(handler: unknown): boolean {
  const command = (handler as Partial<Handler> | null)?.command;
  return typeof command === "string" && command.endsWith(` # ${MARK}`);
}

export function hookEntries(client: InstalledClient, { program, config }: Installation): HookEntries {
  const { hooks, entries: traits } = client;
  const gates = Object.values(config.gates);
  const anyOf = (...patterns: string[]): string => patterns.filter(Boolean).join("|");
  const gatedTools = anyOf(
    serverToolPattern(hooks, gates.flatMap(({ servers }) => servers)),
    ...gates.flatMap(({ tools }) => tools.map((tool) => `^(?:${tool})$`)),
  );
  const mixedTools = anyOf(
    gates.some((gate) => gate.commands.length > 0) ? `^${hooks.shellTool}$` : "",
    ...gates.some((gate) => gate.servers.length > 0) ? hooks.mixedTools?.map((tool) => `^${tool}$`) ?? [] : [],
  );
  const allTools = anyOf(gatedTools, mixedTools);

  function handler(event: string, failsClosed: boolean): Handler {
    const waits = hooks.moments[event] === "before";
    const timeoutMs = traits.timeoutCapsMs?.[event] ?? MARGIN_MS + (waits ? config.wait : 0);
    const args = ["hook", "--client", client.name, ...waits ? ["--wait", `${config.wait / 1000}s`] : []];
    if (failsClosed) args.push("--gated");
    return {
      type: "command",
      command: shellCommand(client, event, { program, args, failsClosed }),
      timeout: Math.ceil(timeoutMs / traits.timeoutUnitMs),
      // Without a label, a queued agent looks hung. Gemini CLI would show the whole command instead, with the words
      // "hotdesk is missing" in it.
      ...traits.labelField && { [traits.labelField]: failsClosed ? "hotdesk: waiting for a turn" : "hotdesk" },
      ...failsClosed && traits.failClosed,
    };
  }

  function groups(event: string): HookGroup[] {
    // None for no tools, since an empty matcher would match every tool.
    const forTools = (matcher: string, failsClosed: boolean): HookGroup[] =>
      matcher ? [{ matcher, hooks: [handler(event, failsClosed)] }] : [];
    if (hooks.moments[event] === "before") {
      // The shell is how an agent would repair a broken install, so whichever entry matches it never fails closed.
      const [failingClosed, failingOpen] = new RegExp(gatedTools).test(hooks.shellTool)
        ? ["", allTools]
        : [gatedTools, mixedTools];
      return [...forTools(failingClosed, true), ...forTools(failingOpen, false)];
    }
    const namesTool = hooks.moments[event] === "after" || traits.toolEvents?.includes(event);
    return namesTool ? forTools(allTools, false) : [{ hooks: [handler(event, false)] }];
  }

  return Object.fromEntries(Object.keys(hooks.moments).map((event) => [event, groups(event)]));
}

/**
 * An entry's command, which is valid in sh, bash, zsh and fish. It runs hotdesk if that is still installed. If not, it
 * denies the tool when `failsClosed`, and otherwise lets it run. That is not left to the shell's own failure, since
 * clients differ on what that means.
 */
function shellCommand(
  { hooks, entries: { isBorrowed } }: InstalledClient,
  event: string,
  { program, args, failsClosed }: { program: string[]; args: string[]; failsClosed: boolean },
): string {
  const [executable, ...rest] = program;
  const sources = rest.filter((word) => word.startsWith("/"));
  const endsCall = ["after", "skipped"].includes(hooks.moments[event]);
  const start = [
    ...endsCall && hooks.sessionVariable ? [hasOpenCall(hooks.sessionVariable)] : [],
    `test -x ${quote(executable)}`,
    ...sources.map((path) => `test -r ${quote(path)}`),
    `exec ${[...program, ...args].map(quote).join(" ")}`,
  ].join(" && ");
  const denial = [
    ...isBorrowed ? [`${isBorrowed} && exit 0`] : [],
    ...hooks.denial ? [`echo ${quote(JSON.stringify(hooks.denial(MISSING)))}`] : [],
    `echo ${quote(MISSING)} >&2`,
    "exit 2",
  ];
  // Deno does not start in a folder that has been deleted, and exits with a code that lets the tool run.
  const leaveDeletedFolder = "/bin/pwd >/dev/null 2>&1 || cd /";
  return `${[leaveDeletedFolder, start, ...failsClosed ? denial : ["exit 0"]].join("; ")} # ${MARK}`;
}

/**
 * A shell test for whether this session has a gated call open, so that after most tools hotdesk need not start at all.
 * Each open call has a file in `calls/` whose name starts with its session. Without that folder the test cannot tell,
 * and says yes. Before it says no it reads the payload, or the client's write to the hook would fail.
 */
function hasOpenCall(sessionVariable: string): string {
  const folder = `"\${HOTDESK_HOME:-$HOME/.hotdesk}/${CALL_FLAGS}"`;
  const script = `cd ${folder} 2>/dev/null || exit 0; set -- "$${sessionVariable}"*; test -e "$1" || ! cat >/dev/null`;
  return `/bin/sh -c '${script}'`;
}

/**
 * Quotes a word for the shell. Gemini CLI and Qwen Code expand `$NAME` in their settings before any shell sees it, so
 * `''` is put after each `$`, which the shell then drops.
 */
function quote(word: string): string {
  return shellQuote(word).split("$").join("$''");
}
