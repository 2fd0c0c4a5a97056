// A client does not say which process a shell call is. But the call's command stays in the command line of the shell
// that runs it, however that is quoted, so its first two words tell it from a sibling subagent's.
import { fileKey } from "../base/files.ts";

export interface CommandMark {
  program: string;
  /** A hash, since the word may be text to type. */
  next?: string;
}

const wordsIn = (text: string): string[] => text.match(/[\p{L}\p{N}]+/gu) ?? [];

export function markOf(command: string): CommandMark {
  // What a variable stands for is not known yet, and the input is no part of the command line.
  const [program = "", next] = wordsIn(command.split(/[$\n]/, 1)[0].slice(0, 1000));
  return { program, next: next && fileKey(next) };
}

export function bearsMark(commandLine: string[], mark: CommandMark | undefined): boolean {
  if (!mark) return false;
  const words = wordsIn(commandLine.join(" "));
  return words.some((word, at) => word === mark.program && (!mark.next || fileKey(words[at + 1] ?? "") === mark.next));
}
