// pi 1.10.0. Its MCP servers take turns through `hotdesk wrap`.
import type { Client } from "./client.ts";
import { sessionIn } from "./shared.ts";

export const pi: Client = {
  name: "pi",
  title: "pi",
  process: {
    program: /(^|\/)pi(-rpc)?$|\/pi-coding-agent\/.*\.js$/,
    conversation: sessionIn("PI_SESSION_ID"),
    isNamedByPid: true,
  },
};
