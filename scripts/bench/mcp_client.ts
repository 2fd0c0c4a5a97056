import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import type { Rig } from "./rig.ts";

export interface McpServer extends AsyncDisposable {
  /** The tool's answer. A failure throws, so that it is never timed as a success. */
  call(tool: string, args: Record<string, unknown>): Promise<string>;
}

/** Starts `hotdesk mcp` under the official client. */
export async function connectMcp({ compiled, env }: Rig): Promise<McpServer> {
  const client = new Client({ name: "bench", version: "1" });
  await client.connect(new StdioClientTransport({ command: compiled.hotdesk[0], args: ["mcp"], env }));
  return {
    async call(name, args): Promise<string> {
      const { content, isError } = await client.callTool({ name, arguments: args });
      if (isError) throw new Error(JSON.stringify(content));
      return JSON.stringify(content);
    },
    [Symbol.asyncDispose]: () => client.close(),
  };
}
