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

  function handler(event: string, closed: boolean): Handler {
    const waits = hooks.moments[event] === "before";
    const timeoutMs = traits.timeoutCapsMs?.[event] ?? MARGIN_MS + (waits ? config.wait : 0);
    const args = ["hook", "--client", client.name, ...waits ? ["--wait", `${config.wait / 1000}s`] : []];
    if (closed) args.push("--gated");
    return {
      type: "command",
      command: shellCommand(client, event, { program, args, closed }),
      timeout: Math.ceil(timeoutMs / traits.timeoutUnitMs),
      // Unlabelled, a queued agent looks hung, and Gemini CLI shows the command with its "hotdesk is missing".
      ...traits.labelField && { [traits.labelField]: closed ? "hotdesk: waiting for a turn" : "hotdesk" },
      ...closed && traits.failClosed,
    };
  }

  function groups(event: string): HookGroup[] {
    // None for no tools, since an empty matcher would match every tool.
    const forTools = (matcher: string, closed: boolean): HookGroup[] =>
      matcher ? [{ matcher, hooks: [handler(event, closed)] }] : [];
    if (hooks.moments[event] === "before") {
      // The shell is how an agent would repair a broken install, so whichever entry matches it never fails closed.
      const [closed, open] = new RegExp(gatedTools).test(hooks.shellTool) ? ["", allTools] : [gatedTools, mixedTools];
      return [...forTools(closed, true), ...forTools(open, false)];
    }
    const namesTool = hooks.moments[event] === "after" || traits.toolEvents?.includes(event);
    return namesTool ? forTools(allTools, false) : [{ hooks: [handler(event, false)] }];
  }

  return Object.fromEntries(Object.keys(hooks.moments).map((event) => [event, groups(event)]));
}

/** Valid in sh, bash, zsh and fish. It decides for itself what a missing program means, because clients differ. */
function shellCommand(
  { hooks, entries: { isBorrowed } }: InstalledClient,
  event: string,
  { program, args, closed }: { program: string[]; args: string[]; closed: boolean },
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
  return `${[leaveDeletedFolder, start, ...closed ? denial : ["exit 0"]].join("; ")} # ${MARK}`;
}

/** With no folder of flags it cannot tell, and says yes. For no, it reads the payload, or the client's write would fail. */
function hasOpenCall(sessionVariable: string): string {
  const folder = `"\${HOTDESK_HOME:-$HOME/.hotdesk}/${CALL_FLAGS}"`;
  const script = `cd ${folder} 2>/dev/null || exit 0; set -- "$${sessionVariable}"*; test -e "$1" || ! cat >/dev/null`;
  return `/bin/sh -c '${script}'`;
}

/** Gemini CLI and Qwen Code expand `$NAME` in their settings before any shell sees them, so a `$` is parted from what follows. */
function quote(word: string): string {
  return shellQuote(word).split("$").join("$''");
}
