import type { CallToolResult } from "@modelcontextprotocol/server";
import { HotdeskError } from "../base/errors.ts";
import { printable } from "../base/text.ts";

/** As a tool's result rather than a protocol error, so that the model reads it. */
export function toFailure(thrown: unknown): CallToolResult {
  const { code, reason, retry } = HotdeskError.from(thrown);
  return { content: [{ type: "text", text: printable(`${code}: ${reason} (retry: ${retry})`) }], isError: true };
}
