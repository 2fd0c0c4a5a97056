import { isDeepStrictEqual } from "node:util";
import { parse, stringify, TomlError } from "smol-toml";
import type { Fields } from "../base/fields.ts";
import type { ServerList } from "../clients/client.ts";
import { getValue, removeValue, setValue } from "./json_text.ts";

/** hotdesk's entry among a client's MCP servers, in one file format. */
export interface ServerEntry {
  read(text: string): Fields | undefined;
  /** Undefined takes the entry out. */
  write(text: string, fields: Fields | undefined): string;
}

export function serverEntryIn([file, ...keys]: ServerList): ServerEntry {
  if (file.endsWith(".toml")) return TOML_SERVER;
  const path = [...keys, "hotdesk"];
  return {
    read: (text) => getValue(text, path) as Fields | undefined,
    write: (text, fields) => fields ? setValue(text, path, fields) : removeValue(text, path),
  };
}

/** Our table or one below it, from the blank line before its header to its last line that is not a comment. */
const TOML_TABLE =
  /(?:(?<![^\n])\r?\n)?^[ \t]*\[mcp_servers\.("?)hotdesk\1[.\]].*(?:(?:\r?\n[ \t]*(?:#.*)?)*\r?\n[ \t]*[^[#\s].*)*(?:\r?\n)?/gm;

export const TOML_SERVER: ServerEntry = {
  read: (text) => parseToml(text).own,

  write(text: string, fields: Fields | undefined): string {
    const before = parseToml(text);
    if (isDeepStrictEqual(before.own, fields)) return text;
    const kept = text.replace(TOML_TABLE, "");
    const table = fields ? `${kept && "\n"}${stringify({ mcp_servers: { hotdesk: fields } }).trim()}\n` : "";
    const edited = kept + (text.includes("\r\n") ? table.replaceAll("\n", "\r\n") : table);
    // TOML has other ways to write a table. The parser is the judge of whether the edit did just what it should.
    if (isDeepStrictEqual(tryParseToml(edited), { ...before, own: fields })) return edited;
    throw new SyntaxError("its MCP servers are not written as [mcp_servers.NAME] tables");
  },
};

interface TomlSettings {
  own: Fields | undefined;
  others: Fields;
}

function parseToml(text: string): TomlSettings {
  try {
    const { mcp_servers: servers, ...rest } = structuredClone(parse(text, { integersAsBigInt: "asNeeded" }));
    const { hotdesk: own, ...otherServers } = (servers ?? {}) as Record<string, Fields>;
    return { own, others: { rest, otherServers } };
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    // The rest of its message quotes the file, which may hold secrets.
    throw new SyntaxError(`line ${error.line}: ${error.message.split("\n")[0]}`);
  }
}

function tryParseToml(text: string): TomlSettings | undefined {
  try {
    return parseToml(text);
  } catch {
    return undefined;
  }
}
