/** Names that sh drops (`a.b`, and bash's functions as `BASH_FUNC_f%%`) or resets, and those that macOS keeps from it. */
const LOST_IN_SHELL = /\W|^\d|^(IFS|OPTIND|PS1|PS2)$|^DYLD_/;

/**
 * Returns the words for sh to `exec`, and variables to add to its own, so that the command gets all of `variables`.
 * Each one that would be lost travels whole in another: `HOTDESK_CARRY_0` is `a.b=1`. Then `env -S` unpacks them itself,
 * which keeps their values off every command line, where other users could read them.
 */
export function pastShell(
  words: string[],
  variables: Map<string, string>,
): { words: string[]; carriers: Record<string, string> } {
  const lost = [...variables].filter(([name]) => LOST_IN_SHELL.test(name));
  const carriers = Object.fromEntries(lost.map((entry, at) => [`HOTDESK_CARRY_${at}`, entry.join("=")]));
  if (lost.length === 0) return { words, carriers };
  const names = Object.keys(carriers);
  const unpack = [...names.map((name) => `-u ${name}`), "--", ...names.map((name) => `\${${name}}`)].join(" ");
  // env would take the program `./a=b` for one more variable.
  const by = words[0].includes("=") ? ["/usr/bin/nice", "-n", "0", "--"] : [];
  return { words: ["/usr/bin/env", "-S", unpack, ...by, ...words], carriers };
}
