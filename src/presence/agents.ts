import type { Client } from "../clients/client.ts";
import { CLIENTS } from "../clients/mod.ts";
import type { ProcessId } from "../host/host.ts";

/** An agent client among a process's ancestors. */
export interface AgentProcess {
  client: Client;
  id: ProcessId;
  /** Its own arguments, after the program and any interpreter. */
  args: string[];
}

const INTERPRETER = /(^|\/)(node|nodejs|bun|deno|sh|bash|dash|python[\d.]*)$/;

/** The client that this process is, if it is one. */
export function asAgent(id: ProcessId, [title = "", ...rest]: string[]): AgentProcess | undefined {
  // Some rewrite their title to one string, such as "claude bg-spare".
  const words = [.../^\w+ /.test(title) ? title.split(" ") : [title], ...rest];
  const at = INTERPRETER.test(words[0]) ? words.findIndex((word, i) => i > 0 && !word.startsWith("-")) : 0;
  if (at < 0 || words[at - 1] === "-c") return undefined;
  const client = CLIENTS.find(({ process }) => process?.program.test(words[at]));
  return client && { client, id, args: words.slice(at + 1) };
}
