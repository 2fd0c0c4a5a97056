// Keys that spell a text in an editor that takes no drop, or garbles one as Monaco does. Editors answer keys with help of
// their own, and each kind of help is headed off.
import { HotdeskError } from "../base/errors.ts";
import { type KeyCombo, keysFor, plainKey } from "../desktop/input.ts";

const keys = (...names: string[]): KeyCombo[] => names.map(plainKey);
/** The letter takes the place of whatever is selected, so that Backspace never reaches the line above. */
const CLEAR_TO_START: KeyCombo[] = [{ key: "Home", modifiers: ["shift"] }, ...keys("x", "Backspace")];
/** Moving closes a list of suggestions, which would take Enter. The new line may come with an indent and a " * ". */
const NEW_LINE = [...keys("Right", "Left", "Enter"), ...CLEAR_TO_START, ...CLEAR_TO_START];
/** At the start of a line, a closing bracket is lined up with its partner, and "1. " or "# " becomes a list or a heading. */
const TRIGGER = /^( *)([)\]}]|(?:\d+[.)]|[-*+>]|#+|\[[ x]?\]) |)(.*)$/s;

/** A letter stands after the caret meanwhile: before one, code editors close no bracket or quote. */
export function codeKeys(text: string): KeyCombo[] {
  return [...keys("x", "Left"), ...linesOf(text, NEW_LINE), ...keys("Delete")];
}

export function proseKeys(text: string): KeyCombo[] {
  return linesOf(text, keysFor("\n"));
}

function linesOf(text: string, newLine: KeyCombo[]): KeyCombo[] {
  if (text.includes("\t")) {
    throw new HotdeskError("unsupported", "this field takes only keys, and the Tab key would not type a tab", {
      hint: "Type it again with spaces; the field may have been emptied",
    });
  }
  return text.split(/\r\n?|\n/).flatMap((line, at) => {
    const [, indent, trigger, rest] = TRIGGER.exec(line)!;
    return [...at > 0 ? newLine : [], ...keysFor(indent), ...behindLetter(trigger), ...keysFor(rest)];
  });
}

function behindLetter(text: string): KeyCombo[] {
  const across = (key: string): string[] => Array(text.length).fill(key);
  return text ? keys("x", ...text, ...across("Left"), "Backspace", ...across("Right")) : [];
}
