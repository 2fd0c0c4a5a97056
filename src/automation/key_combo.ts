import { HotdeskError } from "../base/errors.ts";
import { closest } from "../base/text.ts";
import { type KeyCombo, type Modifier, NAMED_KEYS } from "../desktop/input.ts";

/** `mod` is the platform's own shortcut key: Command on macOS, Control elsewhere. */
export interface WrittenCombo {
  modifiers: (Modifier | "mod")[];
  key: string;
}

const MODIFIERS = new Map<string, Modifier | "mod">([
  ["ctrl", "ctrl"],
  ["control", "ctrl"],
  ["alt", "alt"],
  ["option", "alt"],
  ["shift", "shift"],
  ["meta", "meta"],
  ["cmd", "meta"],
  ["command", "meta"],
  ["super", "meta"],
  ["mod", "mod"],
]);

const KEYS = new Map<string, string>([
  ...NAMED_KEYS.map((key) => [key.toLowerCase(), key] as const),
  ...["Up", "Down", "Left", "Right"].map((key) => [`arrow${key.toLowerCase()}`, key] as const),
  ["return", "Enter"],
  ["esc", "Escape"],
  ["del", "Delete"],
  ["plus", "+"],
]);

/** Reads combos that have spaces between them. A space beside a plus sign is part of its combo, as in `ctrl + s`. */
export function parseKeys(written: string): WrittenCombo[] {
  const joined = written.trim().replace(new RegExp(`\\b(${[...MODIFIERS.keys()].join("|")})\\s*\\+\\s*`, "gi"), "$1+");
  return (joined ? joined.split(/\s+/) : [written]).map(parseCombo);
}

/** Reads `Escape`, `ctrl+shift+t` or `cmd++`. */
export function parseCombo(written: string): WrittenCombo {
  const words = written.split(/(?<=[^+\s])\s*\+/).map((word) => word.trim());
  const last = words.pop()!;
  const modifiers = words.map((word) => MODIFIERS.get(word.toLowerCase()) ?? unknown("modifier", word, MODIFIERS));
  // Shortcuts are printed in capitals, so `cmd+A` does not mean Shift.
  const character = modifiers.length > 0 ? last.toLowerCase() : last;
  const key = /^\P{C}$/u.test(last) ? character : KEYS.get(last.toLowerCase()) ?? unknown("key", last, KEYS);
  return { modifiers, key };
}

export function onPlatform({ modifiers, key }: WrittenCombo, shortcutModifier: Modifier): KeyCombo {
  return { modifiers: [...new Set(modifiers.map((name) => name === "mod" ? shortcutModifier : name))], key };
}

/** The word is not quoted: text that was meant for `type` may be a secret. */
function unknown(kind: "key" | "modifier", word: string, known: Map<string, string>): never {
  const meant = closest(word, [...known.keys()]);
  const choices = `${kind === "key" ? "one character, or " : ""}one of ${[...new Set(known.values())].join(", ")}`;
  throw new HotdeskError(
    "usage",
    `the combo has an unknown ${kind}; ${meant ? `did you mean ${meant}?` : `use ${choices}`}`,
    {
      hint: "Write it like Escape or ctrl+shift+t. For text, use `hotdesk type`",
    },
  );
}
