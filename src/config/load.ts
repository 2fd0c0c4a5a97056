import manifest from "../../deno.json" with { type: "json" };
import { HotdeskError } from "../base/errors.ts";
import { ifExists, readState, readUserText, writeState } from "../base/files.ts";
import { type Config, DEFAULT_CONFIG } from "./config.ts";

export async function loadConfig(home: string): Promise<Config> {
  const text = readConfig(home);
  return text === undefined ? DEFAULT_CONFIG : await parse(home, text);
}

/** The same, with the result kept until the file or hotdesk changes: the schema would slow every start. */
export async function loadCachedConfig(home: string): Promise<Config> {
  const text = readConfig(home);
  if (text === undefined) return DEFAULT_CONFIG;
  const path = `${home}/config.cache`;
  const source = JSON.stringify([manifest.version, DEFAULT_CONFIG, text]);
  const cached = readState<{ source: string; config: Config }>(path);
  if (cached?.source === source) return cached.config;
  const config = await parse(home, text);
  try {
    writeState(path, { source, config });
  } catch {
    // The next hook parses it again.
  }
  return config;
}

function readConfig(home: string): string | undefined {
  const path = `${home}/config.json`;
  try {
    return ifExists(() => readUserText(path));
  } catch (error) {
    throw new HotdeskError("bad_config", `cannot read ${path}: ${(error as Error).message}`);
  }
}

/** The schema is loaded late, so that a desk with no config file never pays for it. */
async function parse(home: string, text: string): Promise<Config> {
  return (await import("./schema.ts")).parseConfig(text, `${home}/config.json`);
}
