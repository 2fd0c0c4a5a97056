// How a command looks as an MCP tool, and its output as a tool's result.
import type { CallToolResult, Tool } from "@modelcontextprotocol/server";
import * as z from "zod/mini";
import { name as nameSchema, validate } from "../base/schema.ts";
import { printable } from "../base/text.ts";
import type { Command } from "../commands/command.ts";
import { COMMANDS } from "../commands/table.ts";

export interface CommandTool {
  command: Command<unknown>;
  listing: Tool;
  parse(args: object): { input: unknown; owner?: string };
}

/** A client runs a read-only tool without asking, so none may write a file. */
const NOT_IN_TOOLS: Record<string, string[]> = { screenshot: ["file"] };

/** A client sends the listing to its model with every request. `parse` enforces these, and its errors name them. */
const UNLISTED_CHECKS = ["minLength", "maxLength", "pattern"];

/** By tool name: `window open` is `window_open`. */
export async function loadTools(): Promise<Map<string, CommandTool>> {
  const loading = Object.entries(COMMANDS).map(async ([name, load]) => ({ name, command: await load() }));
  const tools = (await Promise.all(loading))
    .filter(({ command }) => command.offeredTo?.includes("mcp"))
    .map(({ name, command }) => toTool(name.replace(/\W/g, "_"), command));
  return new Map(tools.map((tool) => [tool.listing.name, tool]));
}

function toTool(name: string, command: Command<unknown>): CommandTool {
  const { properties = {}, required } = z.toJSONSchema(command.input, { io: "input", unrepresentable: "any" });
  const leftOut = [...command.terminalOnly ?? [], ...NOT_IN_TOOLS[name] ?? []];
  const offered = Object.entries(properties).filter(([key]) => !leftOut.includes(key));
  const outline = z.strictObject({
    ...Object.fromEntries(offered.map(([key]) => [key, z.optional(z.unknown())])),
    owner: z.optional(nameSchema),
  });
  const owner = { type: "string", description: "A subagent's own name" };
  const options = { code: "usage" as const, where: (path: PropertyKey[]) => [name, ...path].join(" ") };
  return {
    command,
    listing: {
      name,
      description: command.summary,
      inputSchema: {
        type: "object",
        properties: {
          ...Object.fromEntries(offered.map(([key, field]) => [key, listed(field)])),
          owner,
        } as Tool["inputSchema"]["properties"],
        required,
        additionalProperties: false,
      },
      annotations: annotationsOf(name, command),
    },
    parse(args) {
      const { owner, ...fields } = validate(outline, args, options);
      return { owner, input: validate(command.input, fields, options) };
    },
  };
}

function listed(field: object | boolean): object {
  return Object.fromEntries(
    Object.entries(field).filter(([key, value]) => !UNLISTED_CHECKS.includes(key) && value !== Number.MAX_SAFE_INTEGER),
  );
}

/** These concern only hotdesk's own records. Every other tool reads or works on what apps and sites show. */
const ON_THE_DESK = [
  "status",
  "acquire",
  "release",
  "window_release",
  "classify",
  "operator_show",
  "runbook",
  "runbook_add",
];
/** These add something, or hold something, and can lose nobody's work. */
const HARMLESS = [...ON_THE_DESK, "window_open", "window_lease", "scroll", "hover", "ask"];
const REPEATABLE = ["acquire", "release", "window_lease", "window_release"];

function annotationsOf(name: string, { reach }: Command<unknown>): Tool["annotations"] {
  const readOnlyHint = reach === "reads";
  return {
    readOnlyHint,
    destructiveHint: !readOnlyHint && !HARMLESS.includes(name),
    idempotentHint: readOnlyHint || REPEATABLE.includes(name),
    openWorldHint: !ON_THE_DESK.includes(name),
  };
}

/** Text alone, and no structured copy: clients would hand the model that in its place, at several times the size. */
export function toResult(command: Command<unknown>, output: object): CallToolResult {
  const images = pngsIn(output).map((data) => ({ type: "image" as const, mimeType: "image/png", data }));
  const text = printable(command.render(output));
  return { content: [{ type: "text", text }, ...images], isError: !!command.exitCode?.(output) };
}

interface Pictured {
  png?: string;
  tasks?: { steps: { output?: Pictured }[] }[];
}

/** A screenshot's image, or those of a plan's steps. */
function pngsIn({ png, tasks = [] }: Pictured = {}): string[] {
  return png ? [png] : tasks.flatMap(({ steps }) => steps.flatMap(({ output }) => pngsIn(output)));
}
