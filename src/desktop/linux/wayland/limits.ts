// What hotdesk cannot see or do under Wayland, in words for `windows`, `status` and `doctor`.
import type { Operation } from "../../../base/operation.ts";
import { poll } from "../../../base/waiting.ts";
import { type Limit, SANDBOX_HINT } from "../../screen.ts";
import type { IdleWatch } from "./idle_watch.ts";
import type { SessionServices } from "./session_services.ts";

/** A person at work pauses well within this time. */
const PAUSING = { timeoutMs: 1000, intervalMs: 5 };

export async function limitsOf(
  op: Operation,
  hasXwayland: boolean,
  services: SessionServices,
  watch?: IdleWatch,
): Promise<Limit[]> {
  const [person, isLocked] = await Promise.all([whyPersonIsUnseen(op, services, watch), services.isLocked(op)]);
  const details: Record<Limit["name"], string | false> = {
    windows: hasXwayland
      ? "under Wayland, only the windows of apps that use Xwayland are seen"
      : "under Wayland with no Xwayland display, no window is seen",
    focus: "under Wayland the focus cannot be given back, so --activate, `window open` and `upload` are refused",
    person: person && `turns do not wait for the person ${person}`,
    lock: isLocked === undefined && "no screen saver service is running, so a lock is seen only if logind is told",
  };
  return Object.entries(details).flatMap(([name, detail]) =>
    detail ? { name: name as Limit["name"], detail, fix: SANDBOX_HINT } : []
  );
}

async function whyPersonIsUnseen(op: Operation, services: SessionServices, watch?: IdleWatch): Promise<string | false> {
  if (await services.idleMs(op) !== undefined) return false;
  const isAnswered = await poll(() => !watch?.isOpen || watch.hearsOnlyInput || watch.busyMs === 0, PAUSING);
  if (watch?.isOpen) return !isAnswered && "while an app keeps the screen awake, as one seems to now";
  const cause = watch ? "the compositor has no idle protocol" : "WAYLAND_DISPLAY leads to no compositor";
  return `in native windows: ${cause}, and GNOME's idle monitor is not on the session bus`;
}
