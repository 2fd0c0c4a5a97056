// A client does not say which process a shell call is. But the call's script stays in the command line of the shell that
// runs it, however that is quoted, so a few of its words tell it from a sibling subagent's.
import { baseName, fileKey } from "../base/files.ts";

export interface CommandMark {
  /** The start of the gated command, which is somewhere in the shell's command line. */
  gated: Phrase;
  /** bash becomes its script's last command, and then has that one's command line. */
  last?: Phrase;
}

/** Only the program is kept as text, since the other words may be what an agent types. */
interface Phrase {
  program: string;
  length: number;
  hash: string;
}

/** Without quoting or folders, which differ between a script and the process that it starts. */
function wordsIn(text: string): string[] {
  return text.replace(/['"\\]/g, "").split(/[\s;&|()<>`]+/).map(baseName).filter(Boolean);
}

function phraseOf(command: string, maxLength: number): Phrase {
  // What the shell will expand is not known yet, and the input, after a tab, is no part of the command line.
  const words = wordsIn(command.slice(0, 1000).replace(/(\S*[$*?~{]|\t)[^]*/, "")).slice(0, maxLength);
  return { program: words[0] ?? "", length: words.length, hash: fileKey(words.join(" ")) };
}

export function markOf(gated: string, last?: string): CommandMark {
  return { gated: phraseOf(gated, 2), last: last ? phraseOf(last, 8) : undefined };
}

export function bearsMark(commandLine: string[], mark: CommandMark | undefined): boolean {
  if (!mark) return false;
  const words = wordsIn(commandLine.join(" "));
  const isAt = (at: number, phrase?: Phrase): boolean =>
    !!phrase && words[at] === phrase.program && fileKey(words.slice(at, at + phrase.length).join(" ")) === phrase.hash;
  // A script comes second, after its interpreter.
  return isAt(0, mark.last) || isAt(1, mark.last) || words.some((_, at) => isAt(at, mark.gated));
}
