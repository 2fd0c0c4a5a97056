/** Reads `NAME=value` entries. Of two with one name the first counts, as it does for getenv. */
export function parseVariables(entries: string[]): Map<string, string> {
  const variables = new Map<string, string>();
  for (const entry of entries) {
    const [, name, value] = /^([^=]+)=([^]*)$/.exec(entry) ?? [];
    if (name && !variables.has(name)) variables.set(name, value);
  }
  return variables;
}
