// What the hooks cost five agents with browsers. The entries that `setup` writes are run; the calls are waits.
import { delay } from "../../src/base/waiting.ts";
import type { HookEntries } from "../../src/clients/client.ts";
import { openPage, output, type Rig, start } from "./rig.ts";
import { atMost, type Line, timed } from "./table.ts";

const AGENTS = ["a", "b", "c", "d", "e"];
const CALLS = 10;
const CALL_MS = 1000;
const TOOL = "mcp__playwright__browser_click";

/** From 3 to 8 s, spread evenly, and the same in every run. */
const thinkMs = (agent: number, call: number): number => 3000 + 5000 * ((agent * CALLS + call) * 0.618034 % 1);

type Send = (session: string, event: string, call?: number) => Promise<unknown>;

/** Returns how long it took until the last was done, and whose each call was. */
async function work(send: Send, scale: number = 1): Promise<{ tookMs: number; order: string[] }> {
  const order: string[] = [];
  const tookMs = await timed(() =>
    Promise.all(AGENTS.map(async (session, agent) => {
      await send(session, "UserPromptSubmit");
      for (let call = 0; call < CALLS; call++) {
        if (call > 0) await delay(thinkMs(agent, call) * scale);
        await send(session, "PreToolUse", call);
        order.push(session);
        await delay(CALL_MS * scale);
        for (const event of ["PostToolUse", "PostToolBatch"]) await send(session, event, call);
      }
      await send(session, "Stop");
    }))
  );
  return { tookMs, order };
}

/** `clients` are the processes that stand for the agents, among whose children each hook looks for the server. */
async function hooksFor(rig: Rig, clients: Deno.ChildProcess[], flags: string[]): Promise<Send> {
  const HOME = Deno.makeTempDirSync({ dir: rig.folder });
  const place = { ...rig, env: { ...rig.env, HOME } };
  const playwright = { command: "npx", args: ["@playwright/mcp@latest", ...flags] };
  Deno.writeTextFileSync(`${HOME}/.claude.json`, JSON.stringify({ mcpServers: { playwright } }));
  await output(place, [...rig.compiled.hotdesk, "setup", "claude"]);
  const hooks: HookEntries = JSON.parse(Deno.readTextFileSync(`${HOME}/.claude/settings.json`)).hooks;
  return (session_id, hook_event_name, call) => {
    const tool = call !== undefined && { tool_name: TOOL, tool_use_id: `${session_id}${call}` };
    const env = {
      ...place.env,
      CLAUDE_CODE_SESSION_ID: session_id,
      CLAUDE_PID: `${clients[AGENTS.indexOf(session_id)].pid}`,
    };
    const [{ command }] = hooks[hook_event_name][0].hooks;
    return output(
      { ...place, env },
      ["/bin/sh", "-c", command],
      JSON.stringify({ session_id, hook_event_name, ...tool }),
    );
  };
}

export async function* sharing(rig: Rig): AsyncGenerator<Line> {
  await using _front = await openPage(rig, "");
  const clients = AGENTS.map(() => start(rig, ["cat"], { stdin: "piped" }));
  await using _clients = {
    [Symbol.asyncDispose]: async () => void await Promise.all(clients.map(({ stdin }) => stdin.close())),
  };
  const seconds = (ms: number): string => `${(ms / 1000).toFixed(1)} s`;
  const { tookMs: bare } = await work(() => Promise.resolve());
  for (const [kind, flags, limit] of [["headless", ["--headless"], 1.1], ["headed", [], 1.3]] as const) {
    const { tookMs } = await work(await hooksFor(rig, clients, [...flags]));
    const what = `five agents' ten 1 s calls, each in a ${kind} browser`;
    yield { what, measured: seconds(tookMs), against: `no hooks, ${seconds(bare)}`, ...atMost(limit, tookMs, bare) };
  }

  const { order } = await work(await hooksFor(rig, clients, ["--extension"]), 0.05);
  const interleavings = order.filter((session, at) => session !== order[at - 1]).length - AGENTS.length;
  const measured = `${interleavings} of ${order.length} calls`;
  yield {
    what: "calls that cut into another agent's, in one shared browser",
    measured,
    target: "none",
    met: !interleavings,
  };
}
