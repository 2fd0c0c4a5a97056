import * as z from "zod/mini";
import { dropped } from "../base/operation.ts";
import { about, name } from "../base/schema.ts";
import { defineCommand } from "../commands/command.ts";
import { loadConfig } from "../config/load.ts";

export const mcpCommand = defineCommand({
  summary: "Serve these commands as MCP tools on stdin and stdout",
  example: "hotdesk mcp",
  input: z.strictObject({}),
  reach: "manages",
  // A server that fails to start tells the agent nothing; a tool call can say what is wrong with the config.
  toleratesBadConfig: true,
  ownsStdout: () => true,
  async run(_, context) {
    await (await import("./server.ts")).serve(context);
    return {};
  },
  render: () => "",
});

export const wrapCommand = defineCommand({
  summary: "Run a stdio MCP server, and give its tools turns, for a client that has no hooks",
  example: "hotdesk wrap --gate browser -- npx @playwright/mcp",
  input: z.strictObject({
    gate: about("Its gate; by default the one that lists the server, or else `desktop`", z.optional(name)),
    server: about("The server's command; its exit code is passed on", z.array(z.string()).check(z.minLength(1))),
  }),
  rest: "server",
  reach: "manages",
  // Each tool call is then refused, and says what is wrong.
  toleratesBadConfig: true,
  ownsStdout: () => true,
  async run({ gate, server }, context) {
    const turns = new (await import("./wrapped_turns.ts")).WrappedTurns(context, server, gate);
    // A misspelt gate is named now, rather than at the first call.
    await loadConfig(context.desk.home).then((config) => turns.claims(config), dropped(context, "reading the config"));
    return { exitCode: await (await import("./wrap.ts")).wrap(context, server, turns) };
  },
  render: () => "",
  exitCode: ({ exitCode }) => exitCode,
});
