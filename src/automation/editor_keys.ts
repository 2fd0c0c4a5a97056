// Keys that spell a text in an editor that takes no drop, or garbles one as Monaco does. Editors answer keys with help of
// their own, and each kind of help is headed off.
import { HotdeskError } from "../base/errors.ts";
import { type KeyCombo, keysFor, plainKey } from "../desktop/input.ts";

const keys = (...names: string[]): KeyCombo[] => names.map(plainKey);
/**
 * Erases back to the start of the line. The `x` replaces whatever Shift+Home selected, and Backspace then removes the
 * `x`. With nothing selected, Backspace alone would join the line to the one above.
 */
const CLEAR_TO_START: KeyCombo[] = [{ key: "Home", modifiers: ["shift"] }, ...keys("x", "Backspace")];
/**
 * Starts an empty line in a code editor. Right and Left close any list of suggestions, which would take the Enter. The
 * editor may then add an indent and a comment's " * ". Home may stop after the indent, so the line is cleared twice.
 */
const NEW_LINE = [...keys("Right", "Left", "Enter"), ...CLEAR_TO_START, ...CLEAR_TO_START];
/**
 * Splits a line into its indent, a start that an editor would react to, and the rest. Editors line a closing bracket up
 * with its partner, and turn "1. " into a list and "# " into a heading.
 */
const TRIGGER = /^( *)([)\]}]|(?:\d+[.)]|[-*+>]|#+|\[[ x]?\]) |)(.*)$/s;

/**
 * Keys for a code editor. Such editors add a closing bracket or quote, except just before a letter. So an `x` is put
 * after the caret first, and deleted at the end.
 */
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

/** Types the start of a line so that the editor does not see it as one: `x1. ` is typed, and then the `x` is erased. */
function behindLetter(text: string): KeyCombo[] {
  const across = (key: string): string[] => Array(text.length).fill(key);
  return text ? keys("x", ...text, ...across("Left"), "Backspace", ...across("Right")) : [];
}
