import { browserSubject } from "./linux_subjects.ts";
import { contractSuite } from "./suite.ts";
import { ON_DESKTOP } from "../support/desktop.ts";

contractSuite("Chromium", () => browserSubject("chromium", {}), ON_DESKTOP);
contractSuite(
  "Firefox",
  () => browserSubject("firefox", { needsForeground: ["type", "select", "navigate"] }),
  ON_DESKTOP,
);
