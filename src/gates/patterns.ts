// Matches gates' regular expressions, which are the user's and may take for ever.
import { HotdeskError } from "../base/errors.ts";
import { quote } from "../base/text.ts";

export interface Subject {
  text: string;
  /** The offsets at which a match may begin. */
  starts: number[];
}

/** A subject's index, and the offset in it. */
type Match = [subject: number, start: number];

const LIMIT_MS = 2000;

/** It is also sent to a worker as text, so it may use nothing from outside itself. */
function search(source: string, flags: string, subjects: Subject[]): Match[] {
  const pattern = new RegExp(`^(?:${source})`, flags);
  return subjects.flatMap(({ text, starts }, index): Match[] => {
    const start = starts.find((at) => pattern.test(text.slice(at)));
    return start === undefined ? [] : [[index, start]];
  });
}

/** Only a repeated group, or two repeats in one pattern, can go back over the same text again and again. */
function mayBacktrack(source: string): boolean {
  return /\)[*+{]|[*+{][^]*[*+{]/.test(source.replace(/\\[^]/g, "_"));
}

/** The first match in each subject. Nothing can stop a match on this thread, so a risky one gets a thread of its own. */
export async function matchesOf(
  source: string,
  subjects: Subject[],
  { flags, isTrusted }: { flags: string; isTrusted: boolean },
): Promise<Match[]> {
  if (isTrusted || subjects.length === 0 || !mayBacktrack(source)) return search(source, flags, subjects);
  const code = `self.onmessage = ({ data }) => { postMessage(null); postMessage((${search})(...data)); };`;
  const worker = new Worker(`data:text/javascript,${encodeURIComponent(code)}`, { type: "module" });
  const { promise, resolve, reject } = Promise.withResolvers<Match[]>();
  const tooSlow = new HotdeskError("bad_config", `a gate's pattern ${quote(source)} takes too long to match`, {
    hint: "Rewrite it in config.json without one repeat inside another",
  });
  let timer: ReturnType<typeof setTimeout> | undefined;
  // The worker posts null as it begins, and then the matches. The limit counts from that null, since a busy machine is
  // slow to start a thread.
  worker.onmessage = ({ data }) => data ? resolve(data) : timer = setTimeout(reject, LIMIT_MS, tooSlow);
  worker.onerror = (event) => (event.preventDefault(), reject(new Error(event.message)));
  worker.postMessage([source, flags, subjects]);
  try {
    return await promise;
  } finally {
    clearTimeout(timer);
    worker.terminate();
  }
}
