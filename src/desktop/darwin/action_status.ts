import type { AxStatus } from "../../../ffi/darwin/accessibility.ts";
import { HotdeskError, needsForeground } from "../../base/errors.ts";
import { missingGrant } from "./grants.ts";
import type { Tree } from "./tree.ts";

/**
 * Throws if the app's answer shows that it did not run the action. "failed" and "unanswered" do not show that, and
 * count as sent, so that nobody sends the action again. For example, an app does not answer a press that opens a modal
 * dialog until the dialog closes.
 */
export function mustBeSent({ mac }: Tree, status: AxStatus, whyUnsupported: string): void {
  if (status === "gone") {
    throw new HotdeskError("stale_ref", "the element went just as it was acted on", {
      hint: "Look again first",
      retry: "unsafe",
    });
  }
  if (status === "unsupported") throw needsForeground(whyUnsupported);
  if (status === "denied") throw missingGrant(mac, "Accessibility");
}
