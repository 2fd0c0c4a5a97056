import { contractSuite } from "../contract/suite.ts";
import { HAS_STAND_IN } from "./stand_in/mac.ts";
import { browserSubject } from "./subjects.ts";

contractSuite("Chrome on the macOS stand-in", () => browserSubject("Google Chrome", { needsForeground: ["select"] }), {
  ignore: !HAS_STAND_IN,
});
