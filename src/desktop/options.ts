import { HotdeskError } from "../base/errors.ts";
import { fold, oneLine, quote } from "../base/text.ts";

const OPTIONS_SHOWN = 20;

/** The index of the one option with this label, exactly or else whatever its case and spacing. */
export function pickOption(labels: string[], wanted: string): number {
  if (labels.length === 0) throw new HotdeskError("unsupported", "the element has no options of its own");
  const where = (isIt: (label: string) => boolean): number[] => [...labels.keys()].filter((at) => isIt(labels[at]));
  const exact = where((label) => label === wanted);
  const found = exact.length > 0 ? exact : where((label) => fold(label) === fold(wanted));
  if (found.length === 1) return found[0];
  throw found.length > 1 ? twinOptions(wanted, found.length) : noSuchOption(wanted, labels);
}

export function twinOptions(wanted: string, count: number): HotdeskError {
  return new HotdeskError("ambiguous_target", `${count} options are called ${quote(wanted)}`, {
    hint:
      "Nothing was picked. Move to the one that you mean with `hotdesk key Down --ref NUMBER`, or click it in the open list",
  });
}

export function noSuchOption(wanted: string, labels: string[]): HotdeskError {
  const candidates = labels.slice(0, OPTIONS_SHOWN).map((label) => oneLine(label, 60));
  const more = labels.length > OPTIONS_SHOWN ? " and more" : "";
  return new HotdeskError("no_such_element", `there is no option ${quote(wanted)}`, {
    hint: labels.length > 0 ? `The options are ${candidates.join(", ")}${more}` : "The list showed no options",
    details: { candidates },
  });
}
