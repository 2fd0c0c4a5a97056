/** Makes text safe for a terminal: control and direction-override characters, but not newline or tab, become `�`. */
export function printable(text: string): string {
  // Ranges, because a property such as \p{Cc} makes the runtime load Unicode tables as soon as it reads the pattern.
  // deno-lint-ignore no-control-regex
  return text.replace(/\r\n/g, "\n").replace(/[\0-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]/g, "\ufffd");
}

/** Someone else's text as part of one line, cut to `max` characters. */
export function oneLine(text: string, max: number = Infinity): string {
  const characters = [...printable(text.replace(/\s+/g, " ").trim())];
  return characters.length > max ? `${characters.slice(0, max - 1).join("")}…` : characters.join("");
}

/** Someone else's text within a message. */
export function quote(text: string): string {
  return JSON.stringify(oneLine(text, 60));
}

/** Text as names are compared: whatever its case, spacing or composition. */
export function fold(text: string): string {
  return text.normalize().replace(/\s+/g, " ").trim().toLowerCase();
}

/** One word of a POSIX shell command. */
export function shellQuote(word: string): string {
  return /^[\w@%+:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;
}

/** The choice that a mistyped word most likely meant. */
export function closest(word: string, choices: readonly string[]): string | undefined {
  const scored = choices.map((choice) => ({ choice, edits: editDistance(word.toLowerCase(), choice.toLowerCase()) }));
  const [best] = scored.sort((a, b) => a.edits - b.edits);
  return best && best.edits <= Math.max(2, word.length / 3) && best.edits < word.length ? best.choice : undefined;
}

function editDistance(from: string, to: string): number {
  let row = Array.from({ length: to.length + 1 }, (_, i) => i);
  for (let i = 0; i < from.length; i++) {
    const next = [i + 1];
    for (let j = 0; j < to.length; j++) next.push(Math.min(next[j] + 1, row[j + 1] + 1, row[j] + +(from[i] !== to[j])));
    row = next;
  }
  return row[to.length];
}
