// Stands in for a desktop-driving MCP server. `click` adds a line to the file named on the command line.
import { McpServer } from "@modelcontextprotocol/server";
import { StdioServerTransport } from "@modelcontextprotocol/server/stdio";

const server = new McpServer({ name: "macos-use", version: "1" });
server.registerTool("click", { description: "Clicks" }, () => {
  Deno.writeTextFileSync(Deno.args[0], "click\n", { append: true });
  return { content: [{ type: "text", text: "clicked" }] };
});
server.registerTool("miss", { description: "Fails" }, () => {
  throw new Error("no such element");
});
await server.connect(new StdioServerTransport());
