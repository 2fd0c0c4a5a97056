// What hotdesk has to know about an agent client. Each file beside this one says it for one client.
import type { Environment } from "../base/environment.ts";
import type { Fields } from "../base/fields.ts";

export interface Client {
  /** As in `hotdesk setup NAME`, and the owner `NAME:SESSION`. */
  name: string;
  title: string;
  process?: ProcessTraits;
  hooks?: HookTraits;
  mcp?: McpTraits;
  /** Absent when `setup` has nothing to write for it. */
  settings?(env: Environment, home: string): Settings;
}

/** An agent's conversation, and the subagent within it. */
export interface Conversation {
  session: string;
  subagent?: string;
}

/** How it is known among a command's ancestors. */
export interface ProcessTraits {
  /** Matches the path of its executable, or of the script that an interpreter runs. */
  program: RegExp;
  /** Names its process where the ancestors may not. */
  pidVariable?: string;
  /** The conversation that its shell tool's variables name. */
  conversation?(env: Environment): Conversation | undefined;
  /** Its shell tool may not say which conversation it is in. The client's pid then stands for the session. */
  isNamedByPid?: boolean;
  /**
   * It is an editor with many processes, of which only the topmost is above both its hooks and its agent's shells. The
   * person's own terminals are under it too.
   */
  isEditor?: boolean;
  /** This process serves many sessions, and outlives them. */
  isDaemon?(args: string[]): boolean;
  /** Whether nobody is talking to it. `args` is empty when it is not among the ancestors. */
  isHeadless?(args: string[], env: Environment): boolean;
  /** Whether nobody is talking to it even though it has a terminal, as in a background session. */
  isDetached?(args: string[], env: Environment): boolean;
}

export type Moment = "before" | "after" | "skipped" | "prompt" | "turn_end" | "subagent_end" | "session_end";

/** One use of a tool. */
export interface ToolUse {
  name: string;
  /** Some clients give none. */
  id?: string;
  /** The MCP server, where the client names it. */
  server?: string;
  /** The words that started that server, where the client gives them. */
  launch?: string[];
  /** A shell tool's command. */
  command?: string;
  /** The client has stopped waiting for it, but it still runs. */
  background?: { pid?: number };
}

/** What it sends its hooks, and what it wants back. Where a trait is absent, it does as Claude Code does. */
export interface HookTraits {
  moments: Record<string, Moment>;
  /** Whether a payload is its own, for an entry that names no client or one of `borrows`. */
  recognises(payload: Fields, env: Environment): boolean;
  /** The clients whose hook entries it runs as well. */
  borrows?: string[];
  shellTool: string;
  /** A regular expression for the start of a server's tools, given one for the server's name. */
  toolPrefix?(server: string): string;
  /** A regular expression for what comes before the name of a plugin's server. */
  pluginPrefix?: string;
  /**
   * Built-in tools that are gated for only some of their uses, which `toolUse` tells by giving them a server. Their
   * entry never fails closed, since that would block the other uses too.
   */
  mixedTools?: string[];
  conversation?(payload: Fields): Partial<Conversation>;
  /** What a tool's fields say beyond its name, id and command. */
  toolUse?(fields: Fields): Partial<ToolUse>;
  /** The ids of recent calls that have ended, where it may send no event to say so. */
  endedCalls?(payload: Fields): Promise<string[]>;
  /** How long it lets a tool run, where that is longer than the default `callLimit`. */
  callLimitMs?: number;
  /** Each subagent starts its own copy of every MCP server. */
  hasServersPerSubagent?: boolean;
  /**
   * The variable that holds the session's id while a hook runs. With it, an entry can skip starting hotdesk when the
   * session has no call open.
   */
  sessionVariable?: string;
  /** What to print on stdout to deny a tool. */
  denial?(reason: string): object;
}

/** How it calls a stdio MCP server. */
export interface McpTraits {
  /** Matches the name that it gives in `clientInfo`. */
  name: RegExp;
  /** How long it waits for a call, however much progress it is sent. */
  timeoutMs?: number;
  conversation?(meta: Fields): Partial<Conversation>;
}

/** What a settings file may have beyond plain JSON. The client ignores, or will not start with, anything else. */
export interface Dialect {
  comments: boolean;
  byteOrderMark: boolean;
}

/** Where MCP servers are listed by name: a JSON or TOML file, and the keys that lead to the list. */
export type ServerList = [file: string, ...keys: string[]];

export interface Settings {
  folder: string;
  dialect: Dialect;
  hooksFile: string;
  /** The file is hotdesk's alone, and this is its text. Otherwise hotdesk's entries are merged into it. */
  wholeFile?(wiring: Wiring): string;
  entries: EntryTraits;
  /** The setting, and its value, that turns every hook off. */
  offSwitch?: { path: string[]; value: boolean };
  /** What the person must do before the client runs new or changed hooks. */
  approval?: string;
  /** The user's own list, which gets hotdesk's server. */
  servers: ServerList;
  /** Its other lists, such as a project's, which come before that one. */
  otherServers(project: string): ServerList[];
  /** Fields for hotdesk's MCP entry, such as those that hand it variables which this client would withhold. */
  serverFields: Fields;
  /** An entry's `command` is one list, with the arguments in it. */
  joinsCommand?: boolean;
}

/** How a hook entry is written for it. Each event in `moments` gets one. */
export interface EntryTraits {
  /** The events that name one tool, and so take a matcher, other than the "before" and "after" ones. */
  toolEvents?: string[];
  /** The milliseconds in one unit of a hook's `timeout`. */
  timeoutUnitMs: number;
  /** Events whose timeout the client caps. */
  timeoutCapsMs?: Record<string, number>;
  /** The field whose text the person sees while a hook runs. */
  labelField?: string;
  /** The fields that make a hook's crash or timeout block the tool. */
  failClosed?: Fields;
  /** A shell test, given the payload on stdin, that holds when another client is running the entry. */
  isBorrowed?: string;
}

export interface Handler {
  type: "command";
  command: string;
  timeout: number;
}

export interface HookGroup {
  matcher?: string;
  hooks: Handler[];
}

/** Groups by event, as most clients nest them under `hooks`. */
export type HookEntries = Record<string, HookGroup[]>;

export interface Wiring {
  entries: HookEntries;
  /** The words by which hotdesk knows a file or an entry as its own. */
  mark: string;
}
