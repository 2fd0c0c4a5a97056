// Droid 0.215.0. Its MCP servers take turns through `hotdesk wrap`.
import { textOf } from "../base/fields.ts";
import type { Client } from "./client.ts";

export const droid: Client = {
  name: "droid",
  title: "Droid",
  process: { program: /(^|\/)droid$/, isNamedByPid: true, isHeadless: (args) => args[0] === "exec" },
  mcp: { name: /^factory-cli/, conversation: (meta) => ({ session: textOf(meta.assemblySessionId) }) },
};
