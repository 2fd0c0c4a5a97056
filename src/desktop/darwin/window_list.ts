import { AxSession } from "../../../ffi/darwin/accessibility.ts";
import { isOnAnotherSpace, type Surface, surfaces } from "../../../ffi/darwin/window_server.ts";
import { allEnded } from "../../base/waiting.ts";
import type { WindowId } from "../screen.ts";
import { appWindowOf, axWindows, isService, isSubstantial, windowId } from "./ax_windows.ts";
import { requireAccess } from "./grants.ts";
import type { ListedWindow, Mac } from "./mac.ts";
import { frameOf, textIn } from "./values.ts";

type Candidate = Surface & { isOnScreen: boolean; isOwnedByService: boolean };

/** Ordinary windows are on layer 0 and alerts on 8. The Dock, menus and overlays are higher. */
export const TOP_WINDOW_LAYER = 8;
/** Actions list the windows again and again, so an app that is stuck gets little time and is then left alone. */
const ANSWER_MS = 300;
const LEAVE_ALONE_MS = 3000;
/** The owners of password, Touch ID, privacy and Gatekeeper prompts. The kernel keeps 16 bytes of a name. */
const PROTECTED = [
  "SecurityAgent",
  "coreautha",
  "UserNotificationCenter",
  "universalAccessAuthWarn",
  "CoreServicesUIAgent",
]
  .map((name) => name.slice(0, 16));
const WINDOW_ATTRIBUTES = ["AXTitle", "AXPosition", "AXSize", "AXDocument", "AXSubrole"] as const;

export function isProtected({ host }: Mac, pid: number): boolean {
  return PROTECTED.includes(host.process(pid)?.name ?? "");
}

/**
 * Lists windows from two sources. The window server knows every surface, but not which are real windows. Each app knows
 * that, but only for the current Space, and may not answer.
 */
export class WindowList {
  readonly #mac: Mac;

  constructor(mac: Mac) {
    this.#mac = mac;
  }

