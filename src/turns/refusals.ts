import { formatDuration } from "../base/duration.ts";
import { HotdeskError } from "../base/errors.ts";
import { oneLine } from "../base/text.ts";
import { FOREGROUND } from "../config/config.ts";
import { SANDBOX_HINT } from "../desktop/screen.ts";
import type { Lock, Turn } from "../rules/lock.ts";
import type { Answer } from "../rules/turns.ts";
import { shortOwner } from "../presence/caller.ts";

/** `claude:87be ("filling the signup form", 41s)` */
export function describeTurn({ owner, reason }: Pick<Turn, "owner" | "reason">, ageMs: number): string {
  const purpose = reason ? `"${oneLine(reason, 80)}", ` : "";
  return `${oneLine(shortOwner(owner), 80)} (${purpose}${formatDuration(ageMs)})`;
}

/** Words an answer that did not admit the request. */
export function refusal(
  { resource, turn }: Lock,
  now: number,
  answer: Exclude<Answer, { is: "admitted" }>,
): HotdeskError {
  const name = oneLine(resource, 80);
  switch (answer.is) {
    case "look_again":
      return new HotdeskError(
        "look_again",
        "the screen may have changed: someone else has used it since your last call",
        {
          hint: "The turn is yours now. Look again (a fresh snapshot or screenshot), then act on what you see",
        },
      );
    case "overdue":
      return new HotdeskError("busy", `your turn on ${name} is past its limit, and others are waiting`, {
        hint: "Let your open calls finish, then retry; you will queue for a new turn",
      });
    case "owner_gone":
      return new HotdeskError("cancelled", `the process that asked for ${name} has ended`);
    case "waiting": {
      const { place, heldBack } = answer;
      const holder = turn && `is held by ${describeTurn(turn, now - turn.since)}`;
      const cause = heldBack ? "is in use by the person" : holder ?? "is promised to an earlier request";
      return new HotdeskError("busy", `${name} ${cause}; you are ${ordinal(place)} in line`, {
        hint: `Retry to wait again; your place is kept for ten minutes${
          resource === FOREGROUND ? ". Or work in a background window" : ""
        }`,
        details: { resource, place, holder: turn?.owner, purpose: turn?.reason, ageMs: turn && now - turn.since },
      });
    }
  }
}

export function focusWouldBeLost(): HotdeskError {
  return new HotdeskError("unsupported", "that takes the focus, which cannot be given back under Wayland", {
    hint:
      `Work in a window that \`hotdesk windows\` lists, or have the person set gates.browser.restore to "never". ${SANDBOX_HINT}`,
  });
}

function ordinal(place: number): string {
  const isTeen = Math.floor(place / 10) % 10 === 1;
  return place + ((!isTeen && ["th", "st", "nd", "rd"][place % 10]) || "th");
}
