// Cline CLI 3.0.76. A hook that denies a tool aborts its whole run, so its MCP servers take turns through `hotdesk wrap`.
import type { Client } from "./client.ts";

export const cline: Client = {
  name: "cline",
  title: "Cline",
  process: { program: /(^|\/)\.?cline$/, isNamedByPid: true },
};