  /** Front to back, then those that are minimised, hidden or on another Space. */
  async all(): Promise<ListedWindow[]> {
    const candidates = this.#candidates();
    const pids = [...new Set(candidates.filter(({ isOwnedByService }) => !isOwnedByService).map(({ pid }) => pid))];
    const answers = await allEnded(pids.map((pid) => this.#askUnlessSilent(pid, candidates)));
    return candidates.flatMap((candidate) =>
      pids.flatMap((pid, at) => mayBelongTo(candidate, pid) ? this.#asWindow(candidate, pid, answers[at]) : []).slice(
        0,
        1,
      )
    );
  }

  /** One app's windows, in the same order. It is asked even if it was silent just now. */
  async of(pid: number): Promise<ListedWindow[]> {
    const candidates = this.#candidates().filter((candidate) => mayBelongTo(candidate, pid));
    const answer = await this.#ask(pid, candidates);
    return candidates.flatMap((candidate) => this.#asWindow(candidate, pid, answer));
  }

  #candidates(): Candidate[] {
    requireAccess(this.#mac);
    const { libraries } = this.#mac;
    const shown = surfaces(libraries, "onScreen");
    const hidden = surfaces(libraries, "all").filter(({ number }) => !shown.some((other) => other.number === number));
    return [
      ...shown.filter(({ layer, pid }) => (layer >= 0 && layer <= TOP_WINDOW_LAYER) || isProtected(this.#mac, pid))
        .map((surface) => ({ ...surface, isOnScreen: true })),
      ...hidden.filter((surface) => surface.layer === 0 && isSubstantial(surface))
        .map((surface) => ({ ...surface, isOnScreen: false })),
    ].map((surface) => ({
      ...surface,
      isOwnedByService: isService(libraries, surface.pid) && !isProtected(this.#mac, surface.pid),
    }))
      .filter(({ isOwnedByService, isOnScreen }) => isOnScreen || !isOwnedByService);
  }

  async #askUnlessSilent(pid: number, candidates: Candidate[]): Promise<Map<WindowId, ListedWindow> | undefined> {
    if (isProtected(this.#mac, pid) || this.#mac.host.now() < (this.#mac.silentUntil.get(pid) ?? 0)) return undefined;
    return await this.#ask(pid, candidates.filter((candidate) => mayBelongTo(candidate, pid)));
  }

  /** Undefined when the app does not answer. */
  async #ask(pid: number, own: Candidate[]): Promise<Map<WindowId, ListedWindow> | undefined> {
    const answer = await describeWindows(this.#mac, pid, own);
    // A screen that locked meanwhile has made every window look closed.
    requireAccess(this.#mac);
    if (answer) this.#mac.lastAnswers.set(pid, answer);
    this.#mac.silentUntil.set(pid, answer ? 0 : this.#mac.host.now() + LEAVE_ALONE_MS);
    return answer;
  }

  /**
   * The candidate as a window, or nothing if it is not one. What its app says stands, or if the app is silent, what it
   * said last. A surface that the app has not listed still counts in two cases: it is on the screen, looks like a
   * window, and the app did not answer; or it is off the screen, and may be on another Space.
   */
  #asWindow(candidate: Candidate, pid: number, answer: Map<WindowId, ListedWindow> | undefined): ListedWindow[] {
    const { number, title, layer, frame, isOnScreen } = candidate;
    const id = windowId(number);
    const known = (answer ?? this.#mac.lastAnswers.get(pid))?.get(id);
    if (known || candidate.isOwnedByService) return known ? [known] : [];
    const isReal = isOnScreen
      ? !answer && isSubstantial(candidate) && (layer === 0 || isProtected(this.#mac, pid))
      : isOnAnotherSpace(this.#mac.libraries, number) ?? true;
    return isReal ? [{ window: { ...appWindowOf(this.#mac, candidate), title }, frame }] : [];
  }
}

/**
 * A service, such as the one that draws Open panels, owns its window, but the window belongs to whichever app lists it.
 */
function mayBelongTo(candidate: Candidate, pid: number): boolean {
  return candidate.pid === pid || candidate.isOwnedByService;
}

async function describeWindows(
  mac: Mac,
  pid: number,
  own: Candidate[],
): Promise<Map<WindowId, ListedWindow> | undefined> {
  using session = new AxSession(mac.libraries);
  session.setTimeout(session.application(pid), ANSWER_MS);
  const byId = new Map(own.map((candidate) => [windowId(candidate.number), candidate]));
  // A sheet shows up as a window on the screen that the app did not list.
  const mayBeSheet = (id: WindowId, candidate: Candidate, found: { id: WindowId }[]): boolean =>
    candidate.isOnScreen && isSubstantial(candidate) && !found.some((window) => window.id === id);
  const { status, value: found } = await axWindows(session, pid, {
    wantsSheets: (found) => [...byId].some(([id, candidate]) => mayBeSheet(id, candidate, found)),
  });
  // An app that used to list its windows, and fails to now, has not said that they are closed.
  if (status === "unanswered" || status === "unavailable" || (status === "failed" && mac.lastAnswers.has(pid))) {
    return undefined;
  }

  const described = new Map<WindowId, ListedWindow>();
  for (const { id, element, parent } of found) {
    const candidate = byId.get(id);
    if (!candidate) continue;
    const { status, value } = await session.attributes(element, WINDOW_ATTRIBUTES);
    if (status === "unanswered") return undefined;
    // Under Stage Manager, the window server has the frame of a thumbnail.
    const frame = frameOf(value) ?? candidate.frame;
    const isAccessory = !parent &&
      (value.AXSubrole === "AXUnknown" || !isSubstantial({ ...candidate, alpha: 1, frame }));
    described.set(id, {
      window: {
        ...appWindowOf(mac, { ...own.find((other) => other.pid === pid) ?? candidate, pid, number: candidate.number }),
        title: textIn(value.AXTitle),
        ...parent && { parent: parent.id },
        ...isAccessory && { isAccessory },
      },
      frame,
      document: textIn(value.AXDocument) || undefined,
    });
  }
  return described;
}
