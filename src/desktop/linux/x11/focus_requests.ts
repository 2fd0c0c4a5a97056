// Who has asked the window manager to move the focus, which tells why it then moved.
import type { FocusCause } from "../../screen.ts";
import { ACTIVATION_TIMEOUT_MS } from "./window_manager.ts";

/** How long after a request that may go unanswered, or after the pointer moved, a focus change is put down to it. */
export const CAUSE_MS = 300;

interface Request {
  /** The window to focus; absent in a request to show a workspace. */
  xid?: number;
  cause: FocusCause;
  at: number;
}

export class FocusRequests {
  /** Oldest first, which is the order in which the window manager takes them. */
  #open: Request[] = [];
  /** Those made since the last answer. An older one may have changed nothing, its window being in front already. */
  readonly #fresh = new Set<Request>();

  add(request: Request): void {
    this.#open = [...this.#open.filter(({ xid }) => xid !== request.xid), request];
    this.#fresh.add(request);
  }

  /** The windows that a pager has had in front since the last answer, before a later request brought this one there. */
  overtakenBy(xid: number | undefined, at: number): number[] {
    const open = this.#openAt(at);
    const earlier = open.slice(0, Math.max(0, open.findIndex((request) => request.xid === xid)));
    const obeyed = earlier.filter((request) => request.cause === "pager" && this.#fresh.has(request));
    return xid === undefined ? [] : obeyed.flatMap((request) => request.xid ?? []);
  }

  /** Why this window, or none, has the focus. The requests that this answers or overtakes explain nothing after it. */
  answer(xid: number | undefined, at: number): FocusCause | undefined {
    const open = this.#openAt(at);
    this.#fresh.clear();
    const own = open.findIndex((request) => request.xid === xid);
    if (xid !== undefined) this.#open = open.slice(own + 1).filter((request) => request.xid !== undefined);
    return (open[own] ?? open.find((request) => request.xid === undefined))?.cause;
  }

  #openAt(at: number): Request[] {
    return this.#open.filter((request) => at - request.at < lifetimeOf(request));
  }
}

/** A pager's request for a window is always obeyed, but Mutter 43 gets to it only between the frames that it draws. */
function lifetimeOf({ xid, cause }: Request): number {
  return xid !== undefined && cause !== "app" ? ACTIVATION_TIMEOUT_MS : CAUSE_MS;
}
