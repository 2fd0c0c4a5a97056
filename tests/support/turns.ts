import { listFolder } from "../../src/base/files.ts";
import { readJournal } from "../../src/journal/read.ts";
import { until } from "./hotdesk.ts";

export function journal(desk, event) {
  return readJournal(desk.home).filter((entry) => !event || entry.event === event);
}

/** Waits until the owner's request is in the journal, and so in the queue. */
export function queued(desk, owner, times = 1) {
  return until(
    `${owner} to queue`,
    () => journal(desk, "requested").filter((entry) => entry.owner === owner).length >= times,
  );
}

export async function holder(desk, resource = "foreground") {
  return (await desk.json(["status"])).locks.find((lock) => lock.resource === resource)?.owner ?? undefined;
}

/** A `run` whose command holds the turn until it is killed, or its desk is closed. `command` is that one's pid. */
export async function holdingRun(desk, owner) {
  const script = 'echo $$; while [ -e "$HOME.open" ]; do sleep 0.1; done';
  const run = desk.start(["run", "--owner", owner, "--", "sh", "-c", script]);
  run.command = Number(await until(`${owner}'s command to start`, () => run.stdout));
  return run;
}

/** Every file under the desk's locks folder. */
export function lockFiles(desk) {
  const locks = `${desk.home}/locks`;
  return listFolder(locks).flatMap((key) => listFolder(`${locks}/${key}`).map((name) => `${locks}/${key}/${name}`));
}

export const BROWSER_TOOL = "mcp__playwright__browser_click";
export const DESKTOP_TOOL = "mcp__macos-use__click";

/** A Claude Code session that sends real hook events. Its owner is `claude:NAME`. */
export function agent(desk, name, { env, fields: constant = {} } = {}) {
  let calls = 0;
  const start = (event, fields = {}, flags = []) =>
    desk.start(["hook", ...flags], {
      env,
      stdin: JSON.stringify({ session_id: name, prompt_id: "p", hook_event_name: event, ...constant, ...fields }),
    });
  const self = {
    owner: [`claude:${name}`, constant.agent_id].filter(Boolean).join("/"),
    send: (event, fields) => start(event, fields).done,
    /** Starts the before-hook, and returns its process. */
    ask(tool = BROWSER_TOOL, { input = {}, wait } = {}) {
      self.call = { tool_name: tool, tool_input: input, tool_use_id: `${name}-${++calls}` };
      return start("PreToolUse", self.call, wait ? ["--wait", wait] : []);
    },
    before: (tool, options) => self.ask(tool, options).done,
    after: (fields) => self.send("PostToolUse", { ...self.call, ...fields }),
    stop: (fields) => self.send("Stop", fields),
  };
  return self;
}
