// How a trial ends.
import { type ErrorCode, EXIT, HotdeskError } from "../../base/errors.ts";

export interface Verdict {
  outcome: "held" | "did not hold" | "not tried";
  /** Why, in the self-test's own words, so that it can be shared. */
  reason?: string;
  /** The error behind it, which may quote the person's titles and paths. */
  message?: string;
}

/** They say that the trial was kept from running, and nothing about the assumption. */
const OBSTACLES: ErrorCode[] = ["permission_denied", "no_such_app", "interrupted", "needs_person", "turn_lost"];

class TrialEnded extends Error {
  constructor(readonly verdict: Verdict) {
    super(verdict.reason);
  }
}

/**
 * Ends the trial with "did not hold" unless `holds`. `reason` goes in a file that users share, so it must quote nothing
 * from an app.
 */
export function ensure(holds: unknown, reason: string): asserts holds {
  if (!holds) throw new TrialEnded({ outcome: "did not hold", reason });
}

/** Ends the trial with "not tried" unless `holds`. It is for what a trial needs before it can show anything. */
export function need(holds: unknown, reason: string): asserts holds {
  if (!holds) throw new TrialEnded({ outcome: "not tried", reason });
}

/** If this preparation fails, the assumption was not tried. */
export function given<T>(what: string, preparation: Promise<T>): Promise<T> {
  return preparation.catch((error) => {
    const { reason, message } = verdictOn(error);
    throw new TrialEnded({ outcome: "not tried", reason: `${what}: ${reason}`, message });
  });
}

export function verdictOn(error: unknown): Verdict {
  if (error instanceof TrialEnded) return error.verdict;
  const { code, exitCode, message, details: { endedWith } } = HotdeskError.from(error);
  const isObstacle = exitCode === EXIT.blocked || exitCode === EXIT.busy || OBSTACLES.includes(code);
  const reason = endedWith === undefined ? code : `a command ended with ${endedWith}`;
  return { outcome: isObstacle ? "not tried" : "did not hold", reason, message };
}

/** Whether the command gave one of these errors. Any other is thrown. */
export function isRefused(command: Promise<unknown>, ...codes: ErrorCode[]): Promise<boolean> {
  return command.then(() => false, (error) => codes.includes(HotdeskError.from(error).code) || Promise.reject(error));
}
